//! When people reached safety, and what that time was spent on.

use super::case::Case;
use super::chart::{Chart, Spread, colour};
use super::page::{Block, Picture, Section};
use super::words::{NONE, estimate, seconds};
use crate::digest::Digest;
use crate::statistics::{Estimate, sorted};

const CURVE_POINTS: u32 = 240;

fn leaving_times(run: &Digest) -> Vec<f64> {
    sorted(run.exits.values().flatten().chain(&run.sheltered).copied())
}

pub(super) fn times(cases: &[Case]) -> Section {
    let mut blocks = Vec::new();
    if cases.iter().filter_map(Case::worst).any(|(toll, _)| toll.offers_safety) {
        blocks.push(curves(cases));
        blocks.extend(match cases.iter().all(|case| case.runs.len() == 1) {
            true => shares_of_people(cases),
            false => percentiles(cases),
        });
        blocks.extend(parts(cases));
    }
    Section { title: "Time to reach safety (RSET)", blocks }
}

fn parts(cases: &[Case]) -> Vec<Block> {
    if cases.iter().all(|case| case.values(&["rset", "total"]).is_empty()) {
        return Vec::new();
    }
    let row = |case: &Case| {
        let part = |name| {
            let times = case.values(&["rset", name]);
            estimate(
                Estimate::mean_amount(&times).filter(|_| times.len() == case.runs.len()),
                seconds,
            )
        };
        let parts = ["detection", "pre_movement", "travel", "total"].map(part);
        [case.label.clone()].into_iter().chain(parts).collect()
    };
    vec![
        Block::text(
            "The time of the last person to be safe: until their first cue or their coming in, from then until they set off, and on their way, queues included. Whoever is given no pre-movement time sets off at once.",
        ),
        Block::table(&["", "Detection", "Pre-movement", "Travel", "RSET"], cases.iter().map(row)),
    ]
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
        label: "people out or sheltered",
        values: 0.0..people as f64 * 1.03,
        curves: cases.iter().map(curve).collect(),
    };
    let caption = match runs().count() > cases.len() {
        true => "The line is the median run. The band holds 90 in 100 runs.",
        false => "People out or sheltered, over time.",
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
            let time = if percent == 100 { run.all_safe() } else { times.get(rank).copied() };
            time.map_or("not reached".into(), seconds)
        };
        [case.label.clone()].into_iter().chain([0, 50, 95, 100].map(when)).collect()
    };
    let runs = cases.iter().flat_map(|case| case.runs.iter().map(move |run| (case, run)));
    vec![Block::table(&["", "First", "Half", "95\u{a0}%", "All"], runs.map(row))]
}

fn percentiles(cases: &[Case]) -> Vec<Block> {
    let row = |case: &Case| {
        let times = case.times();
        let mean = Estimate::mean_amount(&times).filter(|mean| mean.value.is_finite());
        let at = |share| estimate(Estimate::quantile(&times, share), seconds);
        let slowest = times.last().map_or(NONE.into(), |&time| seconds(time));
        vec![case.label.clone(), estimate(mean, seconds), at(0.5), at(0.95), slowest]
    };
    vec![
        Block::text(
            "The time until everyone is out or sheltered. A run that left someone short of that ranks as slower than all others, and leaves no mean. An upper bound on the 95th percentile takes 72 runs or more.",
        ),
        Block::table(&["", "Mean", "Median", "95th percentile", "Slowest"], cases.iter().map(row)),
    ]
}
