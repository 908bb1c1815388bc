//! The use and flow of each exit.

use super::case::Case;
use super::page::{Block, Section};
use super::words::{NONE, estimate, people, percent, seconds};
use crate::measure::steady_flow;
use crate::statistics::{Estimate, mean};

pub(super) fn section(cases: &[Case]) -> Section {
    let mut rows = Vec::new();
    for case in cases {
        for exit in &case.plan.exits {
            let name = match cases.len() {
                1 => exit.name.clone(),
                _ => format!("{}: {}", case.label, exit.name),
            };
            rows.push([name].into_iter().chain(cells(case, &exit.name)).collect());
        }
    }
    let mut blocks = Vec::new();
    if !rows.is_empty() {
        let head = ["Exit", "People", "Share", "Flow, persons a second", "Last one out"];
        blocks.push(Block::text(
            "Flow is taken between the 20th and the 80th percentile of those who leave by an exit.",
        ));
        blocks.push(Block::table(&head, rows));
    }
    Section { title: "Exits", blocks }
}

fn cells(case: &Case, exit: &str) -> [String; 4] {
    let over_runs = |figure: fn(&[f64]) -> Option<f64>| {
        let times = case.runs.iter().map(|run| run.exits.get(exit).map_or(&[][..], Vec::as_slice));
        Estimate::mean(&times.filter_map(figure).collect::<Vec<_>>())
    };
    let count = over_runs(|times| Some(times.len() as f64));
    let out = mean(case.values(&["out"])).filter(|&out| out > 0.0);
    [
        estimate(count, people),
        count.zip(out).map_or(NONE.into(), |(count, out)| percent(count.value / out)),
        estimate(over_runs(steady_flow), |flow| format!("{:.2}", flow.max(0.0))),
        estimate(over_runs(|times| times.last().copied()), seconds),
    ]
}
