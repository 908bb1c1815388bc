//! Following a straight line from cell to cell, for sight, routes and movement alike.

use super::{Cell, CellId, Mesh, Place, Portal};
use crate::geometry::Segment;
use bevy::math::Vec2;

/// A line about to pass through a portal.
#[derive(Clone, Copy)]
pub struct Crossing<'a> {
    pub portal: &'a Portal,
    pub from: CellId,
    pub into: CellId,
    /// How far along the line the portal is, from 0 to 1.
    pub fraction: f32,
}

/// Where a line ended.
#[derive(Clone, Copy, Debug)]
pub struct Trace {
    pub cell: CellId,
    /// How much of the line was followed, from 0 to 1.
    pub fraction: f32,
    /// Whether all of it was.
    pub arrived: bool,
}

impl Mesh {
    /// Whether the line arrives at `to`, and on `surface`.
    #[inline]
    pub fn reaches(
        &self,
        from: Place,
        surface: u32,
        to: Vec2,
        passes: impl FnMut(Crossing) -> bool,
    ) -> bool {
        let trace = self.trace(from, to, passes);
        trace.arrived && self.cell(trace.cell).surface == surface
    }

    /// Follows the line until it arrives, meets a wall, or `passes` refuses a portal.
    #[inline]
    pub fn trace(&self, from: Place, to: Vec2, mut passes: impl FnMut(Crossing) -> bool) -> Trace {
        let line = Segment::new(from.at, to);
        let mut trace = Trace { cell: from.cell, fraction: 0.0, arrived: false };
        // A line meets no cell twice, unless rounding sends it round a vertex.
        for _ in 0..self.cells.len() {
            let cell = self.cell(trace.cell);
            let Some((side, fraction)) = way_out(cell, line) else {
                return Trace { fraction: 1.0, arrived: true, ..trace };
            };
            trace.fraction = trace.fraction.max(fraction);
            let Some(opening) = cell.openings[side] else {
                break;
            };
            let crossing = Crossing {
                portal: self.portal(opening.portal),
                from: trace.cell,
                into: opening.into,
                fraction: trace.fraction,
            };
            if !passes(crossing) {
                break;
            }
            trace.cell = opening.into;
        }
        trace
    }
}

/// The side by which `line` leaves `cell`, and how far along it; none if the line ends there.
#[inline(always)]
fn way_out(cell: &Cell, line: Segment) -> Option<(usize, f32)> {
    let [a, b, c] = cell.shape.0;
    let on_left = [line.side(a) > 0.0, line.side(b) > 0.0, line.side(c) > 0.0];
    let beyond = |side: usize| cell.shape.side(side).side(line.b);
    let (side, edge) = match on_left {
        [false, true, _] => (0, Segment::new(a, b)),
        [_, false, true] => (1, Segment::new(b, c)),
        [true, _, false] => (2, Segment::new(c, a)),
        // The line starts a hair outside the cell and misses it.
        _ => {
            let side = (0..3).min_by(|&a, &b| beyond(a).total_cmp(&beyond(b)))?;
            (side, cell.shape.side(side))
        }
    };
    let (start, end) = (edge.side(line.a).max(0.0), edge.side(line.b));
    (end < 0.0).then(|| (side, start / (start - end)))
}
