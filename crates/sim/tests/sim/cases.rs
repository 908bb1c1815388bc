//! The kinds of fault that users of crowd simulators report.

use glam::DVec2;
use throng_model::frame::PersonId;
use throng_scene::Scene;
use throng_sim::Simulation;

use crate::audit::Audit;
use crate::support::scene;

pub const HALL: &str = "floors: [(walkable: [Rect((0, 0), (20, 10))])]";
const BOTH_ENDS: &str = r#"exits: [(name: "west", area: Rect((0, 0), (0.5, 10))), (name: "east", area: Rect((19.5, 0), (20, 10)))]"#;

pub fn audit(fields: &str) -> Audit {
    Audit::new(scene(fields))
}

#[test]
fn two_people_exactly_head_on_pass_each_other() {
    let groups = r#"groups: [
        (name: "a", place: At([(2, 5)]), speed: Fixed(1.3), goal: Exit("east")),
        (name: "b", place: At([(18, 5)]), speed: Fixed(1.3), goal: Exit("west"))]"#;
    audit(&format!("time_limit: 16, {HALL}, {BOTH_ENDS}, {groups}")).empty();
}

#[test]
fn eight_people_on_a_circle_cross_to_the_far_side() {
    let rim =
        (0..8).map(|index| DVec2::from_angle(f64::from(index) * std::f64::consts::FRAC_PI_4) * 5.0);
    let (mut exits, mut groups) = (String::new(), String::new());
    for (index, DVec2 { x, y }) in rim.enumerate() {
        exits += &format!(r#"(name: "{index}", area: Circle(({}, {}), 0.3)),"#, -1.2 * x, -1.2 * y);
        groups += &format!(
            r#"(name: "{index}", place: At([({x}, {y})]), speed: Fixed(1.3), goal: Exit("{index}")),"#
        );
    }
    let floors = "floors: [(walkable: [Rect((-8, -8), (8, 8))])]";
    let summary =
        audit(&format!("time_limit: 20, {floors}, exits: [{exits}], groups: [{groups}]")).empty();
    assert!(summary.exits.values().all(|exit| exit.count == 1));
}

#[test]
fn two_people_on_one_spot_part_the_same_way_every_time() {
    let run = || {
        let mut audit = audit(&format!(
            r#"{HALL}, groups: [(name: "a", place: At([(5, 5), (5, 5)]), goal: Stay)]"#
        ));
        audit.play_until(5.0);
        audit.simulation.frame().people
    };
    let people = run();
    assert!(people[0].position.distance(people[1].position) >= 0.3);
    assert_eq!(people, run());
}

#[test]
fn somebody_carried_behind_a_wall_by_a_stream_still_arrives() {
    let mut audit = audit(
        r#"
        time_limit: 90,
        floors: [(walkable: [Rect((0, 0), (30, 3)), Rect((9, 3), (10, 9)), Rect((9, -4), (10, 0))])],
        exits: [(name: "east", area: Rect((29, 0), (30, 3))), (name: "north", area: Rect((9, 8), (10, 9)))],
        groups: [
            (name: "stream", place: Scatter(50, Rect((1, 0), (9, 3))), speed: Fixed(2), goal: Exit("east")),
            (name: "crosser", place: At([(9.5, -0.5)]), speed: Fixed(0.6), goal: Exit("north")),
        ]"#,
    );
    assert_eq!(audit.empty().exits["north"].count, 1);
}

/// The share of people in the least used quarter of a width.
fn emptiest_quarter(places: &[f64], low: f64, width: f64) -> f64 {
    let count = |quarter: usize| {
        places.iter().filter(|&&at| ((at - low) / width * 4.0) as usize == quarter).count()
    };
    (0..4).map(count).min().unwrap() as f64 / places.len() as f64
}

#[test]
fn a_crowd_uses_the_whole_width_round_a_corner() {
    let mut audit = audit(
        r#"
        floors: [(walkable: [Rect((0, -24), (4, 4)), Rect((0, 0), (20, 4))])],
        exits: [(name: "east", area: Rect((19, 0), (20, 4)))],
        groups: [(name: "crowd", place: Scatter(200, Rect((0, -24), (4, -4))))]"#,
    );
    audit.empty();
    let share = emptiest_quarter(&audit.crossings(5.0), 0.0, 4.0);
    assert!(share > 0.08, "{share}");
}

#[test]
fn a_crowd_uses_the_whole_width_of_a_wide_exit() {
    let mut audit = audit(
        r#"
        floors: [(walkable: [Rect((0, 0), (10, 14)), Rect((10, 4), (13, 10))])],
        exits: [(name: "wide", area: Rect((12, 4), (13, 10)))],
        groups: [(name: "crowd", place: Scatter(100, Rect((0, 0), (8, 14))))]"#,
    );
    audit.empty();
    let share = emptiest_quarter(&audit.crossings(10.5), 4.0, 6.0);
    assert!(share > 0.1, "{share}");
}

#[test]
fn nobody_dithers_on_a_threshold_before_a_sharp_turn() {
    for y in [1.0, 5.0, 9.0] {
        let mut audit = audit(&format!(
            r#"
            floors: [(walkable: [Rect((0, 0), (10, 10)), Rect((10, 4.6), (10.1, 5.4)), Rect((10.1, 0), (11.1, 5.4))])],
            exits: [(name: "south", area: Rect((10.1, 0), (11.1, 0.5)))],
            groups: [(name: "one", place: At([(8, {y})]), speed: Fixed(1.3))]"#
        ));
        audit.empty();
        let path = &audit.paths[&PersonId(1)];
        let passes = path
            .windows(2)
            .filter(|pair| (pair[0].position.x < 10.05) != (pair[1].position.x < 10.05));
        assert_eq!(passes.count(), 1);
        assert!(path[20..].iter().all(|view| view.velocity.length() > 0.3), "they stop, from {y}");
    }
}

#[test]
fn runners_at_the_longest_step_never_cross_a_thin_wall() {
    audit(r#"
        time_step: 0.2,
        floors: [(
            walkable: [Rect((0, 0), (20, 12))],
            obstacles: [Rect((12, 0), (12.05, 5.5)), Rect((12, 6.5), (12.05, 12))],
        )],
        exits: [(name: "behind", area: Rect((12.5, 0), (14, 1)))],
        groups: [(name: "runners", place: Scatter(200, Rect((1, 1), (11, 11))), personality: "aggressive", speed: Fixed(5))]"#)
    .empty();
}

pub fn hall_with(obstacles: &str) -> String {
    format!(
        r#"floors: [(walkable: [Rect((0, 0), (20, 10))], obstacles: [{obstacles}])], {BOTH_ENDS},
        groups: [(name: "crowd", place: Scatter(30, Rect((1, 1), (6, 9))), goal: Exit("east"))]"#
    )
}

#[test]
fn the_winding_of_an_obstacle_does_not_change_the_run() {
    let hash =
        |corners: &str| audit(&hall_with(&format!("Polygon([{corners}])"))).empty().state_hash;
    assert_eq!(hash("(9, 3), (12, 4), (11, 7), (8, 6)"), hash("(8, 6), (11, 7), (12, 4), (9, 3)"));
}

#[test]
fn boxes_that_touch_merge_and_a_bow_tie_is_refused_with_its_place() {
    let hash = |obstacles| audit(&hall_with(obstacles)).empty().state_hash;
    assert_eq!(
        hash("Rect((8, 3), (10, 5)), Rect((10, 3), (12, 5)), Rect((14, 8), (16, 13))"),
        hash("Rect((8, 3), (12, 5)), Rect((14, 8), (16, 10))")
    );
    let bow_tie = hall_with("Polygon([(8, 2), (12, 6), (12, 2), (8, 6)])");
    let error = Scene::from_ron(&format!("(version: 1, {bow_tie})")).unwrap_err().to_string();
    assert!(error.contains("crosses itself at (10, 4)"), "{error}");
}

#[test]
fn people_wait_their_turn_at_a_source_that_is_too_small() {
    let source = r#"groups: [(name: "flood", place: Source(count: 100, area: Rect((2, 4), (3, 5)), rate: 20), goal: Exit("east"))]"#;
    let mut audit = audit(&format!("{HALL}, {BOTH_ENDS}, {source}"));
    let early = audit.play_until(5.0);
    assert!(early.waiting > 50 && early.inside > 5, "{early:?}");
    assert_eq!(audit.empty().people, 100);
}

#[test]
fn a_walker_gets_through_people_who_stand_and_they_stay_near_their_places() {
    let mut audit = audit(
        r#"
        time_limit: 60,
        floors: [(walkable: [Rect((0, 0), (20, 3))])],
        exits: [(name: "east", area: Rect((19, 0), (20, 3)))],
        groups: [(name: "waiting", place: Scatter(30, Rect((8, 0), (12, 3))), goal: Stay), (name: "walker", place: At([(2, 1.5)]))]"#,
    );
    let summary = audit.finish();
    assert!(summary.last_out.is_some_and(|time| time < 30.0), "{summary:?}");
    for path in audit.paths.values().take(30) {
        assert!(path.iter().all(|view| view.position.distance(path[0].position) < 1.0));
    }
}

#[test]
fn people_on_two_floors_do_not_affect_each_other() {
    let ground_path = |upstairs: u32| {
        let mut audit = audit(&format!(
            r#"
            floors: [(name: "low", walkable: [Rect((0, 0), (20, 4))]), (name: "high", walkable: [Rect((0, 0), (20, 4))])],
            exits: [(name: "east", area: Rect((19, 0), (20, 4))), (name: "west", floor: "high", area: Rect((0, 0), (1, 4)))],
            groups: [
                (name: "below", place: Scatter(20, Rect((2, 0), (12, 4)))),
                (name: "above", floor: "high", place: Scatter({upstairs}, Rect((2, 0), (12, 4)))),
            ]"#
        ));
        audit.empty();
        audit.paths.into_values().take(20).collect::<Vec<_>>()
    };
    assert!(ground_path(0) == ground_path(60));
}

#[test]
fn widening_a_door_keeps_the_same_people_in_the_same_places() {
    let start = |top: f64| {
        Simulation::new(scene(&format!(r#"
            floors: [(walkable: [Rect((0, 0), (10, 10)), Rect((10, 4), (12, {top}))])],
            exits: [(name: "door", area: Rect((11, 4), (12, {top})))],
            groups: [(name: "crowd", place: Scatter(80, Rect((1, 1), (9, 9))), population: "imo", personality: {{"shy": 1, "active": 2}})]"#)))
        .frame()
    };
    assert_eq!(start(5.0), start(6.5));
}

#[test]
fn a_scatter_of_six_a_square_metre_fits_and_one_more_is_refused() {
    let text = |count| {
        format!(
            r#"(version: 1, floors: [(walkable: [Rect((0, 0), (5, 5))])], groups: [(name: "crowd", place: Scatter({count}, Rect((0, 0), (5, 5))), goal: Stay)])"#
        )
    };
    for seed in 1..=5 {
        assert_eq!(
            Simulation::new(Scene::from_ron(&text(150)).unwrap().with_seed(seed)).summary().inside,
            150
        );
    }
    assert!(Scene::from_ron(&text(151)).unwrap_err().to_string().contains("do not fit"));
}

#[test]
fn people_see_each_other_across_the_end_of_a_stair() {
    let fields = r#"
        floors: [(name: "low", walkable: [Rect((0, 0), (14, 6))]), (name: "high", walkable: [Rect((0, 0), (14, 6))])],
        stairs: [(name: "flight", lower: "low", upper: "high", foot: (4, 3), head: (9, 3), width: 1.5)],
        exits: [(name: "street", area: Rect((0, 0), (1, 6)))],
        groups: [(name: "crowd", floor: "high", place: Scatter(60, Rect((0, 0), (14, 6))))]"#;
    let mut audit = audit(fields);
    while !audit.simulation.finished() {
        audit.play_until(audit.simulation.time() + 0.2);
        let people = audit.simulation.frame().people;
        for (a, b) in people.iter().flat_map(|a| people.iter().map(move |b| (a, b))) {
            let is_level = a.id < b.id && (a.height - b.height).abs() < 0.5;
            assert!(!is_level || a.position.distance(b.position) > 0.299, "{a:?} {b:?}");
        }
    }
    audit.empty();
}
