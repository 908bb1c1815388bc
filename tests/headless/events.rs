//! Queues, audiences, phases, stewards and crush.

use throng::{Figures, Intervention, LoadOptions, Point, Posture, RunOptions, Scene, Simulation};

use crate::support::scene;

/// A hall with an exit at each end.
const HALL: &str = r#"floors: [(walkable: [Rect((0, 0), (30, 12))])], time_step: 0.1,
    exits: [(name: "east", area: Rect((29, 0), (30, 12))), (name: "west", area: Rect((0, 11), (1, 12)))],"#;
const TWO_LINES: &str =
    "(at: (25, 4), line: [(24, 4), (10, 4)]), (at: (25, 7), line: [(24, 7), (10, 7)])";

fn hall(fields: &str) -> Scene {
    scene(&format!("{HALL} {fields}"))
}

fn results(scene: &Scene, until: f64) -> Figures {
    let mut options = RunOptions::default();
    options.until = Some(until);
    throng::run(scene, options, |_| {}).unwrap()
}

#[track_caller]
fn number(figures: &Figures, path: &str) -> f64 {
    figures
        .number(&path.split('.').collect::<Vec<_>>())
        .unwrap_or_else(|| panic!("no figure {path}"))
}

fn played(scene: Scene, until: f64) -> Simulation {
    let mut simulation = Simulation::new(scene);
    simulation.run_until(until);
    simulation
}

fn count_in(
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

/// Thirty people come to a service, whose other fields are `service`.
fn queueing(service: &str, group: &str, rest: &str) -> Scene {
    hall(&format!(
        r#"services: [(name: "desk", {service}), (name: "search", time: Fixed(1), lanes: [(at: (27, 10))])],
        groups: [(name: "guests", place: Source(count: 30, area: Rect((1, 3), (3, 8)), rate: 1), through: ["desk"], {group})], {rest}"#
    ))
}

fn shipped(name: &str, variant: Option<&str>, sets: &[&str]) -> Scene {
    let options = LoadOptions {
        variant: variant.map(Into::into),
        sets: sets.iter().map(|&set| set.into()).collect(),
        seed: None,
    };
    Scene::load(name, &options).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn people_share_two_lines_evenly_and_stand_on_them() {
    let simulation =
        played(queueing(&format!("time: Fixed(500), lanes: [{TWO_LINES}]"), "", ""), 70.0);
    let [south, north] =
        [4.0, 7.0].map(|y| count_in(&simulation, (10.0, y - 0.3), (25.5, y + 0.3)));
    assert!(south + north == 30 && south.abs_diff(north) <= 2, "{south} and {north}");
}

#[test]
fn a_line_a_short_line_and_a_bunch_all_serve_everyone_one_at_a_time() {
    for line in ["[(24, 6), (4, 6)]", "[(24, 6), (22, 6)]", "[]"] {
        let service = format!("time: Fixed(4), lanes: [(at: (25, 6), line: {line}, out: (27, 6))]");
        let figures = results(&queueing(&service, "", ""), 300.0);
        assert_eq!(number(&figures, "services.desk.served"), 30.0, "{line}");
        assert!((130.0..230.0).contains(&number(&figures, "last_out")), "{line}: {figures:?}");
        assert!(number(&figures, "services.desk.peak_queue") > 15.0, "{line}");
    }
}

#[test]
fn a_lane_that_closes_sends_its_line_to_one_that_opens() {
    let events = r#"events: [(at: 0, do: CloseLane("desk", 2)), (at: 50, do: CloseLane("desk", 1)), (at: 50, do: OpenLane("desk", 2))]"#;
    let scene = queueing(&format!("time: Fixed(4), lanes: [{TWO_LINES}]"), "", events);
    assert_eq!(count_in(&played(scene.clone(), 49.0), (20.0, 6.0), (25.0, 8.0)), 0);
    let figures = results(&scene, 300.0);
    assert_eq!(number(&figures, "services.desk.served"), 30.0);
    assert!(number(&figures, "services.desk.switched") > 15.0);
}

#[test]
fn the_aggressive_give_up_sooner_than_the_shy_and_turn_back() {
    let service =
        format!(r#"time: Fixed(8), patience: Fixed(70), turn_back: "west", lanes: [{TWO_LINES}]"#);
    let [aggressive, shy] = ["aggressive", "shy"].map(|personality| {
        let figures =
            results(&queueing(&service, &format!("personality: {personality:?}"), ""), 300.0);
        let gave_up = number(&figures, "services.desk.gave_up");
        assert_eq!(gave_up, number(&figures, "exits.west.count"));
        assert_eq!(gave_up + number(&figures, "services.desk.served"), 30.0);
        gave_up
    });
    assert!(aggressive > 5.0 && shy == 0.0, "{aggressive} and {shy}");
}

#[test]
fn a_share_of_people_get_a_second_check() {
    let service = format!(
        r#"time: Fixed(1), second_check: (service: "search", share: 0.3), lanes: [{TWO_LINES}]"#
    );
    let scene = queueing(&service, "", "");
    let searched = (1..=10)
        .map(|seed| number(&results(&scene.with_seed(seed), 200.0), "services.search.served"));
    let share = searched.sum::<f64>() / 300.0;
    assert!((0.22..0.38).contains(&share), "{share}");
}

#[test]
fn waits_at_two_desks_match_erlangs_formula() {
    let scene = shipped("verification/queue-theory", Some("two desks"), &[]);
    let runs = [1, 2, 3].map(|seed| results(&scene.with_seed(seed), 200_000.0));
    let mean = |name| {
        runs.iter().map(|run| number(run, &format!("services.desks.{name}"))).sum::<f64>() / 3.0
    };
    let turn = 60.0 + mean("mean_step_up");
    let load = 0.02 * turn;
    let ratio = mean("mean_wait") / (turn * load * load / (4.0 - load * load));
    assert!((0.85..1.15).contains(&ratio), "{ratio}");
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

/// A crowd in a dead end 3 m wide presses towards its end wall.
fn dead_end(people: u32, urge: f32, rest: &str) -> Scene {
    scene(&format!(
        r#"floors: [(walkable: [Rect((0, 0), (30, 3))])], foci: [(name: "end", at: (1000, 1.5), area: Rect((0, 0), (30, 3)))],
        groups: [(name: "crowd", place: Scatter({people}, Rect((10, 0), (30, 3))), keenness: Fixed(1), goal: Stay)],
        parameters: {{"venue.most_tolerance": 8}},
        phases: [(name: "press", at: 0, wants: [(watch: "end", urge: {urge})])], {rest}"#
    ))
}

#[test]
fn load_grows_with_the_depth_of_the_crowd_and_packs_the_front_tightest() {
    let measures =
        "measures: [Area(name: \"front\", area: Rect((28, 0), (30, 3)), during: Seconds(50, 60)),
        Area(name: \"back\", area: Rect((22, 0), (24, 3)), during: Seconds(50, 60))]";
    let [shallow, deep] = [40, 220].map(|people| results(&dead_end(people, 0.7, measures), 60.0));
    let loads = [&shallow, &deep].map(|run| number(run, "crowding.load.peak"));
    assert!(loads[1] > 1.5 * loads[0], "{loads:?}");
    let [front, back] =
        ["front", "back"].map(|name| number(&deep, &format!("measures.{name}.density")));
    assert!(front > back && back > 4.0, "{front} and {back}");
}

#[test]
fn a_surge_at_the_back_travels_to_the_front() {
    let mut calm = played(dead_end(220, 0.5, ""), 40.0);
    let mut surged = Simulation::new(calm.scene().clone());
    surged.restore(&calm.snapshot());
    let area = throng::Shape::Rect(Point(0.0, 0.0), Point(24.0, 3.0));
    surged.intervene(Intervention::Surge { area, floor: None }).unwrap();
    // When each stretch of the crowd has been moved a centimetre farther than without the surge.
    let mut reached = [None; 2];
    while calm.time() < 48.0 {
        calm.step();
        surged.step();
        let (before, after) = (calm.frame().people, surged.frame().people);
        for (reached, x) in reached.iter_mut().zip([24.5, 27.5]) {
            let stretch = before
                .iter()
                .zip(&after)
                .filter(|(person, _)| (x..x + 1.0).contains(&person.position.x));
            let shifts: Vec<f64> =
                stretch.map(|(before, after)| after.position.x - before.position.x).collect();
            if shifts.iter().sum::<f64>() > 0.01 * shifts.len() as f64 {
                reached.get_or_insert(calm.time());
            }
        }
    }
    assert!(matches!(reached, [Some(near), Some(far)] if far > near + 0.4), "{reached:?}");
}

#[test]
fn an_overfilled_pen_puts_even_the_shy_down_and_metering_saves_even_the_aggressive() {
    let open =
        results(&shipped("gate-surge", None, &["groups.supporters.personality=\"shy\""]), 300.0);
    assert!(
        number(&open, "measures.pen.peak_density") > 6.0 && number(&open, "down") > 0.0,
        "{open:?}"
    );
    assert_eq!(number(&open, "down"), number(&open, "crowding.crushed"));
    assert!(
        number(&open, "crowding.density.first_over")
            < number(&open, "crowding.load.first_over") + 10.0
    );
    assert!(
        number(&open, "crowding.pressure.seconds_over") > 0.0
            && number(&open, "crowding.falls") > 0.0
    );
    let metered = results(
        &shipped("gate-surge", Some("metered"), &["groups.supporters.personality=\"aggressive\""]),
        200.0,
    );
    assert!(number(&metered, "measures.pen.peak_density") < 4.0, "{metered:?}");
    assert_eq!(number(&metered, "down"), 0.0);
}

#[test]
fn a_calm_crowd_that_jams_a_door_is_not_harmed() {
    let jam = scene(
        r#"crush: true, floors: [(walkable: [Rect((0, 0), (15, 10)), Rect((15, 4.5), (17, 5.5))])],
        exits: [(name: "door", area: Rect((16, 4.5), (17, 5.5)))], groups: [(name: "crowd", place: Scatter(300, Rect((0, 0), (15, 10))))]"#,
    );
    let mut simulation = Simulation::new(jam);
    while !simulation.finished() {
        simulation.run_until(simulation.time() + 1.0);
        assert!(
            simulation
                .frame()
                .people
                .iter()
                .all(|person| person.posture == Posture::Upright && person.dose < 0.05)
        );
    }
    assert_eq!(simulation.summary().out, 300);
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
        ("events: [(at: 1, do: Surge(area: Rect((1, 1), (2, 2))))]".into(), "crush: true"),
    ] {
        let error =
            Scene::from_ron(&format!("(version: 1, {HALL} {fields})")).unwrap_err().to_string();
        assert!(error.contains(cause), "{fields}: {error}");
    }
}
