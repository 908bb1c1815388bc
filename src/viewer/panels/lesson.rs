//! The Lesson tab: capturing steps, wording and ordering them, and saving the lesson.

use bevy_egui::egui::{self, Button, Ui};

use super::share::{Form, KEEPSAKES};
use super::theme::{self, clock, named, section};
use super::{Dialog, Viewer};
use crate::viewer::beside::{Beside, Whence};
use crate::viewer::lesson::{Run, Step, View};
use crate::viewer::loader::describe;
use crate::viewer::saving::Keepsake;
use crate::viewer::story::branch_name;

/// What a step's buttons ask for.
enum Change {
    Show,
    Retake,
    Earlier,
    Later,
    Delete,
}

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    if viewer.session.drill_in_force().is_some() || viewer.session.recorded.is_some() {
        ui.weak("A lesson is made from a live run, outside a drill.");
        return;
    }
    ui.add_space(4.0);
    let count = viewer.loader.lesson.steps.len();
    if let Some(presenter) = &viewer.presenter {
        // The steps' words would give the answers away.
        let (title, current) = (viewer.loader.lesson.name.clone(), presenter.index);
        ui.heading(title);
        ui.horizontal_wrapped(|ui| {
            for index in 0..count {
                if ui
                    .add(Button::new(format!("Step {}", index + 1)).selected(index == current))
                    .clicked()
                {
                    viewer.go_to_step(index);
                }
            }
        });
        if ui.button("Edit the steps").clicked() {
            viewer.presenter = None;
        }
        return;
    }
    let mut has_captured = false;
    ui.horizontal(|ui| {
        if ui.add(Button::new("Capture a step").fill(theme::ACCENT)).clicked() {
            let step = capture(viewer);
            has_captured = step.is_some();
            viewer.loader.lesson.steps.extend(step);
        }
        if ui.add_enabled(count > 0, Button::new("Give it")).on_hover_text("F5").clicked() {
            viewer.go_to_step(0);
        }
        ui.add_enabled_ui(count > 0, |ui| ui.menu_button("Keep it", |ui| keep(ui, viewer)));
    });
    if !viewer.deleted_steps.is_empty() && ui.button("Bring back the deleted step").clicked() {
        let steps = &mut viewer.loader.lesson.steps;
        viewer
            .deleted_steps
            .pop()
            .into_iter()
            .for_each(|(index, step)| steps.insert(index.min(count), step));
    }
    let count = viewer.loader.lesson.steps.len();
    if count == 0 {
        ui.label("Set the time, the branch, the camera and the overlays as the class should see them, and capture a step. Open other scenes as you go: the lesson keeps them all.");
        return;
    }
    theme::field(ui, &mut viewer.loader.lesson.name, "The lesson's title");
    let mut asked = None;
    egui::ScrollArea::vertical().id_salt("steps").auto_shrink(false).show(ui, |ui| {
        for (index, step) in viewer.loader.lesson.steps.iter_mut().enumerate() {
            let is_new = has_captured && index + 1 == count;
            let change = ui.push_id(index, |ui| card(ui, index + 1, step, is_new)).inner;
            asked = asked.take().or(change.map(|change| (index, change)));
        }
    });
    let Some((index, change)) = asked else { return };
    let steps = &mut viewer.loader.lesson.steps;
    match change {
        Change::Show => viewer.go_to_step(index),
        Change::Earlier => steps.swap(index, index.saturating_sub(1)),
        Change::Later => steps.swap(index, (index + 1).min(count - 1)),
        Change::Delete => viewer.deleted_steps.push((index, steps.remove(index))),
        Change::Retake => {
            if let Some(Step { run, beside, at, speed, view, .. }) = capture(viewer) {
                let step = &mut viewer.loader.lesson.steps[index];
                *step = Step { run, beside, at, speed, view, ..step.clone() };
            }
        }
    }
}

fn keep(ui: &mut Ui, viewer: &mut Viewer) {
    for &(keepsake, kind, ..) in &KEEPSAKES[Keepsake::Lesson as usize..] {
        if ui.button(format!("As {kind}…")).clicked() {
            viewer.dialog = Some(Dialog::Save(Form::of_lesson(keepsake, &viewer.loader.lesson)));
        }
    }
}

/// A step that shows what the window shows now.
fn capture(viewer: &mut Viewer) -> Option<Step> {
    let Viewer { session, loader, beside, .. } = viewer;
    let mut step = || {
        let (lesson, moment) = (&mut loader.lesson, session.moment());
        let scene = lesson.adopt(session, loader.options.variant.clone())?;
        if lesson.name.is_empty() {
            lesson.name.clone_from(&session.scene.name);
        }
        let beside = match beside {
            Some(Beside { whence: Whence::Branch(branch), .. }) => {
                Some(Run { scene, branch: *branch })
            }
            Some(Beside { whence: Whence::Lesson(run), .. }) => Some(*run),
            Some(Beside { whence: Whence::Variant(variant), session: Some(other), .. }) => {
                Some(Run { scene: lesson.adopt(other, variant.clone())?, branch: 0 })
            }
            _ => None,
        };
        Ok(Step {
            run: Run { scene, branch: moment.current },
            beside,
            at: session.time_of(moment.step),
            speed: session.runner.speed,
            view: View::of(&session.scene_view),
            ..Step::default()
        })
    };
    step().map_err(|error| loader.warn(describe(&error))).ok()
}

fn card(ui: &mut Ui, number: usize, step: &mut Step, is_new: bool) -> Option<Change> {
    let mut change = None;
    section(
        ui,
        &format!("Step {number}: branch {} at {}", branch_name(step.run.branch), clock(step.at)),
    );
    let caption = theme::paragraph(ui, &mut step.caption, &format!("Caption {number}"));
    if is_new {
        caption.request_focus();
        caption.scroll_to_me(Some(egui::Align::Center));
    }
    if let Some(answer) = &mut step.answer {
        theme::paragraph(ui, answer, &format!("Answer {number}"));
    }
    ui.horizontal(|ui| {
        let mut is_question = step.answer.is_some();
        if named(ui.checkbox(&mut is_question, "A question"), &format!("Question {number}"))
            .changed()
        {
            step.answer = is_question.then(String::new);
        }
        ui.label("Plays for");
        theme::seconds(ui, &mut step.plays, 0.0..=3600.0, &format!("Length {number}"));
    });
    ui.horizontal(|ui| {
        for (label, name, what) in [
            ("Show", "Show", Change::Show),
            ("Retake", "Retake", Change::Retake),
            ("⏶", "Move up", Change::Earlier),
            ("⏷", "Move down", Change::Later),
            ("🗑", "Delete", Change::Delete),
        ] {
            let name = format!("{name} step {number}");
            if named(ui.add(egui::Button::new(label)), &name).on_hover_text(name).clicked() {
                change = Some(what);
            }
        }
    });
    change
}
