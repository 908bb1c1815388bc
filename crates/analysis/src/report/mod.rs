//! One self-contained HTML page about a run or a study.

mod about;
mod answer;
mod case;
mod chart;
mod clearance;
mod crowding;
mod difference;
mod drawing;
mod feelings;
mod figures;
mod hand_calculation;
mod harm;
mod leaving;
mod maps;
pub(crate) mod page;
mod tenability;
mod toll;
mod words;

use std::collections::BTreeSet;

use super::digest::Digest;
use super::recording::Act;
use super::sketch::Sketch;
pub(super) use case::Case;
pub use maps::{floor_plan, plan_legend};
use page::{Block, Section};
pub use toll::Toll;
use words::{counted, seconds};

/// What a report is about. Each case has a run for each of the same seeds.
pub struct Report {
    /// Of the program that made the runs.
    pub(super) version: String,
    pub(super) cases: Vec<Case>,
    /// What a reader must know about the source, such as that it is incomplete.
    pub(super) caveat: Option<String>,
    pub(super) is_format_1: bool,
    /// What was done during a single run, and when.
    pub(super) timeline: Vec<(f64, String)>,
}

impl Report {
    pub(super) fn of_one(
        version: &str,
        plan: &Sketch,
        scene: &str,
        run: Digest,
        acts: &[Act],
    ) -> Self {
        let done: Vec<_> =
            acts.iter().filter_map(|act| Some((act.time, act.intervention()?))).collect();
        let plan = plan.clone().after(done.iter().map(|(time, what)| (*time, what)));
        let mut case = Case::new("This run".into(), plan, scene.into());
        case.add(run);
        let timeline = acts.iter().map(|act| (act.time, act.description.clone())).collect();
        Self {
            version: version.into(),
            cases: vec![case],
            caveat: None,
            is_format_1: false,
            timeline,
        }
    }

    /// The findings in plain words.
    pub fn answer(&self) -> Vec<String> {
        let old = self.is_format_1.then(|| crate::format_1::CAVEAT.into());
        self.caveat.iter().cloned().chain(answer::sentences(&self.cases)).chain(old).collect()
    }

    pub fn html(&self) -> String {
        let cases = &self.cases[..];
        let mut titles: Vec<_> = cases.iter().map(|case| case.plan.title.as_str()).collect();
        titles.dedup();
        let sections = vec![
            harm::section(cases),
            maps::plans(cases),
            self.timeline(),
            tenability::section(cases),
            leaving::times(cases),
            difference::section(cases),
            clearance::section(cases),
            hand_calculation::section(cases),
            crowding::section(cases),
            feelings::section(cases),
            figures::section(cases),
            about::inputs(cases),
            about::limits(),
        ];
        let is_clear = cases
            .iter()
            .flat_map(Case::tolls)
            .all(|(toll, run)| toll.is_clear() && run.results.names(&["warnings"]).is_empty());
        page::render(&titles.join(", "), &self.subtitle(), (self.answer(), is_clear), sections)
    }

    fn subtitle(&self) -> String {
        let seed = |run: &Digest| run.count("seed");
        let seeds = match self.cases.first().map_or(&[][..], |case| &case.runs) {
            [first, .., last] => format!(
                "{} on {}, from {} to {}. Brackets and ± give 95\u{a0}% confidence intervals",
                counted(self.cases.len(), "variation", "variations"),
                counted(self.cases[0].runs.len(), "seed", "seeds"),
                seed(first),
                seed(last)
            ),
            [run] => format!("Seed {}", seed(run)),
            [] => "No runs".into(),
        };
        let credits: BTreeSet<_> = self.cases.iter().flat_map(|case| &case.plan.credits).collect();
        let credits: String = credits.iter().map(|credit| format!(" Map data {credit}.")).collect();
        format!("{seeds}. Simulated by Throng {}.{credits}", self.version)
    }

    fn timeline(&self) -> Section {
        let entries: Vec<_> = self
            .timeline
            .iter()
            .map(|(time, what)| format!("{}: {what}", seconds(*time)))
            .collect();
        let blocks = Vec::from_iter((!entries.is_empty()).then_some(Block::List(entries)));
        Section { title: "What was done", blocks }
    }
}
