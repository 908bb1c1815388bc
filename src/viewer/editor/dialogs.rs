//! The questions that the editor asks, one at a time.

use std::path::PathBuf;

use bevy_egui::egui::{self, Key, Ui};
use throng_document::Node;
use throng_edit::{Document, Trail, Unsaved, tracing};
use throng_geometry::Line;

use super::Editor;
use super::files::Next;
use super::importing::{self, Importing};
use crate::viewer::panels::theme;

pub(super) enum Dialog {
    Overwrite(PathBuf, Option<Next>),
    Import(Box<Importing>),
    Unsaved(Next),
    Recover(Unsaved),
    /// The true length of a line marked on the picture.
    Scale {
        marked: Line,
        metres: f64,
    },
    /// A value as RON.
    Text {
        trail: Trail,
        text: String,
    },
    Failed(String),
}

/// A row of buttons and one that closes the dialog. Gives the index of the one that was clicked.
pub(super) fn answer(ui: &mut Ui, choices: &[&str], closing: &str) -> Option<usize> {
    let row = ui.horizontal(|ui| {
        let click = |(index, choice): (usize, &&str)| match index {
            0 => theme::confirm(ui, choice),
            _ => ui.button(*choice).clicked(),
        };
        let clicks: Vec<_> = choices.iter().enumerate().map(click).collect();
        if ui.button(closing).clicked() || (choices.is_empty() && theme::is_entered(ui)) {
            ui.close();
        }
        clicks.into_iter().position(|clicked| clicked)
    });
    row.inner
}

impl Editor {
    pub(super) fn show_dialog(&mut self, context: &egui::Context) {
        let Some(dialog) = self.dialog.take() else {
            return;
        };
        let mut unanswered = None;
        let width = if matches!(dialog, Dialog::Import(_)) { importing::WIDTH } else { 560.0 };
        if !theme::dialog(context, "editor dialog", width, |ui| unanswered = self.ask(ui, dialog)) {
            // An answer may have led to another question.
            self.dialog = self.dialog.take().or(unanswered);
        }
    }

    /// Gives the dialog back until it is answered.
    fn ask(&mut self, ui: &mut Ui, dialog: Dialog) -> Option<Dialog> {
        match dialog {
            Dialog::Overwrite(path, then) => {
                ui.heading(format!("{} already exists. Overwrite it?", path.display()));
                match answer(ui, &["Overwrite"], "Cancel") {
                    Some(_) => self.save_as(&path, then),
                    None => return Some(Dialog::Overwrite(path, then)),
                }
            }
            Dialog::Import(mut importing) => {
                let Some(text) = importing.show(ui) else {
                    return Some(Dialog::Import(importing));
                };
                self.adopt(Document::unsaved(text));
                self.editing = true;
            }
            Dialog::Unsaved(next) => {
                ui.heading("Save the changes to this scene?");
                match answer(ui, &["Save", "Discard changes"], "Cancel") {
                    Some(0) => self.save(Some(next)),
                    Some(_) => self.go_on(next),
                    None => return Some(Dialog::Unsaved(next)),
                }
            }
            Dialog::Recover(unsaved) => return self.ask_to_recover(ui, unsaved),
            Dialog::Scale { marked, metres } => return self.ask_for_scale(ui, marked, metres),
            Dialog::Text { trail, text } => return self.ask_for_text(ui, trail, text),
            Dialog::Failed(cause) => {
                egui::ScrollArea::vertical()
                    .max_height(300.0)
                    .show(ui, |ui| ui.colored_label(theme::BAD, &cause));
                answer(ui, &[], "Close");
                return Some(Dialog::Failed(cause));
            }
        }
        None
    }

    fn ask_to_recover(&mut self, ui: &mut Ui, unsaved: Unsaved) -> Option<Dialog> {
        ui.heading("Recover unsaved work?");
        let name =
            unsaved.path.as_ref().map_or("a new scene".into(), |path| path.display().to_string());
        ui.label(format!("Throng ended while {name} had unsaved changes."));
        match answer(ui, &["Recover", "Discard it"], "Ask next time") {
            None => return Some(Dialog::Recover(unsaved)),
            Some(0) => match unsaved.document() {
                Ok(document) => {
                    self.adopt(document);
                    self.editing = true;
                }
                Err(error) => return Some(Dialog::Failed(error.to_string())),
            },
            Some(_) => {}
        }
        unsaved.discard();
        None
    }

    fn ask_for_scale(&mut self, ui: &mut Ui, marked: Line, mut metres: f64) -> Option<Dialog> {
        ui.heading("How far apart are these two points?");
        let field = ui.add(
            egui::DragValue::new(&mut metres)
                .range(0.01..=1e4)
                .speed(0.05)
                .max_decimals(3)
                .suffix(" m"),
        );
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        if answer(ui, &["Scale the picture"], "Cancel").is_none()
            && !ui.input(|input| input.key_pressed(Key::Enter))
        {
            return Some(Dialog::Scale { marked, metres });
        }
        let floor = self.state.floor;
        self.state.document.edit(|root| tracing::scale_picture(root, floor, marked, metres));
        self.state.take_up(None);
        // The picture stays as it was on the screen.
        self.canvas.view.follow_scaling(marked.a, metres / marked.length());
        None
    }

    fn ask_for_text(&mut self, ui: &mut Ui, trail: Trail, mut text: String) -> Option<Dialog> {
        ui.heading(self.state.document.root().path_of(&trail));
        egui::ScrollArea::vertical().max_height(380.0).show(ui, |ui| {
            ui.add(egui::TextEdit::multiline(&mut text).code_editor().desired_width(f32::INFINITY));
        });
        let parsed = Node::parse(&text);
        if let Err(diagnostic) = &parsed {
            ui.colored_label(theme::BAD, diagnostic.plain());
        }
        let (Some(_), Ok(value)) = (answer(ui, &["Apply"], "Cancel"), parsed) else {
            return Some(Dialog::Text { trail, text });
        };
        self.state.document.edit(|root| {
            let node = root.at_mut(&trail)?;
            *node = Node { key: node.key.take(), ..value };
            Some(())
        });
        None
    }
}
