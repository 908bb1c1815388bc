//! The mode of flow, and SFPE's hand calculation beside the simulated result.

use std::collections::BTreeSet;

use super::case::Case;
use super::page::{Block, Section};
use super::words::{NONE, estimate, people, seconds};
use crate::statistics::Estimate;

const BRANCH: &str = "hand_calculation";

const METHOD: &str = "The hand calculation is SFPE's first-order method. For each door, stair and gap it adds the time \
    until the first person comes, the time for all who used it to pass at SFPE's flow, and the walk on from there. The \
    greatest sum controls. Who used which way, and the two walks, are taken from the simulation. It leaves out late \
    starters, and every other cause of delay.";

pub(super) fn section(cases: &[Case]) -> Section {
    let mean = |case: &Case, path: &[&str]| {
        Estimate::mean_amount(&case.values(&[&[BRANCH], path].concat()))
    };
    let text = |case: &Case, path: &[&str]| {
        let all: BTreeSet<_> =
            case.runs.iter().filter_map(|run| run.results.get(path)?.as_str()).collect();
        Vec::from_iter(all).join(", or ")
    };
    // Runs of earlier versions have no mode.
    let with_mode = || cases.iter().filter(|case| !text(case, &["flow"]).is_empty());
    let totals = with_mode().map(|case| {
        let mode = match &*text(case, &["flow"]) {
            "Sfpe" => "Held to SFPE's",
            _ => "As measured in experiments",
        };
        let times = case.times();
        let simulated =
            Estimate::mean_amount(&times).filter(|_| times.iter().all(|time| time.is_finite()));
        let controls = Some(text(case, &[BRANCH, "controlled_by"])).filter(|name| !name.is_empty());
        let [simulated, by_hand] =
            [simulated, mean(case, &["time"])].map(|time| estimate(time, seconds));
        vec![case.label.clone(), mode.into(), simulated, by_hand, controls.unwrap_or(NONE.into())]
    });
    let ways = cases.iter().flat_map(|case| {
        let names: BTreeSet<_> =
            case.runs.iter().flat_map(|run| run.results.names(&[BRANCH, "ways"])).collect();
        names.into_iter().map(move |name| {
            let figure = |key| mean(case, &["ways", name, key]);
            let plain =
                |key| figure(key).map_or(NONE.into(), |figure| format!("{:.2}", figure.value));
            let (count, time) =
                (estimate(figure("count"), people), estimate(figure("time"), seconds));
            vec![
                case.row_name(cases, name),
                plain("width"),
                count,
                plain("sfpe_flow"),
                plain("simulated_flow"),
                time,
            ]
        })
    });
    let mut blocks = vec![
        Block::table(
            &["", "Flow at doors and stairs", "All safe, simulated", "By hand", "Controlled by"],
            totals,
        ),
        Block::table(
            &[
                "Slowest ways",
                "Width, m",
                "People",
                "SFPE, a second",
                "Simulated, a second",
                "By hand",
            ],
            ways,
        ),
    ];
    blocks.extend(with_mode().next().map(|_| Block::text(METHOD)));
    Section { title: "Flow, and the hand calculation", blocks }
}
