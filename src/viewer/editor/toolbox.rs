//! The editor's left panel: floors, tools and history.

use bevy_egui::egui::{self, Button, Ui};
use throng_edit::{Document, RULER, TOOLS, floor_names, things, tracing};

use super::Editor;
use super::browser::Purpose;
use crate::viewer::panels::theme;

const SELECTING: &str = "Click to select, with Shift to add. Drag a thing or its handles. \
                         A right click on a handle adds or removes a corner. The right button pans and the wheel zooms.";

impl Editor {
    pub(super) fn toolbox(&mut self, ui: &mut Ui) {
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let document = &self.state.document;
            let name = document
                .path()
                .and_then(|path| path.file_name())
                .map_or("Not in a file".into(), |name| name.to_string_lossy());
            ui.add_space(4.0);
            ui.add(
                egui::Label::new(format!(
                    "{name}{}",
                    if document.is_saved() { "" } else { " (unsaved)" }
                ))
                .truncate(),
            );
            self.history(ui);
            self.tools(ui);
            self.floors(ui);
            ui.checkbox(&mut self.canvas.snaps, "Snap")
                .on_hover_text("To corners, edges and the grid. Hold Alt for the opposite.");
            ui.weak(
                self.state.tool().map_or(SELECTING.into(), |tool| {
                    format!("{} {}", tool.help, tool.gesture.help())
                }),
            );
        });
    }

    fn history(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            if ui
                .add_enabled(self.state.document.can_undo(), Button::new("Undo"))
                .on_hover_text("Ctrl+Z")
                .clicked()
            {
                self.state.travel(Document::undo);
            }
            if ui
                .add_enabled(self.state.document.can_redo(), Button::new("Redo"))
                .on_hover_text("Ctrl+Y")
                .clicked()
            {
                self.state.travel(Document::redo);
            }
            self.canvas.unfitted |=
                ui.button("Fit").on_hover_text("Show the whole plan (F)").clicked();
        });
    }

    fn tools(&mut self, ui: &mut Ui) {
        theme::section(ui, "Draw");
        let tools = [None].into_iter().chain(TOOLS.iter().map(Some));
        egui::Grid::new("tools").spacing([4.0, 4.0]).show(ui, |ui| {
            for (index, tool) in tools.enumerate() {
                let button = Button::new(tool.map_or("Select", |tool| tool.name))
                    .selected(self.state.tool() == tool);
                let button = ui.add(button.min_size([84.0, 0.0].into()));
                if button.on_hover_text(tool.map_or(SELECTING, |tool| tool.help)).clicked() {
                    self.state.take_up(tool);
                }
                if index % 2 == 1 {
                    ui.end_row();
                }
            }
        });
    }

    fn floors(&mut self, ui: &mut Ui) {
        theme::section(ui, "Floor");
        let names = floor_names(self.state.document.root());
        let before = self.state.floor;
        ui.horizontal(|ui| {
            let chosen = names.get(before).map_or("", String::as_str);
            egui::ComboBox::from_id_salt("floor")
                .selected_text(chosen)
                .truncate()
                .width(110.0)
                .show_ui(ui, |ui| {
                    for (index, name) in names.iter().enumerate().rev() {
                        ui.selectable_value(&mut self.state.floor, index, name);
                    }
                });
            if theme::named(ui.button("Add"), "Add a floor").clicked() {
                self.state.floor = self.state.document.edit(things::add_floor).unwrap_or(before);
            }
        });
        if self.state.floor != before {
            self.state.selection.clear();
        }
        if ui.button("Trace a picture…").clicked() {
            self.browse(Purpose::Picture);
        }
        let has_picture =
            tracing::picture_of(self.state.document.root(), self.state.floor).is_some();
        if has_picture
            && ui.add(Button::new(RULER.name).selected(self.state.tool() == Some(&RULER))).clicked()
        {
            self.state.take_up(Some(&RULER));
        }
    }
}
