//! Square cells over a floor, for the maps of a report.

use glam::DVec2;
use throng_geometry::Region;

/// Cells are this small unless the floor would then have too many of them.
const FINEST_CELL: f64 = 0.5;
const MAX_CELLS_A_SIDE: f64 = 240.0;
/// Density is taken over a square of about this side.
pub const WINDOW: f64 = 2.5;
const SCANS_A_ROW: usize = 4;

pub struct Grid {
    pub corner: DVec2,
    pub cell: f64,
    pub columns: usize,
    pub rows: usize,
}

impl Grid {
    pub fn over(walkable: &Region) -> Self {
        let (low, high) = walkable.bounds().unwrap_or_default();
        let size = high - low;
        let cell =
            (size.max_element() / MAX_CELLS_A_SIDE / FINEST_CELL).ceil().max(1.0) * FINEST_CELL;
        let count = |length: f64| (length / cell).ceil().max(1.0) as usize;
        Self { corner: low, cell, columns: count(size.x), rows: count(size.y) }
    }

    pub fn len(&self) -> usize {
        self.columns * self.rows
    }

    /// The cell nearest to a point.
    pub fn index(&self, point: DVec2) -> usize {
        let at = (point - self.corner) / self.cell;
        (at.y as usize).min(self.rows - 1) * self.columns + (at.x as usize).min(self.columns - 1)
    }

    pub fn centre(&self, index: usize) -> DVec2 {
        let at = DVec2::new((index % self.columns) as f64, (index / self.columns) as f64);
        self.corner + (at + 0.5) * self.cell
    }

    /// The cells of the density window around one.
    pub(super) fn window(&self, index: usize) -> impl Iterator<Item = usize> + use<> {
        let reach = (WINDOW / 2.0 / self.cell) as usize;
        let around =
            move |at: usize, count: usize| at.saturating_sub(reach)..count.min(at + reach + 1);
        let (columns, rows) = (self.columns, self.rows);
        around(index / columns, rows).flat_map(move |row| {
            around(index % columns, columns).map(move |column| row * columns + column)
        })
    }

    /// The walkable area in each cell, in m².
    pub(super) fn areas(&self, walkable: &Region) -> Vec<f64> {
        let mut areas = vec![0.0; self.len()];
        for scan in 0..self.rows * SCANS_A_ROW {
            let thickness = self.cell / SCANS_A_ROW as f64;
            let y = self.corner.y + (scan as f64 + 0.5) * thickness;
            let cut = walkable.edges().filter(|edge| (edge.a.y > y) != (edge.b.y > y));
            let mut ends: Vec<_> = cut
                .map(|edge| {
                    (edge.at((y - edge.a.y) / (edge.b.y - edge.a.y)).x - self.corner.x) / self.cell
                })
                .collect();
            ends.sort_by(f64::total_cmp);
            for span in ends.chunks_exact(2) {
                for column in span[0] as usize..self.columns.min(span[1].ceil() as usize) {
                    let covered = span[1].min(column as f64 + 1.0) - span[0].max(column as f64);
                    areas[scan / SCANS_A_ROW * self.columns + column] +=
                        covered * self.cell * thickness;
                }
            }
        }
        areas
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cells_share_out_the_walkable_area() {
        let room = Region::rect(-3.0, 1.0, 7.2, 6.0).difference(&Region::rect(0.1, 2.0, 2.3, 4.0));
        let grid = Grid::over(&room);
        let areas = grid.areas(&room);
        assert!((areas.iter().sum::<f64>() - room.area()).abs() < 1e-6);
        assert_eq!(areas[grid.index(DVec2::new(1.2, 3.2))], 0.0);
    }

    #[test]
    fn a_town_gets_larger_cells() {
        assert!(Grid::over(&Region::rect(0.0, 0.0, 3000.0, 3000.0)).len() <= 240 * 240);
    }
}
