//! The answer in plain words, with which a report opens.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::case::Case;
use super::difference::Difference;
use super::toll::Toll;
use super::words::{counted, interval, seconds};
use crate::digest::Digest;
use crate::statistics::{Estimate, quantile};

/// With fewer runs, the 95th percentile lies beyond the slowest of them.
const RUNS_FOR_A_PERCENTILE: usize = 20;

/// A paragraph for each case, worst first, and then their comparisons.
pub(super) fn sentences(cases: &[Case]) -> Vec<String> {
    let mut worst_first: Vec<_> = cases.iter().collect();
    worst_first.sort_by_cached_key(|case| Reverse(case.worst().map(|(toll, _)| toll.severity())));
    let paragraph = |case: &Case| match cases.len() {
        1 => findings(case).join(" "),
        _ => format!("{}: {}", case.label, findings(case).join(" ")),
    };
    let mut sentences: Vec<_> = worst_first.into_iter().map(paragraph).collect();
    if let Some((first, others)) = cases.split_first() {
        sentences.extend(others.iter().filter_map(|case| comparison(first, case)));
        if first.runs.len() == 1 {
            sentences.push("This is one seed, and another would give other figures. A study shows how much they vary.".into());
        }
    }
    sentences
}

fn findings(case: &Case) -> Vec<String> {
    let Some((toll, worst)) = case.worst() else {
        return Vec::new();
    };
    let mut findings = match case.runs.len() {
        1 => toll.harm().into_iter().chain(toll.shortfall()).collect(),
        _ => harm_in_runs(case, &toll, worst),
    };
    findings.extend(warnings(case, worst));
    match &case.runs[..] {
        _ if !toll.offers_safety => {
            findings.push("The place has no exits, so there is no time to get out.".into());
        }
        [run] => findings.extend(run.all_safe().map(|time| {
            let people = counted(toll.people, "person", "people");
            format!("Everyone, {people}, was {} after {}.", safe(case), seconds(time))
        })),
        _ => findings.extend(times(case)),
    }
    findings.extend(time_to_spare(case));
    findings
}

/// Where everyone got to. "Safe" would mislead beside those who were harmed on the way.
fn safe(case: &Case) -> &'static str {
    match case.runs.iter().all(|run| run.count("safe") == run.count("out")) {
        true => "out",
        false => "out or sheltered",
    }
}

type Mishap = (&'static str, fn(&Toll) -> bool);

const MISHAPS: [Mishap; 5] = [
    ("was overcome", |toll| toll.overcome > 0),
    ("was in untenable conditions", |toll| toll.exposed > 0 || toll.lateness.is_some()),
    ("was stuck", |toll| toll.stuck > 0),
    ("knew of no way out", |toll| toll.stranded > 0),
    ("did not reach safety", |toll| toll.not_safe > 0),
];

fn harm_in_runs(case: &Case, toll: &Toll, worst: &Digest) -> Vec<String> {
    let tolls: Vec<_> = case.tolls().map(|(toll, _)| toll).collect();
    let share = |(what, befell): Mishap| {
        let count = tolls.iter().filter(|toll| befell(toll)).count();
        (count > 0).then(|| format!("In {count} of {} runs, someone {what}.", tolls.len()))
    };
    let mut sentences: Vec<_> = MISHAPS.into_iter().filter_map(share).collect();
    if let harm @ [_, ..] = &toll.harm()[..] {
        sentences.push(format!(
            "The worst run had seed {}: {}",
            worst.count("seed"),
            harm.join(" ")
        ));
    }
    sentences
}

/// Each kind of warning that any run gave, in the words of the worst that gave it.
fn warnings(case: &Case, worst: &Digest) -> Vec<String> {
    let mut kinds = BTreeMap::new();
    for run in case.runs.iter().rev().chain([worst]) {
        for name in run.results.names(&["warnings"]) {
            let text = run.results.get(&["warnings", name]).and_then(|text| text.as_str());
            kinds.extend(text.map(|text| (name, (text, run))));
        }
    }
    let sentence = |(name, (text, run)): (&str, (&str, &Digest))| {
        let count = case.runs.iter().filter(|run| run.results.get(&["warnings", name]).is_some());
        match case.runs.len() {
            1 => format!("Warning: {text}."),
            all => format!(
                "Warning in {} of {all} runs, as with seed {}: {text}.",
                count.count(),
                run.count("seed")
            ),
        }
    };
    kinds.into_iter().map(sentence).collect()
}

fn times(case: &Case) -> Option<String> {
    let (times, safe) = (case.times(), safe(case));
    let (count, slowest) = (times.len(), *times.last()?);
    let at = |share| quantile(&times, share).filter(|time| time.is_finite()).map(seconds);
    let usual = at(0.5)?;
    Some(match at(0.95) {
        Some(slow) if count >= RUNS_FOR_A_PERCENTILE => format!(
            "95 times in 100, everyone is {safe} within about {slow}, and half the time within {usual}."
        ),
        _ if slowest.is_finite() => format!(
            "Everyone was {safe} within {} in all {count} runs, and within {usual} in half of them. That is too few runs to say what happens 95 times in 100.",
            seconds(slowest)
        ),
        _ => format!("Half the time, everyone is {safe} within {usual}."),
    })
}

/// Said only if there was a hazard, and every run is known to have been clear of it.
fn time_to_spare(case: &Case) -> Option<String> {
    let least = case.values(&["tenability", "margin"]).into_iter().reduce(f64::min);
    let is_clear = case.tolls().all(|(toll, _)| toll.is_clear());
    (is_clear && !case.margins.is_empty()).then(|| match least {
        None => "No place that anyone used became untenable during the run, and later times were not simulated.".into(),
        Some(least) => format!(
            "Everyone had left each place at least {} before it became untenable.",
            seconds(least)
        ),
    })
}

fn comparison(first: &Case, case: &Case) -> Option<String> {
    let difference = Difference::between(first, case);
    let change = difference.time?;
    let (label, first) = (&case.label, &first.label);
    let size = Estimate {
        value: change.value.abs(),
        low: change.low.abs().min(change.high.abs()),
        high: change.low.abs().max(change.high.abs()),
    };
    let bracket = |estimate| {
        interval(estimate, seconds)
            .map(|text| format!(" (95\u{a0}% interval: {text})"))
            .unwrap_or_default()
    };
    let finding = match difference.direction() {
        Some(way) => format!(
            "“{label}” is {} {way} than “{first}” on average{}.",
            seconds(size.value),
            bracket(size)
        ),
        None => format!(
            "These runs show no clear difference in time between “{label}” and “{first}”{}.",
            bracket(change)
        ),
    };
    Some(match difference.left_out {
        0 => finding,
        count => format!(
            "{finding} That leaves out {} in which someone did not reach safety.",
            counted(count, "seed", "seeds")
        ),
    })
}
