//! The bar along the top: the scene, the head counts, and sharing.

use bevy_egui::egui::{self, Align, Button, Layout, RichText, Ui};
use throng_model::summary::Summary;
use throng_scene::text::LoadOptions;

use super::class::Register;
use super::drill_maker::Maker;
use super::share::{Form, KEEPSAKES};
use super::theme::{self, named};
use super::{Dialog, Tab, Viewer};
use crate::viewer::saving::Keepsake;

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        if viewer.presenting {
            viewer.presenting = !named(ui.button("✖"), "Stop presenting")
                .on_hover_text("Stop presenting (Esc)")
                .clicked();
        } else {
            menus(ui, viewer);
        }
        ui.add_space(10.0);
        if !viewer.editor.is_editing() && !viewer.session.is_limited() {
            counts(ui, &viewer.session.runner.moment.summary);
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| scene(ui, viewer));
    });
}

fn menus(ui: &mut Ui, viewer: &mut Viewer) {
    if named(ui.button("?"), "Help").on_hover_text("Mouse and keys (F1)").clicked() {
        viewer.dialog = Some(Dialog::Help);
    }
    if ui.button("Present").on_hover_text("Full screen, with large text (F11)").clicked() {
        viewer.presenting = true;
    }
    // The scene, in any form, would give a drill away.
    let is_free = viewer.may_edit();
    ui.add_enabled_ui(is_free, |ui| ui.menu_button("Train", |ui| train(ui, viewer)));
    ui.menu_button("Save", |ui| {
        if ui.add(Button::new("A screenshot").shortcut_text("F12")).clicked() {
            viewer.wants_screenshot = true;
        }
        let session = &viewer.session;
        let can_rerun =
            is_free && session.recorded.as_ref().is_none_or(|recorded| recorded.is_repeatable());
        for &(keepsake, kind, ..) in &KEEPSAKES[..Keepsake::Lesson as usize] {
            if ui.add_enabled(can_rerun, Button::new(format!("As {kind}…"))).clicked() {
                let form = Form::new(keepsake, session.runner.moment.current, session);
                viewer.dialog = Some(Dialog::Save(form));
            }
        }
    });
    let editing = viewer.editor.is_editing();
    let (name, help) = if editing {
        ("Run", "Run the scene as it is drawn (E)")
    } else {
        ("Edit", "Change the plan and its people (E)")
    };
    if ui.add_enabled(is_free, Button::new(name).selected(editing)).on_hover_text(help).clicked() {
        viewer.editor.toggle();
    }
}

fn train(ui: &mut Ui, viewer: &mut Viewer) {
    let is_live = viewer.session.recorded.is_none() && !viewer.editor.is_editing();
    if ui.add_enabled(is_live, Button::new("Make a lesson")).clicked() {
        viewer.tab = Tab::Lesson;
    }
    if ui.add_enabled(is_live, Button::new("Make a drill…")).clicked() {
        viewer.dialog = Some(Dialog::Drill(Box::new(Maker::new(&viewer.session))));
    }
    if ui.button("Assess a class…").clicked() {
        viewer.dialog = Some(Dialog::Class(Register::new(&viewer.trainee.folder)));
    }
}

/// From right to left.
fn counts(ui: &mut Ui, summary: &Summary) {
    let sheltered = summary.safe - summary.out;
    let counts = [
        ("with no way out", summary.stranded, theme::WARNING, false),
        ("stuck", summary.stuck, theme::WARNING, false),
        ("exposed", summary.exposed, theme::WARNING, false),
        ("overcome", summary.overcome, theme::BAD, false),
        ("sheltered", sheltered, theme::GOOD, false),
        ("out", summary.out, theme::GOOD, true),
        ("inside", summary.inside.saturating_sub(sheltered), theme::TEXT, true),
        ("to come", summary.waiting, theme::QUIET, false),
    ];
    for (name, count, colour, always) in counts {
        if always || count > 0 {
            ui.weak(name);
            let figure = ui.label(RichText::new(count.to_string()).size(19.0).color(colour));
            named(figure, &format!("People {name}: {count}"));
            ui.add_space(8.0);
        }
    }
}

fn scene(ui: &mut Ui, viewer: &mut Viewer) {
    let is_free = viewer.may_edit();
    let loader = &mut viewer.loader;
    if !viewer.presenting {
        if named(ui.button("☰ Scenes"), "Scenes").on_hover_text("Open another scene (O)").clicked()
        {
            viewer.dialog = Some(Dialog::Gallery);
        }
        ui.add_enabled_ui(is_free, |ui| ui.menu_button("File", |ui| viewer.editor.file_menu(ui)));
        let (variants, mut variant) = (loader.text.variants(), loader.options.variant.clone());
        if !variants.is_empty()
            && !viewer.editor.is_editing()
            && viewer.session.drill_in_force().is_none()
        {
            let shown = variant.clone().unwrap_or("Variants".into());
            egui::ComboBox::from_id_salt("variant").selected_text(shown).show_ui(ui, |ui| {
                ui.selectable_value(&mut variant, None, "As written");
                for name in variants {
                    ui.selectable_value(&mut variant, Some(name.into()), name);
                }
            });
        }
        if variant != loader.options.variant {
            loader.rerun(LoadOptions { variant, ..loader.options.clone() });
        }
    }
    if viewer.editor.is_editing() {
        return;
    }
    ui.add_space(4.0);
    let whose = viewer.session.trainee.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
    ui.add(
        egui::Label::new(RichText::new(whose + &viewer.session.scene.name).size(17.0)).truncate(),
    );
}
