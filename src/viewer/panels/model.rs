//! The Model tab: a few plain controls, and every parameter one fold away.

use bevy_egui::egui::{self, Button, CollapsingHeader, RichText, Slider, Ui};
use throng_model::intervention::Intervention;
use throng_model::parameters::Knob;

use super::theme::{named, section};
use crate::viewer::session::Session;

/// The parameters that come first, in everyday words.
pub const PLAIN: &[(&str, &str)] = &[
    ("personality.speed", "Walking speed"),
    ("personality.space", "Personal space"),
    ("walking.time_gap", "Gap to the person ahead"),
    ("personality.horizon", "Looking ahead to avoid others"),
    ("emotion.sensitivity", "How easily people are upset"),
    ("emotion.contagion", "How fast feelings spread"),
];

pub fn show(ui: &mut Ui, session: &mut Session) {
    if session.drill_in_force().is_some() || session.recorded.is_some() {
        ui.weak("The model is fixed in a drill, and in a recording.");
        return;
    }
    let (now, start) = (session.runner.moment.parameters.list(), session.scene.parameters.list());
    let knobs: Vec<_> = now
        .into_iter()
        .zip(start)
        .map(|((knob, value), (_, usual))| (knob, value, usual))
        .collect();
    section(ui, "The crowd");
    for (path, title) in PLAIN {
        for knob in knobs.iter().filter(|(knob, ..)| knob.path() == *path) {
            slider(ui, session, title, knob);
        }
    }
    personalities(ui, session);
    section(ui, "Every parameter");
    for knobs in knobs.chunk_by(|a, b| a.0.section == b.0.section) {
        CollapsingHeader::new(in_words(knobs[0].0.section)).show_unindented(ui, |ui| {
            knobs.iter().for_each(|knob| slider(ui, session, &in_words(knob.0.name), knob));
        });
    }
}

/// The mix of those inside, with a button that raises each personality's share.
fn personalities(ui: &mut Ui, session: &mut Session) {
    let (moment, scene) = (session.moment(), session.scene.clone());
    let people = &moment.frame.people;
    CollapsingHeader::new("The mix of personalities").show_unindented(ui, |ui| {
        for (index, personality) in (0..).zip(&scene.personalities) {
            let count = people.iter().filter(|person| person.personality == index).count();
            ui.horizontal(|ui| {
                for (label, share) in [("More", 0.2), ("All", 1.0)] {
                    let button = named(ui.button(label), &format!("{label} {}", personality.name));
                    if button
                        .on_hover_text(format!("{:.0} % of the others become so", share * 100.0))
                        .clicked()
                    {
                        let personality = personality.name.clone();
                        session.act(Intervention::Recast { personality, share, group: None });
                    }
                }
                ui.label(format!("{}: {} %", personality.name, 100 * count / people.len().max(1)));
            });
        }
    });
}

/// Each knob comes with its value now, and at the scene's start.
fn slider(ui: &mut Ui, session: &mut Session, title: &str, (knob, now, usual): &(Knob, f32, f32)) {
    let help = format!("{}\n\nIn a scene: {}", knob.help, knob.path());
    ui.horizontal(|ui| {
        ui.set_max_height(14.0);
        ui.label(title).on_hover_text(&help);
        ui.label(RichText::new(knob.unit).small().weak());
    });
    ui.add_space(-6.0);
    // A drag is one intervention, made when it ends; until the run answers, its value is held here.
    let id = ui.id().with((title, knob.section));
    let mut value = ui.data(|data| data.get_temp(id)).unwrap_or(*now);
    let (low, high) = (*knob.range.start(), *knob.range.end());
    ui.horizontal(|ui| {
        ui.spacing_mut().slider_width = ui.available_width() - 96.0;
        let slider =
            Slider::new(&mut value, low..=high).logarithmic(low > 0.0 && high / low > 50.0);
        let response = ui
            .add(slider.clamping(egui::SliderClamping::Edits).update_while_editing(false))
            .on_hover_text(&help);
        let response = named(response, &knob.path());
        let reset = ui
            .add_enabled(now != usual, Button::new("⟲"))
            .on_hover_text(format!("Back to {usual}"));
        let is_reset = named(reset, &format!("Reset {}", knob.path())).clicked();
        value = if is_reset { *usual } else { value };
        let is_held = response.is_pointer_button_down_on() || response.dragged();
        let is_let_go =
            response.drag_stopped() || response.clicked() || (response.changed() && !is_held);
        if (is_reset || is_let_go) && value != *now {
            session.act(Intervention::SetParameter(knob.path(), value));
        }
        if is_held || (value != *now && session.runner.has_unanswered()) {
            ui.data_mut(|data| data.insert_temp(id, value));
        } else {
            ui.data_mut(|data| data.remove::<f32>(id));
        }
    });
}

/// `time_gap` as `Time gap`.
fn in_words(name: &str) -> String {
    let (first, rest) = name.split_at(1);
    first.to_uppercase() + &rest.replace('_', " ")
}
