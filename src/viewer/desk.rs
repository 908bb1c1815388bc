//! The scene that is open, the one on its way, and messages to the user.

use std::path::Path;
use std::thread::JoinHandle;
use std::time::Instant;

use super::recorded::Recorded;
use super::runner::spawn;
use super::session::Session;
use super::source::Source;
use crate::scene::text::{LoadOptions, SceneText};

const MOST_NOTICES: usize = 3;

pub struct Desk {
    /// The text of the scene that was last asked for, which may have errors.
    pub text: SceneText,
    pub options: LoadOptions,
    pub notices: Vec<Notice>,
    loading: Option<(Loading, Arrival)>,
}

type Loading = JoinHandle<Result<(Session, Source), String>>;

/// What a newly loaded scene is to the one before.
#[derive(Clone, Copy, PartialEq)]
pub enum Arrival {
    Another,
    /// The same, changed or begun again, so the camera stays.
    Revision,
    /// The live run of a recording, which waits where that was.
    Resumed,
}

pub struct Notice {
    pub text: String,
    pub is_problem: bool,
    pub since: Instant,
}

impl Desk {
    pub fn new(source: Source) -> Self {
        Self { text: source.text, options: source.options, notices: Vec::new(), loading: None }
    }

    /// Runs a new version of the open scene, from its start.
    pub fn load(&mut self, text: SceneText) {
        self.text = text.clone();
        let source = Source::new(text, self.options.clone());
        self.start(Arrival::Revision, move || Ok((Session::new(&source)?, source)));
    }

    /// Runs another scene, as it is written.
    pub fn open_text(&mut self, text: SceneText) {
        let source = Source::new(text, LoadOptions::default());
        self.start(Arrival::Another, move || Ok((Session::new(&source)?, source)));
    }

    /// Opens a shipped scene, a scene file or a recording.
    pub fn open(&mut self, name: impl AsRef<Path>, options: LoadOptions) {
        let name = name.as_ref().to_owned();
        self.start(Arrival::Another, move || {
            let source = Source::open(&name, options)?;
            Ok((Session::new(&source)?, source))
        });
    }

    /// Turns the open recording into a live run, at `step`.
    pub fn resume(&mut self, recorded: Recorded, step: u64) {
        let source = Source {
            recorded: Some(recorded.clone()),
            ..Source::new(self.text.clone(), self.options.clone())
        };
        self.start(Arrival::Resumed, move || {
            Ok((Session::resume(&source, &recorded, step)?, source))
        });
    }

    fn start(
        &mut self,
        arrival: Arrival,
        load: impl FnOnce() -> miette::Result<(Session, Source)> + Send + 'static,
    ) {
        let thread = spawn("loading", move || load().map_err(|error| describe(&error)));
        self.loading = Some((thread, arrival));
    }

    pub fn is_loading(&self) -> bool {
        self.loading.is_some()
    }

    /// The scene that has just finished loading. If it failed, the user is told.
    pub fn arrival(&mut self) -> Option<(Session, Arrival)> {
        let (thread, arrival) = self.loading.take_if(|(thread, _)| thread.is_finished())?;
        let loaded =
            thread.join().unwrap_or_else(|_| Err("Loading stopped on an internal error.".into()));
        let (session, source) = loaded.map_err(|cause| self.warn(cause)).ok()?;
        (self.text, self.options) = (source.text, source.options);
        Some((session, arrival))
    }

    pub fn say(&mut self, text: impl Into<String>) {
        self.post(text.into(), false);
    }

    pub fn warn(&mut self, text: impl Into<String>) {
        self.post(text.into(), true);
    }

    fn post(&mut self, text: String, is_problem: bool) {
        self.notices.retain(|notice| notice.text != text);
        self.notices.push(Notice { text, is_problem, since: Instant::now() });
        self.notices.drain(..self.notices.len().saturating_sub(MOST_NOTICES));
    }
}

/// An error with its advice, short enough for a notice.
pub fn describe(error: &miette::Report) -> String {
    let help = error.help().map(|help| format!("\n{help}")).unwrap_or_default();
    format!("{error}{help}").lines().take(6).collect::<Vec<_>>().join("\n")
}
