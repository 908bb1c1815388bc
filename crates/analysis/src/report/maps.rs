//! The plan, and maps of what happened where on it.

use super::case::{Case, CellTotal};
use super::drawing::{DOOR, Drawing, EXIT, STAIR};
use super::page::{Block, Picture, Section};
use crate::digest::{Grid, QUEUE_DENSITY, QUEUE_SPEED, WINDOW};

/// More pictures of one kind would only make the page slow.
const MAX_PICTURES: usize = 36;

/// One kind of map. A class takes the values below its bound that no earlier class took.
pub(super) struct Map {
    /// Keeps the names inside its pictures apart from those of other maps.
    pub id: usize,
    pub classes: &'static [(f32, &'static str, &'static str)],
    /// A cell's value, given the number of runs.
    pub value: fn(&CellTotal, f32) -> Option<f32>,
}

const PEAK_DENSITY: Map = Map {
    id: 0,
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
    id: 1,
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
    id: 2,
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

fn caption(cases: &[Case], case: &Case, floor: usize) -> String {
    let label = (cases.len() > 1).then_some(case.label.as_str());
    let floor = (case.plan.floors.len() > 1).then_some(case.plan.floors[floor].name.as_str());
    label.into_iter().chain(floor).collect::<Vec<_>>().join(", ")
}

fn limited(
    mut pictures: impl Iterator<Item = Picture>,
    legend: Vec<(&'static str, String)>,
) -> Vec<Block> {
    let shown = Block::Pictures(pictures.by_ref().take(MAX_PICTURES).collect(), legend);
    let rest = pictures
        .next()
        .map(|_| Block::text(format!("Only the first {MAX_PICTURES} pictures are shown.")));
    [shown].into_iter().chain(rest).collect()
}

impl Map {
    /// A picture for each floor that was used, in each case.
    pub(super) fn blocks(&self, cases: &[Case]) -> Vec<Block> {
        let floors = cases.iter().flat_map(|case| {
            let known = case.cells.iter().filter(|(floor, _)| **floor < case.plan.floors.len());
            known.map(move |(&floor, cells)| (case, floor, cells))
        });
        let pictures = floors.enumerate().map(|(number, (case, floor, cells))| {
            let coloured = cells.iter().filter_map(|(&index, cell)| {
                let value = (self.value)(cell, case.runs.len() as f32)?;
                let class =
                    self.classes.iter().find(|class| value < class.0).or(self.classes.last())?;
                Some((index, class.1))
            });
            let grid = Grid::over(&case.plan.floors[floor].walkable.region());
            let drawing = Drawing::new(&case.plan, floor).with_cells(
                &grid,
                &coloured.collect::<Vec<_>>(),
                self.id * MAX_PICTURES + number,
            );
            Picture { caption: caption(cases, case, floor), svg: drawing.svg(false) }
        });
        limited(
            pictures,
            self.classes.iter().map(|&(_, colour, meaning)| (colour, meaning.into())).collect(),
        )
    }
}

pub(super) fn plans(cases: &[Case]) -> Section {
    let shared = cases.iter().all(|case| case.plan == cases[0].plan);
    let cases = if shared { &cases[..cases.len().min(1)] } else { cases };
    let floors =
        cases.iter().flat_map(|case| (0..case.plan.floors.len()).map(move |floor| (case, floor)));
    let pictures = floors.map(|(case, floor)| Picture {
        caption: caption(cases, case, floor),
        svg: Drawing::new(&case.plan, floor).with_parts().svg(true),
    });
    let mut legend = Vec::new();
    for plan in cases.iter().map(|case| &case.plan) {
        for (parts, colour, meaning) in [
            (&plan.exits, EXIT, "exit"),
            (&plan.doors, DOOR, "door"),
            (&plan.stairs, STAIR, "stair"),
        ] {
            if !parts.is_empty() && !legend.contains(&(colour, meaning.into())) {
                legend.push((colour, String::from(meaning)));
            }
        }
    }
    Section { title: "The plan", blocks: limited(pictures, legend) }
}

pub(super) fn crowding(cases: &[Case]) -> Section {
    let averaged = if cases.iter().any(|case| case.runs.len() > 1) {
        " Each map is the mean of the runs."
    } else {
        ""
    };
    let mut blocks = vec![Block::text(format!(
        "Density is the head count over the walkable part of a square about {WINDOW}\u{a0}m wide, taken once a second. Stairs are not mapped.{averaged}"
    ))];
    for (heading, meaning, map) in [
        ("Peak density", "The highest density that each place reached.".into(), PEAK_DENSITY),
        (
            "Time spent in queues",
            format!(
                "How long each place held at least {QUEUE_DENSITY} person/m², moving slower than {QUEUE_SPEED}\u{a0}m/s."
            ),
            QUEUES,
        ),
        (
            "Level of service",
            "Fruin's walkway level, at the mean density while each place was in use.".into(),
            SERVICE,
        ),
    ] {
        blocks.extend([Block::Heading(heading.into()), Block::Text(meaning)]);
        blocks.extend(map.blocks(cases));
    }
    Section { title: "Crowding", blocks }
}
