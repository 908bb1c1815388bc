//! Walking on stairs, measuring there, and opening doors.

use throng_scene::Scene;

use crate::audit::Audit;
use crate::playing::{final_figure, final_results, number};
use crate::support::{scene, shipped};

/// One person climbs a straight flight 1.2 m wide, which starts at x = 2.
fn climb(run: f32, rise: f32, steps: &str, measures: &str) -> String {
    let (head, end) = (2.0 + run, 4.0 + run);
    format!(
        r#"floors: [(name: "low", walkable: [Rect((0, 0), (2, 2))]), (name: "high", elevation: {rise}, walkable: [Rect(({head}, 0), ({end}, 2))])],
        stairs: [(name: "flight", lower: "low", upper: "high", foot: (2, 1), head: ({head}, 1), width: 1.2, {steps})],
        exits: [(name: "top", floor: "high", area: Rect(({}, 0), ({end}, 2)))],
        groups: [(name: "one", place: At([(1, 1)]), speed: Fixed(1.3))], measures: [{measures}]"#,
        end - 1.0
    )
}

fn speed_between(from: f32, to: f32, (run, rise): (f32, f32), steps: &str) -> f64 {
    let area =
        format!(r#"Area(name: "part", floor: "flight", area: Rect(({from}, 0), ({to}, 2)))"#);
    final_figure(&scene(&climb(run, rise, steps, &area)), "measures.part.speed")
}

#[test]
fn speed_goes_with_the_steps_as_in_the_handbook() {
    let speed = |steps| speed_between(3.0, 6.0, (6.0, 3.0), steps);
    let ratio = speed("riser: 0.165, tread: 0.33") / speed("riser: 0.19, tread: 0.254");
    assert!((ratio / 1.23 - 1.0).abs() < 0.02, "{ratio}");
}

#[test]
fn steps_that_do_not_fit_their_flight_are_refused() {
    let text = format!("(version: 1, {})", climb(3.0, 3.0, "riser: 0.15, tread: 0.3", ""));
    assert!(Scene::from_ron(&text).unwrap_err().to_string().contains("need 5.70 m"));
}

#[test]
fn people_tire_on_a_long_climb() {
    let [fresh, tired] = [4.0, 90.0].map(|from| speed_between(from, from + 5.0, (100.0, 58.0), ""));
    assert!((tired / fresh - 0.6).abs() < 0.02, "{tired} against {fresh}");
}

#[test]
fn a_measure_on_a_stair_may_name_it_or_either_of_its_floors() {
    for floor in ["low", "high", "flight"] {
        let measures = format!(
            r#"Line(name: "line", floor: "{floor}", from: (4, 0), to: (4, 2)), Area(name: "area", floor: "{floor}", area: Rect((3, 0), (5, 2)))"#
        );
        let figures = final_results(&scene(&climb(5.0, 3.0, "", &measures)));
        assert_eq!(number(&figures, "measures.line.count"), 1.0, "{floor}");
        assert!(
            (number(&figures, "measures.area.peak_density") * 2.4 - 1.0).abs() < 1e-3,
            "{floor}"
        );
    }
}

#[test]
fn a_line_that_crosses_no_ground_draws_a_warning() {
    let astray = scene(&climb(5.0, 3.0, "", r#"Line(name: "line", from: (8, 0), to: (8, 2))"#));
    assert!(astray.warnings.iter().any(|warning| warning.message.contains("will count nobody")));
}

#[test]
fn nobody_who_is_bound_down_a_crowded_stair_goes_back_up() {
    for (variant, set) in [
        ("w100", "seed=1"),
        ("w120", r#"groups.*.personality="aggressive""#),
        ("w150", "flow=Sfpe"),
    ] {
        let mut audit = Audit::new(shipped("validation/stair-dog-leg", Some(variant), &[set]));
        audit.empty();
        for path in audit.paths.values() {
            let mut lowest = f32::INFINITY;
            for view in path {
                lowest = lowest.min(view.height);
                assert!(view.height - lowest <= 0.2, "{set}: {view:?}");
            }
        }
    }
}

#[test]
fn a_closed_door_costs_the_first_person_its_opening_and_those_who_follow_nothing_more() {
    for navigation in ["Waypoints", "Continuum", "Planner"] {
        let last_out = |state: &str, count: u32| {
            let fields = format!(
                r#"floors: [(walkable: [Rect((0, 0), (16, 1.2))])], exits: [(name: "end", area: Rect((15, 0), (16, 1.2)))],
                doors: [(name: "door", from: (8, 0), to: (8, 1.2), state: {state})],
                groups: [(name: "all", navigation: {navigation}, speed: Fixed(1.3), place: Source(count: {count}, area: Rect((0, 0), (1, 1.2)), rate: 0.8))]"#
            );
            final_figure(&scene(&fields), "last_out")
        };
        let cost = |count| last_out("Closed", count) - last_out("Open", count);
        assert!((1.9..3.5).contains(&cost(1)), "{navigation}: {} s", cost(1));
        assert!(cost(12) < 3.5, "{navigation}: {} s", cost(12));
    }
}

#[test]
fn a_wide_well_costs_a_dog_leg_no_flow() {
    let flow = |well: f32| {
        let (middle, side) = (0.9 + well / 2.0, 1.8 + well / 2.0);
        let fields = format!(
            r#"floors: [(name: "low", walkable: [Rect((0, -5), (5, 5))]),
                (name: "landing", elevation: 1.7, walkable: [Rect((-4.6, -{side}), (-2.8, {side}))]),
                (name: "high", elevation: 3.4, walkable: [Rect((0, -5), (8, 5))])],
            stairs: [(name: "lower", lower: "low", upper: "landing", foot: (0, {middle}), head: (-2.8, {middle}), width: 1.8),
                (name: "upper", lower: "landing", upper: "high", foot: (-2.8, -{middle}), head: (0, -{middle}), width: 1.8)],
            exits: [(name: "out", area: Rect((4, -5), (5, 5)))],
            groups: [(name: "all", floor: "high", place: Scatter(100, Rect((0, -5), (8, 5))))],
            measures: [Line(name: "foot", floor: "lower", from: (-0.5, 0), to: (-0.5, 5))]"#
        );
        final_figure(&scene(&fields), "measures.foot.flow")
    };
    assert!(flow(1.5) > 0.85 * flow(0.1), "{} against {}", flow(1.5), flow(0.1));
}

#[test]
fn a_flight_flush_with_its_floors_joins_them_at_any_angle() {
    for degrees in [10f64, 30.0, 45.0, 77.0] {
        let at = |x: f64, y: f64| {
            let turned = glam::DVec2::from_angle(degrees.to_radians()).rotate(glam::dvec2(x, y));
            format!("({:.3}, {:.3})", turned.x, turned.y)
        };
        let room = |from: f64, to: f64| {
            format!(
                "Polygon([{}, {}, {}, {}])",
                at(from, -2.0),
                at(to, -2.0),
                at(to, 2.0),
                at(from, 2.0)
            )
        };
        let (low, high, exit) = (room(-3.0, 0.0), room(5.0, 8.0), room(-3.0, -2.0));
        let (foot, head) = (at(0.0, 0.0), at(5.0, 0.0));
        let fields = format!(
            r#"floors: [(name: "low", walkable: [{low}]), (name: "high", elevation: 3, walkable: [{high}])],
            stairs: [(name: "flight", lower: "low", upper: "high", foot: {foot}, head: {head}, width: 1.2)],
            exits: [(name: "out", area: {exit})], groups: [(name: "all", floor: "high", place: Scatter(8, {high}))]"#
        );
        assert_eq!(final_figure(&scene(&fields), "out"), 8.0, "{degrees}");
    }
}
