//! Whether any step stands out, in the scenes that ship and in some that are hard on routing.

use std::path::{Path, PathBuf};

use throng::Simulation;

use crate::crowds::{load, reference};
use crate::measure::{Table, nanoseconds, on_one_thread};

/// The simulated seconds that are watched.
const SECONDS: f64 = 60.0;

pub fn run() -> Table {
    let mut table = Table::new(&[
        "scene",
        "loading, s",
        "first step, ms",
        "median step",
        "slowest step",
        "slowest, at s",
    ]);
    let folder = reference("faults/slow").and_then(|folder| folder.read_dir().ok());
    let mut scenes: Vec<_> = folder.into_iter().flatten().flatten().map(|it| it.path()).collect();
    scenes.sort();
    let shipped = throng_scene::shipped::names().filter(|name| !name.contains('/'));
    for path in scenes.into_iter().chain(shipped.map(PathBuf::from)) {
        let (loading, mut steps) = on_one_thread(|| watch(&path));
        let first = steps[0].0;
        steps.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (slowest, at) = steps[steps.len() - 1];
        table.row([
            path.file_stem().unwrap_or_default().to_string_lossy().into(),
            format!("{loading:.2}"),
            format!("{first:.1}"),
            format!("{:.1}", steps[(steps.len() - 1) / 2].0),
            format!("{slowest:.1}"),
            format!("{at}"),
        ]);
    }
    table
}

/// The seconds of loading, and each step's milliseconds with the time at which it began.
fn watch(path: &Path) -> (f64, Vec<(f64, f64)>) {
    let mut simulation = None;
    let loading = nanoseconds(|| simulation = Some(Simulation::new(load(path)))) / 1e9;
    let (mut simulation, mut steps) = (simulation.expect("it was just made"), Vec::new());
    while simulation.time() < SECONDS && !simulation.finished() {
        let time = simulation.time();
        steps.push((nanoseconds(|| simulation.step()) / 1e6, time));
    }
    (loading, steps)
}
