//! Migrates recordings and studies of format 1, which have no accounts of people.
//!
//! That format judged only flames, sight and heat, and only on floors. So the lateness that it found
//! stands, and the lack of any proves nothing.

use glam::DVec2;
use serde::Deserialize;
use throng_model::Figures;
use throng_model::air::VISIBILITY_FACTOR;
use throng_model::frame::{Frame, PersonId, Posture};
use throng_model::tenability::{Criterion, Margin, MarginMap};

use crate::digest::{Digest, Grid};
use crate::hazards::Hazards;
use crate::sketch::Sketch;

/// Its fixed limits: metres of sight, °C, and the design dose.
const SIGHT: f32 = 10.0;
const HEAT: f32 = 60.0;
const DOSE: f32 = 0.3;

pub(super) const CAVEAT: &str = "An earlier Throng made this, so it may hide harm. Stairs, lifts, toxic gas, radiation, oxygen and water were not assessed, and a study does not count those who were rescued. Run the scene again to assess them.";

/// What format 1 kept of hazards, under the names that a study's run file gives it.
#[derive(Default, Deserialize)]
pub(super) struct Harm {
    had_fire: bool,
    /// By floor.
    maps: Vec<Vec<Cell>>,
    /// Those seen down, which only a recording shows.
    #[serde(skip)]
    fallen: std::collections::BTreeSet<PersonId>,
}

#[derive(Clone, Copy, Default, Deserialize)]
struct Cell {
    index: usize,
    /// When somebody was last in it, and when it first became untenable.
    needed: Option<f32>,
    available: Option<f32>,
}

pub(super) fn grids(sketch: &Sketch) -> Vec<Grid> {
    sketch.floors.iter().map(|floor| Grid::over(&floor.walkable.region())).collect()
}

impl Harm {
    /// Takes one of a recording's frames, about a second after the last.
    pub(super) fn observe(&mut self, grids: &[Grid], frame: &Frame, hazards: &Hazards) {
        let cells =
            |grid: &Grid| (0..grid.len()).map(|index| Cell { index, ..Cell::default() }).collect();
        if self.maps.is_empty() {
            self.maps = grids.iter().map(cells).collect();
        }
        for person in &frame.people {
            let floor = person.surface as usize;
            if let Some(grid) = grids.get(floor) {
                self.maps[floor][grid.index(person.position)].needed = Some(frame.time as f32);
            }
            self.fallen.extend((person.posture == Posture::Down).then_some(person.id));
        }
        if hazards.is_empty() {
            return;
        }
        self.had_fire = true;
        for (floor, (grid, cells)) in grids.iter().zip(&mut self.maps).enumerate() {
            let passes = |at: DVec2| hazards.exceed(floor, at, VISIBILITY_FACTOR / SIGHT, HEAT);
            for cell in cells.iter_mut().filter(|cell| cell.available.is_none()) {
                cell.available = passes(grid.centre(cell.index)).then_some(frame.time as f32);
            }
        }
    }

    /// Fills in what a digest of this format lacks.
    pub(super) fn complete(&self, digest: &mut Digest, grids: &[Grid], scene: &str) {
        let results = &mut digest.results;
        add_counts(results);
        let count = |results: &Figures, name| results.number(&[name]).unwrap_or(0.0) as usize;
        let (down, overcome) =
            (count(results, "down"), count(results, "overcome").max(self.fallen.len()));
        results.set(&["overcome"], overcome);
        results.set(&["rescued"], overcome.saturating_sub(down));
        let peak_dose = results.number(&["dose", "peak"]).unwrap_or(0.0);
        // Of these hazards, a run may have kept no other trace.
        let is_named = ["smv:", "Spill(", "Flood("].iter().any(|hazard| scene.contains(hazard));
        if !self.had_fire && peak_dose == 0.0 && !is_named {
            return;
        }
        let cells = self.maps.iter().flatten();
        let least = cells.filter_map(|cell| Some(cell.available? - cell.needed?)).reduce(f32::min);
        let over_limit =
            results.number(&["dose", "over_limit"]).filter(|_| peak_dose >= DOSE.into());
        results.set(&["maps", "least_margin"], least);
        results.set(&["tenability", "margin"], least.filter(|&least| least < 0.0));
        results.set(&["tenability", "exposed"], over_limit.map(|count| count as u64));
        let unknown =
            [Criterion::Radiation, Criterion::ToxicGas, Criterion::Oxygen, Criterion::Water];
        results.set(&["tenability", "not_assessed"], unknown.map(Criterion::key).to_vec());
        let floors = (0..).zip(grids.iter().zip(&self.maps));
        digest.margins =
            floors.map(|(floor, (grid, cells))| margin_map(floor, grid, cells)).collect();
    }
}

fn margin_map(surface: u32, grid: &Grid, cells: &[Cell]) -> MarginMap {
    let mut margins = vec![Margin::Unused; grid.len()];
    for cell in cells {
        if let (Some(needed), Some(margin)) = (cell.needed, margins.get_mut(cell.index)) {
            *margin =
                cell.available.map_or(Margin::NotAssessed, |until| Margin::Seconds(until - needed));
        }
    }
    MarginMap {
        surface,
        corner: grid.corner,
        cell: grid.cell as f32,
        columns: grid.columns,
        margins,
    }
}

/// Adds the head counts that follow from those of format 1.
pub(super) fn add_counts(results: &mut Figures) {
    let count = |name| results.number(&[name]).unwrap_or(0.0) as u64;
    let (safe, down) = (count("out").saturating_add(count("sheltered")), count("down"));
    let shelters = ["refuges", "assembly_points"]
        .into_iter()
        .flat_map(|kind| results.names(&[kind]).into_iter().map(move |name| [kind, name, "last"]));
    let times = shelters.filter_map(|path| results.number(&path));
    let last_safe = times.chain(results.number(&["last_out"])).reduce(f64::max);
    results.set(&["safe"], safe);
    results.set(&["last_safe"], last_safe);
    results.set(&["overcome"], down);
}
