//! `throng [SCENE]`: opens the window.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use miette::Result;
use throng_scene::text::LoadOptions;

use super::Outcome;
use super::arguments::Changes;
use super::shot::size;
use crate::viewer::{self, Source, Viewer, time_named};

/// What the window opens on.
const WELCOME: &str = "fire-evacuation";

#[derive(Args, Debug)]
pub(super) struct Window {
    /// Open the window on a scene file, a shipped scene, a recording, a lesson or an attempt
    #[arg(value_hint = ValueHint::FilePath)]
    scene: Option<PathBuf>,
    /// Use this seed in place of the scene's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    changes: Changes,
    /// Open paused, at this bookmark or time
    #[arg(long, value_name = "NAME|SECONDS")]
    at: Option<String>,
    /// Start in presentation mode: full screen, with large text
    #[arg(long)]
    present: bool,
    /// The size of the window [default: 1280x720]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = size)]
    size: Option<[u32; 2]>,
    /// Keep this file up to date with the window's widgets as JSON, for scripts that drive it
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    widgets: Option<PathBuf>,
}

impl Window {
    /// Whether anything was given that only the window would heed.
    pub(super) fn is_asked_for(&self) -> bool {
        let changes_scene = self.changes.options(self.seed) != LoadOptions::default();
        changes_scene
            || self.scene.is_some()
            || self.at.is_some()
            || self.present
            || self.size.is_some()
            || self.widgets.is_some()
    }

    pub(super) fn run(self) -> Result<Outcome> {
        let name = self.scene.unwrap_or(WELCOME.into());
        let mut viewer = Viewer::new(Source::open(&name, self.changes.options(self.seed))?)?;
        if let Some(at) = &self.at {
            let time = time_named(at, &viewer.session.scene)?;
            viewer.session.pause_at(time);
        }
        viewer.presenting = self.present;
        viewer::open(viewer, self.size.unwrap_or([1280, 720]), self.widgets)?;
        Ok(Outcome::Done)
    }
}
