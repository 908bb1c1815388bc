//! Personality, emotion, knowledge and company, as seen from outside.

use throng_model::emotion::{Emotion, Pair};
use throng_model::frame::Posture;
use throng_model::intervention::Intervention;
use throng_model::random::Stream;
use throng_scene::Scene;
use throng_sim::Simulation;

use crate::playing::{final_figure, final_results, played};
use crate::support::scene;

const PRESETS: &str = r#"{"neutral": 1, "aggressive": 1, "impulsive": 1, "shy": 1, "assertive": 1,
    "active": 1, "tense": 1, "psychoticism": 1, "extraversion": 1, "neuroticism": 1}"#;
const CORRIDOR: &str = r#"floors: [(name: "f", walkable: [Rect((0, 0), (40, 4))])],
    exits: [(name: "end", area: Rect((39, 0), (40, 4)))]"#;

#[test]
fn each_emotion_spreads_over_a_barrier_but_not_through_a_wall() {
    let ends = Pair::ALL.map(|pair| [(pair, pair.high(), 1), (pair, pair.low(), -1)]);
    for (pair, emotion, value) in ends.into_iter().flatten() {
        let mood = format!("{}: {value}", pair.name());
        let fields = format!(
            r#"floors: [(name: "f", walkable: [Rect((0, 0), (6, 4))], obstacles: [Wall([(2.5, 0), (2.5, 4)], 0.05)])],
            barriers: [(name: "rail", from: (3.5, 0), to: (3.5, 4))],
            groups: [(name: "source", place: At([(3, 2)]), mood: ({mood}), goal: Stay),
                (name: "others", place: At([(2, 2), (4, 2)]), goal: Stay)]"#
        );
        let people = played(scene(&fields), 20.0).frame().people;
        assert_eq!(people[1].emotions.level(emotion), 0.0, "{emotion:?}");
        assert!(people[2].emotions.is(emotion), "{emotion:?}");
    }
}

#[test]
fn a_fright_dies_out_in_a_crowd() {
    let crowd = r#"groups: [(name: "a", place: Scatter(40, Rect((0, 0), (10, 4))), goal: Stay)],
        events: [(at: 0, do: Stir(emotion: Stressed, amount: 1, area: Rect((0, 0), (5, 4))))]"#;
    let mut simulation = played(scene(&format!("{CORRIDOR}, {crowd}")), 0.1);
    let mut stressed_at = |seconds| {
        simulation.run_until(seconds);
        simulation.frame().people.iter().filter(|one| one.emotions.is(Emotion::Stressed)).count()
    };
    let counts = [0.1, 8.0, 90.0].map(&mut stressed_at);
    assert!(0 < counts[0] && counts[0] < counts[1] && counts[2] == 0, "{counts:?}");
}

#[test]
fn a_pleasant_stop_leaves_people_happy_relaxed_and_calm() {
    let guest = r#"groups: [(name: "a", place: At([(1, 2)]),
        goal: Visit(stops: [(area: Rect((3, 0), (6, 4)), wait: Fixed(60), pleasure: 1)]))]"#;
    let felt = played(scene(&format!("{CORRIDOR}, {guest}")), 60.0).frame().people[0].emotions;
    assert_eq!(
        felt.active().collect::<Vec<_>>(),
        [Emotion::Happy, Emotion::Relaxed, Emotion::Calm]
    );
}

#[test]
fn a_neutral_crowd_keeps_its_temper_in_a_long_queue() {
    let jam = scene(
        r#"floors: [(name: "f", walkable: [Rect((0, 0), (8, 8)), Rect((8, 3.7), (10, 4.3))])],
        exits: [(name: "door", area: Rect((9, 3.7), (10, 4.3)))],
        groups: [(name: "a", place: Scatter(200, Rect((0, 0), (8, 8))))]"#,
    );
    let figures = final_results(&jam);
    assert!(figures.number(&["emotions", "angry", "peak"]).unwrap() > 0.05);
    for emotion in Emotion::ALL {
        assert_eq!(figures.number(&["emotions", emotion.name(), "people"]), Some(0.0));
    }
}

#[test]
fn those_who_are_told_of_a_locked_door_do_not_walk_up_to_it() {
    let reached_the_door = |range: f32| {
        let fields = format!(
            r#"floors: [(name: "f", walkable: [Rect((-50, 0), (30, 3)), Rect((27, 0), (30, 9))])],
            doors: [(name: "gate", from: (27, 7), to: (30, 7), state: Locked)],
            exits: [(name: "near", area: Rect((27, 8), (30, 9))), (name: "far", area: Rect((-50, 0), (-49, 3)))],
            groups: [(name: "a", place: Source(count: 20, area: Rect((0, 0), (2, 3)), rate: 1))],
            parameters: {{"knowledge.telling_range": {range}}}"#
        );
        final_figure(&scene(&fields), "turned_back")
    };
    assert_eq!(reached_the_door(0.0), 20.0);
    assert!(reached_the_door(2.5) <= 5.0);
}

/// A maze of 5 by 5 rooms with some loops, its exit in one corner.
fn maze(seed: u64) -> String {
    let mut stream = Stream::new(seed, "maze");
    let mut shapes = Vec::new();
    for (x, y) in (0..25).map(|room| (room % 5 * 5, room / 5 * 5)) {
        shapes.push(format!("Rect(({x}, {y}), ({}, {}))", x + 4, y + 4));
        let (west, both) = (y == 0 || x > 0 && stream.uniform() < 0.5, stream.uniform() < 0.15);
        if x > 0 && (west || both) {
            shapes.push(format!("Rect(({}, {}), ({x}, {}.4))", x - 1, y + 1, y + 2));
        }
        if y > 0 && (!west || both) {
            shapes.push(format!("Rect(({}, {}), ({}.4, {y}))", x + 2, y - 1, x + 3));
        }
    }
    format!(
        r#"seed: {seed}, time_limit: 900, floors: [(name: "f", walkable: [{}])],
        exits: [(name: "out", area: Rect((23, 20), (24, 24)))]"#,
        shapes.join(", ")
    )
}

#[test]
fn every_personality_finds_its_way_out_of_a_maze_whether_it_knows_it_or_not() {
    for seed in 1..=6 {
        let set = ["RealSized", "Published"][seed as usize % 2];
        let group = |name, more| {
            format!(
                r#"(name: "{name}", place: Scatter(10, Rect((0, 0), (14, 24))), personality: {PRESETS}, {more})"#
            )
        };
        for group in [
            group("locals", ""),
            group("strangers", "stranger: true"),
            group("families", "stranger: true, party: Of(3)"),
        ] {
            let fields = format!("{}, personality_set: {set}, groups: [{group}]", maze(seed));
            assert_eq!(final_figure(&scene(&fields), "out"), 10.0, "{fields}");
        }
    }
}

#[test]
fn a_stranger_whose_familiar_exit_is_locked_finds_the_other_one_downstairs() {
    let house = scene(
        r#"floors: [(name: "ground", walkable: [Rect((0, 0), (20, 6))]), (name: "top", elevation: 3, walkable: [Rect((0, 10), (20, 16))])],
        stairs: [(name: "stair", lower: "ground", upper: "top", foot: (2, 6), head: (2, 10), width: 1.5)],
        doors: [(name: "gate", floor: "top", from: (17, 10), to: (17, 16), state: Locked)],
        exits: [(name: "bridge", floor: "top", area: Rect((19, 10), (20, 16))), (name: "street", area: Rect((19, 0), (20, 6)))],
        groups: [(name: "a", floor: "top", place: At([(10, 13)]), familiar: ["bridge"])]"#,
    );
    assert_eq!(final_figure(&house, "exits.street.count"), 1.0);
    assert_eq!(final_figure(&house, "turned_back"), 1.0);
}

#[test]
fn families_in_a_crowd_leave_together() {
    let spread = |party: &str| {
        let fields = format!(
            r#"{CORRIDOR}, groups: [(name: "a", place: Scatter(6, Rect((0, 0), (3, 4))), {party})],
            measures: [Line(name: "end", from: (38, 0), to: (38, 4))]"#
        );
        final_figure(&scene(&fields), "measures.end.last")
            - final_figure(&scene(&fields), "measures.end.first")
    };
    assert!(spread("party: Of(6)") < 4.0 && spread("") > 6.0);
}

#[test]
fn a_party_carries_one_who_falls_and_strangers_to_them_walk_on() {
    for (party, out) in [("party: Of(3)", 3), ("", 2)] {
        let fields = format!(
            r#"{CORRIDOR}, groups: [(name: "a", place: At([(1, 1), (1, 2), (1, 3)]), {party})]"#
        );
        let mut simulation = played(scene(&fields), 10.0);
        simulation.intervene(Intervention::Collapse(2)).unwrap();
        assert_eq!(simulation.frame().people[1].posture, Posture::Down);
        simulation.run_until(200.0);
        assert_eq!(simulation.summary().out, out, "{party}");
    }
}

#[test]
fn minds_go_on_the_same_after_a_snapshot() {
    let fields = format!(
        r#"{}, groups: [
            (name: "a", place: Scatter(20, Rect((0, 0), (9, 9))), personality: {PRESETS}, stranger: true, party: Of(2), deadline: Fixed(8)),
            (name: "b", place: At([(1, 1), (6, 6)]), steward: true),
            (name: "c", place: Scatter(8, Rect((5, 5), (9, 9))), personality: {PRESETS}, mingles: true,
                goal: Visit(stops: [(area: Rect((5, 5), (9, 9)), wait: Fixed(30))]))]"#,
        maze(1)
    );
    let (mut first, mut second) = (played(scene(&fields), 12.0), Simulation::new(scene(&fields)));
    second.restore(&first.snapshot());
    first.run_until(50.0);
    second.run_until(50.0);
    assert_eq!(first.state_hash(), second.state_hash());
}

#[test]
fn a_scenes_own_personalities_walk_as_they_are_described() {
    let time = |description: &str| {
        let fields = format!(
            r#"{CORRIDOR}, personalities: [(name: "own", {description})],
            populations: [(name: "alike", kinds: [(speed: Fixed(1.34))])],
            groups: [(name: "a", place: At([(1, 2)]), personality: "own", population: "alike")]"#
        );
        final_figure(&scene(&fields), "last_out")
    };
    assert!((time(r#"like: "shy", speed: 2"#) - 19.0).abs() < 0.7);
    assert!((time("ocean: (extraversion: -1)") - 38.0).abs() < 0.7);
    assert!(time(r#"traits: {"shy": 0.5}"#) > time("") + 3.0);
    assert!(time(r#"pen: {"extraversion": 0.5}"#) < time("") - 3.0);
}

#[test]
fn a_wrong_description_of_a_mind_is_refused_with_its_cause() {
    for (fields, cause) in [
        (r#"personalities: [(name: "shy")]"#, "already a personality"),
        (r#"personalities: [(name: "x", traits: {"shyy": 1})]"#, "`shy`"),
        (r#"personalities: [(name: "x", like: "shy", ocean: ())]"#, "only one of"),
        (r#"personalities: [(name: "x", ocean: (openness: 2))]"#, "between -1 and 1"),
        (r#"personalities: [(name: "x", thresholds: {"angry": (0.6, 0.2)})]"#, "between 0.6 and 1"),
        (r#"groups: [(name: "a", place: At([]), mingles: true)]"#, "must be `Visit`"),
        (r#"groups: [(name: "a", place: At([]), party: Of(0))]"#, "between 1 and 50"),
        (r#"groups: [(name: "a", place: At([]), familiar: ["ned"])]"#, "no exit `ned`"),
        ("signs: [(at: (1, 1), to: (1, 9))]", "outside the walkable area"),
    ] {
        let error = Scene::from_ron(&format!("(version: 1, {CORRIDOR}, {fields})"))
            .unwrap_err()
            .to_string();
        assert!(error.contains(cause), "{fields}: {error}");
    }
}
