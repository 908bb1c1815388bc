//! `throng replay`, and the report's hand calculation.

use serde_json::Value;

use crate::program::{Desk, ROOM};
use crate::support::data;

fn recorded_room() -> Desk {
    let desk = Desk::new();
    desk.write("room.ron", ROOM);
    desk.run("run room.ron --trajectories walk.csv");
    desk
}

#[test]
fn a_replay_matches_the_run_that_it_came_from_and_tells_a_slower_crowd_apart() {
    let desk = recorded_room();
    let error = |options: &str| {
        let results = desk.json(&format!("replay walk.csv --scene room.ron --seeds 1..2{options}"));
        assert_eq!((&results["timed"], &results["unfinished"]), (&12.into(), &0.into()));
        results["travel_time"]["error"].as_f64().unwrap()
    };
    assert!(error("").abs() < 0.05, "{}", error(""));
    assert!(error(" --variant slow") > 0.8);
}

#[test]
fn a_replay_that_cannot_be_made_says_why() {
    let desk = recorded_room();
    desk.write("far.txt", "# framerate: 1\n# id frame x/m y/m\n1 0 90 90\n1 1 91 90\n");
    desk.write("still.txt", "# framerate: 1\n# id frame x/m y/m\n1 0 2 2\n1 1 2 2\n");
    desk.write("fast.txt", "# framerate: 25\n# id frame x/m y/m\n1 0 1 2\n1 1 4 2\n");
    for (file, cause) in [
        ("far.txt", "person 1 starts at (90, 90)"),
        ("fast.txt", "75.00 m/s; check the frame rate"),
        ("still.txt", "nobody in it walks"),
    ] {
        let said = desk.ends_with(2, &format!("replay {file} --scene room.ron"));
        assert!(said.err.contains(file) && said.err.contains(cause), "{said:?}");
    }
}

#[test]
fn a_report_names_the_mode_of_flow_and_gives_the_hand_calculation() {
    let desk = recorded_room();
    for (mode, words) in [("Measured", "As measured in experiments"), ("Sfpe", "Held to SFPE")] {
        let results = desk.json(&format!("run room.ron --set flow={mode} --record {mode}.sqlite"));
        // Twelve people at 1.3 × (1.2 − 0.3) a second, and a few seconds of walking.
        assert!(
            (12.5..16.0).contains(&results["hand_calculation"]["time"].as_f64().unwrap()),
            "{results}"
        );
        desk.run(&format!("report {mode}.sqlite -o {mode}.html"));
        let page = desk.read(&format!("{mode}.html"));
        assert!(page.contains(words) && page.contains("gap at (5, 2) on ground"), "{mode}");
    }
}

/// The ends of each kind of run's picture, by the folder that it is in.
const EXITS: [(&str, &[&str]); 4] = [
    ("bi_corridor", &["(-1.5, -7.3), (5.1, -6)", "(-1.5, 6), (5.1, 7.3)"]),
    ("uni_corridor", &["(-1, -6.5), (2.8, -5.5)"]),
    ("corner", &["(-3, 4), (0, 5)"]),
    ("bottleneck", &["(-3.5, -2), (3.5, -1.5)"]),
];

#[test]
#[ignore = "needs THRONG_DATA, with the Jülich trajectories"]
fn replayed_experiments_take_about_as_long_as_they_did() {
    let (folder, desk) = (data("data/juelich"), Desk::new());
    let runs: Vec<Value> =
        serde_json::from_slice(&std::fs::read(folder.join("runs.json")).unwrap()).unwrap();
    let mut errors = Vec::new();
    for run in &runs {
        let file = run["file"].as_str().unwrap();
        let Some((_, exits)) = EXITS.iter().find(|(kind, _)| file.starts_with(kind)) else {
            continue;
        };
        let exits: String = exits
            .iter()
            .enumerate()
            .map(|(n, area)| format!(r#"(name: "{n}", area: Rect({area})), "#))
            .collect();
        std::fs::copy(folder.join(file), desk.path("run.txt")).unwrap();
        desk.write("place.wkt", run["walkable_wkt"].as_str().unwrap());
        desk.write(
            "place.ron",
            format!(
                r#"(version: 1, floors: [(walkable: [File("place.wkt")])], exits: [{exits}],
                groups: [(name: "participants", place: At([]), speed: Normal(1.48, 0.2))])"#
            ),
        );
        let times = &desk.json(&format!("replay run.txt --scene place.ron --fps {}", run["fps"]))["travel_time"];
        let [real, simulated, error] =
            ["real", "simulated", "error"].map(|key| times[key].as_f64().unwrap());
        println!("| {file} | {real:.1} | {simulated:.1} | {:+.0} % |", 100.0 * error);
        errors.push(error.abs());
    }
    let mean = errors.iter().sum::<f64>() / errors.len() as f64;
    println!("mean error {:.1} %", 100.0 * mean);
    assert_eq!(errors.len(), 14);
    assert!(mean < 0.08 && errors.iter().all(|&error| error < 0.25), "{errors:.2?}");
}
