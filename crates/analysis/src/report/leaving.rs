//! Who got out and when, and who did not.

use super::case::Case;
use super::chart::{Chart, Spread, colour};
use super::page::{Block, Picture, Section};
use super::words::{NONE, estimate, percent, seconds};
use crate::digest::Digest;
use crate::statistics::{Estimate, sorted};

const CURVE_POINTS: u32 = 240;

pub(super) fn unfinished(cases: &[Case]) -> Section {
    let mut blocks = Vec::new();
    for case in cases {
        let runs = case.unfinished();
        if runs.is_empty() {
            continue;
        }
        if case.runs.len() > 1 {
            let chance = estimate(Some(Estimate::share(runs.len(), case.runs.len())), percent);
            blocks.push(Block::text(format!(
                "{}: {} of {} runs, a chance of {chance}.",
                case.label,
                runs.len(),
                case.runs.len()
            )));
        }
        let row = |run: &Digest| {
            let counts = ["seed", "people", "out", "down", "inside", "waiting"]
                .map(|name| run.count(name).to_string());
            counts.into_iter().chain([seconds(run.end())]).collect()
        };
        let head = ["Seed", "People", "Out", "Down", "Still inside", "Not yet in", "Ended at"];
        blocks.push(Block::table(&head, runs.into_iter().map(row)));
    }
    Section { title: "Runs in which people did not get out", blocks }
}

fn leaving_times(run: &Digest) -> Vec<f64> {
    sorted(run.exits.values().flatten().copied())
}

pub(super) fn times(cases: &[Case]) -> Section {
    let mut blocks = Vec::new();
    if cases.iter().any(Case::has_exits) {
        blocks.push(curves(cases));
        blocks.extend(match cases.iter().all(|case| case.runs.len() == 1) {
            true => shares_of_people(cases),
            false => percentiles(cases),
        });
    }
    Section { title: "Time to get out", blocks }
}

fn curves(cases: &[Case]) -> Block {
    let runs = || cases.iter().flat_map(|case| &case.runs);
    let end = runs().map(Digest::end).fold(1.0, f64::max) * 1.02;
    let people = runs().map(|run| run.count("people")).max().unwrap_or(0).max(1);
    let curve = |case: &Case| {
        let runs: Vec<_> = case.runs.iter().map(leaving_times).collect();
        let spread = |point| {
            let time = end * f64::from(point) / f64::from(CURVE_POINTS);
            Spread::of(
                time,
                runs.iter().map(|times| times.partition_point(|&left| left <= time) as f64),
            )
        };
        (0..=CURVE_POINTS).filter_map(spread).collect()
    };
    let chart = Chart {
        size: (960, 380),
        label: "people out",
        values: 0.0..people as f64 * 1.03,
        curves: cases.iter().map(curve).collect(),
    };
    let caption = match runs().count() > cases.len() {
        true => "The line is the median run. The band holds 90 in 100 runs.",
        false => "People out over time.",
    };
    let named = cases.iter().enumerate().filter(|_| cases.len() > 1);
    let legend = named.map(|(index, case)| (colour(index), case.label.clone())).collect();
    Block::Pictures(vec![Picture { caption: caption.into(), svg: chart.svg() }], legend)
}

fn shares_of_people(cases: &[Case]) -> Vec<Block> {
    let row = |(case, run): (&Case, &Digest)| {
        let times = leaving_times(run);
        let when = |percent: usize| {
            let rank = (run.count("people") * percent).div_ceil(100).saturating_sub(1);
            times.get(rank).map_or("not reached".into(), |&time| seconds(time))
        };
        [case.label.clone()].into_iter().chain([0, 50, 95, 100].map(when)).collect()
    };
    let runs = cases.iter().flat_map(|case| case.runs.iter().map(move |run| (case, run)));
    vec![Block::table(&["", "First out", "Half out", "95\u{a0}% out", "All out"], runs.map(row))]
}

fn percentiles(cases: &[Case]) -> Vec<Block> {
    let row = |case: &Case| {
        let times = case.times();
        let mean = Estimate::mean(&times).filter(|mean| mean.value.is_finite());
        let at = |share| estimate(Estimate::quantile(&times, share), seconds);
        let slowest = times.last().map_or(NONE.into(), |&time| seconds(time));
        vec![case.label.clone(), estimate(mean, seconds), at(0.5), at(0.95), slowest]
    };
    vec![
        Block::text(
            "The time until everyone is out. A run that left someone inside ranks as slower than all others, and leaves no mean. An upper bound on the 95th percentile takes 72 runs or more.",
        ),
        Block::table(&["", "Mean", "Median", "95th percentile", "Slowest"], cases.iter().map(row)),
    ]
}
