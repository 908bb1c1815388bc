//! Continuum crowds.

use throng_model::frame::PersonView;
use throng_model::intervention::Intervention;
use throng_model::shape::Point;
use throng_sim::Simulation;

use crate::audit::Audit;
use crate::support::scene;

const BOTH: [&str; 2] = ["Continuum", "ContinuumWithOrca"];

/// A field 40 m by 24 m, which a crowd crosses from west to east.
pub fn field(navigation: &str, floor: &str, more_groups: &str, fields: &str) -> Audit {
    Audit::new(scene(&format!(
        r#"time_limit: 150, parameters: {{"emotion.effect": 0}},
        floors: [(walkable: [Rect((0, 0), (40, 24))], {floor})],
        exits: [(name: "east", area: Rect((39, 10), (40, 14)))],
        groups: [
            (name: "crowd", place: Scatter(30, Rect((1, 9), (5, 15))), navigation: {navigation}),
            {more_groups}
        ], {fields}"#
    )))
}

/// How many of the crowd pass the middle of the field within 4 m of its centre line.
fn through_the_middle(mut audit: Audit) -> usize {
    let summary = audit.play_until(70.0);
    assert_eq!(summary.groups["crowd"].out, 30);
    audit.paths.retain(|_, path| path[0].group == 0);
    audit.crossings(20.0).iter().filter(|&&y| (y - 12.0).abs() < 4.0).count()
}

/// The mean over people of ((with − against)/(with + against))², among the others in a strip 1 m wide
/// and 10 m long around them. It is 1 for pure lanes, and near 0 for a mixed crowd.
fn lane_order(people: &[PersonView], group: impl Fn(&PersonView) -> u32) -> f64 {
    let order = |own: &PersonView| {
        let is_near = |other: &&PersonView| {
            let offset = (other.position - own.position).abs();
            other.id != own.id && offset.x < 5.0 && offset.y < 0.5
        };
        let signs: Vec<f64> = people
            .iter()
            .filter(is_near)
            .map(|other| if group(other) == group(own) { 1.0 } else { -1.0 })
            .collect();
        (!signs.is_empty()).then(|| (signs.iter().sum::<f64>() / signs.len() as f64).powi(2))
    };
    let orders: Vec<f64> = people
        .iter()
        .filter(|own| (own.position.x - 60.0).abs() < 15.0)
        .filter_map(order)
        .collect();
    orders.iter().sum::<f64>() / orders.len() as f64
}

#[test]
fn a_mixed_counterflow_sorts_itself_into_lanes() {
    for (navigation, seed) in
        BOTH.into_iter().flat_map(|navigation| [1, 2].map(|seed| (navigation, seed)))
    {
        let group = |name| {
            format!(
                r#"(name: "{name}", place: Scatter(400, Rect((5, 0), (115, 8))), goal: Exit("{name}"), navigation: {navigation})"#
            )
        };
        let mut simulation = Simulation::new(scene(&format!(
            r#"seed: {seed}, floors: [(walkable: [Rect((0, 0), (120, 8))])],
            exits: [(name: "east", area: Rect((119, 0), (120, 8))), (name: "west", area: Rect((0, 0), (1, 8)))],
            groups: [{}, {}]"#,
            group("east"),
            group("west")
        )));
        let before = lane_order(&simulation.frame().people, |person| person.group);
        simulation.run_until(30.0);
        let people = simulation.frame().people;
        let after = lane_order(&people, |person| person.group);
        // The same places with the groups dealt out afresh: bunching alone would not score.
        let shuffled = lane_order(&people, |person| person.id.0 % 2);
        let speed = people.iter().map(|person| f64::from(person.velocity.x.abs())).sum::<f64>()
            / people.len() as f64;
        println!(
            "{navigation}, seed {seed}: {before:.2} to {after:.2}, shuffled {shuffled:.2}, at {speed:.2} m/s"
        );
        assert!(before < 0.25 && shuffled < 0.25 && after > 0.6 && speed > 0.6);
    }
}

#[test]
fn a_crowd_goes_round_a_jam_a_steep_hill_and_mud_but_otherwise_straight() {
    let jam = r#"(name: "jam", place: Scatter(270, Circle((20, 12), 5)), goal: Stay)"#;
    let hill = "terrain: [Hill(at: (20, 12), radius: 8, height: 5)]";
    let mud = "discomfort: [(area: Circle((20, 12), 4.5), level: 3)]";
    for navigation in BOTH {
        let cases = [("", "", ""), ("", jam, ""), (hill, "", ""), ("", "", mud)];
        let counts = cases.map(|(floor, groups, fields)| {
            through_the_middle(field(navigation, floor, groups, fields))
        });
        println!("{navigation}: {counts:?} through the middle");
        assert!(counts[0] >= 28 && counts[1..] == [0; 3]);
    }
}

#[test]
fn discomfort_on_a_schedule_is_avoided_from_before_it_starts_and_not_after_it_ends() {
    let count = |during| {
        through_the_middle(field(
            "Continuum",
            "",
            "",
            &format!("discomfort: [(area: Circle((20, 12), 4.5), level: 10, during: {during})]"),
        ))
    };
    assert_eq!(count("(9, 100)"), 0);
    assert!(count("(100, 200)") >= 28 && count("(0, 1)") >= 28);
}

#[test]
fn a_crowd_keeps_clear_of_a_fire() {
    let mut audit = field(
        "Continuum",
        "",
        "",
        r#"fires: [(name: "bin", at: (20, 12), age: 100)], vents: [(name: "sky", area: Rect((0, 0), (40, 24)))]"#,
    );
    audit.empty();
    assert!(audit.crossings(20.0).iter().all(|y| (y - 12.0).abs() > 1.0));
}

#[test]
fn a_crowd_shuns_a_smoky_passage_unless_it_does_not_mind_smoke() {
    let through_the_smoke = [4, 0].map(|smoke| {
        let mut audit = Audit::new(scene(&format!(
            r#"parameters: {{"continuum.smoke": {smoke}, "emotion.effect": 0}},
            floors: [(walkable: [Rect((0, 0), (40, 24))], obstacles: [Rect((10, 0), (30, 10.5)), Rect((10, 13.5), (30, 21))])],
            doors: [
                (name: "in", from: (10, 10.5), to: (10, 13.5), state: Closed),
                (name: "out", from: (30, 10.5), to: (30, 13.5), state: Closed),
            ],
            fires: [(name: "bin", at: (20, 13.3), age: 60, radius: 0.5)],
            exits: [(name: "east", area: Rect((39, 10), (40, 14)))],
            groups: [(name: "crowd", start: 30, place: Scatter(30, Rect((1, 9), (5, 15))), navigation: Continuum)]"#
        )));
        audit.play_until(70.0);
        audit.crossings(20.0).iter().filter(|&&y| y < 14.0).count()
    });
    assert!(through_the_smoke[0] == 0 && through_the_smoke[1] > 25, "{through_the_smoke:?}");
}

#[test]
fn nobody_heads_the_wrong_way_through_a_one_way_door() {
    let wall = "obstacles: [Wall([(20, 2), (20, 11)], 0.2), Wall([(20, 13), (20, 24)], 0.2)]";
    for navigation in ["Continuum", "Planner"] {
        for (x, is_with_them) in [(30, true), (10, false)] {
            let door = format!(
                r#"doors: [(name: "door", from: (20, 11), to: (20, 13), only_towards: ({x}, 12))]"#
            );
            let mut audit = field(navigation, wall, "", &door);
            audit
                .simulation
                .intervene(Intervention::SetParameter("planner.budget".into(), 2000.0))
                .unwrap();
            audit.empty();
            assert_eq!(
                audit.crossings(20.0).iter().any(|&y| y > 2.0),
                is_with_them,
                "{navigation}"
            );
        }
    }
}

#[test]
fn a_thin_wall_holds_at_any_cell_size_and_everyone_finds_its_door() {
    let wall = "obstacles: [Wall([(20, 0), (20, 20)], 0.02), Wall([(20, 21), (20, 24)], 0.02)]";
    for cell in [0.25, 0.5, 2.0, 7.0] {
        let mut audit = field("Continuum", wall, "", "");
        audit
            .simulation
            .intervene(Intervention::SetParameter("continuum.cell_size".into(), cell))
            .unwrap();
        audit.empty();
        assert!(
            audit.crossings(20.0).iter().all(|y| (20.0..21.0).contains(y)),
            "cells of {cell} m"
        );
    }
}

#[test]
fn a_crowd_turns_at_once_from_a_locked_door_and_from_a_new_barrier() {
    let wall = "obstacles: [Wall([(20, 2), (20, 11)], 0.2), Wall([(20, 13), (20, 24)], 0.2)]";
    let door = r#"doors: [(name: "door", from: (20, 11), to: (20, 13))]"#;
    let barrier = Intervention::AddBarrier {
        name: "tape".into(),
        from: Point(19.0, 5.0),
        to: Point(19.0, 24.0),
        floor: None,
    };
    for (change, highest) in [(Intervention::Lock("door".into()), 2.0), (barrier, 5.0)] {
        let mut audit = field("Continuum", wall, "", door);
        audit.play_until(3.0);
        audit.simulation.intervene(change).unwrap();
        audit.empty();
        assert!(
            audit.crossings(if highest < 5.0 { 20.0 } else { 19.0 }).iter().all(|&y| y < highest)
        );
    }
}

#[test]
fn a_continuum_crowd_takes_the_stairs_and_makes_its_stops() {
    let mut audit = Audit::new(scene(
        r#"floors: [(name: "ground", walkable: [Rect((0, 0), (20, 10))]), (name: "upper", walkable: [Rect((0, 0), (20, 10))])],
        stairs: [(name: "stair", lower: "ground", upper: "upper", foot: (6, 5), head: (12, 5), width: 1.6)],
        exits: [(name: "out", area: Rect((19, 0), (20, 2)))],
        groups: [(name: "visitors", place: Scatter(15, Rect((15, 6), (19, 9))), navigation: Continuum,
            goal: Visit(stops: [(area: Rect((1, 1), (4, 9)), floor: "upper", wait: Fixed(30))]))]"#,
    ));
    audit.empty();
    assert!(
        audit
            .paths
            .values()
            .all(|path| { path.iter().any(|view| view.surface == 1 && view.position.x < 4.0) })
    );
}

#[test]
fn with_more_goals_than_fields_everyone_still_reaches_their_own() {
    let exit =
        |n: u32| format!(r#"(name: "{n}", area: Rect((149, {}), (150, {}))),"#, 9 * n, 9 * n + 2);
    let group = |n: u32| {
        format!(
            r#"(name: "{n}", place: Scatter(3, Rect((130, 40), (140, 70))), goal: Exit("{n}"), navigation: Continuum),"#
        )
    };
    let mut simulation = throng_sim::Simulation::new(crate::support::scene(&format!(
        "time_limit: 120, floors: [(walkable: [Rect((0, 0), (150, 110))])], exits: [{}], groups: [{}]",
        String::from_iter((0..12).map(exit)),
        String::from_iter((0..12).map(group)),
    )));
    simulation.run_until(120.0);
    assert_eq!(simulation.departures().len(), 36);
    assert!(simulation.departures().iter().all(|left| left.exit == left.group));
}
