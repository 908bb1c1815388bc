//! Maps of density, queues and level of service.

use super::case::{Case, CellTotal};
use super::maps::{Layer, pictures};
use super::page::{Block, Section};
use crate::digest::{Grid, QUEUE_DENSITY, QUEUE_SPEED, WINDOW};

/// One kind of map. A class takes the values below its bound that no earlier class took.
struct Map {
    classes: &'static [(f32, &'static str, &'static str)],
    /// A cell's value, given the number of runs.
    value: fn(&CellTotal, f32) -> Option<f32>,
}

const PEAK_DENSITY: Map = Map {
    classes: &[
        (1.0, "#fff7cf", "under 1"),
        (2.0, "#fed98e", "1 to 2"),
        (3.0, "#fda43f", "2 to 3"),
        (4.0, "#e8641b", "3 to 4"),
        (5.0, "#b5231c", "4 to 5"),
        (f32::INFINITY, "#55091f", "5 persons/m² or more"),
    ],
    value: |cell, runs| Some(cell.peak_density / runs),
};

const QUEUES: Map = Map {
    classes: &[
        (10.0, "#d9e8f5", "1 to 10"),
        (30.0, "#9dc4e3", "10 to 30"),
        (60.0, "#5b95cc", "30 to 60"),
        (180.0, "#3a5aa8", "60 to 180"),
        (f32::INFINITY, "#32175e", "180 s or more"),
    ],
    value: |cell, runs| Some(cell.queue / runs).filter(|&queue| queue >= 1.0),
};

/// Fruin's levels for walkways, by the least area a person.
const SERVICE: Map = Map {
    classes: &[
        (1.0 / 3.25, "#4f8fc9", "A, free"),
        (1.0 / 2.32, "#a5d3e6", "B"),
        (1.0 / 1.39, "#e3f0c6", "C"),
        (1.0 / 0.93, "#fedc84", "D"),
        (1.0 / 0.46, "#f4843f", "E"),
        (f32::INFINITY, "#b5231c", "F, jammed"),
    ],
    value: |cell, _| Some(cell.density_seconds / cell.used),
};

impl Map {
    fn blocks(&self, cases: &[Case], id: &str) -> Vec<Block> {
        let layers = cases.iter().flat_map(|case| {
            case.plan.surfaces().enumerate().filter_map(move |(surface, (_, outline))| {
                let cells = case.cells.get(&surface)?.iter().filter_map(|(&index, cell)| {
                    let value = (self.value)(cell, case.runs.len() as f32)?;
                    let class = self.classes.iter().position(|class| value < class.0);
                    Some((index, class.unwrap_or(self.classes.len() - 1)))
                });
                Some(Layer {
                    case,
                    surface,
                    grid: Grid::over(&outline.region()),
                    cells: cells.collect(),
                })
            })
        });
        let classes: Vec<_> =
            self.classes.iter().map(|&(_, colour, meaning)| (colour, meaning)).collect();
        pictures(cases, id, layers, &classes)
    }
}

pub(super) fn section(cases: &[Case]) -> Section {
    let averaged = if cases.iter().any(|case| case.runs.len() > 1) {
        " Each map is the mean of the runs."
    } else {
        ""
    };
    let mut blocks = vec![Block::text(format!(
        "Density is the head count over the walkable part of a square about {WINDOW}\u{a0}m wide, taken once a second.{averaged}"
    ))];
    for (id, heading, meaning, map) in [
        (
            "peak",
            "Peak density",
            "The highest density that each place reached.".into(),
            PEAK_DENSITY,
        ),
        (
            "queue",
            "Time spent in queues",
            format!(
                "How long each place held at least {QUEUE_DENSITY} person/m², moving slower than {QUEUE_SPEED}\u{a0}m/s."
            ),
            QUEUES,
        ),
        (
            "service",
            "Level of service",
            "Fruin's walkway level, at the mean density while each place was in use.".into(),
            SERVICE,
        ),
    ] {
        blocks.extend([Block::Heading(heading.into()), Block::Text(meaning)]);
        blocks.extend(map.blocks(cases, id));
    }
    Section { title: "Crowding", blocks }
}
