//! `throng test`: holds scenes against their `expect` lists.

use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use miette::{Result, bail};
use throng_analysis::expect::{SceneOutcome, Trial, Verdict, junit, list_values};
use throng_document::Node;
use throng_model::files::{FileError, has_extension, write_atomically};
use throng_scene::shipped;
use throng_scene::text::SceneText;

use super::Outcome;
use super::arguments::{Changes, seeds, spare_sources};
use super::output::{progress, say, say_json, show_error};

const FAILURES_SHOWN: usize = 5;

const EXAMPLES: &str = "\
Examples:
  throng test hall --seeds 1..10
  throng test verification --filter rimea-01 --junit results.xml";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(super) struct Test {
    /// Scene files, folders of them, or the names of shipped scenes and folders
    #[arg(required = true, value_name = "SCENE", value_hint = ValueHint::AnyPath)]
    scenes: Vec<PathBuf>,
    /// Use these seeds for every expectation, both ends included
    #[arg(long, value_name = "A..B", value_parser = seeds)]
    seeds: Option<RangeInclusive<u64>>,
    #[command(flatten)]
    changes: Changes,
    /// Test only the scenes whose path or title holds this text
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Print the verdicts as one JSON object
    #[arg(long)]
    json: bool,
    /// Also write them as JUnit XML
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    junit: Option<PathBuf>,
}

impl Test {
    pub(super) fn run(self) -> Result<Outcome> {
        self.junit.as_deref().map(spare_sources).transpose()?;
        let mut paths = Vec::new();
        for given in &self.scenes {
            let found = scenes_at(given)?;
            if found.is_empty() {
                bail!("there is no scene in {}", given.display());
            }
            paths.extend(found);
        }
        paths.retain(|path| self.picks(path));
        if paths.is_empty() {
            bail!("no scene matches `{}`", self.filter.unwrap_or_default());
        }
        let outcomes = paths.iter().map(|path| self.test(path)).collect::<Result<Vec<_>>>()?;
        let verdicts = || outcomes.iter().flat_map(|outcome| &outcome.expectations);
        let failed = verdicts().filter(|verdict| !verdict.passed).count();
        let passed = verdicts().count() - failed;
        let errors = outcomes.iter().filter(|outcome| outcome.error.is_some()).count();
        if self.json {
            say_json(
                &serde_json::json!({"passed": passed, "failed": failed, "errors": errors, "scenes": outcomes}),
            )?;
        } else if errors > 0 {
            say(format!(
                "{passed} passed, {failed} failed; {errors} of {} scenes could not be tested",
                outcomes.len()
            ))?;
        } else {
            say(format!("{passed} passed, {failed} failed"))?;
        }
        if let Some(path) = &self.junit {
            let xml = junit(&outcomes).map_err(|cause| FileError::writing(path, cause))?;
            write_atomically(path, xml)?;
        }
        Ok(match (errors, failed) {
            (0, 0) => Outcome::Done,
            (0, _) => Outcome::Failed,
            _ => Outcome::Refused,
        })
    }

    fn picks(&self, path: &Path) -> bool {
        let Some(filter) = &self.filter else {
            return true;
        };
        let matches = |text: &str| text.to_lowercase().contains(&filter.to_lowercase());
        let title_matches =
            |text: SceneText| text.merged().field("name").and_then(Node::text).is_some_and(matches);
        matches(&path.to_string_lossy()) || SceneText::open(path).is_ok_and(title_matches)
    }

    /// A scene that cannot be tested is reported, and does not stop the others.
    fn test(&self, path: &Path) -> Result<SceneOutcome> {
        let mut outcome =
            SceneOutcome { scene: path.display().to_string(), ..SceneOutcome::default() };
        let judge = || {
            let trial = Trial::new(
                &SceneText::open(path)?,
                &self.changes.options(None),
                self.seeds.clone(),
            )?;
            let bar =
                progress(trial.runs().len() as u64, "runs").with_message(outcome.scene.clone());
            trial.run(|| bar.inc(1))
        };
        match judge() {
            Ok(verdicts) => {
                outcome.passed = verdicts.iter().all(|verdict| verdict.passed);
                outcome.expectations = verdicts;
            }
            Err(error) => {
                show_error(&error);
                outcome.error = Some(error.to_string());
            }
        }
        if !self.json && outcome.error.is_none() {
            let lines = outcome.expectations.iter().flat_map(lines_of);
            say(lines.fold(outcome.scene.clone(), |text, line| format!("{text}\n  {line}")))?;
        }
        Ok(outcome)
    }
}

fn lines_of(verdict: &Verdict) -> Vec<String> {
    let mut lines =
        vec![format!("{:6}{}", if verdict.passed { "ok" } else { "FAIL" }, verdict.name())];
    let (seeds, values) = (verdict.seeds, list_values(&verdict.values));
    let mut details = match verdict.held {
        _ if seeds == 1 && !verdict.passed => Vec::new(),
        _ if seeds == 1 => vec![values],
        Some(held) => vec![format!("held in {held} of {seeds} seeds; on average {values}")],
        None => vec![format!("over {seeds} seeds, {values}")],
    };
    if !verdict.passed {
        details.extend(verdict.failures.iter().take(FAILURES_SHOWN).map(ToString::to_string));
        let more = verdict.failures.len().saturating_sub(FAILURES_SHOWN);
        details.extend((more > 0).then(|| format!("and {more} more")));
    }
    lines.extend(
        details.iter().flat_map(|detail| detail.lines()).map(|line| format!("      {line}")),
    );
    lines
}

/// The scenes that an argument stands for, in order.
fn scenes_at(path: &Path) -> Result<Vec<PathBuf>, FileError> {
    if path.is_dir() {
        return scenes_in(path);
    }
    let name = path.to_string_lossy();
    let under: Vec<_> = shipped::names_under(&name).map(PathBuf::from).collect();
    let is_scene = path.exists() || under.is_empty() || shipped::find(&name).is_some();
    Ok(if is_scene { vec![path.into()] } else { under })
}

/// Hidden files are passed over, and so are links to folders, which could form a ring.
fn scenes_in(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut found = Vec::new();
    for entry in entries.map_err(|cause| FileError::reading(folder, cause))? {
        let path = entry.path();
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        } else if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            found.extend(scenes_in(&path)?);
        } else if has_extension(&path, "ron") {
            found.push(path);
        }
    }
    found.sort();
    Ok(found)
}
