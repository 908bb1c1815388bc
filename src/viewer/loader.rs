//! The scene that is open, the one on its way, and messages to the user.

use std::path::PathBuf;
use std::thread::JoinHandle;
use std::time::Instant;

use throng_scene::text::{LoadOptions, SceneText};

use super::lesson::Lesson;
use super::recorded::Recorded;
use super::runner::spawn;
use super::session::Session;
use super::source::Source;

const MOST_NOTICES: usize = 3;

pub struct Loader {
    /// Of the scene that is open.
    pub text: SceneText,
    pub options: LoadOptions,
    /// The lesson that is being made or given. It outlasts the scenes that it draws on.
    pub lesson: Lesson,
    /// The same, as a file holds it.
    pub saved_lesson: Lesson,
    pub notices: Vec<Notice>,
    loading: Option<(Loading, Arrival)>,
}

type Loading = JoinHandle<Result<(Session, Source), String>>;

/// What a newly loaded scene is to the one before.
#[derive(Clone, Copy, PartialEq)]
pub enum Arrival {
    Another,
    /// The same as the editor has changed it, so the camera stays.
    Revision,
    /// The same, with another variant or seed.
    Rerun,
    /// The live run of a recording, which waits where that was.
    Resumed,
    /// Another of the open lesson's scenes.
    OfLesson,
}

/// A scene that is ready to take the place of the open one.
pub struct Loaded {
    pub session: Session,
    pub source: Source,
    pub arrival: Arrival,
}

pub struct Notice {
    pub text: String,
    pub is_problem: bool,
    pub since: Instant,
}

impl Loader {
    pub fn new(source: Source) -> Self {
        let Source { text, options, lesson, .. } = source;
        let lesson = lesson.unwrap_or_default();
        Self {
            text,
            options,
            saved_lesson: Lesson::default(),
            lesson,
            notices: Vec::new(),
            loading: None,
        }
    }

    /// Runs a new version of the open scene, from its start.
    pub fn load(&mut self, text: SceneText) {
        self.run(Arrival::Revision, Source::new(text, self.options.clone()));
    }

    pub fn rerun(&mut self, options: LoadOptions) {
        self.run(Arrival::Rerun, Source::new(self.text.clone(), options));
    }

    /// Runs another scene, as it is written.
    pub fn open_text(&mut self, text: SceneText) {
        self.run(Arrival::Another, Source::new(text, LoadOptions::default()));
    }

    fn run(&mut self, arrival: Arrival, source: Source) {
        self.start(arrival, move || Ok((Session::new(&source)?, source)));
    }

    pub fn open_of_lesson(&mut self, scene: usize) {
        let lesson = self.lesson.clone();
        self.start(Arrival::OfLesson, move || {
            let source = lesson.source(scene)?;
            Ok((Session::new(&source)?, source))
        });
    }

    /// Opens a recording, a lesson or an attempt.
    pub fn open_runs(&mut self, path: PathBuf) {
        self.start(Arrival::Another, move || {
            let source = Source::open(&path, LoadOptions::default())?;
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
    pub fn arrival(&mut self) -> Option<Loaded> {
        let (thread, arrival) = self.loading.take_if(|(thread, _)| thread.is_finished())?;
        let loaded =
            thread.join().unwrap_or_else(|_| Err("Loading stopped on an internal error.".into()));
        let (session, source) = loaded.map_err(|cause| self.warn(cause)).ok()?;
        Some(Loaded { session, source, arrival })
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
