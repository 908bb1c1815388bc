//! What a trainee knows who sees only through cameras: the alarm panel, the radio and their orders.

use bevy_egui::egui::{ScrollArea, Ui};
use throng_scene::door::DoorState;

use super::drill;
use super::theme::{self, clock, section};
use crate::viewer::session::Session;

pub fn show(ui: &mut Ui, session: &mut Session) {
    let (moment, scene) = (session.moment(), session.scene.clone());
    session.radio.listen(&scene, &moment);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        if let Some(drill) = session.drill_in_force() {
            section(ui, "Your task");
            drill::task(ui, drill);
        }
        section(ui, "Alarm panel");
        match moment.summary.alarm {
            Some(time) => {
                ui.colored_label(theme::BAD, format!("The alarm went off at {}", clock(time)))
            }
            None => ui.colored_label(theme::GOOD, "No alarm"),
        };
        let locked =
            moment.doors.iter().filter(|door| door.state == DoorState::Locked && !door.low);
        let exits = scene.plan.exits.iter().zip(&moment.shut_exits).filter(|(_, shut)| **shut);
        for name in locked.map(|door| &door.name).chain(exits.map(|(exit, _)| &exit.name)) {
            ui.colored_label(theme::WARNING, format!("Locked: {name}"));
        }
        section(ui, "Radio, latest first");
        if session.radio.reports.is_empty() {
            ui.weak("Nothing to report");
        }
        for (time, report) in session.radio.reports.iter().rev() {
            ui.colored_label(theme::WARNING, format!("{}  {report}", clock(*time)));
        }
        section(ui, "Your orders");
        for order in moment.branch().actions.iter().rev() {
            let state = match order.step > moment.step {
                true => "under way".into(),
                false => format!("done at {}", clock(session.time_of(order.step))),
            };
            ui.label(format!("{}: {state}", order.what));
        }
    });
}
