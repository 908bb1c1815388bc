//! Opening, saving and reloading, without losing anyone's work.

use std::path::{Path, PathBuf};

use bevy_egui::egui::{self, Ui};
use throng_document::SceneError;
use throng_edit::{Autosave, Document, EditorState, Watch};
use throng_model::files::{has_extension, read_text};
use throng_scene::origin::Origin;
use throng_scene::text::{LoadOptions, SceneText};

use super::browser::Purpose;
use super::dialogs::Dialog;
use super::importing::Importing;
use super::{Editor, Request, underlay};
use crate::viewer::Source;

/// Seconds between looks at the files.
const POLL: f64 = 0.25;
pub(super) const PLANS: &[&str] = &["ifc", "ifczip", "dxf", "wkt", "osm", "pbf", "gz"];
pub(super) const PICTURES: &[&str] = &["png", "jpg", "jpeg"];

/// What follows once the present document has been saved or given up.
pub(super) enum Next {
    New,
    Open(PathBuf),
    Quit,
}

impl Editor {
    pub fn file_menu(&mut self, ui: &mut Ui) {
        let item = |ui: &mut Ui, name: &str, keys: &str| {
            ui.add(egui::Button::new(name).shortcut_text(keys)).clicked()
        };
        if item(ui, "New scene", "Ctrl+N") {
            self.leave_for(Next::New);
        }
        if item(ui, "Open…", "Ctrl+O") {
            self.browse(Purpose::Open);
        }
        ui.menu_button("Open recent", |ui| {
            let recent = self.autosave.as_ref().map(Autosave::recent).unwrap_or_default();
            if recent.is_empty() {
                ui.weak("Nothing yet");
            }
            for path in recent {
                if ui.button(path.display().to_string()).clicked() {
                    self.open(path);
                }
            }
        });
        if item(ui, "Import a plan…", "") {
            self.browse(Purpose::Import);
        }
        if item(ui, "Save scene", "Ctrl+S") {
            self.save(None);
        }
        if item(ui, "Save scene as…", "Ctrl+Shift+S") {
            self.browse(Purpose::SaveAs(None));
        }
    }

    /// Opens a scene, a shipped scene, a plan to import or a picture to trace.
    pub fn open(&mut self, path: PathBuf) {
        if is_one_of(&path, PICTURES) {
            self.editing = true;
            if let Err(cause) = underlay::lay(&mut self.state, &self.canvas.view, &path) {
                self.dialog = Some(Dialog::Failed(cause));
            }
        } else {
            self.leave_for(Next::Open(path));
        }
    }

    pub fn ask_to_quit(&mut self) {
        self.browser = None;
        self.leave_for(Next::Quit);
    }

    /// Goes on to `next`, asking first if there is unsaved work.
    pub(super) fn leave_for(&mut self, next: Next) {
        if self.state.document.is_saved() {
            self.go_on(next);
        } else {
            self.dialog = Some(Dialog::Unsaved(next));
        }
    }

    pub(super) fn go_on(&mut self, next: Next) {
        match next {
            Next::New => {
                self.adopt(Document::empty());
                self.editing = true;
            }
            Next::Open(path) if Source::holds_runs(&path) => {
                self.requests.push(Request::Runs(path))
            }
            Next::Open(path) if is_one_of(&path, PLANS) => {
                self.dialog = Some(Dialog::Import(Box::new(Importing::new(path))))
            }
            Next::Open(path) => match SceneText::open(path) {
                Ok(text) => {
                    self.adopt(Document::new(text.clone()));
                    // A scene with errors opens where they can be mended.
                    self.editing = self.start(text).is_err();
                }
                Err(error) => self.dialog = Some(Dialog::Failed(error.to_string())),
            },
            Next::Quit => {
                self.autosave.iter_mut().for_each(Autosave::clear);
                self.shelved = self.state.document.revision();
                self.requests.push(Request::Quit);
            }
        }
    }

    /// Starts afresh on another document.
    pub(super) fn adopt(&mut self, document: Document) {
        self.running = None;
        self.canvas = Default::default();
        self.replace(document);
    }

    fn replace(&mut self, document: Document) {
        self.state = EditorState::new(document);
        (self.problems, self.properties, self.banner) = Default::default();
        self.canvas.forget();
        self.note_files();
        self.shelve();
    }

    pub(super) fn note_files(&mut self) {
        let document = &self.state.document;
        if let Some((autosave, path)) = self.autosave.as_ref().zip(document.path()) {
            autosave.remember(path);
        }
        self.watch = Watch::new(document.files());
    }

    /// Has the window run the document, unless it already does.
    pub(super) fn run(&mut self) -> Result<(), SceneError> {
        let revision = self.state.document.revision();
        if self.running != Some(revision) {
            self.start(self.state.document.scene_text()?)?;
        }
        Ok(())
    }

    fn start(&mut self, text: SceneText) -> Result<(), SceneError> {
        if !matches!(text.origin, Origin::Shipped(_)) {
            text.load(&LoadOptions::default())?;
        }
        let was_running = self.running.replace(self.state.document.revision()).is_some();
        self.requests.push(if was_running {
            Request::Revised(text)
        } else {
            Request::Another(text)
        });
        Ok(())
    }

    pub(super) fn save(&mut self, then: Option<Next>) {
        match self.state.document.path().map(PathBuf::from) {
            Some(path) => self.save_as(&path, then),
            None => self.browse(Purpose::SaveAs(then)),
        }
    }

    pub(super) fn save_as(&mut self, path: &Path, then: Option<Next>) {
        match self.state.document.save(path) {
            Ok(backup) => {
                let kept = backup
                    .map(|backup| format!("; what it held before is in {}", backup.display()));
                self.say(format!("Saved {}{}", path.display(), kept.unwrap_or_default()));
                self.banner = None;
                self.note_files();
                self.shelve();
                then.into_iter().for_each(|next| self.go_on(next));
            }
            Err(error) => self.dialog = Some(Dialog::Failed(error.to_string())),
        }
    }

    fn shelve(&mut self) {
        self.shelved = self.state.document.revision();
        if let Some(Err(error)) =
            self.autosave.as_mut().map(|autosave| autosave.keep(&self.state.document))
        {
            self.banner = Some(format!("Unsaved work would not survive a crash: {error}"));
        }
    }

    pub(super) fn look_after_files(&mut self, context: &egui::Context) {
        let (now, dragging, dropped) = context.input(|input| {
            (
                input.time,
                input.pointer.any_down(),
                input.raw.dropped_files.first().map(|file| file.path().to_owned()),
            )
        });
        if let Some(path) = dropped.filter(|_| !self.is_asking()) {
            self.open(path);
        }
        if now - self.polled < POLL || dragging {
            return;
        }
        self.polled = now;
        if self.shelved != self.state.document.revision() {
            self.shelve();
        }
        if self.watch.changed() {
            let outcome = self.reload();
            self.banner = outcome.err().or(self.banner.take());
        }
    }

    fn reload(&mut self) -> Result<(), String> {
        let document = &self.state.document;
        let Some(path) = document.path().map(PathBuf::from) else {
            return Ok(());
        };
        let name = path.display();
        if !document.is_saved() {
            self.canvas.forget();
            return match read_text(&path) {
                Ok(text) if !document.holds(&text) => Err(format!(
                    "{name} has changed on disk, and you have unsaved changes. Saving keeps the other version beside it."
                )),
                _ => Ok(()),
            };
        }
        let broken = |error: SceneError| {
            format!("{name} has errors, so the scene from before goes on.\n{error}")
        };
        let text = SceneText::read(Origin::File(path.clone())).map_err(broken)?;
        self.replace(Document::new(text.clone()));
        self.start(text).map_err(broken)?;
        self.say(format!("Reloaded {name}"));
        Ok(())
    }
}

pub(super) fn is_one_of(path: &Path, extensions: &[&str]) -> bool {
    extensions.iter().any(|extension| has_extension(path, extension))
}
