//! The shape of a path, measured on square cells, one step at a time.

use glam::{DVec2, IVec2};
use throng_geometry::path;

/// The side of a cell, in metres.
pub const CELL: f64 = 5.0;

/// The three features that the reward is made of. Distances are Manhattan, in cells.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Features {
    pub steps: u32,
    pub turns: u32,
    pub farthest: u32,
}

impl Features {
    pub fn of(path: &[DVec2]) -> Self {
        let mut tally = Tally::default();
        cells(path).into_iter().for_each(|cell| tally.enter(cell));
        tally.features
    }

    /// 0 for a straight line, and √2 for a change of direction at every step.
    #[inline]
    pub fn curliness(self) -> f32 {
        std::f32::consts::SQRT_2 * self.turns as f32 / (self.steps.max(2) - 1) as f32
    }
}

/// All that must be kept of a path to carry its features on, whatever its length.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    pub features: Features,
    cell: IVec2,
    direction: IVec2,
}

impl Tally {
    #[inline]
    pub(super) fn enter(&mut self, cell: IVec2) {
        let direction = cell - self.cell;
        if direction != IVec2::ZERO {
            let features = &mut self.features;
            features.turns += u32::from(features.steps > 0 && direction != self.direction);
            features.steps += 1;
            features.farthest =
                features.farthest.max(cell.x.unsigned_abs() + cell.y.unsigned_abs());
            (self.cell, self.direction) = (cell, direction);
        }
    }

    /// Goes on from `from` to `to`, no more than a cell apart, both measured from the start.
    /// `before` and `after` are the metres walked at each.
    #[inline]
    pub(super) fn extend(&mut self, from: DVec2, to: DVec2, before: f64, after: f64) {
        let mark = f64::from((after * (1.0 / CELL)) as u32) * CELL;
        if mark > before {
            self.enter(cell_at(from + (to - from) * ((mark - before) / (after - before))));
        }
    }
}

/// The cell under a path after each cell's length of it, counted from the cell at its start.
/// So each touches the one before at a side or a corner.
pub fn cells(path: &[DVec2]) -> Vec<IVec2> {
    let marks = (path::length(path) / CELL) as usize + 1;
    let mut cells: Vec<_> = path::spaced(path, || CELL)
        .into_iter()
        .take(marks)
        .map(|at| cell_at(at - path[0]))
        .collect();
    cells.dedup();
    cells
}

#[inline]
fn cell_at(offset: DVec2) -> IVec2 {
    // Rounds by truncating a positive number, as `round` is a slow call on plain x86-64.
    const SHIFT: i32 = 1 << 24;
    (offset * (1.0 / CELL) + (f64::from(SHIFT) + 0.5)).as_ivec2() - SHIFT
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_walk_round_three_sides_of_a_block_has_two_turns() {
        let features = Features::of(&path::through(&[(7, 7), (57, 7), (57, -43), (7, -43)]));
        assert_eq!(features, Features { steps: 30, turns: 2, farthest: 20 });
        assert_eq!(features.curliness(), std::f32::consts::SQRT_2 * 2.0 / 29.0);
    }

    #[test]
    fn features_carried_on_step_by_step_are_those_of_the_whole_path() {
        let spiral =
            |index| DVec2::from(libm::sincos(f64::from(index) / 9.0)) * f64::from(index) / 11.0;
        let points: Vec<DVec2> = (0..400).map(spiral).collect();
        let (mut tally, mut walked) = (Tally::default(), 0.0);
        for (index, leg) in path::legs(&points).enumerate() {
            tally.extend(leg.a, leg.b, walked, walked + leg.length());
            walked += leg.length();
            assert_eq!(tally.features, Features::of(&points[..index + 2]));
        }
        assert!(tally.features.turns > 50);
    }
}
