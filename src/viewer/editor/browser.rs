//! Choosing a file, with no help from the desktop, so that it works wherever the window does.

use std::path::{Path, PathBuf};

use bevy_egui::egui::{self, Align2, Vec2};
use egui_file_dialog::{DialogState, FileDialog, Filter};
use throng_model::files::{folder_of, has_extension};

use super::Editor;
use super::dialogs::Dialog;
use super::files::{Next, PICTURES, PLANS, is_one_of};

pub(super) enum Purpose {
    Open,
    Import,
    Picture,
    SaveAs(Option<Next>),
}

impl Editor {
    pub fn ask_to_open(&mut self) {
        self.browse(Purpose::Open);
    }

    pub(super) fn browse(&mut self, purpose: Purpose) {
        let (title, extensions): (_, &[_]) = match purpose {
            Purpose::Open => {
                ("Open a scene, a recording or a lesson", &["ron", "sqlite", "lesson", "attempt"])
            }
            Purpose::Import => ("Import a plan", PLANS),
            Purpose::Picture => ("Trace a picture", PICTURES),
            Purpose::SaveAs(_) => ("Save the scene", &["ron"]),
        };
        let kinds = extensions.join(", ");
        let mut browser = FileDialog::new()
            .title(title)
            .anchor(Align2::CENTER_CENTER, Vec2::ZERO)
            .initial_directory(self.state.document.path().map_or(Path::new("."), folder_of).into())
            .load_via_thread(false)
            // The crate's own filter by extension minds letter case.
            .add_file_filter(&kinds, Filter::new(|path: &Path| is_one_of(path, extensions)))
            .default_file_filter(&kinds)
            .add_save_extension("Scene", "ron")
            .default_save_extension("Scene");
        match purpose {
            Purpose::SaveAs(_) => browser.save_file(),
            _ => browser.pick_file(),
        }
        self.browser = Some((browser, purpose));
    }

    pub(super) fn show_browser(&mut self, context: &egui::Context) {
        let Some((mut browser, purpose)) = self.browser.take() else {
            return;
        };
        match (browser.update(context).state().clone(), purpose) {
            (DialogState::Open, purpose) => self.browser = Some((browser, purpose)),
            (DialogState::Picked(path), Purpose::SaveAs(then)) => self.save_picked(path, then),
            (DialogState::Picked(path), _) => self.open(path),
            _ => {}
        }
    }

    /// The browser has asked before replacing a file only if its name was given in full.
    fn save_picked(&mut self, mut path: PathBuf, then: Option<Next>) {
        if !has_extension(&path, "ron") && path.add_extension("ron") && path.exists() {
            self.dialog = Some(Dialog::Overwrite(path, then));
        } else {
            self.save_as(&path, then);
        }
    }
}
