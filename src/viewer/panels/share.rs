//! The dialogs for saving a branch or a lesson.

use std::path::Path;

use bevy_egui::egui::{self, ProgressBar, Ui};

use super::theme;
use crate::viewer::lesson::Lesson;
use crate::viewer::loader::Loader;
use crate::viewer::saving::{Keepsake, Saving, unused_path};
use crate::viewer::session::Session;

/// Each with its name, its usual extension and what it holds.
pub const KEEPSAKES: [(Keepsake, &str, &str, &str); 7] = [
    (
        Keepsake::Scene,
        "a scene",
        "ron",
        "A scene in which what you did on this branch happens by itself, with your bookmarks.",
    ),
    (
        Keepsake::Recording,
        "a recording",
        "sqlite",
        "This branch as far as it has run. It opens in this window, and PedPy reads it.",
    ),
    (
        Keepsake::Report,
        "a report",
        "html",
        "A web page on this branch as far as it has run, with maps, charts and what was done.",
    ),
    (
        Keepsake::Video,
        "a video or GIF",
        "mp4",
        "This branch, with this view and speed. End the name in .mp4, .webm or .gif. It needs ffmpeg.",
    ),
    (
        Keepsake::Lesson,
        "a lesson",
        "lesson",
        "One file with every step, and every branch of its scenes.",
    ),
    (
        Keepsake::LessonVideo,
        "a captioned video",
        "mp4",
        "Every step, with time to read. It needs ffmpeg.",
    ),
    (
        Keepsake::Handout,
        "a handout",
        "html",
        "A page to print, with a picture for each step and the answers last.",
    ),
];

/// What is to be saved, and the name that has been typed for it.
pub struct Form {
    keepsake: Keepsake,
    branch: usize,
    name: String,
    /// When a video starts and ends.
    span: [f64; 2],
}

impl Form {
    pub fn new(keepsake: Keepsake, branch: usize, session: &Session) -> Self {
        let path = unused_path(&session.scene.name, KEEPSAKES[keepsake as usize].2);
        let moment = &session.runner.moment;
        let reached = session.time_of(moment.branches[branch].reached);
        // From the very end there would be nothing to film.
        let from = Some(moment.frame.time).filter(|now| reached - now > 0.5).unwrap_or(0.0);
        Self { keepsake, branch, name: path.display().to_string(), span: [from, reached] }
    }

    pub fn of_lesson(keepsake: Keepsake, lesson: &Lesson) -> Self {
        let path = unused_path(&lesson.name, KEEPSAKES[keepsake as usize].2);
        Self { keepsake, branch: 0, name: path.display().to_string(), span: [0.0; 2] }
    }

    /// Says whether the dialog is done with.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        shown: (&Session, &Loader),
        saving: &mut Option<Saving>,
    ) -> bool {
        let (_, kind, _, about) = KEEPSAKES[self.keepsake as usize];
        ui.heading(format!("Save as {kind}"));
        ui.label(about);
        if self.keepsake == Keepsake::Video {
            let ([from, until], limit) = (&mut self.span, shown.0.scene.time_limit);
            ui.horizontal(|ui| {
                ui.label("From");
                theme::seconds(ui, from, 0.0..=limit, "Start time");
                ui.label("until");
                theme::seconds(ui, until, *from..=limit, "End time");
            });
        }
        theme::field(ui, &mut self.name, "File name");
        let (path, is_named) = (Path::new(self.name.trim()), !self.name.trim().is_empty());
        let is_taken = path.exists();
        ui.weak(std::path::absolute(path).unwrap_or_default().display().to_string());
        if is_taken {
            ui.colored_label(theme::WARNING, "There is already a file of this name.");
        }
        let buttons = ui.horizontal(|ui| {
            // Enter never replaces a file.
            let save = |ui: &mut Ui| match is_taken {
                true => ui.button("Replace it").clicked(),
                false => theme::confirm(ui, "Save it"),
            };
            let go = ui.add_enabled_ui(is_named, save).inner;
            if go {
                *saving = Some(Saving::start(self.keepsake, path, shown, self.branch, self.span));
            }
            go | ui.button("Cancel").clicked()
        });
        buttons.inner
    }
}

/// Shows how far the saving has got, and then how it ended.
pub fn watch(
    context: &egui::Context,
    saving: &mut Option<Saving>,
    session: &mut Session,
    loader: &mut Loader,
) {
    match saving.take_if(|saving| saving.has_ended()).map(|saving| saving.finish(session, loader)) {
        Some(Ok(path)) => loader.say(format!("Saved {}", path.display())),
        Some(Err(cause)) => loader.warn(cause),
        None => {}
    }
    let Some(saving) = saving else { return };
    theme::dialog(context, "saving", 420.0, |ui| {
        ui.label(format!("Saving {}", saving.path.display()));
        ui.add(ProgressBar::new(saving.share_done()));
        if saving.can_be_cancelled() && ui.button("Cancel").clicked() {
            saving.cancel();
        }
    });
}
