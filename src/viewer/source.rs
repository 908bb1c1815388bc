//! What the window is asked to show: a scene, a recording, a lesson or an attempt at a drill.

use std::path::Path;

use miette::{IntoDiagnostic, Result, bail, miette};
use throng_analysis::recording::{Recording, is_recording};
use throng_analysis::timeline::{Action, BUDGET, Timeline};
use throng_analysis::training::Attempt;
use throng_document::{same_name, suggest};
use throng_model::files::has_extension;
use throng_scene::Scene;
use throng_scene::drill::Bookmark;
use throng_scene::event::Event;
use throng_scene::origin::Origin;
use throng_scene::text::{LoadOptions, SceneText};
use throng_sim::Simulation;

use super::lesson::Lesson;
use super::recorded::Recorded;

pub struct Source {
    pub text: SceneText,
    pub options: LoadOptions,
    pub recorded: Option<Recorded>,
    /// What was done on each branch, if the run has been made before.
    pub branches: Vec<Vec<Event>>,
    /// In place of the scene's own, if there are any.
    pub bookmarks: Vec<Bookmark>,
    /// Whose attempt it is, if it is one.
    pub trainee: Option<String>,
    /// Which of a lesson's scenes it is.
    pub in_lesson: Option<usize>,
    /// The lesson that is opened with it.
    pub lesson: Option<Lesson>,
}

impl Source {
    pub fn new(text: SceneText, options: LoadOptions) -> Self {
        Self {
            text,
            options,
            recorded: None,
            branches: Vec::new(),
            bookmarks: Vec::new(),
            trainee: None,
            in_lesson: None,
            lesson: None,
        }
    }

    /// Whether `name` is of runs that have been made, and not of a scene.
    pub fn holds_runs(name: &Path) -> bool {
        [Lesson::KIND, Attempt::KIND].iter().any(|kind| has_extension(name, kind))
            || is_recording(name)
    }

    pub fn open(name: &Path, options: LoadOptions) -> Result<Self> {
        if !Self::holds_runs(name) {
            return Ok(Self::new(SceneText::open(name)?, options));
        }
        if options != LoadOptions::default() {
            bail!(
                "`{}` is shown as it was made, so it takes no seed, variant or setting",
                name.display()
            );
        }
        if has_extension(name, Lesson::KIND) {
            let lesson = Lesson::open(name)?;
            let first = lesson.source(lesson.steps.first().map_or(0, |step| step.run.scene))?;
            return Ok(Self { lesson: Some(lesson), ..first });
        }
        if has_extension(name, Attempt::KIND) {
            let Attempt { trainee, scene, orders, .. } = Attempt::open(name)?;
            let text = SceneText::new(Origin::Memory, &scene)?;
            return Ok(Self {
                branches: vec![orders],
                trainee: Some(trainee),
                ..Self::new(text, options)
            });
        }
        let recording = Recording::open(name).into_diagnostic()?;
        let text = SceneText::new(Origin::Memory, &recording.scene)?;
        Ok(Self { recorded: Some(Recorded::of(&recording, name)), ..Self::new(text, options) })
    }

    pub fn simulation(&self) -> Result<Simulation> {
        Ok(Simulation::new(self.text.load(&self.options)?.scene))
    }

    /// A run from the start, in which whatever was done in a recording is done again.
    pub fn timeline(&self) -> Result<Timeline> {
        self.timeline_of(self.simulation()?)
    }

    pub fn timeline_of(&self, simulation: Simulation) -> Result<Timeline> {
        let time_step = simulation.scene().time_step;
        let mut branches = self.branches.iter().map(|events| {
            let mut actions: Vec<_> =
                events.iter().map(|event| Action::of(event, time_step)).collect();
            actions.sort_by_key(|action| action.step);
            actions
        });
        let actions = match &self.recorded {
            Some(recorded) if !recorded.is_repeatable() => {
                bail!(
                    "only the build of Throng {} that made this recording can run it again",
                    recorded.version
                )
            }
            Some(recorded) => recorded.actions.clone(),
            None => branches.next().unwrap_or_default(),
        };
        let mut timeline = Timeline::new(simulation, actions, BUDGET);
        branches.for_each(|actions| _ = timeline.add_branch(actions));
        Ok(timeline)
    }
}

/// The time that `text` means: a bookmark's name, or seconds.
pub fn time_named(text: &str, scene: &Scene) -> Result<f64> {
    let bookmarks = &scene.file.bookmarks;
    let marked = bookmarks.iter().find(|mark| same_name(&mark.name, text)).map(|mark| mark.at);
    let seconds =
        text.trim().parse().ok().filter(|seconds: &f64| seconds.is_finite() && *seconds >= 0.0);
    marked.or(seconds).ok_or_else(|| {
        let names: Vec<_> = bookmarks.iter().map(|mark| mark.name.as_str()).collect();
        miette!(
            help = suggest(text, &names),
            "`{text}` is neither a number of seconds, 0 or more, nor a bookmark"
        )
    })
}
