//! The Person tab: who the chosen person is, what they feel, and why they go where they go.

use bevy::math::Vec2;
use bevy_egui::egui::{
    self, Align2, Button, Color32, FontId, Rect, RichText, Stroke, Ui, pos2, vec2,
};
use throng_geometry::orca::HalfPlane;
use throng_model::emotion::{Emotion, Pair};
use throng_model::frame::{PersonId, PersonView};
use throng_model::intervention::Intervention;
use throng_sim::Inspection;

use super::theme::{self, clock, named, section};
use crate::viewer::draw::colouring::{of_emotion, of_personality};
use crate::viewer::palette::{Palette, ink};
use crate::viewer::session::Session;

/// The speed at the rim of the diagram of velocities, in m/s.
const RIM: f32 = 1.6;
/// The share of the way to its extreme that a button takes an emotion.
const STIR: f32 = 0.9;
const MOST_REASONS: usize = 30;

pub fn show(ui: &mut Ui, session: &mut Session) {
    let (moment, scene, palette) =
        (session.moment(), session.scene.clone(), session.scene_view.look.palette);
    ui.add_space(4.0);
    let Some(id) = session.scene_view.chosen else {
        ui.label(
            "Click a person to see who they are, what they feel and why they go where they go.",
        );
        return;
    };
    ui.heading(format!("Person {id}"));
    let Some(person) = moment.frame.people.iter().find(|person| person.id == id) else {
        ui.weak("They are not in the place at this moment.");
        return;
    };
    if session.asks_to_accuse() {
        ui.label("You can only watch. Is this the one?");
        if ui.add(Button::new("Accuse this person").fill(theme::ACCENT)).clicked() {
            session.act(Intervention::Accuse(id.0));
        }
        return;
    }
    let personality = person.personality as usize;
    ui.horizontal_wrapped(|ui| {
        theme::keyed(
            ui,
            of_personality(personality, &scene, palette),
            &scene.personalities[personality].name,
        );
        ui.weak(format!(
            "of {}, at {:.1} m/s",
            scene.groups[person.group as usize].name,
            person.velocity.length()
        ));
    });
    let inspection = moment
        .inspection
        .as_ref()
        .filter(|(inspected, _)| *inspected == id)
        .map(|(_, inspection)| inspection);
    let dose = (person.dose >= 0.005).then(|| ("Dose", format!("{:.2}", person.dose)));
    egui::Grid::new("facts").num_columns(2).min_row_height(16.0).spacing([10.0, 2.0]).show(
        ui,
        |ui| {
            for (name, fact) in
                inspection.iter().flat_map(|inspection| &inspection.facts).chain(&dose)
            {
                ui.weak(*name);
                ui.add(egui::Label::new(fact).wrap());
                ui.end_row();
            }
        },
    );
    section(ui, "Emotions and thresholds");
    for pair in Pair::ALL {
        gauge(ui, person, pair, inspection, palette);
    }
    if session.drill_in_force().is_none() && session.recorded.is_none() {
        ui.horizontal(|ui| stir(ui, session, id));
    }
    let recorded = moment.reasons.as_ref().filter(|(of, _)| *of == id).map(|(_, reasons)| reasons);
    if let Some(reasons) = inspection.map(|inspection| &inspection.reasons).or(recorded) {
        section(ui, "Why, latest first");
        for (time, reason) in reasons.iter().rev().take(MOST_REASONS) {
            ui.label(format!("{}  {reason}", clock(f64::from(*time))));
        }
    }
    let Some(inspection) = inspection else { return };
    section(ui, "Avoiding others");
    velocities(ui, person, inspection, session.scene_view.lens().right.truncate());
}

fn stir(ui: &mut Ui, session: &mut Session, id: PersonId) {
    let stirs: [(_, &[_]); 3] = [
        ("Frighten", &[Emotion::Stressed]),
        ("Anger", &[Emotion::Angry]),
        ("Calm down", &[Emotion::Relaxed, Emotion::Calm]),
    ];
    for (name, emotions) in stirs {
        if ui.button(name).clicked() {
            emotions
                .iter()
                .for_each(|&emotion| session.act(Intervention::StirOne(id.0, emotion, STIR)));
        }
    }
}

/// One value between its two emotions, with a tick where each starts to show.
fn gauge(
    ui: &mut Ui,
    person: &PersonView,
    pair: Pair,
    inspection: Option<&Inspection>,
    palette: Palette,
) {
    let whole = theme::strip(ui, 16.0);
    let (bar, level, painter) =
        (whole.shrink2(vec2(60.0, 4.0)), person.emotions[pair], ui.painter());
    let x_of = |level: f32| bar.center().x + level.clamp(-1.0, 1.0) * bar.width() / 2.0;
    painter.rect_filled(bar, 3.0, theme::RAISED);
    let filled = Rect::from_two_pos(pos2(x_of(0.0), bar.top()), pos2(x_of(level), bar.bottom()));
    painter.rect_filled(
        filled.expand2(vec2(0.5, 0.0)),
        2.0,
        ink(of_emotion(if level > 0.0 { pair.high() } else { pair.low() }, palette)),
    );
    for (emotion, side, anchor) in
        [(pair.low(), -1.0, Align2::LEFT_CENTER), (pair.high(), 1.0, Align2::RIGHT_CENTER)]
    {
        let colour = if person.emotions.is(emotion) {
            ink(of_emotion(emotion, palette))
        } else {
            theme::QUIET
        };
        painter.text(
            anchor.pos_in_rect(&whole),
            anchor,
            emotion.name(),
            FontId::proportional(13.0),
            colour,
        );
        if let Some(inspection) = inspection {
            painter.vline(
                x_of(side * inspection.thresholds[emotion]),
                whole.y_range(),
                Stroke::new(1.5, theme::TEXT),
            );
        }
    }
    let response = ui.interact(whole, ui.id().with(pair.high().name()), egui::Sense::hover());
    named(response, &format!("{} {level:.2}", pair.high().name()))
        .on_hover_text("Past a tick, the emotion shows and spreads.");
}

/// The ORCA half-planes in the space of velocities, turned as the 3D view is.
fn velocities(ui: &mut Ui, person: &PersonView, inspection: &Inspection, right: Vec2) {
    ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(132.0, 132.0), egui::Sense::hover());
        let painter = ui.painter_at(rect);
        let spot = |velocity: Vec2| {
            rect.center()
                + vec2(velocity.dot(right), -velocity.dot(right.perp())) * rect.width() / 2.0 / RIM
        };
        painter.rect_filled(rect, 4.0, theme::WELL);
        painter.circle_stroke(
            rect.center(),
            rect.width() / 2.0 / RIM,
            Stroke::new(1.0, theme::RAISED),
        );
        let mut allowed = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)]
            .map(|corner| Vec2::from(corner) * 1.5 * RIM)
            .to_vec();
        for plane in &inspection.half_planes {
            let along = plane.normal.perp() * 4.0 * RIM;
            painter.line_segment(
                [plane.point + along, plane.point - along].map(spot),
                Stroke::new(1.0, theme::BAD.gamma_multiply(0.6)),
            );
            allowed = clip(&allowed, plane);
        }
        // From a sliver's sharp corners, smoothed edges would shoot out.
        let mut fill = egui::Mesh::default();
        for (index, &corner) in (0..).zip(&allowed) {
            fill.colored_vertex(spot(corner), theme::GOOD.gamma_multiply(0.25));
            fill.indices.extend([0, index.max(1) - 1, index]);
        }
        painter.add(fill);
        let arrows = [
            (inspection.preferred, theme::WARNING, "Wished velocity"),
            (person.velocity, Color32::WHITE, "Velocity taken"),
        ];
        for (velocity, colour, _) in arrows {
            painter.arrow(rect.center(), spot(velocity) - rect.center(), Stroke::new(2.0, colour));
        }
        ui.vertical(|ui| {
            for (_, colour, name) in arrows {
                ui.colored_label(colour, name);
            }
            ui.colored_label(
                theme::BAD,
                format!("{} ORCA half-planes", inspection.half_planes.len()),
            );
            ui.label(
                RichText::new(
                    "Velocities in the green area avoid everyone. The circle is 1\u{a0}m/s.",
                )
                .small()
                .weak(),
            );
        });
    });
}

/// The part of a convex polygon that a half-plane allows.
fn clip(polygon: &[Vec2], plane: &HalfPlane) -> Vec<Vec2> {
    let depth = |corner: Vec2| (corner - plane.point).dot(plane.normal);
    let mut kept = Vec::new();
    for (&a, &b) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        kept.extend((depth(a) >= 0.0).then_some(a));
        kept.extend(
            (depth(a) * depth(b) < 0.0).then(|| a.lerp(b, depth(a) / (depth(a) - depth(b)))),
        );
    }
    kept
}
