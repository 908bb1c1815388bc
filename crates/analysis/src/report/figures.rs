//! Whatever measures and features have added to the results.

use std::collections::BTreeSet;

use throng_scene::claim::brief;

use super::case::Case;
use super::page::{Block, Section};
use super::words::{NONE, counted};
use crate::statistics::Estimate;

const MAX_FIGURES: usize = 120;
/// The most variations that fit side by side on paper.
const COLUMNS: usize = 3;

/// Leaves out what other sections tell, and the breakdowns by group and by personality.
fn is_wanted(path: &[&str]) -> bool {
    const TOLD: [&str; 15] = [
        "seed",
        "person_steps",
        "last_out",
        "time",
        "people",
        "out",
        "down",
        "inside",
        "waiting",
        "safe",
        "last_safe",
        "sheltered",
        "overcome",
        "rescued",
        "stuck",
    ];
    match path {
        [name] => !TOLD.contains(name),
        ["exits" | "floors" | "stairs" | "rset" | "tenability" | "hand_calculation", ..] => false,
        ["maps", "least_margin"] | ["measures", _, _, _, ..] => false,
        [_, "groups" | "personalities", _, _, ..] => false,
        _ => true,
    }
}

pub(super) fn section(cases: &[Case]) -> Section {
    let leaves = cases.iter().flat_map(|case| &case.runs).flat_map(|run| run.results.leaves());
    let telling = leaves.filter(|(path, value)| {
        value.as_f64().is_some_and(|value| value != 0.0) && is_wanted(path)
    });
    let paths: BTreeSet<_> = telling.map(|(path, _)| path).collect();
    let mut blocks = vec![Block::text(
        "By their names in the results, in seconds and metres. Those that are always zero are left out.",
    )];
    for cases in cases.chunks(COLUMNS) {
        let head = ["Figure".into()].into_iter().chain(cases.iter().map(|case| case.label.clone()));
        let row = |path: &Vec<&str>| {
            [path.join(".")].into_iter().chain(cases.iter().map(|case| cell(case, path))).collect()
        };
        blocks
            .push(Block::Table(head.collect(), paths.iter().take(MAX_FIGURES).map(row).collect()));
    }
    if paths.len() > MAX_FIGURES {
        blocks.push(Block::text(format!(
            "Only the first {MAX_FIGURES} of {} figures are shown.",
            paths.len()
        )));
    }
    Section { title: "Measures and other figures", blocks }
}

/// The mean, give or take its interval.
fn cell(case: &Case, path: &[&str]) -> String {
    let values = case.values(path);
    let Some(mean) = Estimate::mean(&values) else {
        return NONE.into();
    };
    let mut text = brief(mean.value);
    if values.iter().any(|&value| value != values[0]) {
        let reach = mean.high - mean.value;
        // Two digits of the interval, and as many decimals of the mean.
        let decimals = (1.0 - libm::log10(reach).floor()).clamp(0.0, 6.0) as usize;
        text = match mean.low < 0.0 && values.iter().all(|&value| value >= 0.0) {
            true => format!("{:.decimals$} (0 to {:.decimals$})", mean.value, mean.high),
            false => format!("{:.decimals$}\u{a0}±\u{a0}{reach:.decimals$}", mean.value),
        };
    }
    if values.len() < case.runs.len() {
        text += &format!(" in {}", counted(values.len(), "run", "runs"));
    }
    text
}
