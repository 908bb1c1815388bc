//! The scenes of the whole-step benchmarks, and the timing of their steps.

use std::path::{Path, PathBuf};

use throng::{LoadOptions, Scene, Simulation};

use crate::measure::nanoseconds;

/// People scattered over a square, half bound east and half west, at `density` persons/m².
pub fn counterflow(people: u32, density: f64, traits: &str) -> Scene {
    counterflow_among(people, density, traits, "")
}

pub fn counterflow_among(people: u32, density: f64, traits: &str, obstacles: &str) -> Scene {
    let side = (f64::from(people) / density).sqrt();
    let (west, east, half) = (-50.0, side + 50.0, people / 2);
    let group = |exit| {
        format!(
            r#"(name: "{exit}", place: Scatter({half}, Rect((0, 0), ({side}, {side}))), goal: Exit("{exit}"), {traits})"#
        )
    };
    let exit = |name, x: f64| {
        format!(r#"(name: "{name}", area: Rect(({}, 0), ({}, {side})))"#, x - 1.0, x + 1.0)
    };
    let text = format!(
        "(version: 1, floors: [(walkable: [Rect(({west}, 0), ({east}, {side}))], obstacles: [{obstacles}])], \
         exits: [{}, {}], groups: [{}, {}])",
        exit("west", west),
        exit("east", east),
        group("west"),
        group("east"),
    );
    Scene::from_ron(&text).expect("the scene is valid")
}

pub fn load(name: impl AsRef<Path>) -> Scene {
    Scene::load(name, &LoadOptions::default()).expect("the scene is valid")
}

/// A file of the reference data, if `THRONG_DATA` names their folder.
pub fn reference(path: &str) -> Option<PathBuf> {
    std::env::var_os("THRONG_DATA").map(|folder| PathBuf::from(folder).join(path))
}

/// A simulation whose people have set off, and whose routes are worked out.
pub fn under_way(scene: Scene, seconds: f64) -> Simulation {
    let mut simulation = Simulation::new(scene);
    simulation.run_until(seconds);
    simulation
}

/// This thread's nanoseconds a person a step, over the next `steps` steps.
pub fn step_cost(simulation: &mut Simulation, steps: u32) -> f64 {
    let before = simulation.summary().person_steps;
    let time = nanoseconds(|| (0..steps).for_each(|_| simulation.step()));
    time / (simulation.summary().person_steps - before) as f64
}

/// A line of this process's `/proc` status, such as `VmHWM`, in MiB. Linux alone has it.
pub fn memory(key: &str) -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find(|line| line.starts_with(key))?;
    Some(line.split_whitespace().nth(1)?.parse::<f64>().ok()? / 1024.0)
}

pub fn mebibytes(amount: Option<f64>) -> String {
    amount.map_or("not measured".into(), |amount| format!("{amount:.0} MiB"))
}
