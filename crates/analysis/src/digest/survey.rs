//! What happened where on one floor or stair: crowding and queues.

use glam::DVec2;
use serde::{Deserialize, Serialize};
use throng_geometry::Region;

use super::grid::Grid;

/// People queue where they stand at least this dense, in persons/m², and move slower than this, in m/s.
pub const QUEUE_DENSITY: f32 = 1.0;
pub const QUEUE_SPEED: f32 = 0.5;
/// Keeps one person in a sliver of floor from counting as a crush, in m².
const LEAST_WINDOW_AREA: f64 = 2.0;

/// One cell's history. Times are in seconds, and densities in persons/m².
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    pub index: usize,
    pub peak_density: f32,
    /// How long anyone was near it, and the density summed over that time.
    pub used: f32,
    pub density_seconds: f32,
    pub queue: f32,
}

pub(super) struct Survey {
    grid: Grid,
    /// The walkable area of the window around each cell; 0 for a cell that is all wall.
    window_areas: Vec<f32>,
    cells: Vec<Cell>,
    /// The people in each window and the sum of their speeds, zero between calls.
    near: Vec<(f32, f32)>,
}

impl Survey {
    pub(super) fn new(walkable: &Region) -> Self {
        let grid = Grid::over(walkable);
        let areas = grid.areas(walkable);
        let window_area = |index: usize| match areas[index] > 0.0 {
            true => grid.window(index).map(|cell| areas[cell]).sum::<f64>().max(LEAST_WINDOW_AREA)
                as f32,
            false => 0.0,
        };
        Self {
            window_areas: (0..grid.len()).map(window_area).collect(),
            cells: (0..grid.len()).map(|index| Cell { index, ..Cell::default() }).collect(),
            near: vec![(0.0, 0.0); grid.len()],
            grid,
        }
    }

    /// Takes each person's place and speed, held for `seconds`. Gives the number who are queueing.
    pub(super) fn observe(&mut self, seconds: f32, people: &[(DVec2, f32)]) -> usize {
        let mut touched = Vec::new();
        for &(at, speed) in people {
            let index = self.grid.index(at);
            for cell in self.grid.window(index).filter(|&cell| self.window_areas[cell] > 0.0) {
                let (count, speeds) = &mut self.near[cell];
                if *count == 0.0 {
                    touched.push(cell);
                }
                *count += 1.0;
                *speeds += speed;
            }
        }
        let queueing =
            people.iter().filter(|&&(at, _)| self.has_queue(self.grid.index(at))).count();
        for index in touched {
            let queue = if self.has_queue(index) { seconds } else { 0.0 };
            let density = std::mem::take(&mut self.near[index]).0 / self.window_areas[index];
            let cell = &mut self.cells[index];
            cell.peak_density = cell.peak_density.max(density);
            cell.used += seconds;
            cell.density_seconds += density * seconds;
            cell.queue += queue;
        }
        queueing
    }

    fn has_queue(&self, index: usize) -> bool {
        let (count, speeds) = self.near[index];
        count >= QUEUE_DENSITY * self.window_areas[index] && speeds < QUEUE_SPEED * count
    }

    /// The cells that anyone came near.
    pub(super) fn into_cells(mut self) -> Vec<Cell> {
        self.cells.retain(|cell| cell.used > 0.0);
        self.cells
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Four people a square metre stand in a corridor 1 m wide for 10 s.
    fn corridor(speed: f32) -> (usize, Vec<Cell>) {
        let mut survey = Survey::new(&Region::rect(0.0, 0.0, 10.0, 1.0));
        let place = |n: u8| DVec2::new(f64::from(n / 2), f64::from(n % 2)) * 0.5 + 0.25;
        let people: Vec<_> = (0..40).map(|n| (place(n), speed)).collect();
        let mut queueing = 0;
        for _ in 0..10 {
            queueing = survey.observe(1.0, &people);
        }
        (queueing, survey.into_cells())
    }

    #[test]
    fn density_is_taken_over_the_walkable_part_of_the_window() {
        let (_, cells) = corridor(0.0);
        assert_eq!((cells[9].peak_density, cells[9].density_seconds), (4.0, 40.0));
    }

    #[test]
    fn a_dense_crowd_is_a_queue_only_while_it_is_slow() {
        let queue = |(people, cells): (usize, Vec<Cell>)| (people, cells[9].queue);
        assert_eq!(queue(corridor(0.1)), (40, 10.0));
        assert_eq!(queue(corridor(1.0)), (0, 0.0));
    }
}
