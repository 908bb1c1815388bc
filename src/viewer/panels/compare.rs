//! The Compare tab: the branches, and two of them side by side.

use bevy_egui::egui::{self, AtomExt, Button, RichText, Ui};
use throng_analysis::report::Toll;
use throng_analysis::timeline::Branch;
use throng_model::tenability::{Criterion, Unknown};
use throng_scene::Scene;
use throng_scene::text::LoadOptions;

use super::plots;
use super::theme::{self, clock, named, section};
use crate::viewer::beside::{Beside, Whence};
use crate::viewer::loader::Loader;
use crate::viewer::palette::ink;
use crate::viewer::runner::Command;
use crate::viewer::scene_view::look::GHOSTS;
use crate::viewer::session::Session;
use crate::viewer::source::Source;
use crate::viewer::story::{branch_colour, branch_name, branch_title};

pub fn show(ui: &mut Ui, session: &mut Session, loader: &Loader, beside: &mut Option<Beside>) {
    let moment = session.moment();
    if session.drill_in_force().is_some() {
        ui.weak("The debrief compares what you did with doing nothing.");
        return;
    }
    if session.recorded.is_some() {
        ui.weak("Branch the recording to compare it with something else.");
        return;
    }
    section(ui, "Branches");
    if moment.branches.len() == 1 {
        ui.label("Ask \"what if?\": drag the timeline back and change something. That starts a new branch, and this one stays to compare it with.");
    }
    for index in 0..moment.branches.len() {
        ui.horizontal(|ui| branch_row(ui, session, index));
    }
    let has_untouched = moment.branches.iter().any(|branch| branch.actions.is_empty());
    if !has_untouched && ui.button("Compare with doing nothing").clicked() {
        session.runner.send(Command::CompareWithNothingDone);
    }
    side_by_side(ui, session, loader, beside);
    if let Some(other) = moment.other {
        let pair = [other, moment.current];
        let have_ended = pair.iter().all(|&index| moment.branches[index].outcome.is_some());
        section(
            ui,
            &if have_ended {
                "At the end".into()
            } else {
                format!("At {}", clock(moment.frame.time))
            },
        );
        let headings =
            pair.map(|index| RichText::new(branch_name(index)).color(ink(branch_colour(index))));
        let step = if have_ended { u64::MAX } else { moment.step };
        table(
            ui,
            headings,
            pair.map(|index| figures(&session.scene, &moment.branches[index], step)),
        );
        if !have_ended && ui.button("Run both to the end").clicked() {
            session.runner.send(Command::RunOut);
        }
        let mut ghosts = session.scene_view.look.shows(GHOSTS, true);
        ui.checkbox(&mut ghosts, format!("Show {} as ghosts", branch_name(other)));
        session.scene_view.look.set(GHOSTS, true, ghosts);
        plots::head_counts(ui, session);
    }
    ui.add_space(8.0);
    if !moment.summary.state_hash.is_empty() {
        ui.label(RichText::new(format!("State hash {}", moment.summary.state_hash)).small().weak())
            .on_hover_text("Two runs with the same hash are the same to the last bit.");
    }
}

/// Offers the branch that is compared with, and each variant, for the second half of the view.
fn side_by_side(ui: &mut Ui, session: &mut Session, loader: &Loader, beside: &mut Option<Beside>) {
    let (moment, scene) = (session.moment(), session.scene.clone());
    let title = |index| {
        format!("{}: {}", branch_name(index), branch_title(&scene, &moment.branches[index]))
    };
    let name = |variant: &Option<String>| variant.clone().unwrap_or("As written".into());
    let own = &loader.options.variant;
    // Each with its button, the titles of the two halves, its variant and its branch.
    let mut offers = Vec::new();
    if let Some(other) = moment.other {
        let titles = [moment.current, other].map(title);
        offers.push((format!("Branch {}", branch_name(other)), titles, own.clone(), Some(other)));
    }
    let variants = loader.text.variants().into_iter().map(|variant| Some(variant.to_owned()));
    for variant in variants.chain([None]).filter(|variant| variant != own) {
        offers.push((name(&variant), [own, &variant].map(name), variant, None));
    }
    if offers.is_empty() {
        return;
    }
    section(ui, "Side by side");
    ui.horizontal_wrapped(|ui| {
        for (label, titles, variant, branch) in offers {
            let whence = branch.map_or(Whence::Variant(variant.clone()), Whence::Branch);
            let is_shown = beside.as_ref().is_some_and(|shown| shown.whence == whence);
            if !named(ui.add(Button::new(&label).selected(is_shown)), &format!("Beside {label}"))
                .clicked()
            {
                continue;
            }
            *beside = (!is_shown).then(|| {
                let actions = branch.iter().flat_map(|&branch| &moment.branches[branch].actions);
                let events = actions.map(|action| action.event(scene.time_step)).collect();
                let options =
                    LoadOptions { variant, seed: Some(scene.seed), ..loader.options.clone() };
                let source =
                    Source { branches: vec![events], ..Source::new(loader.text.clone(), options) };
                Beside::new(titles, whence, source)
            });
            session.scene_view.look.set(GHOSTS, true, is_shown);
        }
    });
}

fn branch_row(ui: &mut Ui, session: &mut Session, index: usize) {
    let (moment, name) = (session.moment(), branch_name(index));
    let title = branch_title(&session.scene, &moment.branches[index]);
    let letter = RichText::new(&name).color(ink(branch_colour(index)));
    let size = egui::vec2(ui.available_width() - 40.0, 24.0);
    let button = Button::new((letter, title.as_str().atom_shrink(true), egui::Atom::grow()))
        .truncate()
        .min_size(size);
    let button = if index == moment.current { button.stroke((1.0, theme::TEXT)) } else { button };
    if named(ui.add_sized(size, button), &format!("Watch {name}")).on_hover_text(&title).clicked() {
        session.runner.send(Command::Switch(index));
    }
    let is_other = moment.other == Some(index);
    let compare = ui.add_enabled(index != moment.current, Button::new("vs").selected(is_other));
    if named(compare, &format!("Compare with {name}"))
        .on_hover_text("Compare with this branch")
        .clicked()
    {
        session.runner.send(Command::Compare((!is_other).then_some(index)));
    }
}

/// The rows of the table for one branch, as it stood at `step`.
pub fn figures(scene: &Scene, branch: &Branch, step: u64) -> Vec<(String, String)> {
    let sample = branch.sample_at(step);
    let outcome = branch.outcome.as_ref().filter(|_| step >= branch.reached);
    let outcome = outcome.filter(|outcome| Toll::of(outcome).not_safe == 0);
    let last_safe = outcome.and_then(|outcome| outcome.number(&["last_safe"]));
    // What is known of harm is only a floor while some of it is unknown.
    let at_least = |figure: String, is_zero: bool, is_unknown: bool| match (is_unknown, is_zero) {
        (false, _) => figure,
        (true, true) => "unknown".into(),
        (true, false) => format!("≥ {figure}"),
    };
    let Unknown { criteria, has_gap } = sample.unknown;
    let (dose, lacks_dose) = (sample.worst_dose, has_gap || criteria.contains(Criterion::ToxicGas));
    let not_safe = (sample.inside + sample.out + sample.down).saturating_sub(sample.safe);
    let past = || branch.samples.iter().take_while(|earlier| earlier.step <= step);
    let mut rows = vec![
        ("Overcome".into(), sample.overcome.to_string()),
        (
            "Exposed".into(),
            at_least(sample.exposed.to_string(), sample.exposed == 0, !criteria.is_empty()),
        ),
        ("Stuck".into(), sample.stuck.to_string()),
        ("Not yet safe".into(), not_safe.to_string()),
        ("Safe".into(), sample.safe.to_string()),
        ("All safe at".into(), last_safe.map_or("–".into(), clock)),
        ("Worst dose".into(), at_least(format!("{dose:.2}"), dose < 0.005, lacks_dose)),
        ("Most queuing".into(), past().map(|one| one.queuing).max().unwrap_or(0).to_string()),
        (
            "Densest, /m²".into(),
            format!("{:.1}", past().map(|one| one.density).fold(0.0, f32::max)),
        ),
    ];
    let exits = scene
        .plan
        .exits
        .iter()
        .zip(&sample.exits)
        .filter(|_| (2..=6).contains(&sample.exits.len()));
    rows.extend(exits.map(|(exit, count)| (format!("Out by {}", exit.name), count.to_string())));
    rows
}

pub fn table(ui: &mut Ui, headings: [RichText; 2], [left, right]: [Vec<(String, String)>; 2]) {
    let widths = [0.52, 0.24, 0.24].map(|share| (ui.available_width() - 14.0) * share);
    let mut row = |cells: [RichText; 3], name: String| {
        let cells = |ui: &mut Ui| {
            for (cell, width) in cells.into_iter().zip(widths) {
                ui.allocate_ui(egui::vec2(width, 16.0), |ui| {
                    ui.set_min_width(width);
                    ui.add(egui::Label::new(cell).truncate());
                });
            }
        };
        ui.spacing_mut().interact_size.y = 16.0;
        let rect = ui.horizontal(cells).response.rect;
        named(ui.interact(rect, ui.id().with(&name), egui::Sense::hover()), &name);
    };
    let [first, second] = headings;
    row(["".into(), first, second], "Figures".into());
    for ((name, left), (_, right)) in left.into_iter().zip(right) {
        let whole = format!("{name}: {left} against {right}");
        row([RichText::new(name).weak(), left.into(), right.into()], whole);
    }
    ui.spacing_mut().interact_size.y = 24.0;
}
