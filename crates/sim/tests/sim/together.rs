//! How parties walk, and what walking together costs.

use glam::DVec2;
use throng_model::frame::PersonView;

use crate::audit::Audit;
use crate::playing::{final_results, mean_figure, number, played};
use crate::support::scene;

const BOTH_ENDS: &str = r#"exits: [(name: "west", area: Rect((-15, -15), (-14, 15))), (name: "east", area: Rect((14, -15), (15, 15)))]"#;

/// Each with `PARTY` where the groups' party goes.
fn places() -> [(&'static str, String); 5] {
    let rows: String = (0..6).map(|row| format!("Rect((0, {row}), (6.24, {row}.45)), ")).collect();
    let seats = (0..6).map(|row| {
        let seats: String = (0..12)
            .map(|seat| format!("({:.2}, {row}.225), ", 0.26 + 0.52 * f64::from(seat)))
            .collect();
        format!(r#"(name: "row {row}", place: At([{seats}]), PARTY), "#)
    });
    [
        ("corridor", format!(
            r#"floors: [(walkable: [Rect((-15, 0), (15, 2.4))])], {BOTH_ENDS},
            groups: [(name: "a", place: Scatter(40, Rect((-12, 0), (-1, 2.4))), goal: Exit("east"), PARTY),
                (name: "b", place: Scatter(40, Rect((1, 0), (12, 2.4))), goal: Exit("west"), PARTY)]"#
        )),
        ("crossing", r#"floors: [(walkable: [Rect((-15, -1.5), (15, 1.5)), Rect((-1.5, -15), (1.5, 15))])],
            exits: [(name: "north", area: Rect((-1.5, 14), (1.5, 15))), (name: "east", area: Rect((14, -1.5), (15, 1.5)))],
            groups: [(name: "a", place: Scatter(60, Rect((-14, -1.5), (-3, 1.5))), goal: Exit("east"), PARTY),
                (name: "b", place: Scatter(60, Rect((-1.5, -14), (1.5, -3))), goal: Exit("north"), PARTY)]"#.into()),
        ("door", r#"floors: [(walkable: [Rect((0, -5), (10, 5)), Rect((10, -0.45), (10.3, 0.45)), Rect((10.3, -5), (18, 5))])],
            exits: [(name: "out", area: Rect((17, -5), (18, 5)))], groups: [(name: "a", place: Scatter(100, Rect((0, -5), (10, 5))), PARTY)]"#.into()),
        ("stair", r#"floors: [(name: "low", walkable: [Rect((0, -3), (6, 3))]), (name: "high", walkable: [Rect((11, -4), (19, 4))])],
            stairs: [(name: "stair", lower: "low", upper: "high", foot: (6, 0), head: (11, 0), width: 1.2)],
            exits: [(name: "out", area: Rect((0, -3), (1, 3)))],
            groups: [(name: "a", floor: "high", place: Scatter(60, Rect((12, -4), (19, 4))), PARTY)]"#.into()),
        ("seat rows", format!(
            r#"floors: [(walkable: [Rect((6.24, 0), (7.44, 12)), {rows}])], exits: [(name: "out", area: Rect((6.24, 11), (7.44, 12)))],
            groups: [{}]"#,
            seats.collect::<String>()
        )),
    ]
}

#[test]
fn parties_take_at_most_half_as_long_again_as_single_people() {
    for (place, fields) in places() {
        let time = |party: &str| {
            let scene = scene(&fields.replace("PARTY", party));
            assert_eq!(mean_figure(&scene, 3, "inside"), 0.0, "{place} {party}");
            mean_figure(&scene, 3, "last_out")
        };
        let alone = time("");
        let ratios = [2, 3, 4, 5].map(|size| time(&format!("party: Of({size})")) / alone);
        println!("{place}: {ratios:.2?}");
        assert!(ratios.iter().all(|&ratio| ratio <= 1.5), "{place}: {ratios:.2?}");
    }
}

/// How far some people stretch from west to east, and from south to north.
fn extent(people: &[PersonView]) -> DVec2 {
    let places = || people.iter().map(|one| one.position);
    places().reduce(DVec2::max).unwrap() - places().reduce(DVec2::min).unwrap()
}

fn field_and_passage(groups: &str) -> throng_scene::Scene {
    scene(&format!(
        r#"floors: [(walkable: [Rect((0, -6), (20, 6)), Rect((20, -0.4), (28, 0.4)), Rect((28, -6), (60, 6))])],
        exits: [(name: "out", area: Rect((59, -6), (60, 6)))], groups: [{groups}]"#
    ))
}

/// The extent of everybody once the first of them has come to each `x`.
fn extents_at<const N: usize>(scene: throng_scene::Scene, marks: [f64; N]) -> [DVec2; N] {
    let mut simulation = played(scene, 0.0);
    marks.map(|x| {
        while simulation.frame().people.iter().all(|one| one.position.x < x) {
            assert!(!simulation.finished());
            simulation.step();
        }
        extent(&simulation.frame().people)
    })
}

#[test]
fn a_party_walks_abreast_in_the_open_in_file_in_a_passage_and_abreast_again_after_it() {
    let party =
        field_and_passage(r#"(name: "a", place: Scatter(3, Rect((0, -1), (3, 1))), party: Of(3))"#);
    for seed in 1..=5 {
        let [open, passage, after] = extents_at(party.with_seed(seed), [14.0, 27.0, 50.0]);
        for abreast in [open, after] {
            assert!(abreast.x < 0.9 && (1.0..2.1).contains(&abreast.y), "seed {seed}: {abreast}");
        }
        assert!(passage.y < 0.5 && passage.x < 4.0, "seed {seed}: {passage}");
    }
}

#[test]
fn a_party_keeps_together_under_every_navigation() {
    for navigation in ["Waypoints", "Continuum", "ContinuumWithOrca", "Planner", "Aesthetic"] {
        let one = |speed: f32, y: f32| {
            format!(
                r#"(name: "{speed}", place: At([(2, {y})]), speed: Fixed({speed}), navigation: {navigation}, party: Named("a"))"#
            )
        };
        let [apart] =
            extents_at(field_and_passage(&[one(0.7, 1.0), one(1.5, -1.0)].join(", ")), [52.0]);
        assert!(apart.length() < 3.5, "{navigation}: {apart}");
    }
}

#[test]
fn a_teacher_leads_a_class_from_the_front() {
    let class = field_and_passage(
        r#"(name: "class", place: Scatter(20, Rect((3, -3), (8, 3))), population: "children", party: Named("a")),
        (name: "teacher", place: At([(1, 0)]), party: Named("a"))"#,
    );
    for seed in 1..=3 {
        let mut audit = Audit::new(class.with_seed(seed));
        let people = std::iter::repeat_with(|| {
            audit.play_until(audit.simulation.time() + 1.0);
            audit.simulation.frame().people
        });
        let people = people.take(400).find(|people| people[20].position.x > 50.0).unwrap();
        assert!(
            people.iter().all(|child| child.position.x < people[20].position.x + 1.0),
            "seed {seed}"
        );
        assert!(extent(&people).x < 14.0, "seed {seed}: {}", extent(&people));
    }
}

#[test]
fn a_party_is_served_one_by_one_and_passes_a_one_way_gate_together() {
    let family = scene(
        r#"floors: [(walkable: [Rect((0, 0), (20, 8)), Rect((2, 8), (4, 12))])], exits: [(name: "out", area: Rect((2, 11), (4, 12)))],
        doors: [(name: "gate", from: (2, 8.5), to: (4, 8.5), only_towards: (3, 10))],
        services: [(name: "desk", time: Fixed(8), lanes: [(at: (16, 3), line: [(15, 3), (8, 3)])])],
        groups: [(name: "family", place: Scatter(4, Rect((0, 0), (3, 4))), party: Of(4), through: ["desk"])],
        measures: [Line(name: "gate", from: (2, 9), to: (4, 9))]"#,
    );
    for seed in 1..=5 {
        let figures = final_results(&family.with_seed(seed));
        assert_eq!(number(&figures, "services.desk.served"), 4.0);
        assert!(
            number(&figures, "measures.gate.last") - number(&figures, "measures.gate.first") < 5.0,
            "seed {seed}"
        );
    }
}

#[test]
fn a_party_that_a_one_way_door_has_parted_does_not_dither_at_it() {
    let mut audit = Audit::new(scene(
        r#"floors: [(walkable: [Rect((-10, 6), (0, 8)), Rect((0, 0), (10, 8)), Rect((10, 3), (10.3, 4)), Rect((10.3, 0), (30, 8))])],
        doors: [(name: "gate", from: (10.15, 3), to: (10.15, 4), only_towards: (15, 3))],
        exits: [(name: "west", area: Rect((-10, 6), (-9, 8))), (name: "east", area: Rect((29, 0), (30, 8)))],
        groups: [(name: "parent", place: At([(2, 4)]), party: Named("family")),
            (name: "children", place: At([(12, 4), (13, 5)]), speed: Fixed(1), population: "children", party: Named("family"))]"#,
    ));
    let last_out = audit.empty().last_out.unwrap();
    assert!(last_out < 30.0, "{last_out}");
}

#[test]
fn a_party_midway_between_two_exits_takes_one() {
    let mut audit = Audit::new(scene(
        r#"floors: [(walkable: [Rect((0, 0), (40, 6))])],
        exits: [(name: "west", area: Rect((0, 0), (1, 6))), (name: "east", area: Rect((39, 0), (40, 6)))],
        groups: [(name: "class", place: Scatter(20, Rect((16, 0), (24, 6))), party: Named("class"))]"#,
    ));
    audit.empty();
    let went_west =
        audit.paths.values().filter(|path| path.last().unwrap().position.x < 20.0).count();
    assert!(went_west == 0 || went_west == 20, "{went_west}");
}
