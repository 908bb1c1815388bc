//! A drill's briefing and its debrief.

use bevy_egui::egui::{self, RichText, Ui};
use throng_analysis::report::Toll;
use throng_analysis::timeline::Branch;
use throng_analysis::training::{Attempt, Mark, Marks};
use throng_scene::claim::brief;
use throng_scene::drill::Drill;
use throng_scene::text::LoadOptions;

use super::theme::{self, clock, section};
use super::{compare, plots};
use crate::viewer::debrief::{Findings, MOST_EFFECTS, Trainee};
use crate::viewer::loader::{Loader, describe};
use crate::viewer::runner::Command;
use crate::viewer::session::{Phase, Session};
use crate::viewer::story::{Cause, happenings};

const SIDES: [&str; 2] = ["You", "Nothing done"];

pub fn show(
    context: &egui::Context,
    session: &mut Session,
    loader: &mut Loader,
    trainee: &mut Trainee,
) {
    let scene = session.scene.clone();
    let Some(drill) = &scene.file.drill else {
        return;
    };
    match session.phase {
        Phase::Briefing => {
            _ = theme::dialog(context, "briefing", 480.0, |ui| {
                briefing(ui, session, drill, trainee)
            })
        }
        Phase::Drilling if session.runner.moment.ended => session.debrief(),
        Phase::Debrief => {
            _ = theme::dialog(context, "debrief", 900.0, |ui| {
                debrief(ui, session, drill, loader, trainee)
            })
        }
        Phase::Drilling | Phase::Free => {}
    }
}

pub fn task(ui: &mut Ui, drill: &Drill) {
    let usual = std::mem::replace(&mut ui.spacing_mut().interact_size.y, 0.0);
    for objective in &drill.objectives {
        ui.horizontal_top(|ui| {
            ui.label("•");
            ui.add(egui::Label::new(&objective.name).wrap());
        });
    }
    ui.spacing_mut().interact_size.y = usual;
}

fn briefing(ui: &mut Ui, session: &mut Session, drill: &Drill, trainee: &mut Trainee) {
    section(ui, "Briefing");
    ui.heading(&session.scene.name);
    theme::scrolled(ui, |ui| {
        ui.label(&drill.briefing);
        section(ui, "Objectives");
        task(ui, drill);
        if drill.order_time > 0.0 {
            ui.weak(format!("An order takes {} s to carry out.", drill.order_time));
        }
        ui.weak("An unsafe order, or one given before anything has happened, fails the attempt.");
        session.flaws.iter().for_each(|flaw| _ = ui.colored_label(theme::BAD, flaw));
        section(ui, "To save the attempt");
        sign_in(ui, trainee);
    });
    ui.add_space(10.0);
    ui.horizontal(|ui| {
        let start = |ui: &mut Ui| theme::confirm(ui, "Start the drill");
        if ui.add_enabled_ui(session.flaws.is_empty(), start).inner {
            trainee.has_signed_in = !trainee.name.trim().is_empty();
            session.phase = Phase::Drilling;
            session.runner.send(Command::Play(true));
        }
        if ui
            .button("Explore freely")
            .on_hover_text("With every tool, rewinding, and nothing hidden")
            .clicked()
        {
            session.phase = Phase::Free;
        }
    });
}

fn sign_in(ui: &mut Ui, trainee: &mut Trainee) {
    ui.columns(2, |columns| {
        theme::field(&mut columns[0], &mut trainee.name, "Your name");
        theme::field(&mut columns[1], &mut trainee.folder, "Folder of attempts")
            .on_hover_text("The folder on this computer that it is saved in");
    });
}

fn debrief(
    ui: &mut Ui,
    session: &mut Session,
    drill: &Drill,
    loader: &mut Loader,
    trainee: &mut Trainee,
) {
    let (moment, scene) = (session.moment(), session.scene.clone());
    let (done, undone) =
        (moment.branch(), &*moment.branches[moment.other.unwrap_or(moment.current)]);
    section(ui, "Debrief");
    let results =
        done.outcome.as_ref().filter(|_| undone.outcome.is_some() && !session.runner.is_busy());
    let Findings { marks, effects } =
        results.map(|_| session.debrief.findings(&scene, done)).unwrap_or_default();
    if let Some((results, marks)) = results.zip(marks.as_ref()) {
        let met = marks.objectives.iter().filter(|mark| mark.points > 0.0).count();
        ui.heading(format!(
            "Score {} %: {met} of {} objectives met",
            marks.score(),
            marks.objectives.len()
        ));
        for harm in Toll::of(results).harm() {
            ui.colored_label(theme::BAD, harm);
        }
        theme::scrolled(ui, |ui| {
            keep(ui, session, marks, loader, trainee);
            ui.spacing_mut().item_spacing.x = 20.0;
            ui.columns(2, |columns| {
                columns.iter_mut().for_each(|ui| ui.spacing_mut().item_spacing.x = 6.0);
                verdicts(&mut columns[0], marks);
                events(&mut columns[0], session, done, &effects);
                outcomes(&mut columns[1], session, drill, [done, undone]);
            });
            if !drill.lesson.is_empty() {
                section(ui, "The lesson");
                ui.label(&drill.lesson);
            }
        });
    } else {
        let time =
            session.time_of(if done.outcome.is_some() { undone.reached } else { done.reached });
        ui.label(format!("Playing the drill out, and again with nothing done… {}", clock(time)));
    }
    ui.add_space(10.0);
    // An attempt is saved only once it is marked.
    if marks.is_none() && trainee.has_signed_in && session.debrief.is_attempt {
        ui.disable();
    }
    ui.horizontal(|ui| {
        if theme::confirm(ui, "Review the run") {
            session.phase = Phase::Free;
            session.runner.send(Command::Play(false));
        }
        if ui.button("Try again").on_hover_text("With another crowd, and other events").clicked() {
            let seed = Some(session.scene.seed.wrapping_add(1));
            loader.rerun(LoadOptions { seed, ..loader.options.clone() });
        }
        ui.weak(format!("Seed {}", scene.seed));
    });
}

/// Saves the attempt of a trainee who gave their name, and offers that to one who did not.
fn keep(
    ui: &mut Ui,
    session: &mut Session,
    marks: &Marks,
    loader: &mut Loader,
    trainee: &mut Trainee,
) {
    if let Some(path) = &session.debrief.path {
        ui.weak(format!("Saved as {}", path.display()));
        return;
    }
    if !session.debrief.is_attempt {
        return;
    }
    if !std::mem::take(&mut trainee.has_signed_in) {
        sign_in(ui, trainee);
        let is_named = !trainee.name.trim().is_empty();
        if !ui.add_enabled_ui(is_named, |ui| theme::confirm(ui, "Save the attempt")).inner {
            return;
        }
    }
    let orders = session.moment().branch().actions.clone();
    let attempt = Attempt::new(&trainee.name, &session.scene, &orders, marks.clone());
    let folder = std::path::Path::new(trainee.folder.trim());
    match attempt.map_err(Into::into).and_then(|attempt| session.debrief.save(&attempt, folder)) {
        Ok(()) => session.note_saved(orders, 0),
        Err(error) => loader.warn(format!("The attempt was not saved: {}", describe(&error))),
    }
}

pub fn sign_of(mark: &Mark) -> (&'static str, egui::Color32) {
    match mark.points {
        1.0.. => ("✔", theme::GOOD),
        ..=0.0 => ("✖", theme::BAD),
        _ => ("½", theme::WARNING),
    }
}

fn verdicts(ui: &mut Ui, marks: &Marks) {
    if !marks.faults.is_empty() {
        section(ui, "Faults, which fail the attempt");
    }
    for fault in &marks.faults {
        ui.colored_label(
            theme::BAD,
            format!("{}   {}. {}", clock(fault.at), fault.order, fault.cause),
        );
    }
    section(ui, "Objectives");
    for mark in &marks.objectives {
        let (sign, colour) = sign_of(mark);
        ui.colored_label(colour, format!("{sign}  {}", mark.name)).on_hover_text(&mark.remark);
    }
    if !marks.decisions.is_empty() {
        section(ui, "Decisions");
    }
    for mark in &marks.decisions {
        let (sign, colour) = sign_of(mark);
        ui.colored_label(colour, format!("{sign}  {}: {}", mark.name, mark.remark));
    }
}

/// A click on a line goes to that moment.
fn events(ui: &mut Ui, session: &mut Session, branch: &Branch, effects: &[String]) {
    section(ui, "What happened: click a line to see it");
    let end = session.time_of(branch.reached) + 1e-6;
    let mut orders = 0..MOST_EFFECTS;
    let delay = session.scene.file.drill.as_ref().map_or(0.0, |drill| drill.order_time);
    if delay > 0.0 {
        ui.weak(format!("Orders are listed as they took effect, {delay} s after you gave them."));
    }
    for happening in
        happenings(&session.scene, branch).iter().filter(|happening| happening.time <= end)
    {
        let (who, colour) = match happening.cause {
            Cause::Trainer => ("You: ", theme::TEXT),
            Cause::Scene => ("", theme::WARNING),
            Cause::Outcome => ("", theme::QUIET),
        };
        let line = RichText::new(format!("{}   {who}{}", clock(happening.time), happening.text))
            .color(colour);
        let line = ui.add(egui::Label::new(line).sense(egui::Sense::click()));
        if line.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
            session.pause_at(happening.time);
        }
        if let Some(order) = (happening.cause == Cause::Trainer).then(|| orders.next()).flatten() {
            let effect = effects.get(order).map_or("working it out…", String::as_str);
            ui.indent(order, |ui| {
                ui.weak(format!("Its effect, given your other orders: {effect}"))
            })
            .response
            .on_hover_text("Against one run without this order. Small differences are chance.");
        }
    }
}

fn outcomes(ui: &mut Ui, session: &Session, drill: &Drill, branches: [&Branch; 2]) {
    section(ui, "Against doing nothing");
    let rows = branches.map(|branch| {
        let mut rows = compare::figures(&session.scene, branch, u64::MAX);
        for row in &drill.figures {
            let path: Vec<_> = row.figure.split('.').collect();
            let value = branch.outcome.as_ref().and_then(|results| results.number(&path));
            rows.push((row.name.clone(), value.map_or("–".into(), brief)));
        }
        rows
    });
    compare::table(ui, SIDES.map(RichText::new), rows);
    section(ui, "People safe");
    let mut curves = plots::by_branch(session, |sample| sample.safe as f64);
    for (curve, name) in curves.iter_mut().rev().zip(SIDES) {
        curve.name = name.into();
    }
    plots::plot(ui, "debrief", &curves, session);
}
