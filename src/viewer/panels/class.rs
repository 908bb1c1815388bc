//! The dialog that gathers a class's attempts, and replays any of them.

use std::path::{Path, PathBuf};

use bevy_egui::egui::{self, Label, RichText, Ui};
use throng_analysis::training::{Class, Table};
use throng_model::files::write_atomically;

use super::theme::{self, named, section};
use crate::viewer::editor::Editor;
use crate::viewer::loader::{Loader, describe};
use crate::viewer::saving::unused_path_in;

pub struct Register {
    folder: String,
    class: Result<Class, String>,
}

impl Register {
    pub fn new(folder: &str) -> Self {
        let class = Class::gather(folder.trim().as_ref()).map_err(|error| describe(&error.into()));
        Self { folder: folder.into(), class }
    }

    /// Says whether the dialog is done with.
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, loader: &mut Loader) -> bool {
        ui.heading("The class");
        if theme::field(ui, &mut self.folder, "Folder of attempts").lost_focus() {
            *self = Self::new(&self.folder);
        }
        for omission in self.class.iter().flat_map(Class::omissions) {
            ui.colored_label(theme::BAD, omission);
        }
        let mut replayed = None;
        theme::scrolled(ui, |ui| match &self.class {
            Ok(class) => class.tables.iter().for_each(|table| marks(ui, table, &mut replayed)),
            Err(cause) => _ = ui.colored_label(theme::WARNING, cause),
        });
        let buttons = ui.horizontal(|ui| {
            for (label, extension) in [("Save as a page", "html"), ("Save as a table", "csv")] {
                let Ok(class) = &self.class else { continue };
                if ui.button(label).clicked() {
                    let path = unused_path_in(Path::new(self.folder.trim()), "class", extension);
                    let contents =
                        if extension == "csv" { class.csv() } else { class.html().into() };
                    match write_atomically(&path, contents) {
                        Ok(()) => loader.say(format!("Saved {}", path.display())),
                        Err(error) => loader.warn(error.to_string()),
                    }
                }
            }
            ui.button("Close").clicked()
        });
        replayed.map(|path| editor.open(path)).is_some() || buttons.inner
    }
}

fn marks(ui: &mut Ui, table: &Table, replayed: &mut Option<PathBuf>) {
    ui.add_space(6.0);
    ui.label(RichText::new(table.summary()).size(16.0));
    let grid = egui::Grid::new(&table.drill).striped(true).max_col_width(96.0);
    egui::ScrollArea::horizontal().id_salt(&table.drill).show(ui, |ui| {
        grid.show(ui, |ui| {
            let names = table.columns.iter().map(String::as_str);
            for name in ["", "Trainee", "Seed", "Score", "Faults"].into_iter().chain(names) {
                ui.add(Label::new(RichText::new(name).small().weak()).wrap());
            }
            ui.end_row();
            for (number, (path, attempt)) in (1..).zip(&table.attempts) {
                if named(ui.button("Replay"), &format!("Replay {number}")).clicked() {
                    *replayed = Some(path.clone());
                }
                ui.add(Label::new(&attempt.trainee).wrap())
                    .on_hover_text(path.display().to_string());
                ui.weak(attempt.seed.to_string());
                ui.label(format!("{} %", attempt.marks.score()));
                let faults: Vec<_> =
                    attempt.marks.faults.iter().map(|fault| &*fault.cause).collect();
                ui.label(faults.len().to_string()).on_hover_text(faults.join("\n"));
                for mark in table.marks_of(attempt) {
                    let Some(mark) = mark else {
                        ui.weak("–");
                        continue;
                    };
                    let (sign, colour) = super::drill::sign_of(mark);
                    ui.colored_label(colour, sign).on_hover_text(&mark.remark);
                }
                ui.end_row();
            }
        });
    });
    section(ui, "Commonest mistakes");
    table.commonest_mistakes().into_iter().for_each(|mistake| _ = ui.label(mistake));
}
