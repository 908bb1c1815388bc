//! Doors, escalators, lifts, refuges and assembly points.

use throng_scene::Scene;

use crate::audit::Audit;
use crate::fire::{DOORWAY, EAST, WEST, error, rooms, storeys};
use crate::playing::{figure, number, results};
use crate::support::scene;

#[test]
fn a_one_way_door_lets_people_through_in_its_direction_only() {
    let through = |towards: &str| {
        let fields = format!(
            r#"doors: [({DOORWAY}, only_towards: {towards})], exits: [{EAST}],
            groups: [(name: "people", place: Scatter(20, Rect((5, 0), (10, 6))))]"#
        );
        Audit::new(rooms(&fields)).play_until(60.0).out
    };
    assert_eq!([through("(15, 3)"), through("(5, 3)")], [20, 0]);
}

#[test]
fn a_limit_set_while_people_pass_holds_their_flow() {
    let fields = format!(
        r#"doors: [({DOORWAY})], exits: [{EAST}], events: [(at: 1, do: LimitFlow(door: "door", rate: 0.5))],
        groups: [(name: "people", place: Scatter(40, Rect((3, 0), (8, 6))))], measures: [Line({DOORWAY})]"#
    );
    let flow = figure(&rooms(&fields), 120.0, "measures.door.flow");
    // Turns are kept to within one step, which is 0.2 % of the time measured.
    assert!((0.48..=0.501).contains(&flow), "{flow}");
    assert_eq!(Audit::new(rooms(&fields)).finish().out, 40);
}

#[test]
fn an_escalator_carries_everyone_at_its_speed_and_only_its_way() {
    let fields = r#"groups: [(name: "slow", floor: "upper", place: At([(15, 1)]), speed: Fixed(0.5)),
            (name: "quick", floor: "upper", place: At([(19, 7)]), speed: Fixed(2), start: 20)],
        measures: [Line(name: "top", floor: "upper", from: (14.02, 0), to: (14.02, 2)),
            Line(name: "foot", from: (9.98, 0), to: (9.98, 2)), Travel(name: "ride", from: "top", to: "foot")]"#;
    for path in ["measures.ride.min", "measures.ride.max"] {
        let ride = figure(&storeys("Escalator(-0.5)", fields), 60.0, path);
        assert!((ride - 10.0).abs() < 0.4, "{ride} s for 5 m");
    }
    assert_eq!(figure(&storeys("Escalator(0.5)", fields), 60.0, "stranded"), 2.0);
    let reversed =
        format!(r#"{fields}, events: [(at: 25, do: RunEscalator(name: "flight", speed: -0.5))]"#);
    assert_eq!(figure(&storeys("Escalator(0.5)", &reversed), 90.0, "out"), 2.0);
}

#[test]
fn wheelchair_users_take_a_ramp_or_else_a_lift_or_else_a_refuge() {
    let users = r#"groups: [(name: "users", floor: "upper", place: At([(12, 4), (16, 5), (18, 7)]), population: "wheelchair users")],
        refuges: [(name: "refuge", floor: "upper", area: Rect((0, 2), (3, 5)))],
        lifts: [(name: "lift", area: Rect((5, 5), (8, 8)), serves: ["upper"], stop_time: 5)],"#;
    let broken = format!(r#"{users} events: [(at: 0, do: Switch(name: "lift", on: false))]"#);
    for (kind, fields, expected) in [
        ("Ramp", users, [3.0, 0.0, 0.0]),
        ("Steps", users, [3.0, 3.0, 0.0]),
        ("Steps", &broken, [0.0, 0.0, 3.0]),
    ] {
        let figures = results(&storeys(kind, fields), 200.0);
        let paths = [&["out"][..], &["lifts", "lift", "count"], &["refuges", "refuge", "count"]];
        assert_eq!(paths.map(|path| figures.number(path).unwrap()), expected, "{kind}");
    }
}

#[test]
fn people_gather_at_their_assembly_point_and_the_run_ends_there() {
    let fields = r#"assembly_points: [(name: "yard", area: Rect((14, 0), (20, 6)))], events: [(at: 0, do: SoundAlarm())],
        groups: [(name: "staff", place: Scatter(20, Rect((0, 0), (8, 6))), pre_movement: Fixed(5), assembly: "yard")]"#;
    assert_eq!(figure(&rooms(fields), 300.0, "assembly_points.yard.count"), 20.0);
    assert!(figure(&rooms(fields), 300.0, "time") < 60.0);
}

#[test]
fn a_fault_in_a_repeated_item_is_reported_once_with_the_copys_name() {
    let floors =
        r#"floors: [(name: "level {n}", repeat: (1, 3), walkable: [Rect((0, 0), (9, 9))])],"#;
    let message = error(&format!(
        r#"{floors} groups: [(name: "g{{n}}", repeat: (1, 6), floor: "level {{n}}", place: At([(1, 1)]))]"#
    ));
    assert!(message.contains("`level 4`") && !message.contains("`level 5`"), "{message}");
    assert!(error(&floors.replace("(1, 3)", "(1, 2000000000)")).contains("1 to 200"));
}

/// Three people who assemble in the east room once the alarm has sounded.
fn assembling(state: &str, events: &str) -> Scene {
    rooms(&format!(
        r#"doors: [({DOORWAY}, state: {state})], exits: [{WEST}],
        assembly_points: [(name: "yard", area: Rect((14, 0), (20, 6)))], events: [{events}],
        groups: [(name: "staff", place: At([(6, 2), (6, 3), (6, 4)]), pre_movement: Fixed(1), assembly: "yard")]"#
    ))
}

#[test]
fn people_take_an_exit_or_their_assembly_point_whichever_can_be_reached() {
    let alarm = "(at: 0, do: SoundAlarm())";
    assert_eq!(figure(&assembling("Locked", alarm), 60.0, "out"), 3.0);
    let reopened = format!(r#"(at: 0, do: Lock("west")), {alarm}, (at: 30, do: Open("door"))"#);
    assert_eq!(figure(&assembling("Locked", &reopened), 150.0, "sheltered"), 3.0);
}

#[test]
fn a_redirect_overrules_waiting_for_a_cue_and_assembling() {
    for events in ["(at: 0, do: Redirect())", "(at: 0, do: SoundAlarm()), (at: 4, do: Redirect())"]
    {
        assert_eq!(figure(&assembling("Open", events), 60.0, "out"), 3.0, "{events}");
    }
}

#[test]
fn being_sent_to_an_exit_overrules_assembling_and_a_bare_announcement_does_not() {
    let post = r#"(at: 0, do: PostStewards(name: "line", from: (9, 0), to: (9, 6)))"#;
    // Keeps the run going once the staff have assembled.
    let straggler = r#"(at: 0, do: AddPeople(count: 1, area: Rect((2, 0), (4, 2)))),
        (at: 0, do: Lock("west")), (at: 30, do: Open("west"))"#;
    for (events, sheltered) in [
        (r#"(at: 0, do: Announce(exit: "west"))"#.into(), 0.0),
        (r#"(at: 3, do: Announce(exit: "west"))"#.into(), 0.0),
        (format!(r#"{straggler}, (at: 30, do: Announce(exit: "west"))"#), 0.0),
        (r#"(at: 0, do: SendSteward(at: (8, 5), exit: "west"))"#.into(), 0.0),
        (format!(r#"{post}, (at: 0, do: Divert("line", "west"))"#), 0.0),
        ("(at: 3, do: Announce())".into(), 3.0),
        (r#"(at: 0, do: Lock("west")), (at: 2, do: Announce(exit: "west"))"#.into(), 3.0),
    ] {
        let mut scene = assembling("Open", &format!("(at: 0, do: SoundAlarm()), {events}"));
        scene.parameters.response.compliance = 1.0;
        let figures = results(&scene, 80.0);
        let found = ["sheltered", "groups.staff.out"].map(|path| number(&figures, path));
        assert_eq!(found, [sheltered, 3.0 - sheltered], "{events}");
    }
}

#[test]
fn a_stranger_in_a_wheelchair_tries_a_ramp_before_searching_the_whole_floor() {
    let scene = scene(
        r#"time_step: 0.1, floors: [(walkable: [Rect((0, 0), (10, 20))]), (name: "upper", walkable: [Rect((14, 0), (160, 3))])],
        stairs: [(name: "ramp", kind: Ramp, lower: "ground", upper: "upper", foot: (10, 1), head: (14, 1), width: 1.6)],
        exits: [(name: "out", area: Rect((9, 19), (10, 20)))],
        groups: [(name: "user", floor: "upper", place: At([(17, 2)]), population: "wheelchair users", stranger: true)]"#,
    );
    assert_eq!(figure(&scene, 120.0, "out"), 1.0);
}
