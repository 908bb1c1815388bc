//! What it costs to plan for many actors at once.

use throng::{RunOptions, Scene, Simulation};

use crate::measure::{Table, nanoseconds, on_one_thread};

/// A yard 50 m by 40 m. Half of the actors start at each end and make for the other, past things to
/// jump, duck under and crawl under, two blocks, two vans and each other.
fn yard(actors: u32) -> Scene {
    let half = actors / 2;
    let text = format!(
        r#"(version: 1, time_limit: 120,
        floors: [(walkable: [Rect((0, 0), (50, 40))], obstacles: [Rect((22, 8), (28, 14)), Rect((22, 26), (28, 32))])],
        barriers: [
            (name: "kerb", from: (15, 0), to: (15, 30), heights: (0, 0.5)),
            (name: "beam", from: (35, 10), to: (35, 40), heights: (1.3, 2)),
            (name: "net", from: (25, 14), to: (25, 26), heights: (0.7, 2)),
        ],
        vehicles: [
            (name: "north", path: [(time: 0, at: (19, -3)), (time: 12, at: (19, 43))], then: Repeat(12)),
            (name: "south", path: [(time: 0, at: (31, 43)), (time: 12, at: (31, -3))], then: Repeat(12)),
        ],
        exits: [(name: "west", area: Rect((0, 0), (1, 40))), (name: "east", area: Rect((49, 0), (50, 40)))],
        groups: [
            (name: "east", place: Scatter({half}, Rect((2, 1), (10, 39))), goal: Exit("east"), navigation: Planner),
            (name: "west", place: Scatter({half}, Rect((40, 1), (48, 39))), goal: Exit("west"), navigation: Planner),
        ])"#
    );
    Scene::from_ron(&text).expect("the scene is valid")
}

pub fn run() -> Table {
    let mut table = Table::new(&[
        "actors",
        "ms to plan for all",
        "ms an actor",
        "nodes a search",
        "searches in the whole run",
        "out",
    ]);
    for actors in [2, 10, 100] {
        let scene = yard(actors);
        let milliseconds = on_one_thread(|| {
            let mut simulation = Simulation::new(scene.clone());
            nanoseconds(|| simulation.step()) / 1e6
        });
        let figures =
            throng::run(&scene, RunOptions::default(), |_| {}).expect("nothing is written");
        let total = |name| {
            ["east", "west"]
                .iter()
                .filter_map(|group| figures.number(&["groups", group, name]))
                .sum::<f64>()
        };
        table.row([
            actors.to_string(),
            format!("{milliseconds:.0}"),
            format!("{:.1}", milliseconds / f64::from(actors)),
            format!("{:.0}", total("nodes") / total("searches")),
            total("searches").to_string(),
            total("out").to_string(),
        ]);
    }
    table
}
