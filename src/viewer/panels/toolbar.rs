//! The tools down the left, and the scene's own buttons.

use bevy_egui::egui::{self, Button, RichText, ScrollArea, Ui, vec2};
use throng_scene::Scene;
use throng_scene::drill::Tool;

use super::theme::{self, named, section};
use crate::viewer::loader::Loader;
use crate::viewer::session::Session;
use crate::viewer::tools::{Hand, TOOLS};

pub const WIDTH: f32 = 138.0;

pub fn show(ui: &mut Ui, hand: &mut Hand, session: &mut Session, loader: &mut Loader) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        section(ui, "Ask");
        if button(ui, "🔍", "Inspect", hand.tool.is_none())
            .on_hover_text("Click a person to see why they do what they do (Esc)")
            .clicked()
        {
            hand.tool = None;
        }
        if let Some(recorded) = &session.recorded {
            section(ui, "A recording");
            let why_not = format!(
                "Only the build of Throng {} that made it can run it again.",
                recorded.version
            );
            let branch = ui.add_enabled(recorded.is_repeatable(), Button::new("Branch from here"));
            if branch
                .on_hover_text("Runs it again, so that you can change it")
                .on_disabled_hover_text(why_not)
                .clicked()
            {
                loader.resume(recorded.clone(), session.runner.moment.step);
            }
            return;
        }
        let scene = session.scene.clone();
        let tools: Vec<_> = TOOLS.into_iter().filter(|(tool, ..)| session.allows(*tool)).collect();
        if !tools.is_empty() {
            section(ui, "Change");
        }
        for (tool, icon, name, key, help) in tools {
            if button(ui, icon, name, hand.tool == Some(tool))
                .on_hover_text(format!("{help} ({})", key.name()))
                .clicked()
            {
                hand.take(tool, session);
            }
        }
        if session.allows(Tool::Alarm) || session.allows(Tool::Announce) {
            address(ui, &mut hand.zone, &scene);
        }
        if !scene.file.controls.is_empty() {
            section(ui, "Orders");
        }
        for control in &scene.file.controls {
            let what: Vec<_> = control.actions.iter().map(ToString::to_string).collect();
            let order =
                Button::new(&control.name).wrap().min_size(vec2(ui.available_width(), 30.0));
            if ui.add(order).on_hover_text(what.join("\n")).clicked() {
                control.actions.iter().for_each(|action| session.act(action.clone()));
            }
        }
    });
}

fn address(ui: &mut Ui, zone: &mut Option<String>, scene: &Scene) {
    if scene.plan.rooms.is_empty() {
        return;
    }
    let shown = zone.clone().unwrap_or("To everyone".into());
    let list = egui::ComboBox::from_id_salt("zone").selected_text(shown).truncate();
    let list = list.width(ui.available_width()).show_ui(ui, |ui| {
        ui.selectable_value(zone, None, "To everyone");
        for room in scene.plan.rooms.iter() {
            ui.selectable_value(zone, Some(room.name.clone()), &room.name);
        }
    });
    named(list.response, "Zone").on_hover_text("Who hears the alarm and announcements");
}

fn button(ui: &mut Ui, icon: &str, name: &str, is_on: bool) -> egui::Response {
    let slot = egui::Id::new("icon");
    let button =
        Button::new((egui::Atom::custom(slot, vec2(22.0, 20.0)), name, egui::Atom::grow()));
    let laid = button.selected(is_on).min_size(vec2(ui.available_width(), 30.0)).atom_ui(ui);
    if let Some(rect) = laid.rect(slot) {
        ui.painter().text(
            rect.center(),
            egui::Align2::CENTER_CENTER,
            icon,
            egui::FontId::proportional(17.0),
            theme::TEXT,
        );
    }
    named(laid.response, name)
}

/// Says what a click will do, with the tool's options. Gives what that covers.
pub fn hint(ui: &mut Ui, hand: &mut Hand, session: &mut Session) -> Option<egui::Rect> {
    let (tool, .., help) = TOOLS.into_iter().find(|(tool, ..)| hand.tool == Some(*tool))?;
    let card = theme::card().show(ui, |ui| {
        let has_none =
            matches!(tool, Tool::Door | Tool::PutOut | Tool::Extinguisher | Tool::Announce)
                && hand.targets(session).is_empty();
        ui.label(if has_none {
            RichText::new("There is nothing in view to use this on").color(theme::WARNING)
        } else {
            help.into()
        });
        match tool {
            Tool::People => {
                _ = theme::choice(
                    ui,
                    &mut hand.count,
                    &[(1, "1"), (5, "5"), (20, "20"), (100, "100")],
                )
            }
            Tool::Door => {
                _ = theme::choice(
                    ui,
                    &mut hand.locks,
                    &[(false, "Close: stops smoke"), (true, "Lock: stops people")],
                )
            }
            _ => {}
        }
        // Through a camera, most of what can be ordered is out of sight.
        if session.is_limited() {
            ScrollArea::vertical().max_height(260.0).show(ui, |ui| {
                for target in hand.targets(session) {
                    if ui.button(target.what.to_string()).clicked() {
                        session.act(target.what);
                    }
                }
            });
        }
    });
    Some(card.response.rect)
}
