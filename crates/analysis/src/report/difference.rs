//! Differences between variations, taken seed by seed.

use throng_scene::claim::brief;

use super::case::Case;
use super::page::{Block, Section};
use super::words::{NONE, estimate, seconds};
use crate::digest::Digest;
use crate::statistics::Estimate;

pub(super) struct Difference {
    /// In the time until all are safe, over the seeds in which they were in both.
    pub time: Option<Estimate>,
    /// How many seeds that leaves out.
    pub left_out: usize,
    /// In the numbers overcome, exposed and short of safety, over the seeds that have them in both.
    harm: [Option<Estimate>; 3],
}

impl Difference {
    /// `case` less `first`. Their runs are in the same order of seeds.
    pub(super) fn between(first: &Case, case: &Case) -> Self {
        let paired = |figure: fn(&Digest) -> Option<f64>| -> Vec<f64> {
            let pairs = first.runs.iter().zip(&case.runs);
            pairs.filter_map(|(a, b)| Some(figure(b)? - figure(a)?)).collect()
        };
        let times = paired(Digest::all_safe);
        let harm = [
            paired(|run| run.results.number(&["overcome"])),
            paired(|run| run.results.number(&["tenability", "exposed"])),
            paired(|run| Some(run.count("people") as f64 - run.count("safe") as f64)),
        ];
        Self {
            time: Estimate::mean(&times),
            left_out: case.runs.len() - times.len(),
            harm: harm.map(|differences| Estimate::mean(&differences)),
        }
    }

    /// Which way the time differs, if its interval leaves out zero.
    pub(super) fn direction(&self) -> Option<&'static str> {
        match self.time? {
            time if time.high < 0.0 => Some("quicker"),
            time if time.low > 0.0 => Some("slower"),
            _ => None,
        }
    }
}

pub(super) fn section(cases: &[Case]) -> Section {
    let mut blocks = Vec::new();
    if let [first, others @ ..] = cases
        && !others.is_empty()
    {
        let row = |case: &Case| {
            let difference = Difference::between(first, case);
            let [overcome, exposed, not_safe] = difference.harm.map(|harm| estimate(harm, brief));
            vec![
                case.label.clone(),
                overcome,
                exposed,
                not_safe,
                estimate(difference.time, seconds),
                difference
                    .time
                    .map_or(NONE, |_| difference.direction().unwrap_or("not clear"))
                    .into(),
                (case.runs.len() - difference.left_out).to_string(),
            ]
        };
        blocks.push(Block::text(format!(
            "Each variation less “{}”, seed by seed, so that the luck of the draw largely cancels. A time is compared only where everyone reached safety in both. The intervals are not widened for the number of comparisons.",
            first.label
        )));
        let head = [
            "Variation",
            "Overcome",
            "Exposed",
            "Not safe",
            "Time until all are safe",
            "Finding",
            "Seeds compared",
        ];
        blocks.push(Block::table(&head, others.iter().map(row)));
    }
    Section { title: "Differences between variations", blocks }
}
