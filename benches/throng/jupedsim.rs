//! The whole step beside JuPedSim's, in the open and on a real plan.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::json;
use throng::Scene;
use throng_scene::goal::Ending;
use throng_scene::placement::Spots;

use crate::crowds::{counterflow, load, reference, under_way};
use crate::measure::{Table, nanoseconds, on_one_thread};

/// The two take turns of this many simulated seconds, from the first figure to the second.
const TURN: f64 = 0.2;
const TIMED: [f64; 2] = [5.0, 10.0];
/// How often each decides in a simulated second, by default.
const DECISIONS: [f64; 2] = [100.0, 10.0];

pub fn run() -> Table {
    let mut table = Table::new(&[
        "processor seconds for a simulated second",
        "JuPedSim",
        "Throng",
        "times as fast",
        "times as fast for each decision",
    ]);
    let open = ("10,000 people in counterflow", counterflow(10_000, 1.0, ""));
    let market = reference("cases/market.ron").map(|path| ("a real market square", load(path)));
    for (name, scene) in [open].into_iter().chain(market) {
        let Some([other, own]) = on_one_thread(|| race(scene)) else {
            println!("Set THRONG_PYTHON to a Python with JuPedSim.");
            break;
        };
        table.row([
            name.to_owned(),
            format!("{other:.2}"),
            format!("{own:.3}"),
            format!("{:.0}", other / own),
            format!("{:.1}", other / DECISIONS[0] / (own / DECISIONS[1])),
        ]);
    }
    table
}

/// A scene of one floor, whose people all start where its first group does.
fn describe(scene: &Scene) -> serde_json::Value {
    let local =
        |ring: &Vec<glam::DVec2>| Vec::from_iter(ring.iter().map(|&at| at - scene.plan.origin));
    let outline = |area: &throng_geometry::Region| local(&area.polygons()[0][0]);
    let Spots::Within(start) = &scene.groups[0].placement.spots else {
        panic!("the benchmark's crowds are scattered");
    };
    let parts = scene.plan.floors[0].walkable.polygons().iter();
    let walkable = parts.max_by_key(|rings| rings[0].len()).expect("the scene has ground");
    json!({
        "walkable": Vec::from_iter(walkable.iter().map(local)),
        "exits": Vec::from_iter(scene.plan.exits.iter().map(|exit| outline(&exit.zone.whole))),
        "start": outline(&start.whole),
        "people": scene.groups.iter().map(|group| group.placement.count).sum::<u32>(),
        "by_nearest_exit": scene.groups[0].goal.ending == Ending::AnyExit,
    })
}

/// JuPedSim's and Throng's processor seconds for a simulated second.
fn race(scene: Scene) -> Option<[f64; 2]> {
    let mut python = Command::new(std::env::var_os("THRONG_PYTHON").unwrap_or("python3".into()))
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/jupedsim_peer.py"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .ok()?;
    let (mut orders, mut answers) =
        (python.stdin.take()?, BufReader::new(python.stdout.take()?).lines());
    writeln!(orders, "{}", describe(&scene)).ok()?;
    let mut jupedsim = move |seconds: f64| {
        writeln!(orders, "{seconds}").ok()?;
        answers.next()?.ok()?.parse::<f64>().ok()
    };
    let ([start, end], mut simulation) = (TIMED, under_way(scene, TIMED[0]));
    let steps = (TURN / simulation.scene().time_step).round() as u32;
    let totals = jupedsim(start).and_then(|_| {
        (0..((end - start) / TURN).round() as u32).try_fold([0.0; 2], |[other, own], _| {
            let taken = nanoseconds(|| (0..steps).for_each(|_| simulation.step())) * 1e-9;
            Some([other + jupedsim(TURN)?, own + taken])
        })
    });
    // The script ends when its input is closed.
    drop(jupedsim);
    python.wait().ok()?;
    Some(totals?.map(|total| total / (end - start)))
}
