//! The reward for a path whose features are like those of real tracks.
//!
//! Each pair of features spans a plane with two convex hulls: round all real tracks, and round the
//! usual ones. The reward is 200 inside the inner hull, falls to 0 at the outer, and is minus the
//! distance beyond.

use glam::{DVec2, Vec2};
use throng_geometry::{Line, path};

use super::features::Features;
use super::habits::{Habits, mean_and_deviation};

const PLATEAU: f64 = 200.0;

/// A usual track is within this many standard deviations of the mean at its length.
const USUAL: f64 = 1.0;

/// Nodes along each side of a plane's table.
const SIDE: usize = 96;

/// Indices into [`coordinates`].
const PLANES: [[usize; 2]; 3] = [[0, 1], [0, 2], [2, 1]];

/// The reward for trips of one length, tabulated so that a search pays little for it.
#[derive(Debug)]
pub struct Landscape {
    tables: [Box<[[f32; SIDE]; SIDE]>; 3],
    /// Table nodes to a unit of each coordinate.
    scales: [f32; 3],
    /// The steps of the longest real track. A longer path is judged as if shrunk to that.
    longest: f32,
}

/// 100 × curliness, length and farthest distance.
#[inline]
fn coordinates(features: Features) -> [f32; 3] {
    [100.0 * features.curliness(), features.steps as f32, features.farthest as f32]
}

impl Landscape {
    /// The most that a path can earn.
    pub const BEST: f32 = 3.0 * PLATEAU as f32;

    /// For trips of up to `metres`.
    pub fn new(habits: &Habits, metres: f64) -> Self {
        // Every path starts with no length, and as straight as can be.
        let (mut all, mut usual) = (vec![[0.0; 3]], vec![[0.0; 3]]);
        for pieces in habits.pieces_to(metres) {
            let points: Vec<[f64; 3]> =
                pieces.into_iter().map(|piece| coordinates(piece).map(f64::from)).collect();
            let spreads =
                [0, 1, 2].map(|axis| mean_and_deviation(points.iter().map(|point| point[axis])));
            let is_usual = |point: &&[f64; 3]| {
                [0, 2]
                    .iter()
                    .all(|&axis| (point[axis] - spreads[axis].0).abs() <= USUAL * spreads[axis].1)
            };
            usual.extend(points.iter().filter(is_usual));
            usual.push(spreads.map(|spread| spread.0));
            all.extend(points);
        }
        let longest = all.iter().map(|point| point[1]).fold(1.0, f64::max);
        // No path is curlier than √2, or farther than two cells a step.
        let scales = [142.0, longest, 2.0 * longest].map(|most| (SIDE - 1) as f64 / most);
        let tables = PLANES.map(|[x, y]| {
            let hull = |points: &[[f64; 3]]| {
                path::convex_hull(
                    points.iter().map(|point| DVec2::new(point[x], point[y])).collect(),
                )
            };
            let (inner, outer) = (hull(&usual), hull(&all));
            let at = |column: usize, row: usize| {
                DVec2::new(column as f64 / scales[x], row as f64 / scales[y])
            };
            Box::new(std::array::from_fn(|row| {
                std::array::from_fn(|column| reward(&inner, &outer, at(column, row)) as f32)
            }))
        });
        Self { tables, scales: scales.map(|scale| scale as f32), longest: longest as f32 }
    }

    #[inline]
    pub fn reward(&self, features: Features) -> f32 {
        let [curliness, steps, farthest] = coordinates(features);
        let shrink = self.longest / steps.max(self.longest);
        let split = |value: f32, axis: usize| {
            let scaled = value * self.scales[axis];
            let node = (scaled as u32).min(SIDE as u32 - 2);
            (node as usize, scaled - node as f32)
        };
        let spots = [split(curliness, 0), split(steps * shrink, 1), split(farthest * shrink, 2)];
        let plane = |index: usize| {
            let [x, y] = PLANES[index];
            let ((column, across), (row, up)) = (spots[x], spots[y]);
            let pair = |row: usize| {
                Vec2::new(self.tables[index][row][column], self.tables[index][row][column + 1])
            };
            let between = pair(row) + (pair(row + 1) - pair(row)) * up;
            between.x + (between.y - between.x) * across
        };
        plane(0) + plane(1) + plane(2)
    }
}

fn reward(inner: &[DVec2], outer: &[DVec2], point: DVec2) -> f64 {
    match (beyond(inner, point), beyond(outer, point)) {
        (..=0.0, _) => PLATEAU,
        (to_inner, inside @ ..=0.0) => PLATEAU * -inside / (to_inner - inside),
        (_, to_outer) => -to_outer,
    }
}

/// The distance from a hull's edge, negative inside it.
fn beyond(hull: &[DVec2], point: DVec2) -> f64 {
    let edges =
        || (0..hull.len()).map(|index| Line::new(hull[index], hull[(index + 1) % hull.len()]));
    let distance = edges().map(|edge| edge.distance(point)).fold(f64::INFINITY, f64::min);
    if edges().all(|edge| edge.side(point) > 0.0) { -distance } else { distance }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_reward_falls_from_the_plateau_to_the_outer_hull_and_on_beyond() {
        let square = |half: i32| {
            path::through(&[(-half, -half), (half, -half), (half, half), (-half, half)])
        };
        let at = |x| reward(&square(10), &square(50), DVec2::new(x, 0.0));
        assert_eq!([0.0, 10.0, 20.0, 50.0, 57.0].map(at), [200.0, 200.0, 150.0, 0.0, -7.0]);
    }

    #[test]
    fn real_shapes_earn_more_than_a_ruler_line_or_pacing_on_the_spot() {
        let habits = Habits::built_in();
        let landscape = Landscape::new(habits, 1000.0);
        let real = habits.pieces_to(1000.0).last().unwrap();
        let mean =
            real.iter().map(|&piece| landscape.reward(piece)).sum::<f32>() / real.len() as f32;
        assert!(mean > Landscape::BEST / 2.0, "{mean}");
        for (turns, farthest) in [(0, 280), (180, 3)] {
            assert!(landscape.reward(Features { steps: 190, turns, farthest }) < 0.0);
        }
    }
}
