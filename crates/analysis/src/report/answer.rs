//! The answer in plain words, with which a report opens.

use super::case::Case;
use super::difference::Difference;
use super::words::{counted, interval, seconds};
use crate::digest::Digest;
use crate::statistics::{Estimate, quantile};

/// With fewer runs, the 95th percentile lies beyond the slowest of them.
const RUNS_FOR_A_PERCENTILE: usize = 20;

pub(super) fn sentences(cases: &[Case]) -> Vec<String> {
    let mut sentences = Vec::new();
    for case in cases {
        let outcome = match &case.runs[..] {
            _ if !case.has_exits() => {
                "The place has no exits, so there is no time to get out.".into()
            }
            [run] => of_run(run),
            _ => of_runs(case),
        };
        let said = [Some(outcome), harm(case), margin(case)]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(" ");
        sentences.push(match cases.len() {
            1 => said,
            _ => format!("{}: {said}", case.label),
        });
    }
    if let Some((first, others)) = cases.split_first() {
        sentences.extend(others.iter().filter_map(|case| comparison(first, case)));
        if first.runs.len() == 1 {
            sentences.push("This is one seed, and another would give other figures. A study shows how much they vary.".into());
        }
    }
    sentences
}

fn of_run(run: &Digest) -> String {
    let people = counted(run.count("people"), "person", "people");
    match run.all_out() {
        Some(time) => format!("Everyone, {people}, was out after {}.", seconds(time)),
        None => format!(
            "Of {people}, {} had not got out when the run ended at {}.",
            run.count("people").saturating_sub(run.count("out")),
            seconds(run.end())
        ),
    }
}

fn of_runs(case: &Case) -> String {
    let times = case.times();
    let (count, unfinished) = (times.len(), case.unfinished().len());
    let at = |share| quantile(&times, share).filter(|time| time.is_finite()).map(seconds);
    let mut parts = Vec::new();
    if unfinished > 0 {
        parts.push(format!("In {unfinished} of {count} runs, someone did not get out."));
    }
    parts.extend(match (at(0.95), at(0.5)) {
        (Some(slow), Some(usual)) if count >= RUNS_FOR_A_PERCENTILE => {
            Some(format!("95 times in 100, everyone is out within about {slow}, and half the time within {usual}."))
        }
        (Some(_), Some(usual)) if unfinished == 0 => Some(format!(
            "Everyone was out within {} in all {count} runs, and within {usual} in half of them. That is too few runs to say what happens 95 times in 100.",
            seconds(times[count - 1])
        )),
        (_, Some(usual)) => Some(format!("Half the time, everyone is out within {usual}.")),
        _ => None,
    });
    parts.join(" ")
}

fn harm(case: &Case) -> Option<String> {
    let most = case.runs.iter().map(|run| run.count("down")).max().filter(|&most| most > 0)?;
    let people = counted(most, "person", "people");
    Some(match case.runs.len() {
        1 => format!("{people} went down."),
        _ => format!("In the worst run, {people} went down."),
    })
}

fn margin(case: &Case) -> Option<String> {
    let least = case.values(&["maps", "least_margin"]).into_iter().reduce(f64::min);
    case.runs.iter().any(|run| run.had_fire).then(|| match least {
        None => "No place that anyone used became untenable.".into(),
        Some(least) if least < 0.0 => {
            format!("People were in places that had been untenable for up to {}.", seconds(-least))
        }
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
            "{finding} That leaves out {} in which someone did not get out.",
            counted(count, "seed", "seeds")
        ),
    })
}
