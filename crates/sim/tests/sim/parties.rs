//! Parties that meet the other features: collapses, alarms, queues, escalators and shelters.

use throng_scene::Scene;

use crate::fire::{EAST, rooms, storeys};
use crate::playing::{figure, played};

/// Two people together, of whom the second is the slower.
fn pair(both: &str, rest: &str) -> Scene {
    rooms(&format!(
        r#"exits: [{EAST}], groups: [
            (name: "quick", place: At([(2, 2.6)]), speed: Fixed(1.4), party: Named("pair"), {both}),
            (name: "slow", place: At([(2, 3.4)]), speed: Fixed(1), party: Named("pair"), {both}),
        ], {rest}"#
    ))
}

#[test]
fn one_who_collapses_before_the_alarm_is_carried_out_after_it() {
    let events = "events: [(at: 1, do: Collapse(2)), (at: 5, do: SoundAlarm())]";
    assert_eq!(played(pair("pre_movement: Fixed(2)", events), 80.0).summary().out, 2);
}

#[test]
fn one_who_is_carried_stays_where_their_helper_collapses() {
    let events = "events: [(at: 1, do: Collapse(1)), (at: 8, do: Collapse(2))]";
    let mut simulation = played(pair("", events), 9.0);
    let before = simulation.frame().people[0].position;
    // The run is over, as both are down.
    (0..100).for_each(|_| simulation.step());
    assert!(before.x > 4.0 && simulation.frame().people[0].position.distance(before) < 0.3);
}

#[test]
fn a_party_in_a_continuum_crowd_carries_one_who_is_down() {
    let scene = pair("navigation: Continuum", "events: [(at: 1, do: Collapse(2))]");
    assert_eq!(played(scene, 80.0).summary().out, 2);
}

#[test]
fn a_party_carries_one_who_is_down_over_an_escalator() {
    let fields = r#"events: [(at: 0, do: Collapse(1))],
        groups: [(name: "pair", floor: "upper", place: At([(16, 1), (17, 1)]), party: Of(2))]"#;
    assert_eq!(played(storeys("Escalator(-0.5)", fields), 80.0).summary().out, 2);
}

#[test]
fn a_whole_party_gets_into_a_small_assembly_point() {
    let scene = rooms(
        r#"assembly_points: [(name: "yard", area: Rect((14, 2), (16, 4)))], events: [(at: 0, do: SoundAlarm())],
        groups: [(name: "family", place: Scatter(5, Rect((1, 1), (4, 5))), party: Of(5),
            pre_movement: Fixed(0), assembly: "yard")]"#,
    );
    assert_eq!(figure(&scene, 80.0, "assembly_points.yard.count"), 5.0);
}

#[test]
fn those_of_a_party_who_are_served_first_still_make_their_visit() {
    let scene = rooms(&format!(
        r#"exits: [{EAST}], services: [(name: "desk", time: Fixed(4), lanes: [(at: (6, 3))])],
        groups: [(name: "family", place: Scatter(4, Rect((1, 1), (3, 5))), party: Of(4), through: ["desk"],
            goal: Visit(stops: [(area: Rect((12, 1), (16, 5)))]))]"#
    ));
    for seed in 1..=4 {
        assert_eq!(played(scene.with_seed(seed), 150.0).summary().out, 4, "seed {seed}");
    }
}

#[test]
fn a_follower_does_not_walk_back_to_a_waypoint_that_they_have_passed() {
    let scene = crate::support::scene(
        r#"floors: [(walkable: [Rect((0, 0), (26, 12))])], exits: [(name: "east", area: Rect((25, 5), (26, 7)))],
        waypoints: [(name: "a", at: (6, 6), links: ["b"]), (name: "b", at: (15, 7), links: ["c"]), (name: "c", at: (22, 6))],
        groups: [(name: "pair", place: At([(3, 6), (2, 6)]), party: Of(2))]"#,
    );
    let mut simulation = throng_sim::Simulation::new(scene);
    while !simulation.finished() {
        simulation.step();
        let people = simulation.frame().people;
        assert!(
            people.iter().all(|one| one.position.x < 20.0 || one.velocity.x > -0.2),
            "{people:?}"
        );
    }
}

#[test]
fn stragglers_who_turn_to_join_their_party_do_not_turn_back_to_a_nearer_door() {
    let mut simulation = throng_sim::Simulation::new(crate::support::scene(
        r#"time_limit: 200,
        floors: [(walkable: [Rect((0, 0), (35, 3)), Rect((0, 3.2), (35, 25)), Rect((15, 3), (17, 3.2)), Rect((32, 3), (34, 3.2))])],
        exits: [(name: "gate", area: Rect((2, 24), (30, 25)))],
        groups: [
            (name: "teacher", place: At([(16, 9)]), party: Named("class"), steward: true),
            (name: "pupils", place: At([(26, 1), (27, 2), (28, 1), (29, 2)]), party: Named("class")),
        ]"#,
    ));
    simulation.run_until(200.0);
    assert!(simulation.summary().out == 5 && simulation.time() < 45.0, "{} s", simulation.time());
}
