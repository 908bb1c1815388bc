//! The View tab: what is shown, and in which colours.

use bevy_egui::egui::{self, Ui};

use super::theme::{choice, section};
use crate::viewer::draw::Floors;
use crate::viewer::draw::colouring::Colouring;
use crate::viewer::palette::Palette;
use crate::viewer::scene_view::SceneView;
use crate::viewer::scene_view::look::Quality;
use crate::viewer::session::Session;

pub fn show(ui: &mut Ui, session: &mut Session) {
    if let Some(drill) = session.drill_in_force() {
        section(ui, "Your task");
        super::drill::task(ui, drill);
    } else if !session.scene.file.description.is_empty() {
        section(ui, "This scene");
        ui.label(&session.scene.file.description);
    }
    // A group's colour could give away whom a drill asks for.
    let in_drill = session.drill_in_force().is_some();
    let colourings: Vec<_> =
        Colouring::ALL.into_iter().filter(|(by, _)| !in_drill || *by != Colouring::Group).collect();
    let (overlays, scene_view) =
        (session.scene_view.overlays(&session.runner.moment), &mut session.scene_view);

    section(ui, "Colour people by");
    ui.scope(|ui| {
        ui.spacing_mut().button_padding.x = 4.0;
        choice(ui, &mut scene_view.look.colouring, &colourings);
    });
    let mut colour_blind = scene_view.look.palette == Palette::ColourBlind;
    ui.checkbox(&mut colour_blind, "Colours for colour-blind viewers");
    scene_view.look.palette = if colour_blind { Palette::ColourBlind } else { Palette::Usual };

    if scene_view.site.floors.len() > 1 {
        let before = scene_view.look.floors;
        section(ui, "Floors");
        choice(
            ui,
            &mut scene_view.look.floors,
            &[
                (Floors::SeeThrough, "See-through"),
                (Floors::Beside, "Side by side"),
                (Floors::Apart, "Spread apart"),
                (Floors::All, "All"),
            ],
        );
        ui.columns(2, |columns| {
            floor_picker(&mut columns[0], scene_view);
            section_picker(&mut columns[1], scene_view);
        });
        if scene_view.look.floors != before {
            scene_view.set_viewpoint(scene_view.look.viewpoint);
        }
    }
    section(ui, "Show");
    for pair in overlays.chunks(2) {
        ui.columns(2, |columns| {
            for (ui, &(name, usually)) in columns.iter_mut().zip(pair) {
                let mut shown = scene_view.look.shows(name, usually);
                ui.checkbox(&mut shown, name);
                scene_view.look.set(name, usually, shown);
            }
        });
    }
    section(ui, "Walls");
    choice(ui, &mut scene_view.look.whole_walls, &[(false, "Cut away"), (true, "Full height")]);
    section(ui, "Picture");
    let qualities =
        [(Quality::Automatic, "Automatic"), (Quality::Plain, "Plain"), (Quality::Fine, "Fine")];
    choice(ui, &mut scene_view.look.quality, &qualities);
}

fn section_picker(ui: &mut Ui, scene_view: &mut SceneView) {
    let site = scene_view.site.clone();
    if site.sections.is_empty() {
        return;
    }
    let levels = scene_view.levels();
    let shown = levels.section().map_or("Section…", |section| &section.name).to_owned();
    egui::ComboBox::from_id_salt("section").selected_text(shown).truncate().show_ui(ui, |ui| {
        for (stair, section) in (0..).zip(&site.sections) {
            ui.selectable_value(&mut scene_view.look.floors, Floors::Section(stair), &section.name);
        }
    });
}

fn floor_picker(ui: &mut Ui, scene_view: &mut SceneView) {
    let floors = &scene_view.site.scene.plan.floors;
    let shown = match scene_view.levels().floors {
        Floors::One(floor) => &floors[floor as usize].name,
        _ => "One floor…",
    };
    egui::ComboBox::from_id_salt("floor").selected_text(shown).truncate().show_ui(ui, |ui| {
        for floor in scene_view.site.storeys().rev() {
            ui.selectable_value(
                &mut scene_view.look.floors,
                Floors::One(floor),
                &floors[floor as usize].name,
            );
        }
    });
}
