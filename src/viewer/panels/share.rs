//! Saving what has been done: as a scene, a recording, a report or a video.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::thread::JoinHandle;

use bevy_egui::egui::{self, Button, ProgressBar, Ui};
use miette::{IntoDiagnostic, Result};

use super::theme::{self, named};
use crate::analysis::report::Report;
use crate::analysis::timeline::{BUDGET, Timeline};
use crate::analysis::{RunOptions, run};
use crate::model::files::write_atomically;
use crate::sim::Simulation;
use crate::viewer::desk::{Desk, describe};
use crate::viewer::recorded::repeating;
use crate::viewer::runner::spawn;
use crate::viewer::session::Session;
use crate::viewer::shot::{self, Shoot};
use crate::viewer::source::{amended, save_scene};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keepsake {
    Scene,
    Recording,
    Report,
    Video,
}

/// A file that is being written, on a thread of its own.
pub struct Saving {
    path: PathBuf,
    keepsake: Keepsake,
    thread: JoinHandle<Result<(), String>>,
    progress: Arc<Progress>,
}

#[derive(Default)]
struct Progress {
    thousandths: AtomicU32,
    is_cancelled: AtomicBool,
}

impl Keepsake {
    pub const ALL: [Self; 4] = [Self::Scene, Self::Recording, Self::Report, Self::Video];

    pub fn name(self) -> &'static str {
        ["As a scene…", "As a recording…", "As a report…", "As a video or GIF…"][self as usize]
    }

    fn about(self) -> &'static str {
        match self {
            Self::Scene => {
                "A scene in which what you did on this branch happens by itself, with your bookmarks."
            }
            Self::Recording => {
                "This branch as far as it has run. It opens in this window, and `throng report` and PedPy read it."
            }
            Self::Report => {
                "A web page on this branch as far as it has run, with maps, charts and what was done."
            }
            Self::Video => {
                "This branch from now to as far as it has run, with this view and speed. End the name in .mp4, .webm or .gif. It needs ffmpeg."
            }
        }
    }

    pub fn suggestion(self, title: &str) -> String {
        unused_path(title, ["ron", "sqlite", "html", "mp4"][self as usize]).display().to_string()
    }
}

/// A name in the working folder, after `title`, that no file has.
pub fn unused_path(title: &str, extension: &str) -> PathBuf {
    let words: Vec<_> = title
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .take(4)
        .collect();
    let stem = if words.is_empty() { "throng".into() } else { words.join("-").to_lowercase() };
    let mut paths = (1..).map(|number| PathBuf::from(format!("{stem}-{number}.{extension}")));
    paths.find(|path| !path.exists()).unwrap_or_default()
}

/// Asks for the file's name. Says whether the dialog is done with.
pub fn dialog(
    ui: &mut Ui,
    keepsake: Keepsake,
    name: &mut String,
    session: &Session,
    saving: &mut Option<Saving>,
) -> bool {
    ui.heading(format!("Save {}", keepsake.name().trim_end_matches('…').replace("As ", "as ")));
    ui.label(keepsake.about());
    let field =
        named(ui.add(egui::TextEdit::singleline(name).desired_width(f32::INFINITY)), "File name");
    let path = Path::new(name.trim());
    ui.weak(std::path::absolute(path).unwrap_or_default().display().to_string());
    if path.exists() {
        ui.colored_label(theme::WARNING, "There is already a file of this name.");
    }
    let entered = field.lost_focus()
        && ui.input(|input| input.key_pressed(egui::Key::Enter))
        && !path.exists();
    let buttons = ui.horizontal(|ui| {
        let save =
            Button::new(if path.exists() { "Replace it" } else { "Save it" }).fill(theme::ACCENT);
        let go = ui.add_enabled(!name.trim().is_empty(), save).clicked() || entered;
        if go {
            *saving = Some(Saving::start(keepsake, path, session));
        }
        go | ui.button("Cancel").clicked()
    });
    buttons.inner
}

impl Saving {
    fn start(keepsake: Keepsake, path: &Path, session: &Session) -> Self {
        let (moment, progress) = (session.moment(), Arc::<Progress>::default());
        let (scene, bookmarks, stage) =
            (session.scene.clone(), session.bookmarks.clone(), session.stage.understudy());
        let (reached, speed) = (session.time_of(moment.branch().reached), session.runner.speed);
        // From the very end there would be nothing to film.
        let from = Some(moment.frame.time).filter(|now| reached - now > 0.5).unwrap_or(0.0);
        let (target, shared) = (path.to_owned(), progress.clone());
        let save = move || {
            let (branch, path) = (moment.branch(), &target);
            let mut report = |share: f64| {
                shared.thousandths.store((share * 1e3) as u32, Relaxed);
                !shared.is_cancelled.load(Relaxed)
            };
            match keepsake {
                Keepsake::Scene => save_scene(&amended(&scene, &branch.actions, &bookmarks), path),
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
                    let shoot =
                        Shoot { from, until: Some(reached), speed, size: [1280, 720], path };
                    shot::shoot(timeline, stage, &shoot, &mut report)
                }
            }
        };
        Self {
            path: path.into(),
            keepsake,
            thread: spawn("saving", move || save().map_err(|error| describe(&error))),
            progress,
        }
    }
}

/// Shows how far the saving has got, and then how it ended.
pub fn watch(context: &egui::Context, saving: &mut Option<Saving>, desk: &mut Desk) {
    if let Some(Saving { path, thread, .. }) = saving.take_if(|saving| saving.thread.is_finished())
    {
        match thread.join().unwrap_or_else(|_| Err("Saving stopped on an internal error.".into())) {
            Ok(()) => desk.say(format!("Saved {}", path.display())),
            Err(cause) => desk.warn(cause),
        }
    }
    let Some(Saving { path, keepsake, progress, .. }) = saving else {
        return;
    };
    theme::dialog(context, "saving", 420.0, |ui| {
        ui.label(format!("Saving {}", path.display()));
        ui.add(ProgressBar::new(progress.thousandths.load(Relaxed) as f32 / 1e3));
        if *keepsake == Keepsake::Video && ui.button("Cancel").clicked() {
            progress.is_cancelled.store(true, Relaxed);
        }
    });
}
