//! Playing a scene, and reading its figures.

use throng_analysis::RunOptions;
use throng_model::Figures;
use throng_scene::Scene;
use throng_sim::Simulation;

pub fn played(scene: Scene, until: f64) -> Simulation {
    let mut simulation = Simulation::new(scene);
    simulation.run_until(until);
    simulation
}

/// The figures of a run, with those of its measures.
pub fn results(scene: &Scene, until: f64) -> Figures {
    let options = RunOptions { until: Some(until), ..RunOptions::default() };
    throng_analysis::run(scene, options, |_| {}).unwrap()
}

/// The number at a path such as `exits.east.count`.
#[track_caller]
pub fn number(figures: &Figures, path: &str) -> f64 {
    let found = figures.number(&path.split('.').collect::<Vec<_>>());
    found.unwrap_or_else(|| panic!("no figure {path}"))
}

#[track_caller]
pub fn figure(scene: &Scene, until: f64, path: &str) -> f64 {
    number(&results(scene, until), path)
}

/// As [`results`], of a run to the scene's own end.
pub fn final_results(scene: &Scene) -> Figures {
    throng_analysis::run(scene, RunOptions::default(), |_| {}).unwrap()
}

#[track_caller]
pub fn final_figure(scene: &Scene, path: &str) -> f64 {
    number(&final_results(scene), path)
}

/// The mean of a figure over seeds 1 to `seeds`.
#[track_caller]
pub fn mean_figure(scene: &Scene, seeds: u32, path: &str) -> f64 {
    (1..=seeds).map(|seed| final_figure(&scene.with_seed(seed.into()), path)).sum::<f64>()
        / f64::from(seeds)
}
