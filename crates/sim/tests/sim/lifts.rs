//! Who takes a lift, which, and when not.

use throng_model::Figures;
use throng_scene::Scene;

use crate::audit::Audit;
use crate::determinism::assert_rewinds;
use crate::playing::number;
use crate::support::scene;

/// Six storeys of 3 m, with an exit at street level.
const FLOORS: &str = r#"time_limit: 900,
    floors: [(name: "{n}", repeat: (0, 5), storey: 3, walkable: [Rect((0, 0), (16, 10))])],
    exits: [(name: "street", area: Rect((7, 0), (9, 0.6)))],"#;
const STAIRS: &str = r#"rooms: [(name: "well {n}", repeat: (0, 5), floor: "{n}", area: Rect((13, 3), (16, 10)), doors: [(side: South, width: 1.2)])],
    stairwells: [(name: "stair", lower: "0", upper: "5", foot: (13.75, 5.5), back: (13.75, 9.9), width: 1.3, turn: Right)],"#;

fn lift(name: &str, west: f32, fields: &str) -> String {
    let (east, serves) = (west + 2.0, r#"serves: ["1", "2", "3", "4", "5"]"#);
    let serves = if fields.contains("serves") { "" } else { serves };
    format!(
        r#"(name: "{name}", area: Rect(({west}, 8), ({east}, 10)), speed: 2, stop_time: 6, {fields} {serves}),"#
    )
}

fn group(name: &str, count: u32, floor: u32, fields: &str) -> String {
    format!(
        r#"(name: "{name}", floor: "{floor}", place: Scatter({count}, Rect((1, 1), (12, 7))), {fields}),"#
    )
}

fn tower(lifts: &str, groups: &str, fields: &str) -> Scene {
    scene(&format!("{FLOORS} lifts: [{lifts}], groups: [{groups}], {fields}"))
}

fn audited(scene: Scene) -> Figures {
    let mut audit = Audit::new(scene).without_paths();
    audit.finish();
    audit.simulation.figures()
}

#[track_caller]
fn assert_figures<const N: usize>(figures: &Figures, expected: [(&str, f64); N]) {
    assert_eq!(expected.map(|(path, _)| (path, number(figures, path))), expected);
}

const CHAIRS: &str = r#"population: "wheelchair users""#;
const ALARM: &str = "events: [(at: 0, do: SoundAlarm())],";

#[test]
fn a_lift_carries_anyone_up_and_down_however_they_find_their_way() {
    for navigation in ["Waypoints", "Continuum", "ContinuumWithOrca", "Planner", "Aesthetic"] {
        let visit =
            r#"goal: Visit(stops: [(floor: "4", area: Rect((9, 1), (12, 4)), wait: Fixed(1))])"#;
        let groups = group("down", 3, 5, &format!("navigation: {navigation}, stranger: true"))
            + &group("up", 2, 0, &format!("navigation: {navigation}, {visit}, party: Of(2)"))
            + &group("chair", 1, 0, &format!("navigation: {navigation}, {visit}, {CHAIRS}"));
        let scene = tower(&lift("a", 1.0, ""), &groups, "");
        assert_eq!(scene.warnings, []);
        assert_figures(&audited(scene), [("out", 6.0), ("lifts.a.count", 9.0)]);
    }
}

#[test]
fn a_bank_shares_its_load_and_is_quicker_than_one_lift() {
    let groups = group("all", 48, 5, "");
    let one = audited(tower(&lift("a", 1.0, ""), &groups, ""));
    let two = audited(tower(&(lift("a", 1.0, "") + &lift("b", 3.5, "")), &groups, ""));
    assert_figures(&two, [("lifts.a.count", 24.0), ("lifts.b.count", 24.0)]);
    assert!(number(&two, "last_out") < 0.65 * number(&one, "last_out"));
}

#[test]
fn a_wheelchair_takes_the_room_of_four() {
    let most_aboard = |groups: &str, capacity: &str| {
        let mut audit = Audit::new(tower(&lift("a", 1.0, capacity), groups, ""));
        let mut most = 0;
        while !audit.simulation.finished() {
            audit.play_until(audit.simulation.time() + 1.0);
            most = most
                .max(audit.simulation.frame().people.iter().filter(|one| one.is_in_lift).count());
        }
        most
    };
    let (walkers, chairs) = (group("all", 20, 5, ""), group("all", 7, 5, CHAIRS));
    assert_eq!(most_aboard(&walkers, "capacity: 13,"), 13);
    assert_eq!(most_aboard(&chairs, "capacity: 13,"), 3);
    assert_eq!(most_aboard(&chairs, "capacity: 2,"), 1);
}

#[test]
fn people_weigh_the_wait_against_the_stairs() {
    let riders = |count, floor| {
        let figures = audited(tower(&lift("a", 1.0, ""), &group("all", count, floor, ""), STAIRS));
        assert_eq!(number(&figures, "out"), f64::from(count));
        number(&figures, "lifts.a.count")
    };
    let [from_low, from_high] = [1, 5].map(|floor| riders(6, floor));
    assert!(from_low < 3.0 && from_high > 3.0, "{from_low} and {from_high}");
    let of_a_crowd = riders(80, 5);
    assert!((8.0..=40.0).contains(&of_a_crowd), "{of_a_crowd}");
}

#[test]
fn on_the_alarm_only_an_evacuation_lift_works_and_only_for_those_it_is_meant_for() {
    let groups = group("walkers", 4, 5, "speed: Fixed(0.7)") + &group("chair", 1, 5, CHAIRS);
    let fields = format!(
        r#"{STAIRS} {ALARM} refuges: [(name: "refuge", floor: "5", area: Rect((9, 8), (12, 10)))]"#
    );
    for (role, carried, sheltered) in
        [("Recall", 0.0, 1.0), ("Evacuate", 1.0, 0.0), ("EvacuateAll", 5.0, 0.0)]
    {
        let figures = audited(tower(
            &lift("a", 1.0, &format!("on_alarm: {role}, capacity: 13,")),
            &groups,
            &fields,
        ));
        assert_figures(
            &figures,
            [("safe", 5.0), ("lifts.a.count", carried), ("sheltered", sheltered)],
        );
    }
}

#[test]
fn a_recall_brings_riders_straight_down() {
    let groups = group(
        "up",
        3,
        0,
        r#"goal: Visit(stops: [(floor: "5", area: Rect((9, 1), (12, 4)), wait: Fixed(500))])"#,
    );
    let lift = lift("a", 1.0, "on_alarm: Recall,");
    let mut audit = Audit::new(tower(&lift, &groups, ""));
    while audit.simulation.frame().people.iter().all(|one| one.height < 5.0) {
        audit.play_until(audit.simulation.time() + 0.5);
    }
    audit
        .simulation
        .intervene(throng_model::intervention::Intervention::SoundAlarm { floor: None })
        .unwrap();
    audit.empty();
    assert!(audit.paths.values().flatten().all(|view| view.surface == 0 && view.height < 7.0));
}

#[test]
fn a_party_rides_with_its_wheelchair_user() {
    let party = r#"party: Named("family")"#;
    let groups =
        group("walkers", 2, 2, party) + &group("chair", 1, 2, &format!("{party}, {CHAIRS}"));
    let figures = audited(tower(&lift("a", 1.0, ""), &groups, &format!("{STAIRS} {ALARM}")));
    assert_figures(&figures, [("out", 3.0), ("lifts.a.count", 3.0)]);
}

#[test]
fn people_change_lifts_where_none_goes_all_the_way() {
    let lifts = lift("low", 1.0, r#"serves: ["1", "2"],"#)
        + &lift("high", 9.0, r#"floor: "2", serves: ["4", "5"],"#);
    let scene = tower(&lifts, &group("all", 5, 5, ""), "");
    assert_eq!(scene.warnings, []);
    assert_figures(
        &audited(scene),
        [("out", 5.0), ("lifts.low.count", 5.0), ("lifts.high.count", 5.0)],
    );
    assert_eq!(tower(&lifts, &group("all", 5, 3, ""), "").warnings.len(), 1);
}

#[test]
fn lifts_rewind() {
    let groups = group("high", 20, 5, "") + &group("low", 3, 3, CHAIRS);
    for seconds in [5.0, 14.0, 20.0, 27.0] {
        assert_rewinds(
            tower(&(lift("a", 1.0, "") + &lift("b", 3.5, "")), &groups, ""),
            seconds,
            "lifts",
        );
    }
}
