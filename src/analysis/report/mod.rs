//! One self-contained HTML page about a run or a study.

mod answer;
mod case;
mod chart;
mod difference;
mod drawing;
mod feelings;
mod fire;
mod leaving;
mod maps;
mod page;
mod words;

use std::collections::BTreeSet;

use super::digest::Digest;
use super::recording::Act;
use super::statistics::Estimate;
use crate::scene::claim::brief;
pub(super) use case::Case;
use page::{Block, Section};
use words::{counted, estimate, seconds};

const MAX_FIGURES: usize = 150;
/// The most variations that fit side by side on paper.
const COLUMNS: usize = 3;
const MAX_SCENE_BYTES: usize = 12_000;

const LIMITS: [&str; 5] = [
    "Throng is a training and design aid. It is not certified, and this report proves no building safe.",
    "Intervals cover the luck of the seed alone. They say nothing of errors in the model or in the scene.",
    "Walking is calibrated on laboratory crowds, mostly of young adults. Design codes assume lower flows.",
    "Personalities and emotions are illustrations. They predict nothing about a real person.",
    "Fire, smoke and crush are coarse models, and figures for doses and casualties are indicative.",
];

/// What a report is about. Each case has a run for each of the same seeds.
pub(crate) struct Report {
    /// Of the program that made the runs.
    pub(super) version: String,
    pub(super) cases: Vec<Case>,
    /// What a reader must know about the source, such as that it is incomplete.
    pub(super) caveat: Option<String>,
    /// What was done during a single run, and when.
    pub(super) timeline: Vec<(f64, String)>,
}

impl Report {
    pub(super) fn of_one(version: &str, case: Case, acts: &[Act]) -> Self {
        let timeline = acts
            .iter()
            .map(|act| (act.time, act.description.clone()))
            .collect();
        Self {
            version: version.into(),
            cases: vec![case],
            caveat: None,
            timeline,
        }
    }

    /// The findings in plain words.
    pub(crate) fn answer(&self) -> Vec<String> {
        self.caveat
            .iter()
            .cloned()
            .chain(answer::sentences(&self.cases))
            .collect()
    }

    pub(crate) fn html(&self) -> String {
        let cases = &self.cases[..];
        let mut titles: Vec<_> = cases.iter().map(|case| case.plan.title.as_str()).collect();
        titles.dedup();
        let sections = vec![
            leaving::unfinished(cases),
            maps::plans(cases),
            self.timeline(),
            leaving::times(cases),
            difference::section(cases),
            leaving::exits(cases),
            maps::crowding(cases),
            fire::section(cases),
            feelings::section(cases),
            self.other_figures(),
            self.about(),
        ];
        page::render(
            &titles.join(", "),
            &self.subtitle(),
            self.answer(),
            sections,
        )
    }

    fn subtitle(&self) -> String {
        let seed = |run: &Digest| run.count("seed");
        let seeds = match self.cases.first().map_or(&[][..], |case| &case.runs) {
            [first, .., last] => format!(
                "{} on {}, from {} to {}. Brackets hold 95\u{a0}% confidence intervals",
                counted(self.cases.len(), "variation", "variations"),
                counted(self.cases[0].runs.len(), "seed", "seeds"),
                seed(first),
                seed(last)
            ),
            [run] => format!("Seed {}", seed(run)),
            [] => "No runs".into(),
        };
        format!("{seeds}. Simulated by Throng {}.", self.version)
    }

    fn timeline(&self) -> Section {
        let entries: Vec<_> = self
            .timeline
            .iter()
            .map(|(time, what)| format!("{}: {what}", seconds(*time)))
            .collect();
        let blocks = Vec::from_iter((!entries.is_empty()).then_some(Block::List(entries)));
        Section {
            title: "What was done",
            blocks,
        }
    }

    /// Whatever measures and features have added to the results.
    fn other_figures(&self) -> Section {
        let runs = self.cases.iter().flat_map(|case| &case.runs);
        let is_told = |path: &[&str]| {
            matches!(
                path,
                ["exits", _, "count"]
                    | ["seed" | "person_steps" | "step_wall_seconds" | "last_out" | "time"]
            )
        };
        let leaves = runs.flat_map(|run| run.results.leaves());
        let paths: BTreeSet<_> = leaves
            .filter(|(path, value)| value.is_number() && !is_told(path))
            .map(|(path, _)| path)
            .collect();
        let mut paths = Vec::from_iter(paths);
        paths.sort_by_key(Vec::len);
        let mut blocks = vec![Block::text(
            "By the names that expectations use. Times are in seconds, and lengths in metres.",
        )];
        if paths.len() > MAX_FIGURES {
            blocks.push(Block::text(format!(
                "The first {MAX_FIGURES} of {} figures are shown.",
                paths.len()
            )));
            paths.truncate(MAX_FIGURES);
        }
        paths.sort_by_key(|path| (path.len() > 1, path.clone()));
        for cases in self.cases.chunks(COLUMNS) {
            let cell = |case: &Case, path| match case.values(path) {
                some if !some.is_empty() && some.len() < case.runs.len() => {
                    format!(
                        "{} in {}",
                        estimate(Estimate::mean(&some), brief),
                        counted(some.len(), "run", "runs")
                    )
                }
                all => estimate(Estimate::mean(&all), brief),
            };
            let head = ["Figure".into()]
                .into_iter()
                .chain(cases.iter().map(|case| case.label.clone()));
            let rows = paths.iter().map(|path| {
                [path.join(".")]
                    .into_iter()
                    .chain(cases.iter().map(|case| cell(case, path)))
                    .collect()
            });
            blocks.push(Block::Table(head.collect(), rows.collect()));
        }
        Section {
            title: "Measures and other figures",
            blocks,
        }
    }

    fn about(&self) -> Section {
        let mut blocks = vec![
            Block::Heading("The model's limits".into()),
            Block::List(LIMITS.map(Into::into).into()),
        ];
        let first: BTreeSet<_> = self
            .cases
            .iter()
            .take(1)
            .flat_map(|case| case.scene.lines())
            .collect();
        for (index, case) in self.cases.iter().enumerate() {
            let (heading, text) = match index {
                0 if self.cases.len() == 1 => ("The scene".into(), case.scene.clone()),
                0 => (format!("The scene of “{}”", case.label), case.scene.clone()),
                _ => {
                    let changed: Vec<_> = case
                        .scene
                        .lines()
                        .filter(|line| !first.contains(line))
                        .map(str::trim)
                        .collect();
                    (
                        format!("The lines that are new in “{}”", case.label),
                        changed.join("\n"),
                    )
                }
            };
            let text = match text.len() {
                0 => "(none)".into(),
                ..=MAX_SCENE_BYTES => text,
                _ => format!(
                    "{}\n… (the recording or the study holds the rest)",
                    &text[..text.floor_char_boundary(MAX_SCENE_BYTES)]
                ),
            };
            blocks.extend([Block::Heading(heading), Block::Code(text)]);
        }
        Section {
            title: "About these runs",
            blocks,
        }
    }
}
