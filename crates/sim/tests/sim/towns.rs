//! Towns: strollers, aesthetic routes and the stranger.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;
use throng_model::intervention::Intervention;
use throng_scene::Scene;
use throng_sim::Simulation;

use crate::playing::{number, played};
use crate::support::{scene, shipped};

/// Two 100 m blocks side by side, with shops along the eastern street.
const BLOCKS: &str = r#"floors: [(town: (
    streets: [
        (width: 6, along: [(0, 0), (100, 0), (200, 0), (200, 100), (100, 100), (0, 100), (0, 0)]),
        (width: 6, along: [(100, 0), (100, 100)]),
    ],
    buildings: [(height: 9, area: Rect((5, 5), (95, 95)))],
    places: [(class: Shop, at: [(205, 30), (205, 70)]), (class: Building, at: [(50, 50)])],
))]"#;

/// Everyone's position, once a second.
fn play(simulation: &mut Simulation, seconds: u32) -> BTreeMap<u32, Vec<DVec2>> {
    let mut paths = BTreeMap::<u32, Vec<DVec2>>::new();
    for _ in 0..seconds {
        (0..20).for_each(|_| simulation.step());
        for person in simulation.frame().people {
            paths.entry(person.id.0).or_default().push(person.position);
        }
    }
    paths
}

fn strollers(count: u32, habit: &str, more: &str) -> Scene {
    scene(&format!(
        r#"{BLOCKS}, groups: [(name: "all", place: Scatter({count}, Rect((-3, -3), (203, 103))), goal: Stroll({habit}))], {more}"#
    ))
}

#[test]
fn strollers_keep_walking_and_go_where_their_tastes_draw_them() {
    let mean_east = |tastes| {
        let habit = format!("length: Fixed(150), pause: Fixed(0), variety: 0, tastes: {tastes}");
        let mut simulation = Simulation::new(strollers(40, &habit, ""));
        let paths = play(&mut simulation, 240);
        for minute in paths.values().flat_map(|path| path.chunks(60)) {
            assert!(minute.iter().any(|at| at.distance(minute[0]) > 10.0));
        }
        paths.values().flatten().map(|at| at.x).sum::<f64>() / (40.0 * 240.0)
    };
    let (shoppers, others) = (mean_east("(shop: 100)"), mean_east("(shop: 0)"));
    assert!(shoppers > others + 20.0, "{shoppers} {others}");
}

#[test]
fn strollers_turn_back_from_a_barrier_and_keep_clear_of_a_threat() {
    let more = r#"events: [
        (at: 0, do: AddBarrier(name: "works", from: (95, 50), to: (105, 50))),
        (at: 0, do: Threat(name: "dog", at: (200, 50), radius: 4)),
    ]"#;
    let mut simulation =
        Simulation::new(strollers(40, "pause: Fixed(0), tastes: (shop: 100)", more));
    let paths = play(&mut simulation, 240);
    let nearest = |spot: DVec2| {
        paths
            .values()
            .flat_map(|path| &path[30..])
            .map(|at| at.distance(spot))
            .fold(f64::INFINITY, f64::min)
    };
    let dog = DVec2::new(200.0, 50.0);
    assert!(nearest(dog) > 5.0);
    let mut untroubled = Simulation::new(strollers(40, "pause: Fixed(0), tastes: (shop: 100)", ""));
    assert!(
        play(&mut untroubled, 240)
            .values()
            .flat_map(|path| &path[30..])
            .any(|at| at.distance(dog) < 5.0)
    );
    assert!(nearest(DVec2::new(100.0, 50.0)) < 40.0);
    assert!(number(&simulation.figures(), "strolling.longest_stall") < 20.0);
    assert!(paths.values().all(|path| path[180..].iter().any(|at| at.distance(path[180]) > 10.0)));
}

#[test]
fn a_stroll_is_the_same_after_rewinding() {
    let mut simulation = Simulation::new(strollers(
        20,
        "length: Fixed(50), walk: Fixed(20), stranger: [Follow]",
        "",
    ));
    play(&mut simulation, 20);
    let snapshot = simulation.snapshot();
    let first = (play(&mut simulation, 60), number(&simulation.figures(), "paths.others.length"));
    simulation.restore(&snapshot);
    assert_eq!(
        (play(&mut simulation, 60), number(&simulation.figures(), "paths.others.length")),
        first
    );
}

#[test]
fn each_kind_of_stranger_shows_in_one_feature_of_their_path() {
    for (oddity, feature) in [("Follow", "company"), ("Loiter", "standing"), ("Circle", "retraced")]
    {
        let set = format!("groups.0.goal.stranger=[{oddity}]");
        let mut simulation = Simulation::new(shipped("spot-the-stranger", None, &[&set]));
        simulation.run_until(f64::INFINITY);
        let [stranger, others] = ["stranger", "others"]
            .map(|who| number(&simulation.figures(), &format!("paths.{who}.{feature}")));
        assert!(stranger > others + 0.15, "{oddity}: {stranger} {others}");
    }
}

#[test]
fn the_stranger_changes_with_the_seed_and_wrong_accusations_cost_points() {
    let drill = shipped("spot-the-stranger", None, &[]);
    let start = |seed| {
        let mut simulation = Simulation::new(drill.with_seed(seed));
        simulation.step();
        let id = number(&simulation.figures(), "stranger.id") as u32;
        (simulation, id)
    };
    assert!((1..=8).map(|seed| start(seed).1).collect::<BTreeSet<_>>().len() >= 7);
    let (mut simulation, id) = start(1);
    let innocent = id % 200 + 1;
    let scores = [innocent, innocent, id].map(|accused| {
        simulation.intervene(Intervention::Accuse(accused)).unwrap();
        number(&simulation.figures(), "stranger.score")
    });
    assert_eq!(scores, [-25.0, -25.0, 75.0]);
}

#[test]
fn an_aesthetic_walker_keeps_off_the_wall_that_the_shortest_way_hugs() {
    let seconds_by_wall = |navigation| {
        let mut simulation = Simulation::new(scene(&format!(
            r#"floors: [(walkable: [Rect((0, 0), (40, 16))], obstacles: [Rect((8, 0), (11, 10)), Rect((25, 0), (28, 10)), Rect((11, 0), (25, 10))])],
            exits: [(name: "out", area: Rect((37, 0), (39, 1)))],
            groups: [(name: "one", place: At([(2, 2)]), speed: Fixed(1.3), navigation: {navigation})]"#
        )));
        let path = play(&mut simulation, 60).remove(&1).unwrap();
        assert_eq!(simulation.summary().out, 1);
        path.iter().filter(|at| (8.0..28.0).contains(&at.x) && at.y < 10.6).count()
    };
    let (plain, aesthetic) = (seconds_by_wall("Waypoints"), seconds_by_wall("Aesthetic"));
    assert!(plain > 10 && aesthetic < plain / 2, "{plain} {aesthetic}");
}

#[test]
fn an_aesthetic_walker_goes_round_a_door_that_is_locked_between_two_bends() {
    let scene = scene(
        r#"floors: [(walkable: [Rect((0, 0), (24, 16))], obstacles: [Rect((8, 3), (16, 10)), Rect((8, 0), (16, 0.2))])],
        doors: [(name: "door", from: (12, 0.2), to: (12, 3))], exits: [(name: "out", area: Rect((22, 5), (24, 6)))],
        groups: [(name: "one", place: At([(2, 6)]), speed: Fixed(1.3), navigation: Aesthetic)],
        events: [(at: 1, do: Lock("door"))]"#,
    );
    assert_eq!(played(scene, 70.0).summary().out, 1);
}

#[test]
fn a_stroller_who_has_collapsed_does_not_count_as_stalled() {
    let simulation =
        played(strollers(2, "pause: Fixed(0)", "events: [(at: 5, do: Collapse(1))]"), 60.0);
    assert!(number(&simulation.figures(), "strolling.longest_stall") < 20.0);
}
