//! Ways that are shut, too narrow or dangerous.

use glam::dvec2;
use throng_model::frame::PersonId;

use crate::audit::length;
use crate::cases::{HALL, audit, hall_with};

#[test]
fn people_reroute_wait_and_leave_as_exits_shut_and_open() {
    let mut audit = audit(
        r#"
        floors: [(walkable: [Rect((0, 0), (40, 6))])],
        exits: [(name: "west", area: Rect((0, 0), (1, 6))), (name: "east", area: Rect((39, 0), (40, 6)))],
        groups: [(name: "crowd", place: Scatter(30, Rect((10, 0), (16, 6))))],
        events: [(at: 1, do: Close("west")), (at: 10, do: Close("east")), (at: 70, do: Open("west"))]"#,
    );
    audit.play_until(25.0);
    let turned =
        audit.simulation.frame().people.iter().filter(|person| person.position.x > 20.0).count();
    assert!(turned > 20, "{turned}");
    let shut_in = audit.play_until(69.0);
    assert_eq!((shut_in.inside, shut_in.out), (30, 0));
    assert!(shut_in.stranded > 0);
    assert_eq!(audit.empty().exits["west"].count, 30);
}

#[test]
fn people_go_round_a_fire_on_the_straight_line_to_the_exit() {
    let mut audit = audit(
        r#"
        time_limit: 120,
        floors: [(walkable: [Rect((0, 0), (30, 12))])],
        exits: [(name: "east", area: Rect((29, 5), (30, 7)))],
        fires: [(name: "fire", at: (18, 6), age: 600, radius: 2)],
        vents: [(name: "sky", area: Rect((0, 0), (30, 12)))],
        groups: [(name: "crowd", place: Scatter(20, Rect((1, 4), (5, 8))))]"#,
    );
    assert_eq!(audit.empty().down, 0);
    let nearest = audit
        .paths
        .values()
        .flatten()
        .map(|view| view.position.distance(dvec2(18.0, 6.0)))
        .fold(f64::MAX, f64::min);
    assert!(nearest > 2.0, "{nearest}");
}

#[test]
fn nobody_is_routed_through_a_gap_that_their_body_cannot_pass() {
    let walk = |radius: f64| {
        let mut audit = audit(&format!(
            r#"
            floors: [(walkable: [Rect((0, 0), (20, 10))], obstacles: [Rect((10, 0.5), (10.2, 8.5))])],
            exits: [(name: "east", area: Rect((19, 0), (20, 1)))],
            groups: [(name: "one", place: At([(1, 0.6)]), radius: Fixed({radius}))]"#
        ));
        audit.empty();
        length(&audit.paths[&PersonId(1)])
    };
    assert!(walk(0.2) < 19.0);
    assert!(walk(0.35) > 23.0);
}

#[test]
fn somebody_with_no_way_out_is_reported() {
    let summary =
        audit(&format!("time_limit: 30, {}", hall_with("Rect((10, 0), (10.2, 9.8))"))).finish();
    assert_eq!((summary.inside, summary.stranded), (30, 30));
}

#[test]
fn people_go_round_a_barrier_that_is_dropped_in_their_way() {
    let drop = r#"events: [(at: 2, do: AddBarrier(name: "fence", from: (12, 0), to: (12, 8)))]"#;
    let mut audit = audit(&format!("time_limit: 90, {}, {drop}", hall_with("")));
    audit.empty();
    assert!(audit.crossings(12.0).iter().all(|&y| y > 8.0));
}

#[test]
fn people_follow_waypoints_placed_by_hand_and_go_back_from_a_locked_door() {
    let mut audit = audit(
        r#"
        time_limit: 120,
        floors: [(walkable: [Rect((0, 0), (30, 12))], obstacles: [Rect((8, 2), (22, 10))])],
        doors: [(name: "south door", from: (20, 0), to: (20, 2), state: Locked)],
        exits: [(name: "east", area: Rect((29, 0), (30, 3)))],
        waypoints: [
            (name: "start", at: (4, 6), links: ["south-west", "north-west"]),
            (name: "south-west", at: (7, 1), links: ["end"]),
            (name: "north-west", at: (7, 11), links: ["north-east"]),
            (name: "north-east", at: (24, 11), links: ["end"]),
            (name: "end", at: (27, 1)),
        ],
        groups: [(name: "one", place: At([(1, 8)]), speed: Fixed(1.3))]"#,
    );
    audit.empty();
    let passes = |x, y| {
        audit.paths[&PersonId(1)].iter().position(|view| view.position.distance(dvec2(x, y)) < 1.6)
    };
    assert!(
        passes(4.0, 6.0).is_some()
            && passes(4.0, 6.0) < passes(7.0, 1.0)
            && passes(7.0, 1.0) < passes(24.0, 11.0)
    );
}

#[test]
fn the_end_of_an_opened_barrier_shuts_nobody_into_a_corner() {
    let fields = r#"barriers: [(name: "fence", from: (5, 5), to: (0.2, 0.2))],
        exits: [(name: "east", area: Rect((19, 0), (20, 10)))],
        groups: [(name: "one", place: At([(0.17, 0.17)]))],
        events: [(at: 0, do: Open("fence"))]"#;
    audit(&format!("time_limit: 60, {HALL}, {fields}")).empty();
}

/// Two rooms and a corridor 0.5 m wide between them, half of which a barrier shuts.
const HALF_BARRED: &str = r#"
    floors: [(walkable: [Rect((0, 0), (10, 10)), Rect((10, 4.75), (20, 5.25)), Rect((20, 0), (25, 10))])],
    barriers: [(name: "fence", from: (15, 4), to: (15, 5))],
    exits: [(name: "east", area: Rect((24, 0), (25, 10)))]"#;

#[test]
fn a_corridor_that_a_barrier_half_shuts_is_passed_once_it_opens() {
    for finding in ["", "navigation: Continuum", "stranger: true"] {
        let mut audit = audit(&format!(
            r#"time_limit: 120, {HALF_BARRED},
            groups: [(name: "one", place: At([(8, 5)]), radius: Fixed(0.22), {finding})],
            events: [(at: 15, do: Open("fence"))]"#
        ));
        audit.play_until(15.0);
        assert!(audit.crossings(15.0).is_empty(), "{finding}");
        audit.empty();
    }
}

#[test]
fn a_barrier_that_shuts_again_leaves_too_little_room_again() {
    let mut audit = audit(
        r#"time_limit: 60,
        floors: [(walkable: [Rect((0, 0), (20, 10))], obstacles: [Rect((10, 1), (10.2, 8.5))])],
        barriers: [(name: "fence", from: (10.1, 1), to: (10.1, 0.25))],
        exits: [(name: "east", area: Rect((19, 0), (20, 1)))],
        groups: [(name: "one", place: At([(1, 0.3)]))],
        events: [(at: 0, do: Open("fence")), (at: 2, do: Close("fence"))]"#,
    );
    audit.empty();
    assert!(audit.crossings(10.1)[0] > 8.5);
}

#[test]
fn a_pillar_before_a_narrow_door_does_not_shut_it() {
    let fields = r#"
        floors: [(walkable: [Rect((0, 0), (10, 10)), Rect((10, 4.7), (10.2, 5.3)), Rect((10.2, 0), (15, 10))],
            obstacles: [Rect((8.6, 4.6), (9, 5))])],
        doors: [(name: "door", from: (10.1, 4.7), to: (10.1, 5.3))],
        exits: [(name: "east", area: Rect((14, 0), (15, 10)))],
        groups: [(name: "one", place: At([(6, 6)]), radius: Fixed(0.22))]"#;
    audit(&format!("time_limit: 30, {fields}")).empty();
}
