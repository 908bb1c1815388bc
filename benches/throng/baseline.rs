//! What a simulated second costs the program, beside what it costs the one that `THRONG_BASELINE` names.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::crowds::reference;
use crate::measure::Table;

pub fn run() -> Table {
    let mut table = Table::new(&[
        "scene",
        "until, s",
        "ms for a simulated second",
        "baseline's",
        "times as fast",
    ]);
    let Some((baseline, scenes)) =
        std::env::var_os("THRONG_BASELINE").zip(std::env::var_os("THRONG_BASELINE_SCENES"))
    else {
        println!(
            "Set THRONG_BASELINE to another `throng`, and THRONG_BASELINE_SCENES to its scenes."
        );
        return table;
    };
    let own = |name: &str| Some(PathBuf::from(&scenes).join(name));
    for (scene, until, rounds) in [
        (own("office-tower.ron"), 480, 3),
        (own("stadium.ron"), 40, 1),
        (reference("cases/market.ron"), 160, 5),
        (own("concert.ron"), 1400, 1),
    ] {
        let Some(scene) = scene else { continue };
        let programs = [Path::new(env!("CARGO_BIN_EXE_throng")), Path::new(&baseline)];
        let mut rounds: Vec<_> =
            (0..rounds).map(|_| programs.map(|program| cost(program, &scene, until))).collect();
        rounds.sort_by(|a, b| (a[1] / a[0]).total_cmp(&(b[1] / b[0])));
        let [own, other] = rounds[rounds.len() / 2];
        table.row([
            scene.file_stem().unwrap_or_default().to_string_lossy().into(),
            until.to_string(),
            format!("{own:.1}"),
            format!("{other:.1}"),
            format!("{:.2}", other / own),
        ]);
    }
    table
}

/// The milliseconds of stepping for a simulated second, on one thread, as the program itself times them.
fn cost(program: &Path, scene: &Path, until: u32) -> f64 {
    let flags = ["--json", "--threads", "1", "--until", &until.to_string()];
    let run = Command::new(program).arg("run").arg(scene).args(flags).output().expect("it starts");
    let results: serde_json::Value = serde_json::from_slice(&run.stdout).expect("it gives results");
    let figure = |key: &str| results[key].as_f64().expect("every run has this figure");
    1e3 * figure("step_wall_seconds") / figure("time")
}
