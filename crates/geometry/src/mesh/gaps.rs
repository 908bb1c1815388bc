//! How wide the gaps beside gates are, which depends on which gates are shut.
//!
//! A gate has corners of its own: where it ends in the open, and where it is cut into parts. These
//! are solid only while it is shut. Otherwise a portal that ends on one is part of a wider gap.

use glam::Vec2;

use super::outline::TOUCHING;
use super::{CellId, Mesh, WALL_REACH};
use crate::Segment;

/// A cell with a corner that is on a gate and on no wall.
#[derive(Clone, Copy, Debug)]
pub(super) struct GatedCell {
    pub id: CellId,
    /// Which of its corners are on a wall.
    pub walled: [bool; 3],
}

impl Mesh {
    /// The same cells and portals with other gates shut; none if that changes no corner or gap.
    pub fn with_shut(&self, is_shut: impl Fn(u32) -> bool) -> Option<Self> {
        let mut mesh = (!self.gated_cells.is_empty()).then(|| self.clone())?;
        mesh.measure_gaps(is_shut);
        let mut portals = mesh.portals.iter().zip(&self.portals);
        portals.any(|(new, old)| (new.solid, new.gap) != (old.solid, old.gap)).then_some(mesh)
    }

    pub(super) fn measure_gaps(&mut self, is_shut: impl Fn(u32) -> bool) {
        for GatedCell { id, walled } in self.gated_cells.clone() {
            let mut walls = self.walls_near(id).to_vec();
            walls.retain(|wall| wall.gate.is_none_or(&is_shut));
            let cell = &mut self.cells[id as usize];
            cell.solid = std::array::from_fn(|corner| {
                let at = cell.shape.0[corner];
                walled[corner] || walls.iter().any(|wall| touches(wall.segment, at))
            });
            for (side, opening) in cell.openings.iter().enumerate() {
                let portal = opening.map(|opening| &mut self.portals[opening.portal as usize]);
                let Some(portal) = portal.filter(|portal| portal.cells[0] == id) else {
                    continue;
                };
                // The gap of a gate's own portal is what it would offer if it were opened.
                let others =
                    walls.iter().filter(|wall| wall.gate.is_none() || wall.gate != portal.gate);
                let beyond = |corner: usize, from: Vec2| match walled[corner] {
                    true => 0.0,
                    false => room_beyond(
                        Segment::new(from, cell.shape.0[corner]),
                        others.clone().map(|wall| wall.segment),
                    ),
                };
                let (segment, next) = (portal.segment, (side + 1) % 3);
                portal.gap = segment.length() + beyond(side, segment.b) + beyond(next, segment.a);
                portal.solid = [cell.solid[side], cell.solid[next]];
            }
        }
    }
}

fn touches(wall: Segment, point: Vec2) -> bool {
    wall.distance(point) < TOUCHING as f32
}

/// How far `line` can be drawn on before it touches a wall; infinite if past [`WALL_REACH`].
fn room_beyond(line: Segment, walls: impl Iterator<Item = Segment>) -> f32 {
    let ray = Segment::new(line.b, line.b + (line.b - line.a).normalize_or_zero() * WALL_REACH);
    let meetings = walls.flat_map(|wall| {
        // A ray that is aimed at a corner may miss both of its walls by a hair.
        let grazes = [wall.a, wall.b].map(|end| ray.closest_fraction(end));
        let fractions = grazes.into_iter().chain(ray.crossing(wall)).chain([0.0]);
        fractions.filter(move |&fraction| touches(wall, ray.at(fraction)))
    });
    meetings.fold(f32::INFINITY, f32::min) * WALL_REACH
}
