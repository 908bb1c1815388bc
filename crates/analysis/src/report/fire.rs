//! The margin between the time available and the time needed, and the doses taken.

use super::case::Case;
use super::maps::Map;
use super::page::{Block, Section};
use super::words::{NONE, estimate, people, seconds};
use crate::hazards::{UNTENABLE_HEAT, UNTENABLE_SIGHT};
use crate::statistics::{Estimate, quantile, sorted};

/// The usual design limit, as a share of the dose that stops the median person.
const DOSE_LIMIT: f32 = 0.3;

const MARGIN: Map = Map {
    id: 3,
    classes: &[
        (-30.0, "#7d1128", "over 30 s late"),
        (0.0, "#e0583a", "up to 30 s late"),
        (30.0, "#fdc877", "under 30 s to spare"),
        (f32::INFINITY, "#a5d3e6", "30 s or more to spare"),
        (f32::INFINITY, "#4f8fc9", "tenable throughout"),
    ],
    value: |cell, _| cell.margin,
};

pub(super) fn section(cases: &[Case]) -> Section {
    let mut blocks = Vec::new();
    if cases.iter().flat_map(|case| &case.runs).any(|run| run.had_fire || !run.doses.is_empty()) {
        blocks.push(Block::text(format!(
            "The time available at a place ends when flames reach it, sight falls under {UNTENABLE_SIGHT}\u{a0}m or the air passes {UNTENABLE_HEAT}\u{a0}°C. The time needed ends when the last person leaves it. The map shows the least margin of any run, and knows nothing after a run's end."
        )));
        blocks.extend(MARGIN.blocks(cases));
        blocks.push(Block::text(format!(
            "A dose of 1 stops the median person, and {DOSE_LIMIT} is the usual design limit."
        )));
        let head = [
            "",
            "Least margin, median run",
            "Least margin, worst run",
            "Highest dose",
            "People past the limit",
            "People down",
        ];
        blocks.push(Block::table(&head, cases.iter().map(row)));
    }
    Section { title: "Fire", blocks }
}

fn row(case: &Case) -> Vec<String> {
    let margins = case.runs.iter().map(|run| run.results.number(&["maps", "least_margin"]));
    let margins = sorted(margins.map(|margin| margin.unwrap_or(f64::INFINITY)));
    let margin = |share| {
        quantile(&margins, share).filter(|margin| margin.is_finite()).map_or(NONE.into(), seconds)
    };
    let highest = case.runs.iter().flat_map(|run| run.doses.iter().copied()).fold(0.0, f32::max);
    let past_limit = case
        .runs
        .iter()
        .map(|run| run.doses.iter().filter(|&&dose| dose >= DOSE_LIMIT).count() as f64);
    let mean = |counts: Vec<f64>| estimate(Estimate::mean(&counts), people);
    vec![
        case.label.clone(),
        margin(0.5),
        margin(0.0),
        format!("{highest:.3}"),
        mean(past_limit.collect()),
        mean(case.values(&["down"])),
    ]
}
