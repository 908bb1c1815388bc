//! Force in a packed crowd, and the harm that it does.

use throng_model::frame::Posture;
use throng_model::intervention::Intervention;
use throng_model::shape::Point;
use throng_scene::Scene;
use throng_sim::Simulation;

use crate::cases::audit;
use crate::playing::{number, played, results};
use crate::support::{scene, shipped};

/// A crowd in a dead end 3 m wide presses towards its end wall.
fn dead_end(people: u32, urge: f32, rest: &str) -> Scene {
    scene(&format!(
        r#"floors: [(walkable: [Rect((0, 0), (30, 3))])], foci: [(name: "end", at: (1000, 1.5), area: Rect((0, 0), (30, 3)))],
        groups: [(name: "crowd", place: Scatter({people}, Rect((10, 0), (30, 3))), keenness: Fixed(1), goal: Stay)],
        parameters: {{"venue.most_tolerance": 8}},
        phases: [(name: "press", at: 0, wants: [(watch: "end", urge: {urge})])], {rest}"#
    ))
}

#[test]
fn load_grows_with_the_depth_of_the_crowd_and_packs_the_front_tightest() {
    let measures =
        "measures: [Area(name: \"front\", area: Rect((28, 0), (30, 3)), during: Seconds(50, 60)),
        Area(name: \"back\", area: Rect((22, 0), (24, 3)), during: Seconds(50, 60))]";
    let [shallow, deep] = [40, 220].map(|people| results(&dead_end(people, 0.7, measures), 60.0));
    let loads = [&shallow, &deep].map(|run| number(run, "crowding.load.peak"));
    assert!(loads[1] > 1.5 * loads[0], "{loads:?}");
    let [front, back] =
        ["front", "back"].map(|name| number(&deep, &format!("measures.{name}.density")));
    assert!(front > back && back > 4.0, "{front} and {back}");
}

#[test]
fn a_surge_at_the_back_travels_to_the_front() {
    let mut calm = played(dead_end(220, 0.5, ""), 40.0);
    let mut surged = Simulation::new(calm.scene().clone());
    surged.restore(&calm.snapshot());
    let area = throng_model::shape::Shape::Rect(Point(0.0, 0.0), Point(24.0, 3.0));
    surged.intervene(Intervention::Surge { area, floor: None }).unwrap();
    // When each stretch of the crowd has been moved a centimetre farther than without the surge.
    let mut reached = [None; 2];
    while calm.time() < 48.0 {
        calm.step();
        surged.step();
        let (before, after) = (calm.frame().people, surged.frame().people);
        for (reached, x) in reached.iter_mut().zip([24.5, 27.5]) {
            let stretch = before
                .iter()
                .zip(&after)
                .filter(|(person, _)| (x..x + 1.0).contains(&person.position.x));
            let shifts: Vec<f64> =
                stretch.map(|(before, after)| after.position.x - before.position.x).collect();
            if shifts.iter().sum::<f64>() > 0.01 * shifts.len() as f64 {
                reached.get_or_insert(calm.time());
            }
        }
    }
    assert!(matches!(reached, [Some(near), Some(far)] if far > near + 0.4), "{reached:?}");
}

#[test]
fn an_overfilled_pen_puts_even_the_shy_down_and_metering_saves_even_the_aggressive() {
    let open =
        results(&shipped("gate-surge", None, &["groups.supporters.personality=\"shy\""]), 300.0);
    assert!(
        number(&open, "measures.pen.peak_density") > 6.0 && number(&open, "down") > 0.0,
        "{open:?}"
    );
    assert_eq!(number(&open, "down"), number(&open, "crowding.crushed"));
    assert!(
        number(&open, "crowding.density.first_over")
            < number(&open, "crowding.load.first_over") + 10.0
    );
    assert!(
        number(&open, "crowding.pressure.seconds_over") > 0.0
            && number(&open, "crowding.falls") > 0.0
    );
    let metered = results(
        &shipped("gate-surge", Some("metered"), &["groups.supporters.personality=\"aggressive\""]),
        200.0,
    );
    assert!(number(&metered, "measures.pen.peak_density") < 4.0, "{metered:?}");
    assert_eq!(number(&metered, "down"), 0.0);
}

#[test]
fn a_calm_crowd_that_jams_a_door_is_not_harmed() {
    let jam = scene(
        r#"crush: true, floors: [(walkable: [Rect((0, 0), (15, 10)), Rect((15, 4.5), (17, 5.5))])],
        exits: [(name: "door", area: Rect((16, 4.5), (17, 5.5)))], groups: [(name: "crowd", place: Scatter(300, Rect((0, 0), (15, 10))))]"#,
    );
    let mut simulation = Simulation::new(jam);
    while !simulation.finished() {
        simulation.run_until(simulation.time() + 1.0);
        assert!(
            simulation
                .frame()
                .people
                .iter()
                .all(|person| person.posture == Posture::Upright && person.dose < 0.05)
        );
    }
    assert_eq!(simulation.summary().out, 300);
}

#[test]
fn rounding_far_from_the_origin_lets_no_core_creep_into_another() {
    // 8 km from the plan's middle, a position is rounded to a millimetre.
    let mut audit = audit(
        r#"floors: [(walkable: [Rect((-8200, -8200), (-8198, -8198)), Rect((8200, 8200), (8204, 8204)),
            Rect((8204, 8201.7), (8206, 8202.3))])],
        exits: [(name: "door", area: Rect((8205, 8201.7), (8206, 8202.3)))],
        groups: [(name: "crowd", place: Scatter(60, Rect((8200, 8200), (8204, 8204))), personality: "aggressive")]"#,
    );
    assert!(audit.play_until(15.0).out > 0);
}
