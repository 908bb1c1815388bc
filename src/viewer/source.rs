//! What the window is asked to show: a scene, or a recording of one.

use std::path::Path;

use miette::{IntoDiagnostic, Result, bail, miette};
use throng_analysis::recording::{Recording, is_recording};
use throng_analysis::timeline::{BUDGET, Timeline};
use throng_document::{same_name, suggest};
use throng_scene::Scene;
use throng_scene::origin::Origin;
use throng_scene::text::{LoadOptions, SceneText};
use throng_sim::Simulation;

use super::recorded::Recorded;

pub struct Source {
    pub text: SceneText,
    pub options: LoadOptions,
    pub recorded: Option<Recorded>,
}

impl Source {
    pub fn new(text: SceneText, options: LoadOptions) -> Self {
        Self { text, options, recorded: None }
    }

    pub fn open(name: &Path, options: LoadOptions) -> Result<Self> {
        if !is_recording(name) {
            return Ok(Self::new(SceneText::open(name)?, options));
        }
        if options != LoadOptions::default() {
            bail!("a recording is shown as it was made, so it takes no seed, variant or setting");
        }
        let recording = Recording::open(name).into_diagnostic()?;
        let text = SceneText::new(Origin::Memory, &recording.scene)?;
        Ok(Self { text, options, recorded: Some(Recorded::of(&recording, name)) })
    }

    pub fn simulation(&self) -> Result<Simulation> {
        Ok(Simulation::new(self.text.load(&self.options)?.scene))
    }

    /// A run from the start, in which whatever was done in a recording is done again.
    pub fn timeline(&self) -> Result<Timeline> {
        let actions = match &self.recorded {
            Some(recorded) if !recorded.is_repeatable() => {
                bail!(
                    "only the build of Throng {} that made this recording can run it again",
                    recorded.version
                )
            }
            Some(recorded) => recorded.actions.clone(),
            None => Vec::new(),
        };
        Ok(Timeline::new(self.simulation()?, actions, BUDGET))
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
