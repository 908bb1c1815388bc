//! The runs of one variation, gathered for a report.

use std::collections::BTreeMap;

use throng_model::tenability::MarginMap;

use super::toll::Toll;
use crate::digest::{Cell, Digest};
use crate::sketch::Sketch;
use crate::statistics::sorted;

pub struct Case {
    pub(super) label: String,
    pub(super) plan: Sketch,
    pub(super) scene: String,
    /// Without their maps, which are gathered below so that a large study fits in memory.
    pub(super) runs: Vec<Digest>,
    /// By surface, then by cell.
    pub(super) cells: BTreeMap<usize, BTreeMap<usize, CellTotal>>,
    /// The worst of any run, square by square.
    pub(super) margins: Vec<MarginMap>,
}

#[derive(Default)]
pub(super) struct CellTotal {
    pub peak_density: f32,
    pub used: f32,
    pub density_seconds: f32,
    pub queue: f32,
}

impl CellTotal {
    fn add(&mut self, cell: &Cell) {
        self.peak_density += cell.peak_density;
        self.used += cell.used;
        self.density_seconds += cell.density_seconds;
        self.queue += cell.queue;
    }
}

impl Case {
    pub fn new(label: String, plan: Sketch, scene: String) -> Self {
        Self { label, plan, scene, runs: Vec::new(), cells: BTreeMap::new(), margins: Vec::new() }
    }

    pub fn add(&mut self, mut run: Digest) {
        for (surface, cells) in std::mem::take(&mut run.maps).iter().enumerate() {
            for cell in cells {
                self.cells.entry(surface).or_default().entry(cell.index).or_default().add(cell);
            }
        }
        let mut margins = std::mem::take(&mut run.margins).into_iter();
        for (worst, map) in self.margins.iter_mut().zip(margins.by_ref()) {
            worst.margins.iter_mut().zip(map.margins).for_each(|(old, new)| *old = old.worse(new));
        }
        self.margins.extend(margins);
        self.runs.push(run);
    }

    pub(super) fn tolls(&self) -> impl DoubleEndedIterator<Item = (Toll, &Digest)> {
        self.runs.iter().map(|run| (Toll::of(&run.results), run))
    }

    /// The first of the runs that cost most.
    pub(super) fn worst(&self) -> Option<(Toll, &Digest)> {
        self.tolls().rev().max_by_key(|(toll, _)| toll.severity())
    }

    /// A figure of each run that has it.
    pub(super) fn values(&self, path: &[&str]) -> Vec<f64> {
        self.runs.iter().filter_map(|run| run.results.number(path)).collect()
    }

    /// When everyone was safe in each run, in order; infinite where someone was not.
    pub(super) fn times(&self) -> Vec<f64> {
        sorted(self.runs.iter().map(|run| run.all_safe().unwrap_or(f64::INFINITY)))
    }

    /// The name of a row about something in this case, among `cases`.
    pub(super) fn row_name(&self, cases: &[Self], name: &str) -> String {
        match cases.len() {
            1 => name.into(),
            _ => format!("{}: {name}", self.label),
        }
    }
}
