//! Continuum crowds, terrain and vehicles.

use throng::{Frame, Intervention, LoadOptions, PersonView, Point, Posture, Scene, Simulation};

use crate::audit::{Audit, length};
use crate::support::scene;

const BOTH: [&str; 2] = ["Continuum", "ContinuumWithOrca"];

/// A field 40 m by 24 m, which a crowd crosses from west to east.
fn field(navigation: &str, floor: &str, more_groups: &str, fields: &str) -> Audit {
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
    audit
        .crossings(20.0)
        .iter()
        .filter(|&&y| (y - 12.0).abs() < 4.0)
        .count()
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
            .map(|other| {
                if group(other) == group(own) {
                    1.0
                } else {
                    -1.0
                }
            })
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
    for (navigation, seed) in BOTH
        .into_iter()
        .flat_map(|navigation| [1, 2].map(|seed| (navigation, seed)))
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
        let speed = people
            .iter()
            .map(|person| f64::from(person.velocity.x.abs()))
            .sum::<f64>()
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
    let passages = "obstacles: [Rect((10, 0), (30, 10.5)), Rect((10, 13.5), (30, 21))]";
    let fields = r#"fires: [(name: "bin", at: (20, 13.3), age: 60, radius: 0.1)],
        doors: [(name: "in", from: (10, 10.5), to: (10, 13.5), state: Closed), (name: "out", from: (30, 10.5), to: (30, 13.5), state: Closed)]"#;
    let counts = [4.0, 0.0].map(|smoke| {
        let mut audit = field("Continuum", passages, "", fields);
        audit
            .simulation
            .intervene(Intervention::SetParameter("continuum.smoke".into(), smoke))
            .unwrap();
        audit
            .simulation
            .intervene(Intervention::SetParameter("continuum.danger".into(), 20.0))
            .unwrap();
        audit.play_until(60.0);
        audit.crossings(20.0).iter().filter(|&&y| y < 14.0).count()
    });
    println!("{counts:?} through the smoke");
    assert!(counts[0] < 5 && counts[1] > 20);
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
            .intervene(Intervention::SetParameter(
                "continuum.cell_size".into(),
                cell,
            ))
            .unwrap();
        audit.empty();
        assert!(
            audit
                .crossings(20.0)
                .iter()
                .all(|y| (20.0..21.0).contains(y)),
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
            audit
                .crossings(if highest < 5.0 { 20.0 } else { 19.0 })
                .iter()
                .all(|&y| y < highest)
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
    ))
    .with_stairs();
    audit.empty();
    assert!(audit.paths.values().all(|path| {
        path.iter()
            .any(|view| view.surface == 1 && view.position.x < 4.0)
    }));
}

#[test]
fn everybody_steps_aside_before_a_vehicle_comes_and_continuum_crowds_do_so_earliest() {
    let van =
        r#"vehicles: [(name: "van", path: [(time: 0, at: (80, 12)), (time: 25, at: (-20, 12))])]"#;
    let seconds_to_spare = ["Waypoints", "ContinuumWithOrca", "Continuum"].map(|navigation| {
        let mut audit = field(navigation, "", "", van);
        audit.empty();
        // When each person who was in its way left it for good, against when its front reached them.
        let spare = audit.paths.values().filter_map(|path| {
            let meeting = (0..)
                .zip(path)
                .position(|(step, view)| view.position.x > 77.5 - 0.2 * f64::from(step + 1))?;
            let last_in_its_way = path[..=meeting]
                .iter()
                .rposition(|view| (view.position.y - 12.0).abs() < 1.2)?;
            Some((meeting - last_in_its_way) as f64 * 0.05)
        });
        let spare: Vec<f64> = spare.collect();
        println!("{navigation}: {spare:.1?}");
        assert!(spare.len() >= 5 && spare.iter().all(|&seconds| seconds > 0.0));
        spare.iter().sum::<f64>() / spare.len() as f64
    });
    println!("{seconds_to_spare:.1?}");
    assert!(
        seconds_to_spare[1..]
            .iter()
            .all(|&seconds| seconds > 2.0 && seconds > seconds_to_spare[0])
    );
}

#[test]
fn people_go_round_a_parked_vehicle_and_bystanders_make_way_for_a_moving_one() {
    let vehicles = r#"vehicles: [
        (name: "bus", size: (12, 2.5, 3), path: [(time: 0, at: (30, 11)), (time: 1, at: (30, 12))], then: Stay),
        (name: "cart", size: (2, 1.2, 1), path: [(time: 0, at: (15, -9)), (time: 16, at: (15, 30))], then: Repeat(20)),
    ]"#;
    for navigation in ["Waypoints", "Continuum"] {
        let bystanders =
            r#"(name: "bystanders", place: Scatter(30, Rect((12, 2), (18, 7))), goal: Stay)"#;
        let scene = field(navigation, "", bystanders, vehicles)
            .simulation
            .scene()
            .as_ref()
            .clone();
        let figures = throng::run(&scene, Default::default(), |_| {}).unwrap();
        assert_eq!(figures.number(&["groups", "crowd", "out"]), Some(30.0));
        for name in ["bus", "cart"] {
            let gap = figures.number(&["vehicles", name, "least_gap"]).unwrap();
            assert!(
                (0.0..1.0).contains(&gap),
                "{navigation}: {gap} m from the {name}"
            );
        }
    }
}

#[test]
fn a_slope_slows_everyone_and_more_going_up_than_down() {
    let folder = tempfile::tempdir().unwrap();
    let mut picture = png::Encoder::new(
        std::fs::File::create(folder.path().join("ramp.png")).unwrap(),
        2,
        1,
    );
    picture.set_color(png::ColorType::Grayscale);
    picture
        .write_header()
        .unwrap()
        .write_image_data(&[0, 255])
        .unwrap();
    let walk = |navigation: &str, rise: f64| {
        let path = folder.path().join("ramp.ron");
        let text = format!(
            r#"(version: 1, floors: [(walkable: [Rect((0, 0), (40, 2))], terrain: [Image(picture: File("ramp.png"), high: {rise})])],
            exits: [(name: "end", area: Rect((39, 0), (40, 2)))],
            groups: [(name: "one", place: At([(1, 1)]), speed: Fixed(1.34), navigation: {navigation})])"#
        );
        std::fs::write(&path, text).unwrap();
        let loaded = Scene::load(&path, &LoadOptions::default()).unwrap();
        // What a recording keeps of the scene has the picture in it.
        let mut audit = Audit::new(Scene::from_ron(&loaded.to_ron().unwrap()).unwrap());
        let seconds = audit.empty().time;
        let path = audit.paths.values().next().unwrap();
        assert!(
            path.iter()
                .all(|view| (f64::from(view.height) - rise * view.position.x / 40.0).abs() < 0.01)
        );
        length(path) / seconds
    };
    for navigation in ["Waypoints", "Continuum", "ContinuumWithOrca", "Planner"] {
        let [level, up, down] = [0.0, 8.0, -8.0].map(|rise| walk(navigation, rise));
        // A slope of 0.2 is 0.4 of the steepest climb and 0.2 of the steepest descent.
        assert!(
            (up / level - 0.66).abs() < 0.03 && (down / level - 0.83).abs() < 0.03,
            "{navigation}: {level}, {up}, {down}"
        );
    }
}

#[test]
fn a_scene_that_mixes_every_way_of_moving_rewinds_exactly_and_ignores_the_thread_count() {
    let others = r#"(name: "walkers", place: Scatter(20, Rect((1, 1), (8, 8)))),
        (name: "guided", place: Scatter(20, Rect((30, 1), (38, 8))), navigation: ContinuumWithOrca,
            goal: Visit(stops: [(area: Circle((10, 20), 2))])),
        (name: "actors", place: At([(2, 20), (3, 22)]), navigation: Planner)"#;
    let fields = r#"vehicles: [(name: "van", path: [(time: 0, at: (15, -5)), (time: 12, at: (15, 30))])],
        barriers: [(name: "kerb", from: (22, 4), to: (22, 24), heights: (0, 0.4))],
        events: [(at: 6, do: AddBarrier(name: "tape", from: (30, 10), to: (30, 20)))]"#;
    let play = |threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| {
            let mut audit = field(
                "Continuum",
                "terrain: [Noise(height: 2, spacing: 15)]",
                others,
                fields,
            );
            audit.play_until(4.12);
            let snapshot = audit.simulation.snapshot();
            let end = audit.play_until(14.0);
            let frame: Frame = audit.simulation.frame();
            audit.simulation.restore(&snapshot);
            audit.simulation.run_until(14.0);
            assert_eq!(
                (audit.simulation.summary(), audit.simulation.frame()),
                (end.clone(), frame)
            );
            assert!(
                audit
                    .paths
                    .values()
                    .flatten()
                    .any(|view| view.posture == Posture::Jump)
            );
            end
        })
    };
    assert_eq!(play(1), play(3));
}
