//! The runs in which people came to harm, and who they were.

use std::cmp::Reverse;

use throng_model::account::Account;
use throng_model::shape::Point;
use throng_model::tenability::Criterion;

use super::case::Case;
use super::page::{Block, Section};
use super::toll::Toll;
use super::words::{NOT_ASSESSED, estimate, percent, seconds};
use crate::digest::Digest;
use crate::sketch::{Sketch, name_in};
use crate::statistics::Estimate;

const MOST_RUNS: usize = 100;

pub(super) fn section(cases: &[Case]) -> Section {
    let mut blocks = Vec::new();
    for case in cases {
        let is_bad = |(toll, _): &(Toll, _)| !toll.harm().is_empty() || toll.not_safe > 0;
        let mut runs: Vec<_> = case.tolls().filter(is_bad).collect();
        runs.sort_by_key(|(toll, _)| Reverse(toll.severity()));
        let Some(&(_, worst)) = runs.first() else { continue };
        if cases.len() > 1 {
            blocks.push(Block::Heading(case.label.clone()));
        }
        if let all @ 2.. = case.runs.len() {
            let (count, shown) = (runs.len(), runs.len().min(MOST_RUNS));
            let chance = estimate(Some(Estimate::share(count, all)), percent);
            blocks.push(Block::text(format!(
                "This befell {count} of {all} runs, a chance of {chance}. The worst {shown} are listed, worst first."
            )));
        }
        let head =
            ["Seed", "People", "Overcome", "Rescued", "Exposed", "Stuck", "Not safe", "Ended at"];
        blocks.push(Block::table(&head, runs.iter().take(MOST_RUNS).map(run_row)));
        if !worst.harmed.is_empty() {
            blocks.push(Block::text(format!(
                "Those who fared worst with seed {}:",
                worst.count("seed")
            )));
            let rows = worst.harmed.iter().map(|account| person_row(account, &case.plan));
            blocks.push(Block::words(&["Person", "Group", "What happened", "At the end"], rows));
        }
    }
    Section { title: "People who came to harm or did not reach safety", blocks }
}

fn run_row((toll, run): &(Toll, &Digest)) -> Vec<String> {
    let exposed = match (toll.exposed, toll.is_assessed) {
        (count, true) => count.to_string(),
        (0, false) => NOT_ASSESSED.into(),
        (count, false) => format!("at least {count}"),
    };
    let before = [run.count("seed"), toll.people, toll.overcome, toll.rescued];
    let after = [toll.stuck.to_string(), toll.not_safe.to_string(), seconds(run.end())];
    before.map(|count| count.to_string()).into_iter().chain([exposed]).chain(after).collect()
}

fn person_row(account: &Account, plan: &Sketch) -> Vec<String> {
    let exposure = account.exposure;
    let fall = account
        .overcome
        .map(|(time, by)| format!("Overcome by {} at {}.", by.name(), seconds(time)));
    let exposed = exposure.first.map(|first| {
        let criteria: Vec<_> = exposure.criteria.iter().map(Criterion::words).collect();
        let [first, all] = [first, exposure.seconds].map(|time| seconds(time.into()));
        format!("Exposed for {all}, first at {first} ({}).", criteria.join(", "))
    });
    let stuck = account.stuck.as_ref().map(|aim| format!("Stuck: {aim}."));
    let stranded = account.is_stranded.then(|| "Knew of no way out.".into());
    let end = match account.safe {
        Some((time, place)) => format!("Reached {} at {}", plan.safety_name(place), seconds(time)),
        None => format!(
            "On {}, near {}",
            plan.surface_name(account.surface),
            Point::from(account.position)
        ),
    };
    let story =
        [fall, stuck, stranded, exposed].into_iter().flatten().collect::<Vec<_>>().join(" ");
    vec![account.id.0.to_string(), name_in(&plan.groups, account.group).into(), story, end]
}
