//! Square cells in rows, for quantities that vary over a plan.

use glam::{IVec2, Vec2, ivec2};

/// The four cells around a point, from the south-west one: east, north-east and north of it.
pub const CORNERS: [IVec2; 4] = [ivec2(0, 0), ivec2(1, 0), ivec2(1, 1), ivec2(0, 1)];

/// A box of cells, numbered in rows from south to north. All lattices of one cell size line up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lattice {
    /// The side of a cell.
    pub cell: f32,
    first: IVec2,
    size: IVec2,
}

impl Lattice {
    /// Cells whose centres surround the box from `low` to `high`.
    pub fn covering((low, high): (Vec2, Vec2), cell: f32) -> Self {
        let [first, last] = [low, high].map(|corner| (corner / cell - 0.5).floor().as_ivec2());
        Self { cell, first, size: last - first + 2 }
    }

    pub fn columns(&self) -> usize {
        self.size.x as usize
    }

    pub fn count(&self) -> usize {
        self.size.x as usize * self.size.y as usize
    }

    /// The south-west corner of the first cell.
    pub fn corner(&self) -> Vec2 {
        self.first.as_vec2() * self.cell
    }

    /// Every cell, in the order of their numbers.
    pub fn cells(&self) -> impl Iterator<Item = IVec2> + use<> {
        let Self { first, size, .. } = *self;
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| first + ivec2(x, y)))
    }

    #[inline]
    pub fn centre(&self, cell: IVec2) -> Vec2 {
        (cell.as_vec2() + 0.5) * self.cell
    }

    /// The number of a cell, if it is in the box.
    #[inline]
    pub fn index(&self, cell: IVec2) -> Option<usize> {
        let IVec2 { x, y } = cell.wrapping_sub(self.first);
        let inside = (x as u32) < self.size.x as u32 && (y as u32) < self.size.y as u32;
        inside.then(|| y as usize * self.columns() + x as usize)
    }

    /// The index of the cell that a point is in, or else of the nearest.
    #[inline]
    pub fn nearest(&self, point: Vec2) -> usize {
        let cell = ((point - self.corner()) / self.cell).as_ivec2().min(self.size - 1);
        self.index(self.first + cell.max(IVec2::ZERO)).expect("it was brought into the box")
    }

    /// The nearest cell whose centre is south-west of `point`, and the offset from it in cells.
    #[inline]
    pub fn split(&self, point: Vec2) -> (IVec2, Vec2) {
        let scaled = point / self.cell - 0.5;
        let whole = scaled.floor();
        (whole.as_ivec2(), scaled - whole)
    }

    /// The nearest point that has cell centres all round it.
    #[inline]
    pub fn clamp(&self, point: Vec2) -> Vec2 {
        let last = self.centre(self.first + self.size - 1);
        point.min(last - 0.01 * self.cell).max(self.centre(self.first) + 0.01 * self.cell)
    }
}

/// The share of each of [`CORNERS`] in a straight blend at `offset`.
#[inline]
pub fn blend_weights(Vec2 { x, y }: Vec2) -> [f32; 4] {
    [(1.0 - x) * (1.0 - y), x * (1.0 - y), x * y, (1.0 - x) * y]
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    #[test]
    fn the_nearest_cell_is_found_wherever_the_box_lies() {
        for low in [vec2(-7.3, -2.0), vec2(9.6, 12.1)] {
            let lattice = Lattice::covering((low, low + 3.0), 1.0);
            for (index, cell) in lattice.cells().enumerate() {
                assert_eq!(lattice.nearest(lattice.centre(cell) + 0.4), index);
            }
            assert_eq!(
                [-99.0, 99.0].map(|far| lattice.nearest(low + far)),
                [0, lattice.count() - 1]
            );
        }
    }

    #[test]
    fn every_point_of_the_box_has_four_cells_around_it_that_blend_back_to_it() {
        let (low, high) = (vec2(-3.1, 0.25), vec2(4.75, 2.0));
        let lattice = Lattice::covering((low, high), 0.5);
        for point in [low, high, vec2(low.x, high.y), vec2(0.1, 1.3)] {
            let (cell, offset) = lattice.split(point);
            assert!(CORNERS.iter().all(|&corner| lattice.index(cell + corner).is_some()));
            let shares = CORNERS.iter().zip(blend_weights(offset));
            let blend: Vec2 =
                shares.map(|(&corner, share)| lattice.centre(cell + corner) * share).sum();
            assert!(blend.distance(point) < 1e-5);
        }
        let numbers: Vec<_> = lattice.cells().map(|cell| lattice.index(cell).unwrap()).collect();
        assert_eq!(numbers, (0..lattice.count()).collect::<Vec<_>>());
    }
}
