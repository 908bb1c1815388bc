//! The bar along the bottom: play, speed, and the timeline.

use bevy_egui::egui::{self, Button, RichText, Ui, vec2};

use super::lanes;
use super::theme::{self, clock, named};
use crate::viewer::loader::Loader;
use crate::viewer::runner::Command;
use crate::viewer::session::{Phase, Session};

const SPEEDS: [f64; 7] = [0.25, 0.5, 1.0, 2.0, 4.0, 10.0, 50.0];

pub fn height(session: &Session) -> f32 {
    50.0 + lanes::height(session)
}

pub fn show(ui: &mut Ui, session: &mut Session, loader: &mut Loader) {
    ui.horizontal(|ui| buttons(ui, session, loader));
    lanes::show(ui, session);
}

fn buttons(ui: &mut Ui, session: &mut Session, loader: &mut Loader) {
    let (moment, status, free) =
        (session.moment(), session.runner.status, session.drill_in_force().is_none());
    let icon = |text| Button::new(text).min_size(vec2(34.0, 26.0));
    if named(ui.add_enabled(free, icon("⏮")), "Restart")
        .on_hover_text("Back to the start (Home)")
        .clicked()
    {
        session.seek(0.0);
    }
    let (symbol, name) = if status.playing { ("⏸", "Pause") } else { ("▶", "Play") };
    let play =
        Button::new(format!("{symbol} {name}")).fill(theme::ACCENT).min_size(vec2(78.0, 26.0));
    if named(ui.add(play), name).on_hover_text("Space").clicked() {
        session.toggle_play();
    }
    if named(ui.add(icon("⏭")), "Step").on_hover_text("One step on (.)").clicked() {
        session.step_once();
    }
    let time = clock(moment.frame.time);
    named(
        ui.add_sized([58.0, 26.0], egui::Label::new(RichText::new(&time).size(19.0))),
        &format!("Time {time}"),
    );

    let mut speed = session.runner.speed;
    let names = SPEEDS.map(|speed| format!("{speed}×"));
    let options: Vec<_> = SPEEDS.into_iter().zip(names.iter().map(String::as_str)).collect();
    if ui.horizontal(|ui| theme::choices(ui, &mut speed, &options)).inner {
        session.runner.send(Command::Speed(speed));
    }
    match status.speed {
        _ if status.seeking => ui.weak("Working…"),
        Some(reached) if status.playing && reached < 0.9 * speed => ui
            .colored_label(theme::WARNING, format!("Reaching {reached:.2}×"))
            .on_hover_text("This computer cannot simulate the scene any faster."),
        _ => ui.weak(if moment.ended { "The run has ended" } else { "" }),
    };
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
        if session.phase == Phase::Drilling && ui.button("End the drill").clicked() {
            session.debrief();
        }
        if session.phase == Phase::Free
            && session.scene.file.drill.is_some()
            && session.recorded.is_none()
            && ui.button("Debrief").clicked()
        {
            session.debrief();
        }
        if named(ui.button("🔖 Bookmark"), "Bookmark")
            .on_hover_text("Mark this moment (M)")
            .clicked()
        {
            loader.say(format!("Bookmarked as “{}”", session.bookmark()));
        }
    });
}
