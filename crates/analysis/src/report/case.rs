//! The runs of one variation, gathered for a report.

use std::collections::BTreeMap;

use crate::digest::{Cell, Digest};
use crate::sketch::Sketch;
use crate::statistics::sorted;

pub struct Case {
    pub(super) label: String,
    pub(super) plan: Sketch,
    pub(super) scene: String,
    /// Without their maps, which are summed in `cells` so that a large study fits in memory.
    pub(super) runs: Vec<Digest>,
    /// By floor, then by cell.
    pub(super) cells: BTreeMap<usize, BTreeMap<usize, CellTotal>>,
}

#[derive(Default)]
pub(super) struct CellTotal {
    pub peak_density: f32,
    pub used: f32,
    pub density_seconds: f32,
    pub queue: f32,
    /// The least of any run; infinite if it stayed tenable, and `None` if nobody stood there.
    pub margin: Option<f32>,
}

impl CellTotal {
    fn add(&mut self, cell: &Cell) {
        self.peak_density += cell.peak_density;
        self.used += cell.used;
        self.density_seconds += cell.density_seconds;
        self.queue += cell.queue;
        self.margin = self.margin.into_iter().chain(cell.margin()).reduce(f32::min);
    }
}

impl Case {
    pub fn new(label: String, plan: Sketch, scene: String) -> Self {
        Self { label, plan, scene, runs: Vec::new(), cells: BTreeMap::new() }
    }

    pub fn add(&mut self, mut run: Digest) {
        for (floor, cells) in std::mem::take(&mut run.maps).iter().enumerate() {
            for cell in cells {
                self.cells.entry(floor).or_default().entry(cell.index).or_default().add(cell);
            }
        }
        self.runs.push(run);
    }

    /// A figure of each run that has it.
    pub(super) fn values(&self, path: &[&str]) -> Vec<f64> {
        self.runs.iter().filter_map(|run| run.results.number(path)).collect()
    }

    /// When everyone was out in each run, in order; infinite where someone was not.
    pub(super) fn times(&self) -> Vec<f64> {
        sorted(self.runs.iter().map(|run| run.all_out().unwrap_or(f64::INFINITY)))
    }

    /// The runs in which someone did not get out of a place that has exits.
    pub(super) fn unfinished(&self) -> Vec<&Digest> {
        let left_someone =
            |run: &&Digest| self.has_exits() && run.count("out") < run.count("people");
        self.runs.iter().filter(left_someone).collect()
    }

    pub(super) fn has_exits(&self) -> bool {
        !self.plan.exits.is_empty()
    }
}
