//! Outlines with far more corners than walking needs.
//!
//! Each cell of a mesh lists every wall near it, so a mesh grows with the square of their density.

use std::collections::BTreeMap;

use glam::DVec2;

use super::{Line, Region, Ring};

/// Only a corner between two edges shorter than this may go, in metres.
const FINE_EDGE: f64 = 0.05;

/// How far an outline may move when it does.
const TOLERANCE: f64 = 0.0005;

/// The most edges that one may replace, which bounds the work.
const LONGEST_RUN: usize = 256;

/// The side of the squares in which corners are counted, in metres.
pub const SQUARE: f64 = 2.0;

/// Without the corners of finely drawn curves that make no difference to their course.
pub fn thinned(region: Region) -> Region {
    let thin = |polygon: &Vec<Ring>| polygon.iter().map(|ring| thinned_ring(ring)).collect();
    let polygons: Vec<Vec<Ring>> = region.polygons().iter().map(thin).collect();
    if polygons == region.polygons() { region } else { Region::new(polygons) }
}

fn thinned_ring(ring: &[DVec2]) -> Ring {
    let corner = |index: usize| ring[index % ring.len()];
    let is_fine = |index: usize| corner(index).distance(corner(index + 1)) < FINE_EDGE;
    let mut kept = vec![ring[0]];
    let mut from = 0;
    for index in 1..ring.len() {
        let chord = Line::new(ring[from], corner(index + 1));
        let may_go = is_fine(index - 1)
            && is_fine(index)
            && index - from < LONGEST_RUN
            && ring[from + 1..=index].iter().all(|&at| chord.distance(at) <= TOLERANCE);
        if !may_go {
            kept.push(ring[index]);
            from = index;
        }
    }
    kept
}

/// How closely an area's corners lie.
#[derive(Clone, Copy, Debug, Default)]
pub struct Detail {
    pub corners: usize,
    /// The sum over squares of the square of their count, which a mesh's size follows.
    pub pairs: usize,
    /// The most corners in one square, and one of those.
    pub most: usize,
    pub at: DVec2,
}

impl Detail {
    pub fn of(region: &Region) -> Self {
        let mut counts = BTreeMap::new();
        let mut detail = Self::default();
        for &at in region.rings().flatten() {
            let count = counts.entry((at / SQUARE).floor().as_ivec2().to_array()).or_insert(0);
            detail.corners += 1;
            detail.pairs += 2 * *count + 1;
            *count += 1;
            if *count > detail.most {
                (detail.most, detail.at) = (*count, at);
            }
        }
        detail
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn disc(corners: u32) -> Region {
        let angle = |index| std::f64::consts::TAU * f64::from(index) / f64::from(corners);
        Region::from_ring((0..corners).map(|index| 2.0 * DVec2::from_angle(angle(index))).collect())
    }

    #[test]
    fn a_fine_curve_keeps_its_course_with_few_corners_and_a_plain_one_is_left_alone() {
        let (fine, thin) = (disc(5000), thinned(disc(5000)));
        assert!(thin.edges().count() < 200);
        for &corner in fine.rings().flatten() {
            assert!(thin.edges().any(|edge| edge.distance(corner) < 1.2 * TOLERANCE));
        }
        assert_eq!(thinned(disc(240)), disc(240));
    }
}
