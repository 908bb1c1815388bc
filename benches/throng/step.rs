//! The whole step, beside the peer's avoidance alone.

use throng::Scene;

use crate::avoidance::peer;
use crate::counterflow::{Avoidance, Layout, walk};
use crate::crowds::{counterflow, load, reference, step_cost, under_way};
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
    let market = reference("cases/market.ron");
    // Each with the time by which its crowd has mixed.
    let scenes = [
        ("open counterflow, 1 /m²", counterflow(PEOPLE, 1.0, ""), 30.0),
        ("dense jam, 4 /m²", counterflow(PEOPLE, 4.0, ""), 30.0),
        ("mixed personalities, 1 /m²", counterflow(PEOPLE, 1.0, mixed), 30.0),
        market.map_or_else(
            || ("station", load("station"), 20.0),
            |path| ("a real market square", load(path), 10.0),
        ),
        ("burning tower", load("office-tower"), 120.0),
        ("stadium", load("stadium"), 10.0),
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
