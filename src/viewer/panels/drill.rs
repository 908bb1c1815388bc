//! A drill's briefing and its debrief.

use bevy_egui::egui::{self, Button, RichText, Ui};
use throng_analysis::report::Toll;
use throng_analysis::timeline::Branch;
use throng_scene::claim::brief;
use throng_scene::drill::Drill;
use throng_scene::text::LoadOptions;

use super::theme::{self, clock, section};
use super::{compare, plots};
use crate::viewer::loader::Loader;
use crate::viewer::runner::Command;
use crate::viewer::session::{Phase, Session};
use crate::viewer::story::{Cause, happenings};

const SIDES: [&str; 2] = ["You", "Nothing done"];

pub fn show(context: &egui::Context, session: &mut Session, loader: &mut Loader) {
    let scene = session.scene.clone();
    let Some(drill) = &scene.file.drill else {
        return;
    };
    match session.phase {
        Phase::Briefing => {
            _ = theme::dialog(context, "briefing", 480.0, |ui| briefing(ui, session, drill))
        }
        Phase::Drilling if session.runner.moment.ended => session.debrief(),
        Phase::Debrief => {
            _ = theme::dialog(context, "debrief", 820.0, |ui| debrief(ui, session, drill, loader))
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

fn briefing(ui: &mut Ui, session: &mut Session, drill: &Drill) {
    section(ui, "Briefing");
    ui.heading(&session.scene.name);
    theme::scrolled(ui, |ui| {
        ui.label(&drill.briefing);
        section(ui, "Objectives");
        task(ui, drill);
    });
    ui.add_space(10.0);
    ui.horizontal(|ui| {
        if ui.add(Button::new("Start the drill").fill(theme::ACCENT)).clicked() {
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

fn debrief(ui: &mut Ui, session: &mut Session, drill: &Drill, loader: &mut Loader) {
    let moment = session.moment();
    let (done, undone) =
        (moment.branch(), &*moment.branches[moment.other.unwrap_or(moment.current)]);
    section(ui, "Debrief");
    match done.outcome.as_ref().filter(|_| undone.outcome.is_some() && !session.runner.is_busy()) {
        None => {
            let time =
                session.time_of(if done.outcome.is_some() { undone.reached } else { done.reached });
            ui.label(format!(
                "Playing the drill out, and again with nothing done… {}",
                clock(time)
            ));
        }
        Some(results) => {
            let shortfalls: Vec<_> =
                drill.objectives.iter().map(|objective| objective.shortfall(results)).collect();
            let met = shortfalls.iter().filter(|shortfall| shortfall.is_none()).count();
            ui.heading(format!("{met} of {} objectives met", shortfalls.len()));
            for harm in Toll::of(results).harm() {
                ui.colored_label(theme::BAD, harm);
            }
            theme::scrolled(ui, |ui| {
                ui.spacing_mut().item_spacing.x = 20.0;
                ui.columns(2, |columns| {
                    columns.iter_mut().for_each(|ui| ui.spacing_mut().item_spacing.x = 6.0);
                    verdicts(&mut columns[0], drill, &shortfalls);
                    events(&mut columns[0], session, done);
                    outcomes(&mut columns[1], session, drill, [done, undone]);
                });
                if !drill.lesson.is_empty() {
                    section(ui, "The lesson");
                    ui.label(&drill.lesson);
                }
            });
        }
    }
    ui.add_space(10.0);
    ui.horizontal(|ui| {
        if ui
            .add(Button::new("Review the run").fill(theme::ACCENT))
            .on_hover_text("Rewind it, and try other choices")
            .clicked()
        {
            session.phase = Phase::Free;
            session.runner.send(Command::Play(false));
        }
        if ui.button("Try again").on_hover_text("With another crowd").clicked() {
            let seed = Some(session.scene.seed.wrapping_add(1));
            loader.rerun(LoadOptions { seed, ..loader.options.clone() });
        }
    });
}

fn verdicts(ui: &mut Ui, drill: &Drill, shortfalls: &[Option<String>]) {
    section(ui, "Objectives");
    for (objective, shortfall) in drill.objectives.iter().zip(shortfalls) {
        match shortfall {
            None => ui.colored_label(theme::GOOD, format!("✔  {}", objective.name)),
            Some(why) => {
                ui.colored_label(theme::BAD, format!("✖  {}", objective.name)).on_hover_text(why)
            }
        };
    }
}

fn events(ui: &mut Ui, session: &Session, branch: &Branch) {
    section(ui, "What happened");
    let end = session.time_of(branch.reached) + 1e-6;
    for happening in
        happenings(&session.scene, branch).iter().filter(|happening| happening.time <= end)
    {
        let (who, colour) = match happening.cause {
            Cause::Trainer => ("You: ", theme::TEXT),
            Cause::Scene => ("", theme::WARNING),
            Cause::Outcome => ("", theme::QUIET),
        };
        ui.colored_label(colour, format!("{}   {who}{}", clock(happening.time), happening.text));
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
    let mut curves = plots::by_branch(session, |sample| sample.safe);
    for (curve, name) in curves.iter_mut().rev().zip(SIDES) {
        curve.name = name.into();
    }
    plots::plot(ui, "debrief", &curves, session);
}
