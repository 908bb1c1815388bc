//! Writes a branch to a file, on a thread of its own.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::thread::JoinHandle;

use miette::IntoDiagnostic;
use throng_analysis::report::Report;
use throng_analysis::timeline::{Action, BUDGET, Branch, Timeline, time_of};
use throng_analysis::{RunOptions, run};
use throng_model::files::write_atomically;
use throng_scene::Scene;
use throng_scene::drill::Bookmark;
use throng_sim::Simulation;

use super::lesson::Lesson;
use super::lesson::export::publish;
use super::loader::{Loader, describe};
use super::runner::spawn;
use super::session::Session;
use super::shot::{self, Shoot};

/// Of videos, and of the pictures of a handout.
const SIZE: [u32; 2] = [1280, 720];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keepsake {
    Scene,
    Recording,
    Report,
    Video,
    Lesson,
    LessonVideo,
    Handout,
}

/// A file that is being written.
pub struct Saving {
    pub path: PathBuf,
    pub keepsake: Keepsake,
    branch: Arc<Branch>,
    bookmarks: usize,
    lesson: Lesson,
    thread: JoinHandle<Result<(), String>>,
    progress: Arc<Progress>,
}

#[derive(Default)]
struct Progress {
    thousandths: AtomicU32,
    is_cancelled: AtomicBool,
}

impl Saving {
    pub fn start(
        keepsake: Keepsake,
        path: &Path,
        (session, loader): (&Session, &Loader),
        branch: usize,
        [from, until]: [f64; 2],
    ) -> Self {
        let (text, options) = (loader.text.clone(), loader.options.clone());
        let (moment, progress) = (session.moment(), Arc::<Progress>::default());
        let (scene, bookmarks, scene_view) =
            (session.scene.clone(), session.bookmarks.clone(), session.scene_view.understudy());
        let branch = moment.branches[branch].clone();
        let (reached, speed) = (session.time_of(branch.reached), session.runner.speed);
        let lesson = loader.lesson.clone();
        let theirs = (path.to_owned(), branch.clone(), progress.clone());
        let save = move || {
            let (path, branch, progress) = &theirs;
            let mut report = |share: f64| {
                progress.thousandths.store((share * 1e3) as u32, Relaxed);
                !progress.is_cancelled.load(Relaxed)
            };
            match keepsake {
                Keepsake::Scene => {
                    let text = amended(&scene, &branch.actions, &bookmarks)
                        .to_ron_with_variants(&text, &options)?;
                    write_atomically(path, text).into_diagnostic()
                }
                Keepsake::Recording => {
                    let options =
                        RunOptions { record: Some(path.clone()), ..repeating(branch, &scene) };
                    run(&amended(&scene, &[], &bookmarks), options, |summary| {
                        _ = report(summary.time / reached)
                    })?;
                    Ok(())
                }
                Keepsake::Report => {
                    let page = Report::of_run(&scene, repeating(branch, &scene), |summary| {
                        _ = report(summary.time / reached)
                    })?;
                    write_atomically(path, page.html()).into_diagnostic()
                }
                Keepsake::Video => {
                    let timeline =
                        Timeline::new(Simulation::new(scene), branch.actions.clone(), BUDGET / 16);
                    let shoot = Shoot { from, until: Some(until), speed, size: SIZE, path };
                    shot::shoot(timeline, scene_view, &shoot, &mut report)
                }
                Keepsake::Lesson => lesson.save(path),
                Keepsake::LessonVideo | Keepsake::Handout => {
                    publish(&lesson, path, SIZE, &mut report)
                }
            }
        };
        Self {
            path: path.into(),
            keepsake,
            branch,
            bookmarks: session.bookmarks.len(),
            lesson: loader.lesson.clone(),
            thread: spawn("saving", move || save().map_err(|error| describe(&error))),
            progress,
        }
    }

    /// From 0 to 1.
    pub fn share_done(&self) -> f32 {
        self.progress.thousandths.load(Relaxed) as f32 / 1e3
    }

    /// Only what is drawn heeds a cancellation.
    pub fn can_be_cancelled(&self) -> bool {
        matches!(self.keepsake, Keepsake::Video | Keepsake::LessonVideo | Keepsake::Handout)
    }

    pub fn cancel(&self) {
        self.progress.is_cancelled.store(true, Relaxed);
    }

    pub fn has_ended(&self) -> bool {
        self.thread.is_finished()
    }

    /// Gives the file's path, and tells the session what is now safe.
    pub fn finish(self, session: &mut Session, loader: &mut Loader) -> Result<PathBuf, String> {
        self.thread
            .join()
            .unwrap_or_else(|_| Err("Saving stopped on an internal error.".into()))?;
        // A report or a video cannot be opened and run again.
        if matches!(self.keepsake, Keepsake::Scene | Keepsake::Recording) {
            session.note_saved(self.branch.actions.clone(), self.bookmarks);
        }
        if self.keepsake == Keepsake::Lesson {
            loader.saved_lesson = self.lesson;
        }
        Ok(self.path)
    }
}

/// A name in the working folder, after `title`, that no file has.
pub fn unused_path(title: &str, extension: &str) -> PathBuf {
    unused_path_in(Path::new(""), title, extension)
}

pub fn unused_path_in(folder: &Path, title: &str, extension: &str) -> PathBuf {
    let words: Vec<_> = title
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .take(4)
        .collect();
    let stem = if words.is_empty() { "throng".into() } else { words.join("-").to_lowercase() };
    let stem = &stem[..stem.floor_char_boundary(80)];
    let mut paths = (1..).map(|number| folder.join(format!("{stem}-{number}.{extension}")));
    paths.find(|path| !path.exists()).unwrap_or_default()
}

/// What makes a headless run repeat a branch, as far as that has run.
fn repeating(branch: &Branch, scene: &Scene) -> RunOptions {
    RunOptions {
        until: Some(time_of(branch.reached, scene.time_step)),
        interventions: branch
            .actions
            .iter()
            .map(|action| (action.step, action.what.clone()))
            .collect(),
        ..RunOptions::default()
    }
}

/// The scene with these bookmarks, and with `actions` among its timed events.
fn amended(scene: &Scene, actions: &[Action], bookmarks: &[Bookmark]) -> Scene {
    let mut scene = scene.clone();
    let file = Arc::make_mut(&mut scene.file);
    // At any one time the trainer acts first, and the scene's own events follow.
    let events = actions.iter().map(|action| action.event(scene.time_step));
    file.events.splice(..0, events);
    file.bookmarks = bookmarks.into();
    scene
}
