//! Audiences, phases and lines of stewards.

use throng_model::intervention::Intervention;
use throng_model::shape::Point;
use throng_scene::Scene;
use throng_sim::Simulation;

use crate::playing::{number, played, results};
use crate::support::scene;

/// A hall with an exit at each end.
const HALL: &str = r#"floors: [(walkable: [Rect((0, 0), (30, 12))])], time_step: 0.1,
    exits: [(name: "east", area: Rect((29, 0), (30, 12))), (name: "west", area: Rect((0, 11), (1, 12)))],"#;

pub fn hall(fields: &str) -> Scene {
    scene(&format!("{HALL} {fields}"))
}

pub fn count_in(
    simulation: &Simulation,
    (west, south): (f64, f64),
    (east, north): (f64, f64),
) -> usize {
    let people = simulation.frame().people.into_iter();
    people
        .filter(|person| {
            (west..east).contains(&person.position.x) && (south..north).contains(&person.position.y)
        })
        .count()
}

fn show(rest: &str) -> Scene {
    hall(&format!(
        r#"foci: [(name: "stage", at: (30, 6), area: Rect((10, 0), (28, 12))), (name: "screen", at: (0, 0), area: Rect((0, 0), (6, 4)))],
        services: [(name: "bar", time: Fixed(2), lanes: [(at: (8, 11), line: [(7, 11), (3, 11)])])],
        groups: [(name: "fans", place: Source(count: 250, area: Rect((1, 5), (3, 10)), rate: 4))],
        phases: [
            (name: "show", at: 0, wants: [(watch: "stage", trips: [(to: "bar", every: 1000)])]),
            (name: "encore", wants: [(watch: "stage", urge: 0.3)]),
            (name: "exit", delay: Uniform(0, 10)),
        ], {rest}"#
    ))
}

#[test]
fn an_audience_thickens_towards_the_stage_presses_in_for_an_encore_and_leaves_at_the_end() {
    let mut simulation = played(show(""), 130.0);
    let thirds = |simulation: &Simulation| {
        [22.0, 16.0, 10.0].map(|x| count_in(simulation, (x, 0.0), (x + 6.0, 12.0)))
    };
    let [front, middle, back] = thirds(&simulation);
    assert!(
        front > middle && middle > back && front + middle + back > 225,
        "{front}, {middle}, {back}"
    );
    assert_eq!(simulation.summary().out, 0);
    simulation.intervene(Intervention::BeginPhase("encore".into())).unwrap();
    simulation.run_until(160.0);
    let pressed = count_in(&simulation, (22.0, 0.0), (30.0, 12.0));
    assert!(pressed > front + 15, "{pressed} after {front}");
    simulation.intervene(Intervention::BeginPhase("exit".into())).unwrap();
    simulation.run_until(230.0);
    assert_eq!(simulation.summary().out, 250);
}

#[test]
fn people_go_to_the_bar_and_come_back() {
    let figures = results(&show(""), 260.0);
    assert!(number(&figures, "services.bar.served") > 25.0, "{figures:?}");
    assert!(number(&figures, "foci.stage.watching") > 228.0, "{figures:?}");
}

#[test]
fn a_redirect_ends_the_show_for_those_inside_and_those_to_come() {
    let simulation = played(show(r#"events: [(at: 40, do: Redirect(exit: "east"))]"#), 130.0);
    assert_eq!(simulation.summary().out, 250);
}

#[test]
fn stewards_divert_an_audience_to_another_focus() {
    let scene = show(
        r#"posts: [(name: "line", from: (9, 0), to: (9, 12), facing: (0, 6))], events: [(at: 55, do: Divert("line", "screen"))]"#,
    );
    let watching = number(&results(&scene, 100.0), "foci.screen.watching");
    assert!((20.0..70.0).contains(&watching), "{watching}");
}

/// A hundred people walk east, towards a post across the hall.
fn stewarded(order: &str) -> Scene {
    hall(&format!(
        r#"crush: true, posts: [(name: "line", from: (20, 0), to: (20, 12), facing: (0, 6))],
        groups: [(name: "guests", place: Scatter(100, Rect((2, 0), (10, 12))), goal: Exit("east"))],
        phases: [(name: "hurry", at: 0, wants: [(urge: 1)])],
        measures: [Line(name: "past", from: (22, 0), to: (22, 12))], events: [(at: 0, do: {order})]"#
    ))
}

#[test]
fn a_held_crowd_waits_at_ease_until_it_is_released() {
    let scene = stewarded(r#"Hold("line")), (at: 60, do: Release("line")"#);
    let held = results(&scene, 59.0);
    assert_eq!(
        (number(&held, "measures.past.count"), number(&held, "posts.line.held")),
        (0.0, 100.0)
    );
    assert!(number(&held, "crowding.density.peak") < 3.5, "{held:?}");
    assert_eq!(number(&results(&scene, 100.0), "out"), 100.0);
}

#[test]
fn metering_lets_people_through_at_its_rate() {
    for rate in [0.5, 2.0] {
        let flow = number(
            &results(&stewarded(&format!(r#"Meter("line", {rate})"#)), 300.0),
            "measures.past.flow",
        );
        assert!((flow / rate - 1.0).abs() < 0.05, "{flow} for {rate}");
    }
}

#[test]
fn stewards_divert_people_to_another_exit() {
    assert_eq!(
        number(&results(&stewarded(r#"Divert("line", "west")"#), 200.0), "exits.west.count"),
        100.0
    );
}

#[test]
fn people_go_round_a_cordon_that_is_posted_during_the_run() {
    let mut simulation = Simulation::new(hall(
        r#"groups: [(name: "guests", place: Scatter(20, Rect((2, 0), (6, 6))), goal: Exit("east"))]"#,
    ));
    let cordon = || Intervention::Cordon("line".into());
    assert!(simulation.intervene(cordon()).is_err());
    let post = Intervention::PostStewards {
        name: "line".into(),
        from: Point(20.0, 0.0),
        to: Point(20.0, 9.0),
        facing: None,
        floor: None,
    };
    simulation.intervene(post).unwrap();
    simulation.intervene(cordon()).unwrap();
    while !simulation.finished() {
        simulation.step();
        assert_eq!(count_in(&simulation, (19.9, 0.0), (20.1, 9.0)), 0);
    }
    assert_eq!(simulation.summary().out, 20);
}

#[test]
fn an_event_plays_the_same_after_a_rewind() {
    let events = r#"posts: [(name: "line", from: (9, 0), to: (9, 12), facing: (0, 6))], events: [(at: 30, do: Meter("line", 1.3)),
        (at: 50, do: BeginPhase("encore")), (at: 52, do: Surge(area: Rect((10, 0), (28, 12)))), (at: 55, do: Cordon("line"))]"#;
    let mut simulation = played(show(events), 45.0);
    let snapshot = simulation.snapshot();
    simulation.run_until(65.0);
    let first = simulation.state_hash();
    simulation.restore(&snapshot);
    simulation.run_until(65.0);
    assert_eq!(simulation.state_hash(), first);
}

#[test]
fn faulty_events_are_refused_with_the_cause() {
    let service = |fields: &str| format!(r#"services: [(name: "bar", time: Fixed(1), {fields})]"#);
    let place = |place: &str| format!(r#"groups: [(name: "a", place: {place})]"#);
    let lane = "lanes: [(at: (5, 5))]";
    for (fields, cause) in [
        (service("lanes: []"), "at least one lane"),
        (service("lanes: [(at: (5, 5), line: [(4, 5), (-4, 5)])]"), "outside the walkable area"),
        (service(&format!(r#"{lane}, second_check: (service: "bar", share: 1)"#)), "in a circle"),
        (service(lane) + r#", events: [(at: 1, do: OpenLane("bar", 0))]"#, "from 1 to 1"),
        (place(r#"At([]), through: ["bar"]"#), "no service `bar`"),
        (
            place("Profile(count: 5, area: Rect((1, 1), (2, 2)), levels: [(0, 0), (9, 0)])"),
            "a level above 0",
        ),
        (
            place("Profile(count: 5, area: Rect((1, 1), (2, 2)), levels: [(9, 1), (0, 1)])"),
            "in order",
        ),
        (
            place(
                "Trains(area: Rect((1, 1), (2, 2)), rate: 1, loads: [(0, 4000000000), (1, 4000000000)])",
            ),
            "5000000",
        ),
        (r#"phases: [(name: "show", wants: [(), ()])]"#.into(), "the same people"),
        (r#"phases: [(name: "show", wants: [(urge: 2)])]"#.into(), "between 0 and 1"),
        (r#"posts: [(name: "p", from: (1, 1), to: (1, 5), facing: (1, 9))]"#.into(), "one side"),
        (r#"posts: [(name: "p", from: (-1, 1), to: (-1, 5))]"#.into(), "no walkable ground"),
        (
            "crush: false, events: [(at: 1, do: Surge(area: Rect((1, 1), (2, 2))))]".into(),
            "crush: ",
        ),
    ] {
        let error =
            Scene::from_ron(&format!("(version: 1, {HALL} {fields})")).unwrap_err().to_string();
        assert!(error.contains(cause), "{fields}: {error}");
    }
}
