//! Testing a scene against its `expect` list.

mod junit;
mod verdict;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use miette::{Result, miette};
use serde::Serialize;
use throng_document::{Node, same_name};
use throng_scene::Scene;
use throng_scene::claim::Reference;
use throng_scene::expect::Expectation;
use throng_scene::text::{LoadOptions, SceneText};

use super::{RunOptions, parallel, run};
pub use junit::junit;
pub use verdict::{Verdict, list_values};

/// The prefix by which a variant's claims reach the scene that it varies.
const BASE: &str = "base";

/// How one scene fared.
#[derive(Debug, Default, Serialize)]
pub struct SceneOutcome {
    pub scene: String,
    pub passed: bool,
    /// Why it could not be tested.
    pub error: Option<String>,
    pub expectations: Vec<Verdict>,
}

/// A scene and those of its variants that its expectations need, loaded and ready to run.
pub struct Trial {
    name: String,
    sets: Vec<String>,
    scenes: Vec<(Option<String>, Scene)>,
    checks: Vec<Check>,
}

struct Check {
    /// The index of the scene in whose list it stands.
    owner: usize,
    expectation: Expectation,
    seeds: RangeInclusive<u64>,
}

impl Trial {
    /// Takes the scene's list, and that of each variant which has its own. With a variant in
    /// `options`, it takes only the list that applies to that variant.
    pub fn new(
        text: &SceneText,
        options: &LoadOptions,
        seeds: Option<RangeInclusive<u64>>,
    ) -> Result<Self> {
        let mut trial = Self {
            name: text.origin.name(),
            sets: options.sets.clone(),
            scenes: Vec::new(),
            checks: Vec::new(),
        };
        let variants = text.own.field("variants").into_iter().flat_map(|list| &list.items);
        let with_lists = variants
            .filter(|variant| options.variant.is_none() && variant.field("expect").is_some());
        for variant in [options.variant.as_deref()].into_iter().chain(with_lists.map(Node::name)) {
            let owner = trial.load(text, variant)?;
            let scene = &trial.scenes[owner].1;
            let (first, expect) = (scene.seed, scene.expect.clone());
            let most = expect
                .iter()
                .filter_map(|expectation| expectation.quorum.seeds())
                .max()
                .unwrap_or(1);
            for expectation in expect {
                for variant in expectation
                    .claim
                    .references()
                    .iter()
                    .filter_map(|figure| figure.variant.as_deref())
                {
                    let is_base = same_name(variant, BASE)
                        && !text.variants().iter().any(|name| same_name(name, BASE));
                    trial.load(text, Some(variant).filter(|_| !is_base))?;
                }
                let count = expectation.quorum.seeds().unwrap_or(most);
                let seeds =
                    seeds.clone().unwrap_or(first..=first.saturating_add(u64::from(count) - 1));
                trial.checks.push(Check { owner, expectation, seeds });
            }
        }
        if trial.checks.is_empty() {
            let help = "add one, such as `expect: [AllOutWithin(120)]`";
            return Err(miette!(help = help, "{} has no expectation to test", trial.name));
        }
        Ok(trial)
    }

    fn find(&self, variant: Option<&str>) -> Option<usize> {
        self.scenes.iter().position(|(known, _)| match (known, variant) {
            (Some(known), Some(variant)) => same_name(known, variant),
            (known, variant) => known.is_none() && variant.is_none(),
        })
    }

    fn load(&mut self, text: &SceneText, variant: Option<&str>) -> Result<usize> {
        if let Some(index) = self.find(variant) {
            return Ok(index);
        }
        let options =
            LoadOptions { variant: variant.map(Into::into), sets: self.sets.clone(), seed: None };
        let scene = text.load(&options)?.scene;
        self.scenes.push((options.variant, scene));
        Ok(self.scenes.len() - 1)
    }

    /// The index of the scene that a figure of a check is read from.
    fn source(&self, check: &Check, figure: &Reference) -> usize {
        let named =
            figure.variant.as_deref().and_then(|name| self.find(Some(name)).or(self.find(None)));
        named.unwrap_or(check.owner)
    }

    fn sources(&self, check: &Check) -> BTreeSet<usize> {
        check
            .expectation
            .claim
            .references()
            .iter()
            .map(|figure| self.source(check, figure))
            .collect()
    }

    /// Each scene and seed that must be run, once however many expectations read it.
    pub fn runs(&self) -> Vec<(usize, u64)> {
        let mut runs = BTreeSet::new();
        for check in &self.checks {
            for source in self.sources(check) {
                runs.extend(check.seeds.clone().map(|seed| (source, seed)));
            }
        }
        runs.into_iter().collect()
    }

    pub fn run(&self, after_each_run: impl Fn() + Sync) -> Result<Vec<Verdict>> {
        let runs = self.runs();
        let results = parallel::each(&runs, |&(source, seed)| {
            run(&self.scenes[source].1.with_seed(seed), RunOptions::default(), |_| {})
                .inspect(|_| after_each_run())
        })?;
        let results: BTreeMap<_, _> = runs.into_iter().zip(results).collect();
        let judge = |check: &Check| {
            let read = |figure: &Reference, seed| &results[&(self.source(check, figure), seed)];
            let judged = verdict::judge(&check.expectation, check.seeds.clone(), &read);
            let mut verdict = judged.map_err(|cause| miette!("{}: {cause}", self.name))?;
            verdict.variant.clone_from(&self.scenes[check.owner].0);
            for failure in &mut verdict.failures {
                failure.repeat = match failure.seed {
                    Some(seed) => {
                        let command =
                            |source| self.command("run", source, format!("--seed {seed}"));
                        self.sources(check).into_iter().map(command).collect()
                    }
                    None => vec![self.command(
                        "test",
                        check.owner,
                        format!("--seeds {}..{}", check.seeds.start(), check.seeds.end()),
                    )],
                };
            }
            Ok(verdict)
        };
        self.checks.iter().map(judge).collect()
    }

    fn command(&self, verb: &str, scene: usize, seeds: String) -> String {
        let variant =
            self.scenes[scene].0.iter().map(|variant| format!(" --variant {}", quoted(variant)));
        let sets = self.sets.iter().map(|set| format!(" --set {}", quoted(set)));
        format!(
            "throng {verb} {} {seeds}{}",
            quoted(&self.name),
            variant.chain(sets).collect::<String>()
        )
    }
}

/// A word as a POSIX shell needs it.
fn quoted(word: &str) -> String {
    match word.chars().all(|c| c.is_alphanumeric() || "_-./=:,".contains(c)) {
        true => word.into(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
