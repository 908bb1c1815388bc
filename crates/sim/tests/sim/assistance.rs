//! Those who cannot leave alone, and the teams that fetch them.

use glam::DVec2;
use throng_model::account::Safety;
use throng_model::intervention::Intervention;
use throng_model::shape::Shape;
use throng_scene::Scene;
use throng_sim::Simulation;

use crate::audit::Audit;
use crate::determinism::assert_rewinds;
use crate::fire::error;
use crate::playing::{final_results, number};
use crate::support::{scene, shipped};

/// Three compartments in a row, with fire doors between and an exit at the east end.
const WARD: &str = r#"time_limit: 600, floors: [(name: "ward")],
    rooms: [
        (name: "a", area: Rect((0, 0), (12, 6)), doors: [(name: "ab", side: East, width: 1.4, state: Closed)]),
        (name: "b", area: Rect((12, 0), (24, 6)), doors: [(name: "bc", side: East, width: 1.4, state: Closed)]),
        (name: "c", area: Rect((24, 0), (36, 6)), doors: [(name: "out", side: East, width: 1.4, exit: true)]),
    ],"#;
const COMPARTMENTS: &str = r#"compartments: [(name: "a", area: Room("a")), (name: "b", area: Room("b")), (name: "c", area: Room("c"))],"#;
const ALARM: &str = "(at: 0, do: SoundAlarm()),";
/// It says where the danger is, and harms nobody.
const THREAT: &str = r#"(at: 0, do: Threat(name: "bag", at: (0.5, 0.5), radius: 0.2)),"#;

fn residents(name: &str, places: &str, aid: &str) -> String {
    format!(
        r#"(name: "{name}", place: At([{places}]), needs: (aid: {aid}, preparation: Fixed(5))),"#
    )
}

fn staff(count: u32, assists: &str) -> String {
    format!(
        r#"(name: "staff", place: Scatter({count}, Rect((14, 1), (22, 5))), pre_movement: Fixed(1), assists: ({assists})),"#
    )
}

fn ward(groups: &str, events: &str, fields: &str) -> Scene {
    scene(&format!("{WARD} groups: [{groups}], events: [{events}], {fields}"))
}

fn audited(scene: Scene) -> Simulation {
    let mut audit = Audit::new(scene).without_paths();
    audit.finish();
    audit.simulation
}

/// The ids of the first `count` people, in the order in which they reached safety.
fn order_of_safety(simulation: &Simulation, count: usize) -> Vec<u32> {
    let mut accounts = simulation.accounts()[..count].to_vec();
    accounts.sort_by(|a, b| a.safe_at().unwrap().total_cmp(&b.safe_at().unwrap()));
    accounts.iter().map(|account| account.id.0).collect()
}

#[test]
fn with_no_team_they_wait_and_the_results_say_so() {
    let scene = ward(&residents("r", "(5, 3)", "Arm"), ALARM, "");
    assert!(scene.warnings[0].message.contains("nobody will come"));
    let simulation = audited(scene);
    assert_eq!(simulation.frame().people[0].position, DVec2::new(5.0, 3.0));
    assert!(simulation.figures().get(&["warnings", "dependants"]).is_some());
    assert_eq!(simulation.summary().safe, 0);
}

#[test]
fn a_team_takes_each_outside_with_any_aid_and_goes_back_for_more() {
    for aid in ["Arm", "Wheelchair", "EvacuationChair", "Bed"] {
        let groups = residents("r", "(3, 2), (7, 4), (9, 1.5)", aid) + &staff(2, "");
        let figures = audited(ward(&groups, ALARM, "")).figures();
        let counts = ["out", "teams.staff.trips", "dependants.safe"].map(|it| number(&figures, it));
        assert_eq!(counts, [5.0, 3.0, 3.0], "{aid}");
    }
}

#[test]
fn nobody_is_moved_by_too_few() {
    let scene = ward(&(residents("r", "(5, 3)", "Bed") + &staff(1, "")), ALARM, "");
    assert!(scene.warnings[0].message.contains("needs 2 helpers"));
    let summary = audited(scene).summary();
    assert_eq!((summary.out, summary.inside), (1, 1));
}

#[test]
fn the_order_is_nearest_the_fire_or_as_listed_unless_a_team_is_sent() {
    let order = |assists: &str, events: &str| {
        let groups = residents("r", "(10, 1), (3, 4), (6, 1)", "Wheelchair") + &staff(1, assists);
        order_of_safety(
            &audited(ward(&groups, &format!("{ALARM} {THREAT} {events}"), COMPARTMENTS)),
            3,
        )
    };
    assert_eq!(order("order: NearestFire", ""), [2, 3, 1]);
    assert_eq!(order("order: AsListed", ""), [1, 2, 3]);
    assert_eq!(
        order("order: AsListed", "(at: 3, do: SendTeam(area: Circle((6, 1), 1)))"),
        [3, 1, 2]
    );
}

#[test]
fn a_team_that_is_sent_needs_no_alarm_and_looks_in_an_empty_room() {
    let mut audit = Audit::new(ward(&staff(1, ""), "", ""));
    assert_eq!(audit.play_until(20.0).out, 0);
    let area = Shape::Room("a".into());
    audit.simulation.intervene(Intervention::SendTeam { area, floor: None, team: None }).unwrap();
    audit.empty();
    assert!(audit.paths.values().flatten().any(|view| view.position.x < 7.5));
}

#[test]
fn a_compartment_is_safe_until_it_is_untenable_and_then_people_are_moved_on() {
    let groups = residents("r", "(5, 3), (30, 1)", "Wheelchair") + &staff(2, "");
    let smoke = r#"(at: 100, do: Spill(name: "smoke", area: Room("b"), air: (smoke: 0.5)))"#;
    let mut audit = Audit::new(ward(&groups, &format!("{ALARM} {THREAT} {smoke}"), COMPARTMENTS));
    let mut places_at = |time| {
        audit.play_until(time);
        audit.simulation.accounts()[..2].iter().map(|one| Some(one.safe?.1)).collect::<Vec<_>>()
    };
    let [b, c] = [1, 2].map(|index| Some(Safety::Compartment(index)));
    assert_eq!(places_at(99.0), [b, c]);
    assert_eq!(places_at(102.0), [None, c]);
    assert_eq!(places_at(200.0), [c, c]);
    assert_eq!(audit.simulation.summary().safe, 4);
}

#[test]
fn with_no_known_danger_no_compartment_is_trusted_unless_it_is_named() {
    let place = |assists: &str| {
        let groups = residents("r", "(5, 3)", "Wheelchair") + &staff(1, assists);
        let refuge = r#"refuges: [(name: "bay", area: Rect((20, 4), (23, 6)))]"#;
        audited(ward(&groups, ALARM, &format!("{COMPARTMENTS} {refuge}"))).accounts()[0]
            .safe
            .unwrap()
            .1
    };
    assert_eq!(place(""), Safety::Exit(0));
    assert_eq!(place(r#"to: Compartment("c")"#), Safety::Compartment(2));
    assert_eq!(place("to: Refuge"), Safety::Refuge(0));
}

#[test]
fn smoke_drives_staff_off_and_firefighters_go_in_unharmed() {
    let crew = r#"(name: "crew", start: 60, place: At([(34, 2), (34, 4)]), assists: (firefighters: true, to: Outside)),"#;
    let smoke = r#"(at: 0, do: Spill(name: "smoke", area: Room("a"), air: (smoke: 3, co: 1500))), (at: 1, do: Collapse(2)),"#;
    let groups = residents("r", "(3, 3)", "Wheelchair")
        + r#"(name: "guest", place: At([(6, 1)])),"#
        + &staff(1, "")
        + crew;
    let simulation = audited(ward(&groups, &format!("{ALARM} {smoke}"), ""));
    let paths = [
        "teams.staff.driven_off",
        "teams.staff.trips",
        "teams.crew.trips",
        "rescued",
        "out",
        "groups.crew.mean_dose",
    ];
    assert_eq!(
        paths.map(|path| number(&simulation.figures(), path)),
        [1.0, 0.0, 2.0, 1.0, 5.0, 0.0]
    );
}

#[test]
fn a_team_tries_again_after_a_locked_door_is_opened() {
    let events = format!(r#"{ALARM} (at: 0, do: Lock("ab")), (at: 70, do: Open("ab"))"#);
    assert_eq!(
        audited(ward(&(residents("r", "(5, 3)", "Bed") + &staff(2, "")), &events, ""))
            .summary()
            .out,
        3
    );
}

/// A bed at the end of one of two corridors that meet at a right angle, turned by some degrees.
fn corner(width: f64, degrees: f64, aid: &str) -> Scene {
    let turn = DVec2::from_angle(degrees.to_radians());
    let point =
        |x: f64, y: f64| format!("{:.3?}", <(f64, f64)>::from(turn.rotate(DVec2::new(x, y))));
    let ring = |corners: &[(f64, f64)]| {
        corners.iter().map(|&(x, y)| point(x, y)).collect::<Vec<_>>().join(", ")
    };
    let ground =
        ring(&[(0.0, 0.0), (9.0, 0.0), (9.0, width), (width, width), (width, 9.0), (0.0, 9.0)]);
    let exit = ring(&[(0.0, 8.0), (width, 8.0), (width, 9.0), (0.0, 9.0)]);
    let [bed, first, second] = [7.0, 3.0, 4.0].map(|x| point(x, width / 2.0));
    scene(&format!(
        r#"time_limit: 90, floors: [(walkable: [Polygon([{ground}])])], exits: [(name: "out", area: Polygon([{exit}]))],
        groups: [{} (name: "staff", place: At([{first}, {second}]), pre_movement: Fixed(0), assists: (order: AsListed))], events: [{ALARM}]"#,
        residents("r", &bed, aid)
    ))
}

/// A rectangle turns a right angle between corridors that are (length / 2 + width) / √2 wide: 1.41 m.
#[test]
fn a_bed_turns_only_the_corners_that_geometry_allows() {
    for degrees in [0.0, 17.0, 45.0, 200.0] {
        let is_out = |width, aid| {
            number(&audited(corner(width, degrees, aid)).figures(), "dependants.safe") == 1.0
        };
        let found = [is_out(1.36, "Wheelchair"), is_out(1.36, "Bed"), is_out(1.47, "Bed")];
        assert_eq!(found, [true, false, true], "at {degrees}°");
    }
}

#[test]
fn a_bed_takes_the_farther_door_if_it_cannot_be_turned_out_of_the_nearer() {
    let exit_of = |aid| {
        let fields = format!(
            r#"floors: [(name: "ward")], events: [{ALARM}], groups: [{} {}],
            rooms: [
                (name: "ward", area: Rect((0, 0), (24, 6)), doors: [(side: West, width: 1.15), (name: "far", side: East, width: 1.15, exit: true)]),
                (name: "passage", area: Rect((-1.4, -2), (0, 6)), doors: [(name: "near", side: South, width: 1.2, exit: true)]),
            ]"#,
            residents("r", "(3, 3)", aid),
            staff(2, "")
        );
        let simulation = audited(scene(&fields));
        let Some((_, Safety::Exit(exit))) = simulation.accounts()[0].safe else {
            panic!("{aid} is inside")
        };
        simulation.scene().plan.exits[exit as usize].name.clone()
    };
    assert_eq!([exit_of("Wheelchair"), exit_of("Bed")], ["near", "far"]);
}

#[test]
fn upstairs_a_chair_takes_the_stairs_and_a_bed_needs_a_lift_that_is_large_enough() {
    let outcome = |aid: &str, capacity: u32| {
        let fields = format!(
            r#"time_limit: 500, floors: [(name: "{{n}}", repeat: (0, 1), storey: 3, walkable: [Rect((0, 0), (16, 10))])],
            stairs: [(name: "flight", lower: "0", upper: "1", foot: (14, 2), head: (14, 7), width: 1.4)],
            lifts: [(name: "lift", area: Rect((0, 7), (2.4, 10)), serves: ["1"], capacity: {capacity}, stop_time: 40)],
            exits: [(name: "out", area: Rect((7, 0), (9, 0.6)))], events: [{ALARM}],
            groups: [(name: "r", floor: "1", place: At([(6, 3), (9, 6)]), needs: (aid: {aid}, preparation: Fixed(5))),
                     (name: "staff", place: At([(5, 5), (6, 5)]), assists: (order: AsListed))]"#
        );
        let figures = audited(scene(&fields)).figures();
        ["dependants.safe", "lifts.lift.count"].map(|path| number(&figures, path))
    };
    assert_eq!(outcome("EvacuationChair", 8), [2.0, 0.0]);
    assert_eq!(outcome("Wheelchair", 8), [2.0, 4.0]);
    assert_eq!(outcome("Bed", 13), [0.0, 0.0]);
    assert_eq!(outcome("Bed", 17), [2.0, 6.0]);
}

/// The seconds from when the staff set off until the west wing is empty. Each trip is the walk there,
/// the preparation and the move, with 2 s for each door. Then comes the way into the hall, and the handover.
fn by_hand(staff: usize) -> f64 {
    let (walking, door, depth, handover) = (1.4, 2.0, 6.0, 5.0);
    // Nearest the fire first: how far east their room's door is, helpers, preparation and speed.
    let residents = [
        (6.0, 1, 45.0, 0.9),
        (2.0, 1, 45.0, 0.9),
        (10.0, 2, 30.0, 0.6),
        (6.0, 2, 30.0, 0.6),
        (10.0, 1, 20.0, 0.5),
        (14.0, 1, 20.0, 0.5),
        (14.0, 1, 45.0, 0.9),
    ];
    let (mut free_at, mut last) = (vec![0.0_f64; staff], 0.0_f64);
    for (east, helpers, preparation, speed) in residents {
        // 2.5 m to their door, and then along the corridor to the fire door.
        let way = 2.5 + f64::hypot(16.0 - east, 1.2);
        free_at.sort_by(f64::total_cmp);
        let safe =
            free_at[helpers - 1] + (depth + way) / walking + preparation + way / speed + 4.0 * door;
        free_at[..helpers].fill(safe + depth / speed + handover);
        last = last.max(safe);
    }
    last
}

#[test]
fn the_care_home_takes_as_long_as_its_trips_by_hand_and_less_with_more_staff() {
    let mut before = f64::INFINITY;
    for (variant, staff) in [(Some("night"), 2), (None, 4), (Some("day"), 6)] {
        let results = final_results(&shipped("care-home", variant, &[]));
        let time = number(&results, "dependants.last_safe") - number(&results, "alarm") - 15.0;
        println!("{staff} staff: {time:.0} s, and {:.0} s by hand", by_hand(staff));
        assert_eq!(number(&results, "dependants.safe"), 15.0);
        assert!((time / by_hand(staff) - 1.0).abs() < 0.1 && time < before, "{staff} staff");
        before = time;
    }
}

#[test]
fn every_stage_of_a_trip_rewinds() {
    let groups = residents("r", "(5, 3)", "Bed") + &staff(2, "");
    for seconds in [3.0, 12.0, 20.0, 30.0, 40.0] {
        assert_rewinds(ward(&groups, &format!("{ALARM} {THREAT}"), COMPARTMENTS), seconds, "a bed");
    }
}

#[test]
fn what_no_team_could_do_is_refused() {
    for (groups, events, cause) in [
        (staff(1, r#"fetches: ["nobody"]"#), "", "no group `nobody`"),
        (staff(1, r#"to: Compartment("d")"#), "", "no compartment `d`"),
        (staff(1, "to: Refuge"), "", "no `refuges`"),
        (residents("r", "(5, 3)", "Bed, helpers: 0"), "", "between 1 and 6"),
        (residents("r", "(5, 3)", "Bed"), r#"(at: 1, do: SendTeam(area: Room("a")))"#, "no team"),
    ] {
        let message = error(&format!("{WARD} groups: [{groups}], events: [{events}]"));
        assert!(message.contains(cause), "{message}");
    }
}

const UPSTAIRS: &str = r#"time_limit: 600,
    floors: [(name: "{n}", repeat: (0, 1), storey: 3, walkable: [Rect((0, 0), (16, 10))])],
    stairs: [(name: "flight", lower: "0", upper: "1", foot: (14, 2), head: (14, 7), width: 1.4)],
    refuges: [(name: "refuge", floor: "1", area: Rect((0, 7), (3, 10)))],
    exits: [(name: "out", area: Rect((7, 0), (9, 0.6)))],"#;

#[test]
fn only_a_team_with_evacuation_chairs_empties_a_refuge_upstairs() {
    let outcome = |assists: &str| {
        let fields = format!(
            r#"{UPSTAIRS} events: [{ALARM}],
            groups: [(name: "own", floor: "1", place: At([(6, 3)]), population: "wheelchair users"),
                     (name: "pushed", floor: "1", place: At([(9, 6)]), needs: (aid: Wheelchair)),
                     (name: "crew", start: 40, place: At([(5, 5), (6, 5)]), assists: (to: Outside, {assists}))]"#
        );
        let figures = audited(scene(&fields)).figures();
        ["safe", "refuges.refuge.count"].map(|path| number(&figures, path))
    };
    assert_eq!(outcome(""), [4.0, 2.0]);
    assert_eq!(outcome("evacuation_chairs: true"), [4.0, 0.0]);
    assert_eq!(outcome("firefighters: true"), [4.0, 0.0]);
}

#[test]
fn somebody_in_an_untenable_refuge_is_not_safe() {
    let fields = format!(
        r#"{UPSTAIRS} events: [(at: 60, do: Spill(name: "smoke", floor: "1", area: Rect((0, 0), (16, 10)), air: (smoke: 1)))],
        groups: [(name: "own", floor: "1", place: At([(6, 3)]), population: "wheelchair users")]"#
    );
    let mut audit = Audit::new(scene(&fields));
    assert_eq!([59.0, 62.0].map(|time| audit.play_until(time).safe), [1, 0]);
}

#[test]
fn a_team_comes_back_through_a_one_way_door() {
    let fields = format!(
        r#"floors: [(walkable: [Rect((0, 0), (24, 6)), Rect((24, 2), (30, 4))])], exits: [(name: "out", area: Rect((29, 2), (30, 4)))],
        doors: [(name: "panic bar", from: (25, 2), to: (25, 4), only_towards: (30, 3))], events: [{ALARM}], groups: [{} {}]"#,
        residents("r", "(3, 2), (7, 4)", "Wheelchair"),
        staff(1, "")
    );
    assert_eq!(audited(scene(&fields)).summary().out, 3);
}

#[test]
fn a_bed_is_got_out_of_a_tight_door_and_through_smoke() {
    let fields = format!(
        r#"time_limit: 200, floors: [(name: "ward")], groups: [{} (name: "staff", place: At([(6, 5.4), (7, 5.4)]), assists: (firefighters: true))],
        rooms: [(name: "bedroom", area: Rect((0, 0), (4, 4.5)), doors: [(side: North, width: 1.05)]),
                (name: "corridor", area: Rect((-2, 4.5), (20, 6.4)), doors: [(name: "out", side: East, width: 1.2, exit: true)])],
        events: [(at: 0, do: Spill(name: "smoke", area: Rect((9, 4.5), (14, 6.4)), air: (smoke: 2)))]"#,
        residents("r", "(2, 2)", "Bed")
    );
    assert_eq!(audited(scene(&fields)).summary().out, 3);
}
