//! Queues and services.

use throng_scene::Scene;
use throng_sim::Simulation;

use crate::events::{count_in, hall};
use crate::playing::{number, played, results};
use crate::support::{scene, shipped};

const TWO_LINES: &str =
    "(at: (25, 4), line: [(24, 4), (10, 4)]), (at: (25, 7), line: [(24, 7), (10, 7)])";

/// Thirty people come to a service, whose other fields are `service`.
fn queueing(service: &str, group: &str, rest: &str) -> Scene {
    hall(&format!(
        r#"services: [(name: "desk", {service}), (name: "search", time: Fixed(1), lanes: [(at: (27, 10))])],
        groups: [(name: "guests", place: Source(count: 30, area: Rect((1, 3), (3, 8)), rate: 1), through: ["desk"], {group})], {rest}"#
    ))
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

#[test]
fn nobody_who_has_been_served_makes_for_where_they_came_in() {
    let service = "time: Fixed(1), lanes: [(at: (25, 6), line: [(24, 6), (4, 6)], out: (27, 6))]";
    let mut simulation = Simulation::new(queueing(service, "", ""));
    while simulation.time() < 60.0 {
        simulation.step();
        for person in simulation.frame().people.iter().filter(|it| it.position.x > 26.0) {
            let facts = simulation.inspect(person.id).unwrap().facts;
            assert!(facts.iter().all(|(_, fact)| !fact.starts_with("staying put")), "{facts:?}");
        }
    }
    assert!(number(&simulation.figures(), "services.desk.served") > 10.0);
}

#[test]
fn a_crowd_that_closes_round_a_lines_tail_is_served_as_fast_as_one_that_walks_up() {
    let last_out = |place: &str| {
        let scene = scene(&format!(
            r#"floors: [(walkable: [Rect((0, 0), (30, 20))])],
            exits: [(name: "in", area: Rect((29, 8), (30, 12)))],
            services: [(name: "desk", time: Fixed(1), line: [(17, 10), (7, 10)],
                lanes: [(at: (20, 8.5)), (at: (20, 10)), (at: (20, 11.5))])],
            groups: [(name: "guests", place: {place}, through: ["desk"])]"#
        ));
        number(&results(&scene, 900.0), "last_out")
    };
    let at_once = last_out("Scatter(130, Rect((1, 1), (15, 19)))");
    let by_ones = last_out("Source(count: 130, area: Rect((0, 1), (2, 19)), rate: 3)");
    assert!(at_once < 1.15 * by_ones, "{at_once} s and {by_ones} s");
}
