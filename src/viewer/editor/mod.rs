//! Changing a scene's plan and people in the window.

use bevy_egui::egui::Ui;

use super::{Canvas, Desk};

#[derive(Default)]
pub struct Editor {}

impl Editor {
    pub fn panel(&mut self, ui: &mut Ui, desk: &mut Desk) {
        ui.heading(desk.text.origin.name());
    }

    pub fn canvas(&mut self, _canvas: &Canvas, _desk: &mut Desk) {}
}
