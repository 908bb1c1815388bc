//! The editor's face, and the window's dealings with scene files. The editing itself is `throng_edit`.

mod browser;
mod canvas;
mod dialogs;
mod files;
mod importing;
mod marks;
mod paint;
mod problems;
mod properties;
mod rows;
#[cfg(test)]
mod tests;
mod toolbox;
mod underlay;
mod view;

use std::path::PathBuf;

use bevy_egui::egui::{self, Key, Modifiers, Ui};
use egui_file_dialog::FileDialog;
use throng_edit::{Autosave, Document, EditorState, Watch};
use throng_scene::origin::Origin;
use throng_scene::text::SceneText;

use canvas::Canvas;
use dialogs::Dialog;
use problems::Problems;
use properties::Properties;

/// What the editor needs the rest of the window to do.
pub enum Request {
    /// Run a new state of the scene that is running.
    Revised(SceneText),
    Another(SceneText),
    /// A recording, a lesson or an attempt.
    Runs(PathBuf),
    Say(String),
    Quit,
}

pub struct Editor {
    state: EditorState,
    editing: bool,
    /// The document's revision that is running; `None` while another scene is.
    running: Option<u64>,
    canvas: Canvas,
    properties: Properties,
    problems: Problems,
    dialog: Option<Dialog>,
    browser: Option<(FileDialog, browser::Purpose)>,
    /// Why the file on disk is not what is running.
    banner: Option<String>,
    autosave: Option<Autosave>,
    /// The revision that would survive a crash.
    shelved: u64,
    watch: Watch,
    /// When the files were last looked at, in seconds.
    polled: f64,
    requests: Vec<Request>,
}

impl Editor {
    /// An editor for the scene that is running.
    pub fn new(text: SceneText) -> Self {
        let mut editor = Self {
            state: EditorState::new(Document::empty()),
            editing: false,
            running: None,
            canvas: Canvas::default(),
            properties: Properties::default(),
            problems: Problems::default(),
            dialog: None,
            browser: None,
            banner: None,
            autosave: None,
            shelved: 0,
            watch: Watch::default(),
            polled: 0.0,
            requests: Vec::new(),
        };
        editor.follow(text);
        editor
    }

    /// Takes up a scene that the window has begun to run.
    pub fn follow(&mut self, text: SceneText) {
        self.adopt(Document::new(text));
        (self.running, self.editing) = (Some(self.state.document.revision()), false);
    }

    /// The window has turned down what it was asked to run, and goes on with `running`.
    pub fn stay_with(&mut self, running: SceneText) {
        let document = &self.state.document;
        let is_its_file = matches!(&running.origin, Origin::File(path) if document.path() == Some(path.as_path()));
        if document.is_saved() && !is_its_file {
            self.follow(running);
        } else {
            self.running = None;
        }
    }

    /// Keeps recent files and unsaved work from now on, and offers any that a crash left behind.
    pub fn use_autosave(&mut self, autosave: Autosave) {
        self.dialog = autosave.left_behind().map(Dialog::Recover);
        self.autosave = Some(autosave);
        self.note_files();
    }

    /// Whether the next frame could differ from the last without any input.
    pub fn is_busy(&self) -> bool {
        !self.requests.is_empty()
            || self.watch.is_stirring()
            || (self.editing && self.problems.is_checking())
    }

    pub fn is_editing(&self) -> bool {
        self.editing
    }

    pub fn is_asking(&self) -> bool {
        self.dialog.is_some() || self.browser.is_some()
    }

    /// From running to editing, or back if the scene has no error.
    pub fn toggle(&mut self) {
        self.state.document.commit();
        if !self.editing {
            self.editing = true;
        } else if self.run().is_ok() {
            self.editing = false;
        } else {
            self.say("This scene cannot run until its errors are mended");
        }
    }

    pub fn requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    fn say(&mut self, message: impl Into<String>) {
        self.requests.push(Request::Say(message.into()));
    }

    /// Call this every frame. While editing, it fills `ui`.
    pub fn show(&mut self, ui: &mut Ui) {
        self.look_after_files(ui.ctx());
        let listens = !self.is_asking() && ui.memory(|memory| memory.top_modal_layer().is_none());
        if listens {
            self.take_keys(ui);
        }
        if let Some(banner) = &self.banner {
            problems::banner(ui, banner);
        }
        if self.editing {
            self.problems.refresh(&self.state.document);
            egui::Panel::left("tools")
                .exact_size(212.0)
                .resizable(false)
                .show(ui, |ui| self.toolbox(ui));
            egui::Panel::right("properties")
                .default_size(340.0)
                .size_range(260.0..=600.0)
                .show(ui, |ui| self.inspector(ui));
            egui::Panel::bottom("problems").exact_size(96.0).resizable(false).show(ui, |ui| {
                self.problems.list(ui, &mut self.state, &mut self.canvas.view);
            });
            egui::Panel::top("advice")
                .exact_size(40.0)
                .resizable(false)
                .show(ui, |ui| self.advice(ui));
            egui::CentralPanel::no_frame().show(ui, |ui| {
                self.canvas.show(ui, &mut self.state, self.problems.found(), listens);
            });
            if let Some(marked) = self.state.measured.take() {
                self.dialog = Some(Dialog::Scale { marked, metres: marked.length() });
            }
        }
        self.show_browser(ui.ctx());
        self.show_dialog(ui.ctx());
    }

    fn take_keys(&mut self, ui: &Ui) {
        let pressed = |modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));
        if pressed(Modifiers::COMMAND | Modifiers::SHIFT, Key::S) {
            self.browse(browser::Purpose::SaveAs(None));
        } else if pressed(Modifiers::COMMAND, Key::S) {
            self.save(None);
        } else if pressed(Modifiers::COMMAND, Key::O) {
            self.browse(browser::Purpose::Open);
        } else if pressed(Modifiers::COMMAND, Key::N) {
            self.leave_for(files::Next::New);
        }
        if self.editing && !ui.ctx().text_edit_focused() {
            self.canvas.take_keys(&mut self.state, pressed);
            if let Some(trouble) = self.canvas.take_clipboard(ui, &mut self.state) {
                self.say(trouble);
            }
        }
    }
}
