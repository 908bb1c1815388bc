//! Finds the figures that a drill names and its runs do not have.

use throng_document::{Diagnostic, diagnose_at};
use throng_model::Figures;
use throng_scene::Scene;
use throng_scene::claim::{Claim, Reference};
use throng_scene::text::{LoadOptions, SceneText};
use throng_sim::Simulation;

/// An error for each. `scene` is what `text` gives with these `options`.
pub fn mistyped_figures(scene: &Scene, text: &SceneText, options: &LoadOptions) -> Vec<Diagnostic> {
    let Some(drill) = &scene.file.drill else { return Vec::new() };
    let mut named = Vec::new();
    for (index, objective) in drill.objectives.iter().enumerate() {
        for claim in objective.claim.parse::<Claim>().iter() {
            let place = ("objectives", index, "claim");
            named.extend(claim.references().into_iter().map(|figure| (place, figure.clone())));
        }
    }
    for (index, row) in drill.figures.iter().enumerate() {
        let path = row.figure.split('.').map(String::from).collect();
        named.push((("figures", index, "figure"), Reference { variant: None, path }));
    }
    // Some figures are there only once somebody has entered, or something has happened.
    let mut simulation = Simulation::new(scene.clone());
    let controls = scene.file.controls.iter().flat_map(|control| &control.actions);
    let cases = drill.injects.iter().flat_map(|inject| &inject.one_of);
    let events = scene.events.iter().map(|event| &event.action);
    for action in events.chain(cases.flat_map(|case| &case.actions)).chain(controls) {
        let _ = simulation.intervene(action.clone());
    }
    let mut figures = Figures::default();
    for seconds in [0.0, 1.0, scene.time_limit] {
        if !named.is_empty() {
            simulation.run_until(seconds);
            figures = simulation.figures();
            named.retain(|(_, figure)| figure.look_up(&figures).is_err());
        }
    }
    let (root, _) = text.syntax_tree(options);
    let diagnose = |((list, index, field), figure): ((&str, usize, &str), Reference)| {
        let steps = ["drill".into(), list.into(), index.to_string(), field.into()];
        let trail = root.trail_through(steps);
        let span = &root.at(&trail).unwrap_or(&root).span;
        diagnose_at(&root, &trail, span, &format!("a run has no figure `{figure}`"))
            .help(figure.look_up(&figures).err())
    };
    named.into_iter().map(diagnose).collect()
}
