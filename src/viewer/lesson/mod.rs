//! A lesson: scenes with their branches, and steps that each show a moment of one.
//!
//! It keeps what was done and when, and no results, so it plays on whatever model there is.

pub mod export;
mod view;

use std::path::Path;

use include_dir::{Dir, include_dir};
use miette::{IntoDiagnostic, Result, bail};
use serde::{Deserialize, Serialize};
use throng_analysis::training;
use throng_model::files::{decode, read_text};
use throng_scene::checker::LATEST;
use throng_scene::drill::Bookmark;
use throng_scene::event::Event;
use throng_scene::origin::Origin;
use throng_scene::shipped;
use throng_scene::text::{LoadOptions, SceneText};

use super::session::Session;
use super::source::Source;
use super::story::{branch_name, title_of};
pub use view::View;

static SHIPPED: Dir = include_dir!("$CARGO_MANIFEST_DIR/lessons");

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lesson {
    pub name: String,
    #[serde(default)]
    pub description: String,
    pub steps: Vec<Step>,
    pub scenes: Vec<LessonScene>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LessonScene {
    /// What it is called beside another; its variant, if left out.
    #[serde(default)]
    pub title: Option<String>,
    #[serde(default)]
    pub variant: Option<String>,
    #[serde(default)]
    pub seed: Option<u64>,
    /// What is done on each. With none, there is one on which nothing is.
    #[serde(default)]
    pub branches: Vec<Vec<Event>>,
    /// In place of the scene's own, if there are any.
    #[serde(default)]
    pub bookmarks: Vec<Bookmark>,
    pub scene: Setting,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Setting {
    Shipped(String),
    /// A whole scene's text.
    Written(String),
}

/// One branch of one of the lesson's scenes. Both count from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Run {
    pub scene: usize,
    pub branch: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Step {
    pub run: Run,
    pub beside: Option<Run>,
    pub at: f64,
    /// The simulated seconds for which it plays on.
    pub plays: f64,
    pub speed: f64,
    pub view: View,
    pub caption: String,
    /// Makes the caption a question. It is shown at the next click.
    pub answer: Option<String>,
}

impl Default for Step {
    fn default() -> Self {
        let (run, view, caption) = Default::default();
        Self { run, beside: None, at: 0.0, plays: 0.0, speed: 1.0, view, caption, answer: None }
    }
}

impl Lesson {
    /// Its file's extension.
    pub const KIND: &str = "lesson";

    /// The file names of those that ship.
    pub fn shipped() -> impl Iterator<Item = &'static Path> {
        SHIPPED.files().map(|file| file.path())
    }

    /// Reads a file, or else the shipped lesson of that name.
    pub fn open(path: &Path) -> Result<Self> {
        let name = path.strip_prefix("lessons").unwrap_or(path);
        let text = match SHIPPED.get_file(name).filter(|_| !path.exists()) {
            Some(file) => decode(file.contents(), None).into_diagnostic()?,
            None => read_text(path).into_diagnostic()?,
        };
        let mut lesson: Self = training::read(Self::KIND, &path.display().to_string(), &text)?;
        for scene in lesson.scenes.iter_mut().filter(|scene| scene.branches.is_empty()) {
            scene.branches.push(Vec::new());
        }
        if let Some(flaw) = lesson.flaw() {
            bail!("{}: {flaw}", path.display());
        }
        Ok(lesson)
    }

    fn flaw(&self) -> Option<String> {
        if self.scenes.is_empty() {
            return Some("a lesson needs at least one scene".into());
        }
        let is_missing = |run: &Run| {
            self.scenes.get(run.scene).is_none_or(|one| run.branch >= one.branches.len())
        };
        (1..).zip(&self.steps).find_map(|(number, step)| {
            let cause = match step.beside.into_iter().chain([step.run]).find(is_missing) {
                Some(Run { scene, branch }) => {
                    format!("there is no branch {branch} of scene {scene}; both count from 0")
                }
                None if ![step.at, step.plays].iter().all(|time| (0.0..=LATEST).contains(time)) => {
                    format!("`at` and `plays` are from 0 to {LATEST} s")
                }
                None if !(0.05..=1000.0).contains(&step.speed) => {
                    "`speed` is from 0.05 to 1000".into()
                }
                None => return None,
            };
            Some(format!("step {number}: {cause}"))
        })
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        Ok(training::write(Self::KIND, path, self)?)
    }

    /// One of its scenes, with every branch.
    pub fn source(&self, index: usize) -> Result<Source> {
        let LessonScene { scene, variant, seed, branches, bookmarks, .. } =
            self.scenes[index].clone();
        let text = match scene {
            Setting::Written(text) => SceneText::new(Origin::Memory, &text)?,
            Setting::Shipped(name) => match shipped::find(&name) {
                Some(name) => SceneText::read(Origin::Shipped(name))?,
                None => bail!("the lesson needs the scene `{name}`, which does not ship"),
            },
        };
        let options = LoadOptions { variant, seed, sets: Vec::new() };
        Ok(Source { branches, bookmarks, in_lesson: Some(index), ..Source::new(text, options) })
    }

    /// One of its runs alone.
    pub fn source_of(&self, run: Run) -> Result<Source> {
        let mut source = self.source(run.scene)?;
        source.branches = vec![source.branches.swap_remove(run.branch)];
        Ok(source)
    }

    /// What sets a run apart from the others.
    pub fn title_of(&self, Run { scene, branch }: Run) -> String {
        let LessonScene { title, variant, branches, .. } = &self.scenes[scene];
        let is_own = |event: &&Event| branch == 0 || !branches[0].contains(event);
        let own: Vec<_> = branches[branch].iter().filter(is_own).cloned().collect();
        match title.as_ref().or(variant.as_ref()) {
            Some(title) if own.is_empty() => title.clone(),
            _ if branches.len() == 1 && own.is_empty() => "As written".into(),
            _ => format!("{}: {}", branch_name(branch), title_of(&own)),
        }
    }

    /// Takes in a session's scene, unless it has it already. Gives its place among the scenes.
    pub fn adopt(&mut self, session: &mut Session, title: Option<String>) -> Result<usize> {
        if let Some(index) = session.in_lesson {
            return Ok(index);
        }
        let scene = Setting::Written(session.scene.to_ron()?);
        self.scenes.push(LessonScene {
            title,
            variant: None,
            seed: None,
            branches: Vec::new(),
            bookmarks: Vec::new(),
            scene,
        });
        session.in_lesson = Some(self.scenes.len() - 1);
        self.keep_branches(session);
        Ok(self.scenes.len() - 1)
    }

    /// Brings its copy of a session's branches up to date, and tells the session what the steps show.
    pub fn keep_branches(&mut self, session: &mut Session) {
        let Some(index) = session.in_lesson else { return };
        let branches = session.runner.moment.branches.iter().map(|branch| {
            branch.actions.iter().map(|action| action.event(session.scene.time_step)).collect()
        });
        self.scenes[index].branches = branches.collect();
        if session.bookmarks != session.scene.file.bookmarks {
            self.scenes[index].bookmarks.clone_from(&session.bookmarks);
        }
        let shown = self.steps.iter().flat_map(|step| {
            let until = session.steps_in(step.at + step.plays);
            let runs = step.beside.into_iter().chain([step.run]);
            runs.filter(|run| run.scene == index).map(move |run| (run.branch, until))
        });
        session.shown = shown.collect();
    }
}
