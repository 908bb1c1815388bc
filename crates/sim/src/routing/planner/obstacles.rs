//! What an actor plans among: walls, hurdles, and bodies whose movements are known.

use glam::Vec2;
use throng_geometry::Segment;
use throng_geometry::mesh::{CellId, Crossing, Mesh, Place, Portal, Wall};
use throng_geometry::track::Track;

/// Moving bodies are checked this often along a clip, in metres that the two can close.
const CHECK_EVERY: f32 = 0.3;

/// What a gate of the mesh is to an actor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Barrier {
    Open,
    Shut,
    /// Solid along a line, between two heights.
    Hurdle(Segment, [f32; 2]),
}

impl Barrier {
    /// Whether it stops a body that lies between two heights.
    #[inline]
    pub fn stops(self, [feet, head]: [f32; 2]) -> bool {
        match self {
            Self::Open => false,
            Self::Shut => true,
            Self::Hurdle(_, [bottom, top]) => feet < top && head > bottom,
        }
    }
}

pub struct Obstacles<'a> {
    pub mesh: &'a Mesh,
    /// By gate.
    pub barriers: &'a [Barrier],
    pub movers: Vec<&'a Track>,
    /// The centres and radii of discs to keep out of. They stop at walls.
    pub dangers: Vec<(Place, f32)>,
    /// Whether the actor may not go through a portal into a cell, whatever their behaviour.
    pub forbids: &'a (dyn Fn(&Portal, CellId) -> bool + Sync),
    /// What the ground leaves of the speed at a place, along a unit vector.
    pub pace: &'a (dyn Fn(Place, Vec2) -> f32 + Sync),
}

impl Obstacles<'_> {
    /// Whether a body that lies between two heights can pass a portal.
    #[inline]
    pub fn admits(
        &self,
        Crossing { portal, into, .. }: Crossing,
        radius: f32,
        span: [f32; 2],
    ) -> bool {
        portal.gap >= 2.0 * radius
            && !(self.forbids)(portal, into)
            && !portal.gate.is_some_and(|gate| self.barriers[gate as usize].stops(span))
    }

    /// Whether a cylinder can go straight to a point, given the heights between which it lay before
    /// and those between which it now lies.
    pub fn has_room(
        &self,
        from: Place,
        to: Vec2,
        radius: f32,
        [before, span]: [[f32; 2]; 2],
    ) -> bool {
        let path = Segment::new(from.at, to);
        let is_clear_of = |wall: &Wall| {
            let barrier = wall.gate.map_or(Barrier::Shut, |gate| self.barriers[gate as usize]);
            // Somebody who starts too near a wall may still move along it or away.
            let least = match barrier.stops(before) {
                true => radius.min(wall.segment.distance(from.at) - 1e-4).max(1e-4),
                false => radius,
            };
            !barrier.stops(span) || wall.segment.gap(path) >= least
        };
        let is_clear = |cell: CellId| self.mesh.walls_near(cell).iter().all(is_clear_of);
        let trace = self.mesh.trace(from, to, |crossing| is_clear(crossing.from));
        trace.arrived && is_clear(trace.cell)
    }

    /// Whether a disc that goes along `path` keeps out of every danger.
    #[inline]
    pub fn is_safe(&self, path: [Place; 2], radius: f32) -> bool {
        self.dangers.iter().all(|&(centre, reach)| {
            let nearest = Segment::new(path[0].at, path[1].at).closest(centre.at);
            let is_open = |gate: u32| self.barriers[gate as usize] != Barrier::Shut;
            let is_exposed = |end: &Place| {
                self.mesh.reaches(centre, self.mesh.cell(end.cell).surface, nearest, |crossing| {
                    crossing.portal.gate.is_none_or(is_open)
                })
            };
            nearest.distance(centre.at) >= reach + radius || !path.iter().any(is_exposed)
        })
    }

    /// Whether a disc that goes evenly along `path` from `start` to `end` meets the mover.
    #[inline]
    pub fn meets(
        &self,
        mover: &Track,
        path: [Place; 2],
        [start, end]: [f32; 2],
        radius: f32,
    ) -> bool {
        let line = Segment::new(path[0].at, path[1].at);
        if !mover.may_near(line.a, line.length() + radius, start, end - start) {
            return false;
        }
        let surfaces = path.map(|place| self.mesh.cell(place.cell).surface);
        let checks =
            ((line.length() + mover.top_speed() * (end - start)) / CHECK_EVERY).ceil().max(1.0);
        let clearance = |fraction: f32| match mover.at(start + (end - start) * fraction) {
            Some((surface, body)) if surfaces.contains(&surface) => {
                body.clearance(line.at(fraction)).0
            }
            _ => f32::INFINITY,
        };
        // Somebody who starts too near may still stay as far or move away.
        let least = radius.min(clearance(0.0) - 1e-4);
        (1..=checks as u32).any(|check| clearance(check as f32 / checks) < least)
    }
}
