//! When each floor, stair, exit and shelter was clear, and how many used it.

use super::case::Case;
use super::page::{Block, Section};
use super::words::{NONE, counted, estimate, people, percent, seconds, shut};
use crate::measure::steady_flow;
use crate::statistics::{Estimate, mean};

pub(super) fn section(cases: &[Case]) -> Section {
    let places = |kinds: &[&str], last| {
        let mut rows = Vec::new();
        for case in cases {
            let plan = &case.plan;
            let shelters =
                plan.refuges.iter().chain(&plan.compartments).chain(&plan.assembly_points);
            let names =
                plan.surfaces().map(|(name, _)| name).chain(shelters.map(|part| &*part.name));
            let mut paths: Vec<_> =
                names.flat_map(|name| kinds.iter().map(move |&kind| [kind, name])).collect();
            paths.dedup();
            rows.extend(
                paths.into_iter().filter_map(|path| place_row(cases, case, path, ["count", last])),
            );
        }
        rows
    };
    let rooms = cases.iter().flat_map(|case| {
        let rooms = case.plan.inputs.iter().filter(|input| input.kind == "Room");
        rooms.filter_map(|room| place_row(cases, case, ["rooms", &room.name], ["most", "cleared"]))
    });
    let mut blocks = vec![
        Block::table(&["Floor", "People", "Clear at"], places(&["floors"], "cleared")),
        Block::table(&["Room", "Most at once", "Clear at"], rooms),
        Block::table(&["Stair", "People", "Clear at"], places(&["stairs"], "cleared")),
        Block::table(
            &["Shelter", "People", "Last one in"],
            places(&["refuges", "compartments", "assembly_points"], "last"),
        ),
    ];
    let exits = cases.iter().flat_map(|case| {
        case.plan.exits.iter().map(move |exit| {
            let name = match shut(&exit.switched) {
                Some(shut) => format!("{} ({shut})", exit.name),
                None => exit.name.clone(),
            };
            [case.row_name(cases, &name)].into_iter().chain(cells(case, &exit.name)).collect()
        })
    });
    blocks.push(Block::table(
        &["Exit", "People", "Share", "Flow, persons a second", "Last one out"],
        exits,
    ));
    if cases.iter().any(|case| !case.plan.exits.is_empty()) {
        blocks.push(Block::text(
            "Flow is taken between the 20th and the 80th percentile of those who leave by an exit.",
        ));
    }
    Section { title: "Clearance", blocks }
}

/// None if the results have no such place.
fn place_row(
    cases: &[Case],
    case: &Case,
    [kind, name]: [&str; 2],
    [count, last]: [&str; 2],
) -> Option<Vec<String>> {
    let counts = case.values(&[kind, name, count]);
    let count = Estimate::mean_amount(&counts)?;
    let times = case.values(&[kind, name, last]);
    let time = match counts.iter().filter(|&&count| count > 0.0).count().saturating_sub(times.len())
    {
        0 => estimate(Estimate::mean_amount(&times), seconds),
        _ if case.runs.len() == 1 => "never".into(),
        never => format!("never, in {}", counted(never, "run", "runs")),
    };
    Some(vec![case.row_name(cases, name), estimate(Some(count), people), time])
}

fn cells(case: &Case, exit: &str) -> [String; 4] {
    let over_runs = |figure: fn(&[f64]) -> Option<f64>| {
        let times = case.runs.iter().map(|run| run.exits.get(exit).map_or(&[][..], Vec::as_slice));
        Estimate::mean_amount(&times.filter_map(figure).collect::<Vec<_>>())
    };
    let count = over_runs(|times| Some(times.len() as f64));
    let out = mean(case.values(&["out"])).filter(|&out| out > 0.0);
    [
        estimate(count, people),
        count.zip(out).map_or(NONE.into(), |(count, out)| percent(count.value / out)),
        estimate(over_runs(steady_flow), |flow| format!("{flow:.2}")),
        estimate(over_runs(|times| times.last().copied()), seconds),
    ]
}
