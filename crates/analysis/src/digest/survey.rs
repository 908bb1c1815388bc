//! What happened where on one floor: crowding, queues, and when it was used and became untenable.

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
    /// When someone was last in it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub needed: Option<f32>,
    /// When it first became untenable.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub available: Option<f32>,
}

impl Cell {
    /// The time available less the time needed; infinite if it stayed tenable.
    pub fn margin(&self) -> Option<f32> {
        Some(self.available.unwrap_or(f32::INFINITY) - self.needed?)
    }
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
    pub(super) fn observe(&mut self, time: f32, seconds: f32, people: &[(DVec2, f32)]) -> usize {
        let mut touched = Vec::new();
        for &(at, speed) in people {
            let index = self.grid.index(at);
            self.cells[index].needed = Some(time);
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

    pub(super) fn mark_untenable(&mut self, time: f32, is_untenable: impl Fn(DVec2) -> bool) {
        for cell in self.cells.iter_mut().filter(|cell| cell.available.is_none()) {
            if self.window_areas[cell.index] > 0.0 && is_untenable(self.grid.centre(cell.index)) {
                cell.available = Some(time);
            }
        }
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

    /// Four people a square metre stand in a corridor 1 m wide for 10 s, as smoke fills its west half.
    fn corridor(speed: f32) -> (usize, Vec<Cell>) {
        let mut survey = Survey::new(&Region::rect(0.0, 0.0, 10.0, 1.0));
        let place = |n: u8| DVec2::new(f64::from(n / 2), f64::from(n % 2)) * 0.5 + 0.25;
        let people: Vec<_> = (0..40).map(|n| (place(n), speed)).collect();
        let mut queueing = 0;
        for second in 1..=10u8 {
            queueing = survey.observe(second.into(), 1.0, &people);
            survey.mark_untenable(second.into(), |at| second >= 4 && at.x < 5.0);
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

    #[test]
    fn a_cell_keeps_its_first_untenable_time_and_its_last_use() {
        let (_, cells) = corridor(0.0);
        assert_eq!((cells[9].available, cells[9].needed), (Some(4.0), Some(10.0)));
        assert_eq!(cells[10].available, None);
    }
}
