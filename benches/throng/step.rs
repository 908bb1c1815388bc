//! The whole step, beside the peer's avoidance alone and beside JuPedSim.

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use throng::Scene;

use crate::avoidance::peer;
use crate::counterflow::{Avoidance, Layout, walk};
use crate::crowds::{counterflow, load, step_cost, under_way};
use crate::measure::{Table, nanoseconds, on_one_thread};

const PEOPLE: u32 = 10_000;
/// Throng and the peer take turns, so that a busy machine slows both alike.
const ROUNDS: u32 = 10;
const STEPS_A_SECOND: u32 = 20;

pub fn run() -> Table {
    let mut table = Table::new(&[
        "scene",
        "Throng, ns a person a step",
        "the peer's avoidance alone",
        "times as fast",
        "people in real time on one thread",
    ]);
    let mixed =
        r#"personality: {"neutral": 1, "aggressive": 1, "impulsive": 1, "shy": 1, "tense": 1}"#;
    let market =
        std::env::var_os("THRONG_DATA").map(|data| PathBuf::from(data).join("cases/market.ron"));
    let scenes = [
        ("open counterflow, 1 /m²", counterflow(PEOPLE, 1.0, ""), 2.0),
        ("dense jam, 4 /m²", counterflow(PEOPLE, 4.0, ""), 2.0),
        ("mixed personalities, 1 /m²", counterflow(PEOPLE, 1.0, mixed), 2.0),
        market.map_or_else(
            || ("station", load("station"), 20.0),
            |path| ("a real market square", load(path), 10.0),
        ),
        ("burning tower", load("office-tower"), 120.0),
        ("stadium", load("stadium"), 2.0),
    ];
    for (name, scene, start) in scenes {
        let [own, other] = on_one_thread(|| race(scene, start));
        table.row([
            name.to_owned(),
            format!("{own:.0}"),
            format!("{other:.0}"),
            format!("{:.1}", other / own),
            format!("{:.0}", (1e6 / own / f64::from(STEPS_A_SECOND)).floor() * 1e3),
        ]);
    }
    table
}

fn race(scene: Scene, start: f64) -> [f64; 2] {
    let mut simulation = under_way(scene, start);
    let (mut crowd, mut avoidance) = (Layout::USUAL.crowd(), Avoidance::default());
    let mut totals = [0.0; 2];
    for _ in 0..ROUNDS {
        totals[0] += step_cost(&mut simulation, STEPS_A_SECOND);
        totals[1] += nanoseconds(|| (0..3).for_each(|_| _ = std::hint::black_box(peer(&crowd))))
            / (3 * crowd.len()) as f64;
        for _ in 0..10 {
            let velocities = avoidance.choose(&crowd, Default::default());
            walk(&mut crowd, velocities);
        }
    }
    totals.map(|total| total / f64::from(ROUNDS))
}

pub fn beside_jupedsim() -> Table {
    let mut table = Table::new(&[
        "processor seconds for a simulated second",
        "JuPedSim",
        "Throng",
        "times as fast",
    ]);
    let figures = match on_one_thread(race_jupedsim) {
        Some([other, own]) => {
            [format!("{other:.2}"), format!("{own:.3}"), format!("{:.0}", other / own)]
        }
        None => ["set THRONG_PYTHON to a Python with JuPedSim", "", ""].map(String::from),
    };
    table.row([&["10,000 people in counterflow".to_owned()], &figures[..]].concat());
    table
}

/// JuPedSim's and Throng's processor seconds for a simulated second, after a first second each.
fn race_jupedsim() -> Option<[f64; 2]> {
    const TURNS: u32 = 20;
    const STEPS: u32 = 4;
    let mut python = Command::new(std::env::var_os("THRONG_PYTHON").unwrap_or("python3".into()))
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/jupedsim_counterflow.py"))
        .arg(PEOPLE.to_string())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .ok()?;
    let (mut orders, mut answers) =
        (python.stdin.take()?, BufReader::new(python.stdout.take()?).lines());
    let mut jupedsim = move |seconds: f64| {
        writeln!(orders, "{seconds}").ok()?;
        answers.next()?.ok()?.parse::<f64>().ok()
    };
    let mut simulation = under_way(counterflow(PEOPLE, 1.0, ""), 1.0);
    let turn = f64::from(STEPS) / f64::from(STEPS_A_SECOND);
    let totals = jupedsim(1.0).and_then(|_| {
        (0..TURNS).try_fold([0.0; 2], |[other, own], _| {
            let taken = nanoseconds(|| (0..STEPS).for_each(|_| simulation.step())) * 1e-9;
            Some([other + jupedsim(turn)?, own + taken])
        })
    });
    // The script ends when its input is closed.
    drop(jupedsim);
    python.wait().ok()?;
    Some(totals?.map(|total| total / (f64::from(TURNS) * turn)))
}
