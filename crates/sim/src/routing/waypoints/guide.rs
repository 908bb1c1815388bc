//! Reading a distance field from anywhere: what to aim at, and how to get round the corner on the way.

use glam::Vec2;
use throng_geometry::Segment;
use throng_geometry::mesh::{CellId, Crossing, Place};

use super::field::{Anchor, DistanceField, Entry};
use super::graph::Graph;
use crate::world::site::{Site, Spot};

/// A waypoint this near counts as reached.
const REACHED: f32 = 0.12;
/// Corners farther away than this are left for a later look.
const CORNER_RANGE: f32 = 6.0;

#[derive(Clone, Copy)]
pub struct Guide<'a> {
    pub site: &'a Site,
    pub graph: &'a Graph,
    pub field: &'a DistanceField,
    /// An anchor that was in view at the last look. Only the start of the way to it is checked again.
    pub trusted: Option<Anchor>,
}

/// A straight stretch of a way.
#[derive(Clone, Copy, Debug)]
pub struct Leg {
    pub from: Place,
    pub to: Vec2,
    pub anchor: Anchor,
    /// From its start to the target.
    pub cost: f32,
}

impl Guide<'_> {
    #[inline]
    pub fn entry(&self, waypoint: u32) -> Entry {
        self.field.entry(self.site, self.graph, waypoint)
    }

    /// Has the entries about a cell found now, if they are yet to be.
    pub fn survey_pocket(&self, cell: CellId) {
        self.graph.around(self.site.mesh(), cell).for_each(|waypoint| _ = self.entry(waypoint));
    }

    /// The first leg of the shortest way; none if there is no way.
    pub fn first_leg(&self, from: Place) -> Option<Leg> {
        let Self { site, graph, field, .. } = *self;
        // What is in the same cell is in view. Anything farther has to be tried.
        let mut near: Option<Leg> = None;
        let mut far = [None::<Leg>; 10];
        let mut in_cell = |anchor| {
            let (to, rest) = field.resolve(site, graph, anchor, from.at);
            let cost = rest + field.passage.cost_within(site, from.cell, Segment::new(from.at, to));
            if near.is_none_or(|near| cost < near.cost) {
                near = Some(Leg { from, to, anchor, cost });
            }
        };
        let mut count = 0;
        let mut beyond = |anchor| {
            if count < far.len() && !far[..count].iter().flatten().any(|leg| leg.anchor == anchor) {
                far[count] = Some(self.leg(from, anchor));
                count += 1;
            }
        };
        for piece in field.goals_in(site, from.cell) {
            in_cell(piece);
            field.whole(site, piece).into_iter().for_each(&mut beyond);
        }
        graph.around(site.mesh(), from.cell).for_each(|waypoint| {
            let entry = self.entry(waypoint);
            if entry.cost.is_finite() {
                // A leg is priced by the surface that it starts on, so none may skip a stair's end.
                if site.mesh().surface_of(entry.onward) == site.mesh().surface_of(from.cell) {
                    beyond(entry.next);
                }
                if entry.onward != from.cell {
                    in_cell(Anchor::Waypoint(waypoint));
                }
            }
        });
        let limit = near.map_or(f32::INFINITY, |near| near.cost + 1e-3);
        let cost = |leg: &Option<Leg>| leg.map_or(f32::INFINITY, |leg| leg.cost);
        far[..count].sort_by(|a, b| cost(a).total_cmp(&cost(b)));
        let mut hopeful =
            far[..count].iter().flatten().copied().take_while(|leg| leg.cost <= limit);
        Some(self.pull_taut(hopeful.find(|leg| self.is_open(leg)).or(near)?))
    }

    /// Looks past a waypoint that is close by, or that only marks the end of a stair.
    fn pull_taut(&self, mut leg: Leg) -> Leg {
        while let Anchor::Waypoint(waypoint) = leg.anchor {
            let portal = self.site.mesh().portal(self.graph.get(waypoint).portal);
            let beyond = Leg { cost: leg.cost, ..self.leg(leg.from, self.entry(waypoint).next) };
            let distance = leg.to.distance(leg.from.at);
            let worth_trying = distance < 1.5 || self.site.mesh().is_join(portal);
            if distance > REACHED && !(worth_trying && self.is_open(&beyond)) {
                break;
            }
            leg = beyond;
        }
        leg
    }

    #[inline]
    fn leg(&self, from: Place, anchor: Anchor) -> Leg {
        let (to, rest) = self.field.resolve(self.site, self.graph, anchor, from.at);
        let cost =
            rest + self.field.passage.length(self.site, from.cell, Segment::new(from.at, to));
        Leg { from, to, anchor, cost }
    }

    fn is_open(&self, leg: &Leg) -> bool {
        if self.trusted == Some(leg.anchor) && leg.to.distance(leg.from.at) > 2.0 * CORNER_RANGE {
            let start = leg.from.at.move_towards(leg.to, CORNER_RANGE);
            return self.field.passage.follow(self.site, leg.from, start, |_| true).is_some();
        }
        let end = self.field.passage.follow(self.site, leg.from, leg.to, |_| true);
        end.is_some_and(|end| self.field.is_level_with(self.site, self.graph, leg.anchor, end))
    }

    /// Whether the straight line to a spot is free of walls and of known blockages.
    pub fn is_straight(&self, from: Place, to: Spot) -> bool {
        let end = self.field.passage.follow(self.site, from, to.at, |_| true);
        end.is_some_and(|end| self.site.spot(end).surface == to.surface)
    }

    /// `first`, and the legs that follow it to the target.
    pub fn legs(self, first: Leg) -> impl Iterator<Item = Leg> {
        std::iter::successors(Some(first), move |leg| {
            let Anchor::Waypoint(waypoint) = leg.anchor else {
                return None;
            };
            let entry = self.entry(waypoint);
            Some(self.leg(self.graph.place(waypoint, entry.onward), entry.next))
        })
    }

    /// The point to walk at, so as to pass the first corner on the line to `to` by `room`.
    pub fn round_corner(&self, from: Place, to: Vec2, room: f32) -> Vec2 {
        let (direction, length) = (to - from.at).normalize_and_length();
        let mut tightest: Option<(Vec2, f32)> = None;
        let look = from.at + direction * (length + 0.01).min(CORNER_RANGE);
        self.site.mesh().trace(from, look, |Crossing { portal, .. }| {
            let room = room.min(portal.gap / 2.0);
            let ends = [portal.segment.a, portal.segment.b].into_iter().zip(portal.solid);
            for corner in ends.filter(|&(_, solid)| solid).map(|(end, _)| end - from.at) {
                let (along, aside) = (direction.dot(corner), direction.perp_dot(corner));
                let is_first = tightest.is_none_or(|(other, _)| along < direction.dot(other));
                if aside.abs() < room - 0.01 && along > 0.0 && is_first {
                    tightest = Some((corner, room.copysign(-aside)));
                }
            }
            tightest.is_none()
        });
        let Some((corner, aside)) = tightest else {
            return to;
        };
        let (towards, distance) = corner.normalize_and_length();
        let sine = (aside / distance).clamp(-1.0, 1.0);
        let cosine = (1.0 - sine * sine).sqrt();
        from.at + (towards * cosine + towards.perp() * sine) * (distance * cosine).max(0.5)
    }
}
