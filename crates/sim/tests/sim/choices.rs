//! The one rule that chooses among ways.

use glam::{DVec2, dvec2};
use throng_model::frame::PersonView;

use crate::audit::Audit;
use crate::playing::{final_figure, final_results, number};
use crate::support::scene;

/// How often a walk goes back on itself, by its stretches of 1.5 m.
fn reversals(path: &[PersonView]) -> usize {
    let mut marks = vec![path[0].position];
    for view in path {
        if view.position.distance(marks[marks.len() - 1]) > 1.5 {
            marks.push(view.position);
        }
    }
    let bearings: Vec<DVec2> =
        marks.windows(2).map(|pair| (pair[1] - pair[0]).normalize()).collect();
    let mut course = bearings.first().copied().unwrap_or_default();
    let mut turns_round = |bearing: &DVec2| {
        let is_reversal = bearing.dot(course) < -0.2;
        course = if is_reversal { *bearing } else { course.lerp(*bearing, 0.3).normalize() };
        is_reversal
    };
    bearings.iter().filter(|bearing| turns_round(bearing)).count()
}

#[test]
fn a_crowd_in_one_corner_uses_the_far_exits_too_and_nobody_paces_between_them() {
    for knowledge in ["", r#"familiar: ["a", "b", "c", "d"]"#] {
        let hall = scene(&format!(
            r#"floors: [(walkable: [Rect((0, 0), (22, 18)), Rect((-2, 1), (24, 2)), Rect((-2, 16), (24, 17))])],
            exits: [(name: "a", area: Rect((-2, 1), (-1, 2))), (name: "b", area: Rect((-2, 16), (-1, 17))),
                (name: "c", area: Rect((23, 1), (24, 2))), (name: "d", area: Rect((23, 16), (24, 17)))],
            groups: [(name: "all", place: Scatter(280, Rect((0, 0), (10, 8.5))), {knowledge})]"#
        ));
        for seed in 1..=3 {
            let mut audit = Audit::new(hall.with_seed(seed));
            // One door alone would take 150 s.
            assert!(audit.empty().last_out < Some(100.0), "seed {seed} {knowledge}");
            let most = audit.paths.values().map(|path| reversals(path)).max();
            assert!(most <= Some(2), "{most:?} turns in seed {seed} {knowledge}");
        }
    }
}

#[test]
fn a_crowd_spreads_over_a_line_of_gates_whatever_its_temper() {
    for personality in ["neutral", "aggressive"] {
        let figures = final_results(&scene(&format!(
            r#"floors: [(walkable: [Rect((0, 0), (16, 8)), Rect((0, 9), (16, 16)), {}])],
            doors: [{}], exits: [(name: "out", area: Rect((14, 14), (16, 16)))],
            groups: [(name: "all", personality: "{personality}", place: Source(count: 150, area: Rect((13, 0), (16, 3)), rate: 2))]"#,
            (5..10).map(|x| format!("Rect(({x}, 8), ({x}.6, 9)), ")).collect::<String>(),
            (5..10)
                .map(|x| format!(
                    r#"(name: "{x}", from: ({x}, 8.5), to: ({x}.6, 8.5), flow_limit: 0.4), "#
                ))
                .collect::<String>(),
        )));
        // All five gates take 75 s, and three 125 s.
        let last = number(&figures, "last_out");
        assert!(last < 115.0, "{personality}: {last} s");
    }
}

#[test]
fn a_slow_door_is_left_for_a_quick_one_farther_off() {
    let by_far_door = |limit: &str| {
        let fields = format!(
            r#"floors: [(walkable: [Rect((0, 0), (14, 8)), Rect((1, 8), (2.2, 10)), Rect((12, 8), (13.2, 10))])],
            doors: [(name: "door", from: (1, 8.2), to: (2.2, 8.2), {limit})],
            exits: [(name: "near", area: Rect((1, 9), (2.2, 10))), (name: "far", area: Rect((12, 9), (13.2, 10)))],
            groups: [(name: "all", place: Source(count: 40, area: Rect((0, 0), (3, 2)), rate: 1))]"#
        );
        final_figure(&scene(&fields), "exits.far.count")
    };
    assert_eq!(by_far_door(""), 0.0);
    assert!(by_far_door("flow_limit: 0.2") > 24.0);
}

#[test]
fn a_vehicle_that_is_parked_across_a_gate_sends_people_to_another() {
    for navigation in ["Waypoints", "Continuum", "Planner", "Aesthetic"] {
        let figures = final_results(&scene(&format!(
            r#"time_limit: 90, exits: [(name: "out", area: Rect((0, 13), (4, 14)))],
            floors: [(walkable: [Rect((0, 0), (18, 7)), Rect((0, 7.4), (18, 14)), Rect((2, 7), (4, 7.4)), Rect((14, 7), (16, 7.4))])],
            vehicles: [(name: "lorry", size: (7, 2.4, 3), path: [(time: 0, at: (-5, 5.7)), (time: 2, at: (3, 5.7))], then: Stay)],
            groups: [(name: "all", start: 3, navigation: {navigation}, place: At([(3, 1), (4, 1)]))]"#
        )));
        assert_eq!(number(&figures, "out"), 2.0, "{navigation}");
    }
}

#[test]
fn people_keep_out_of_an_exit_that_is_not_theirs_and_cross_it_only_if_they_must() {
    for (north, keeps_out) in [(6, true), (10, false)] {
        let mut audit = Audit::new(scene(&format!(
            r#"floors: [(walkable: [Rect((0, 0), (24, 10))])],
            exits: [(name: "own", area: Rect((23, 2), (24, 4))), (name: "other", area: Rect((10, 0), (13, {north})))],
            groups: [(name: "all", goal: Exit("own"), place: At([(1, 3)]))]"#
        )));
        assert_eq!(audit.empty().exits["own"].count, 1);
        let is_in = |view: &PersonView| {
            view.position.cmpgt(dvec2(10.0, 0.0)).all()
                && view.position.cmplt(dvec2(13.0, north.into())).all()
        };
        assert_eq!(!audit.paths.values().flatten().any(is_in), keeps_out);
    }
}

#[test]
fn a_queue_that_winds_between_ropes_is_entered_at_its_tail() {
    let figures = final_results(&scene(
        r#"floors: [(walkable: [Rect((0, 0), (18, 10))])], exits: [(name: "out", area: Rect((17, 0), (18, 3)))],
        barriers: [(name: "a", from: (5, 4), to: (12, 4)), (name: "b", from: (6, 5), to: (12, 5)),
            (name: "c", from: (5, 6), to: (11, 6)), (name: "d", from: (5, 4), to: (5, 6)), (name: "e", from: (12, 5), to: (12, 7))],
        services: [(name: "desk", time: Fixed(4), lanes: [(at: (13, 4.5), line: [(12, 4.5), (5.5, 4.5), (5.5, 5.5), (11, 5.5)])])],
        groups: [(name: "all", through: ["desk"], place: Source(count: 12, area: Rect((11, 0), (14, 1)), rate: 0.5))],
        measures: [Line(name: "tail", from: (10, 5), to: (10, 6))]"#,
    ));
    assert_eq!([number(&figures, "out"), number(&figures, "measures.tail.count")], [12.0, 12.0]);
}

#[test]
fn most_obey_an_announcement_and_one_that_names_no_exit_means_the_nearest() {
    let by_near_exit = |announcement: &str| {
        let fields = format!(
            r#"floors: [(walkable: [Rect((0, 0), (60, 20))])], events: [(at: 0, do: {announcement})],
            exits: [(name: "near", area: Rect((0, 0), (1, 20))), (name: "far", area: Rect((59, 0), (60, 20)))],
            groups: [(name: "all", goal: Exit("far"), pre_movement: Fixed(2), place: Scatter(200, Rect((4, 0), (20, 20))))]"#
        );
        final_figure(&scene(&fields), "exits.near.count")
    };
    assert_eq!(by_near_exit("SoundAlarm()"), 0.0);
    for announcement in ["Announce()", r#"Announce(exit: "near")"#] {
        assert!((140.0..180.0).contains(&by_near_exit(announcement)), "{announcement}");
    }
}

#[test]
fn somebody_who_is_told_of_a_fire_does_not_sit_out_a_long_pre_movement() {
    let figures = final_results(&scene(
        r#"time_limit: 60, floors: [(walkable: [Rect((0, 0), (8, 8)), Rect((6, 8), (8, 12)), Rect((6, 10), (40, 12))])],
        exits: [(name: "out", area: Rect((39, 10), (40, 12)))], events: [(at: 0, do: Threat(name: "fire", at: (1, 1), radius: 0.5))],
        groups: [(name: "witness", place: At([(4, 4)])), (name: "idle", place: At([(25, 11.6), (26, 11.6), (26, 10.4)]), pre_movement: Fixed(900))]"#,
    ));
    assert_eq!(number(&figures, "groups.idle.out"), 3.0);
}

#[test]
fn somebody_who_lies_in_a_doorway_is_stepped_over() {
    for navigation in ["Waypoints", "Continuum", "Planner"] {
        let figures = final_results(&scene(&format!(
            r#"time_limit: 120, floors: [(walkable: [Rect((0, 0), (6, 6)), Rect((6, 2.7), (9, 3.3))])],
            exits: [(name: "out", area: Rect((8, 2.7), (9, 3.3)))], events: [(at: 0, do: Collapse(1))],
            groups: [(name: "casualty", place: At([(6.5, 3)])), (name: "all", navigation: {navigation}, place: Scatter(8, Rect((0, 0), (4, 6))))]"#
        )));
        assert_eq!([number(&figures, "out"), number(&figures, "down")], [8.0, 1.0], "{navigation}");
    }
}

#[test]
fn those_in_a_full_dead_end_get_out_past_those_who_want_in() {
    let closet = scene(
        r#"floors: [(walkable: [Rect((0, -4), (7.8, 4)), Rect((7.8, -0.6), (8, 0.6)), Rect((8, -1), (10, 1))])],
        exits: [(name: "out", area: Rect((0, -4), (0.5, 4)))],
        groups: [(name: "all", place: Scatter(70, Rect((1, -4), (7, 4))), goal: Visit(stops: [(area: Rect((9, -1), (10, 1)))]))]"#,
    );
    for seed in 1..=3 {
        Audit::new(closet.with_seed(seed)).empty();
    }
}
