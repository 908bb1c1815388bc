//! The height of the ground over a plan.

use glam::{Vec2, vec2};

use super::lattice::{CORNERS, Lattice, blend_weights};

/// Heights are kept this far apart, in metres, unless that would make too many.
const SPACING: f32 = 0.5;

/// About the most heights that one relief keeps.
const MOST_HEIGHTS: f32 = 1e6;

/// Heights at the centres of a lattice, blended in between and level beyond its edges.
#[derive(Clone, Debug, PartialEq)]
pub struct Relief {
    pub lattice: Lattice,
    pub heights: Vec<f32>,
}

impl Relief {
    /// Samples `height` over a box.
    pub fn new((low, high): (Vec2, Vec2), height: impl Fn(Vec2) -> f32) -> Self {
        let spacing = ((high - low).element_product() / MOST_HEIGHTS).sqrt().max(SPACING);
        let lattice = Lattice::covering((low, high), spacing);
        let heights = lattice.cells().map(|cell| height(lattice.centre(cell))).collect();
        Self { lattice, heights }
    }

    #[inline]
    pub fn height(&self, at: Vec2) -> f32 {
        let (heights, offset) = self.around(at);
        heights.iter().zip(blend_weights(offset)).map(|(height, share)| height * share).sum()
    }

    /// Points uphill, and is as long as the rise in a metre.
    #[inline]
    pub fn slope(&self, at: Vec2) -> Vec2 {
        let ([south_west, south_east, north_east, north_west], Vec2 { x, y }) = self.around(at);
        let east = (south_east - south_west) * (1.0 - y) + (north_east - north_west) * y;
        let north = (north_west - south_west) * (1.0 - x) + (north_east - south_east) * x;
        vec2(east, north) / self.lattice.cell
    }

    #[inline]
    fn around(&self, at: Vec2) -> ([f32; 4], Vec2) {
        let (cell, offset) = self.lattice.split(self.lattice.clamp(at));
        let height =
            |corner| self.lattice.index(cell + corner).map_or(0.0, |index| self.heights[index]);
        (CORNERS.map(height), offset)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tilted_plane_keeps_its_height_and_slope_up_to_the_edges() {
        let plane = |at: Vec2| 2.0 + 0.1 * at.x - 0.3 * at.y;
        let relief = Relief::new((vec2(-5.0, 0.0), vec2(20.0, 7.0)), plane);
        for at in [vec2(-5.0, 0.0), vec2(3.33, 1.21), vec2(20.0, 7.0)] {
            assert!((relief.height(at) - plane(at)).abs() < 1e-4);
            assert!(relief.slope(at).distance(vec2(0.1, -0.3)) < 1e-4);
        }
    }

    #[test]
    fn a_huge_plan_is_sampled_coarsely() {
        let relief = Relief::new((Vec2::ZERO, Vec2::splat(20_000.0)), |_| 1.0);
        assert!(relief.heights.len() < 1_010_000);
    }
}
