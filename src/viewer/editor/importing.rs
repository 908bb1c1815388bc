//! Importing a plan in the window: the report follows as units and layers are changed.

use std::path::PathBuf;

use bevy_egui::egui::{self, Ui};
use throng_document::{Node, print};
use throng_import::{ImportOptions, LayerRule, Report, Role, Unit, import, layers_of};
use throng_model::files::has_extension;
use throng_scene::origin::Origin;
use throng_scene::text::SceneText;

use super::dialogs::answer;
use crate::viewer::panels::theme;

pub(super) struct Importing {
    path: PathBuf,
    options: ImportOptions,
    /// The options that gave the outcome.
    tried: ImportOptions,
    outcome: Result<Node, String>,
    report: Report,
}

impl Importing {
    pub(super) fn new(path: PathBuf) -> Self {
        let (options, tried, report) = Default::default();
        let mut importing = Self { path, options, tried, outcome: Err(String::new()), report };
        importing.attempt();
        importing
    }

    fn attempt(&mut self) {
        (self.tried, self.report) = (self.options.clone(), Report::default());
        match import(&self.path, &self.options) {
            Ok(imported) => (self.outcome, self.report) = (Ok(imported.scene), imported.report),
            Err(error) => {
                self.outcome = Err(error.to_string());
                self.report.layers = layers_of(&self.path, &self.options).unwrap_or_default();
            }
        }
    }

    /// Gives the scene once it is accepted.
    pub(super) fn show(&mut self, ui: &mut Ui) -> Option<SceneText> {
        ui.heading(format!("Import {}", self.path.file_name().unwrap_or_default().display()));
        if has_extension(&self.path, "dxf") || has_extension(&self.path, "wkt") {
            self.choose_options(ui);
        }
        if self.options != self.tried && !ui.input(|input| input.pointer.any_down()) {
            self.attempt();
        }
        ui.separator();
        egui::ScrollArea::vertical().id_salt("report").max_height(170.0).show(ui, |ui| {
            match &self.outcome {
                Ok(_) => ui.strong(&self.report.summary),
                Err(cause) => ui.colored_label(theme::BAD, cause),
            };
            self.report.warnings().for_each(|line| drop(ui.colored_label(theme::WARNING, line)));
            self.report.account().for_each(|line| drop(ui.weak(line)));
        });
        let choices: &[_] = if self.outcome.is_ok() { &["Import"] } else { &[] };
        answer(ui, choices, "Cancel")?;
        let text = SceneText::new(Origin::Memory, &print(self.outcome.as_ref().ok()?));
        text.map_err(|error| self.outcome = Err(error.to_string())).ok()
    }

    fn choose_options(&mut self, ui: &mut Ui) {
        let units = [
            (None, "as the file says"),
            (Some(Unit::M), "m"),
            (Some(Unit::Cm), "cm"),
            (Some(Unit::Mm), "mm"),
            (Some(Unit::Ft), "ft"),
            (Some(Unit::In), "in"),
        ];
        ui.horizontal(|ui| {
            ui.label("Units");
            theme::choice(ui, &mut self.options.unit, &units);
        });
        if self.report.layers.is_empty() {
            return;
        }
        ui.horizontal(|ui| {
            ui.label("Close gaps up to");
            ui.add(
                egui::DragValue::new(&mut self.options.gap)
                    .range(0.0..=2.0)
                    .speed(0.01)
                    .suffix(" m"),
            );
        });
        let mut roles = self.report.layers.clone();
        egui::ScrollArea::vertical()
            .id_salt("layers")
            .max_height(200.0)
            .auto_shrink([false, true])
            .show(ui, |ui| {
                egui::Grid::new("layers").show(ui, |ui| {
                    for (layer, role) in &mut roles {
                        ui.label(layer);
                        egui::ComboBox::from_id_salt(layer).selected_text(role.name()).show_ui(
                            ui,
                            |ui| {
                                for other in Role::ALL {
                                    ui.selectable_value(role, other, other.name());
                                }
                            },
                        );
                        ui.end_row();
                    }
                });
            });
        if roles != self.report.layers {
            // All are pinned, or changing one could change what is guessed of the others.
            self.options.layers =
                roles.into_iter().map(|(pattern, role)| LayerRule { pattern, role }).collect();
        }
    }
}
