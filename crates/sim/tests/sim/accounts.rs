//! Who was safe, exposed, overcome or stuck. No run may give a false all-clear.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use throng_analysis::RunOptions;
use throng_analysis::report::Report;
use throng_model::Figures;
use throng_model::account::{Cause, Safety};
use throng_model::tenability::Margin;
use throng_scene::Scene;
use throng_sim::Simulation;

use crate::playing::{final_figure, final_results, number};
use crate::support::scene;

const CORRIDOR: &str = r#"
    floors: [(walkable: [Rect((0, 0), (30, 4))])], exits: [(name: "out", area: Rect((29, 0), (30, 4)))],"#;

fn ended(scene: &Scene) -> Simulation {
    let mut simulation = Simulation::new(scene.clone());
    while !simulation.finished() {
        simulation.step();
    }
    simulation
}

#[track_caller]
fn numbers<const N: usize>(figures: &Figures, paths: [&str; N]) -> [f64; N] {
    paths.map(|path| number(figures, path))
}

fn headline(scene: &Scene) -> String {
    Report::of_run(scene, RunOptions::default(), |_| {}).unwrap().answer().remove(0)
}

#[test]
fn an_account_splits_the_time_to_an_assembly_point() {
    let scene = scene(&format!(
        r#"{CORRIDOR} assembly_points: [(name: "yard", area: Rect((11, 0), (14, 4)))],
        groups: [(name: "a", place: At([(1, 2)]), speed: Fixed(1), assembly: "yard", pre_movement: Fixed(5))],
        events: [(at: 3, do: SoundAlarm())]"#
    ));
    let account = ended(&scene).accounts().remove(0);
    assert_eq!(account.safe.unwrap().1, Safety::AssemblyPoint(0));
    let rset = account.rset().unwrap();
    for (found, right) in [(rset.detection, 3.0), (rset.pre_movement, 5.0), (rset.travel, 10.5)] {
        assert!((found - right).abs() < 1.0, "{rset:?}");
    }
    assert_eq!(
        numbers(&final_results(&scene), ["safe", "out", "last_safe"]),
        [1.0, 0.0, rset.total]
    );
    assert!(headline(&scene).starts_with("Everyone, 1 person, was out or sheltered"));
}

#[test]
fn somebody_who_is_carried_out_was_overcome_and_breathes_all_the_way() {
    let scene = scene(&format!(
        r#"{CORRIDOR} groups: [(name: "a", place: Scatter(4, Rect((1, 1), (3, 3))), party: Of(4))],
        events: [(at: 2, do: Collapse(2)), (at: 0, do: Spill(name: "gas", area: Rect((15, 0), (30, 4)), air: (co: 500)))]"#
    ));
    let simulation = ended(&scene);
    let counts = numbers(&simulation.figures(), ["out", "overcome", "rescued", "down"]);
    assert_eq!(counts, [4.0, 1.0, 1.0, 0.0]);
    let accounts = simulation.accounts();
    assert_eq!(accounts[1].overcome.unwrap().1, Cause::Collapse);
    assert!(accounts[1].exposure.toxic > 0.8 * accounts[0].exposure.toxic.max(1e-3));
    assert!(
        headline(&scene).starts_with("1 person was overcome, of whom 1 was brought to safety.")
    );
}

#[test]
fn each_criterion_makes_a_place_untenable_and_a_scene_can_move_it() {
    for (criterion, air, limit) in [
        ("sight", "smoke: 0.5", "visibility\": 5"),
        ("heat", "temperature: 70", "temperature\": 80"),
        ("radiation", "radiation: 2.6", "radiation\": 3"),
        ("toxic_gas", "co: 900", "co\": 1000"),
        ("toxic_gas", "hcn: 90", "hcn\": 100"),
        ("toxic_gas", "irritants: 250", "irritants\": 300"),
        ("oxygen", "o2: 14", "oxygen\": 12"),
    ] {
        let fields = format!(
            r#"{CORRIDOR} time_limit: 2, groups: [(name: "a", place: At([(1, 2)]), goal: Stay)],
            events: [(at: 0, do: Spill(name: "air", area: Rect((0, 0), (30, 4)), air: ({air})))],"#
        );
        let results = final_results(&scene(&fields));
        let by = format!("tenability.by.{criterion}");
        assert_eq!(numbers(&results, ["tenability.exposed", &by]), [1.0, 1.0], "{air}");
        assert!(number(&results, "tenability.margin") < 0.0, "{air}");
        let lenient = scene(&format!("{fields} parameters: {{\"tenability.{limit}}}"));
        assert_eq!(final_figure(&lenient, "tenability.exposed"), 0.0, "{air}");
    }
}

#[test]
fn the_margin_is_the_time_by_which_the_last_place_was_left() {
    let scene = scene(&format!(
        r#"{CORRIDOR} groups: [(name: "a", place: At([(0.5, 2)]), speed: Fixed(1))],
        events: [(at: 20, do: Spill(name: "gas", area: Rect((0, 0), (5, 4)), air: (co: 5000)))]"#
    ));
    // They leave the fifth metre at 4.5 s. Squares are judged once a second, and early if at all.
    let margin = final_figure(&scene, "tenability.margin");
    assert!((14.0..=15.7).contains(&margin), "{margin}");
}

#[test]
fn a_run_goes_on_while_a_hazard_may_yet_reach_a_shelter() {
    let scene = scene(&format!(
        r#"{CORRIDOR} time_limit: 60, assembly_points: [(name: "yard", area: Rect((3, 0), (6, 4)))],
        groups: [(name: "a", place: At([(1, 2)]), assembly: "yard", pre_movement: Fixed(0))],
        events: [(at: 0, do: SoundAlarm()), (at: 40, do: Spill(name: "gas", area: Rect((0, 0), (9, 4)), air: (co: 900)))]"#
    ));
    assert_eq!(numbers(&final_results(&scene), ["time", "tenability.exposed"]), [60.0, 1.0]);
}

#[test]
fn the_radiation_of_an_ordinary_room_alerts_nobody() {
    let alerted = |flux: f32| {
        let fields = format!(
            r#"{CORRIDOR} time_limit: 3, groups: [(name: "a", place: At([(1, 2)]), pre_movement: Fixed(60))],
            events: [(at: 0, do: Spill(name: "room", area: Rect((0, 0), (9, 4)), air: (radiation: {flux})))]"#
        );
        ended(&scene(&fields)).accounts()[0].alerted.is_some()
    };
    assert_eq!([0.47, 1.0].map(alerted), [false, true]);
}

#[test]
fn those_who_are_locked_in_lead_the_headline() {
    let scene = scene(&format!(
        r#"{CORRIDOR} time_limit: 20, doors: [(name: "door", from: (5, 0), to: (5, 4), state: Locked)],
        groups: [(name: "a", place: At([(1, 2), (2, 2)]))]"#
    ));
    assert!(headline(&scene).starts_with("2 people knew of no way out"));
}

#[test]
fn a_stair_has_a_margin_all_along_it() {
    let scene = scene(
        r#"floors: [(name: "ground", walkable: [Rect((40, 20), (44, 24))]), (name: "upper", storey: 3, walkable: [Rect((50, 20), (54, 24))])],
        stairs: [(name: "stair", lower: "ground", upper: "upper", foot: (44, 21.5), head: (50, 21.5), width: 1)],
        exits: [(name: "out", floor: "ground", area: Rect((40, 20), (41, 24)))],
        groups: [(name: "a", floor: "upper", place: At([(51, 21.5)]))],
        events: [(at: 0, do: Spill(name: "gas", floor: "upper", area: Rect((53, 23), (54, 24)), air: (co: 5000)))]"#,
    );
    let stair = ended(&scene).margins().remove(2);
    let used = stair.margins.iter().filter(|&&margin| margin == Margin::Tenable).count();
    assert!((6..=8).contains(&used), "{stair:?}");
}

const TOWER: &str = r#"
    floors: [(name: "ground", walkable: [Rect((0, 0), (8, 8))]), (name: "middle", storey: 4, walkable: [Rect((0, 0), (8, 8))]),
             (name: "top", storey: 8, walkable: [Rect((0, 0), (8, 8))])],
    exits: [(name: "out", floor: "ground", area: Rect((0, 0), (1, 1)))],"#;

#[test]
fn a_lift_that_passes_a_foul_floor_exposes_its_riders() {
    let scene = scene(&format!(
        r#"{TOWER} lifts: [(name: "lift", floor: "ground", area: Rect((5, 5), (8, 8)), serves: ["top"], speed: 0.5)],
        groups: [(name: "a", floor: "top", place: At([(2, 2)]), population: "wheelchair users")],
        events: [(at: 0, do: Spill(name: "gas", floor: "middle", area: Rect((0, 0), (8, 8)), air: (co: 2000)))]"#
    ));
    let results = final_results(&scene);
    assert_eq!(numbers(&results, ["lifts.lift.count", "tenability.exposed"]), [1.0, 1.0]);
    assert!(number(&results, "tenability.margin") < 0.0);
}

#[test]
fn a_long_wait_for_a_lift_or_a_slow_door_is_not_being_stuck() {
    let lift = format!(
        r#"{TOWER} time_limit: 150,
        lifts: [(name: "lift", floor: "ground", area: Rect((6, 6), (8, 8)), serves: ["top"], capacity: 1, stop_time: 30)],
        groups: [(name: "a", floor: "top", place: Scatter(12, Rect((0, 0), (5, 8))), population: "wheelchair users")]"#
    );
    let door = format!(
        r#"{CORRIDOR} time_limit: 150, doors: [(name: "gate", from: (20, 0), to: (20, 4), flow_limit: 0.1)],
        groups: [(name: "a", place: Scatter(60, Rect((10, 0), (19, 4))))]"#
    );
    for fields in [lift, door] {
        let [out, inside, stuck] =
            numbers(&final_results(&scene(&fields)), ["out", "inside", "stuck"]);
        assert!(out > 0.0 && inside > 5.0 && stuck == 0.0, "{out} {inside} {stuck}: {fields}");
    }
}

#[test]
fn somebody_who_gains_no_ground_is_named_with_their_place_and_aim() {
    let scene = scene(&format!(
        r#"{CORRIDOR} time_limit: 70, groups: [(name: "a", place: At([(1, 2)]))],
        posts: [(name: "line", from: (3, 0), to: (3, 4))], events: [(at: 0, do: Hold("line"))]"#
    ));
    assert_eq!(final_figure(&scene, "stuck"), 1.0);
    let said = headline(&scene);
    assert!(said.starts_with("1 person was stuck") && said.contains("person 1 near (2."), "{said}");
}

#[test]
fn no_navigation_passes_a_door_faster_than_measured_crowds() {
    let calm = ["Waypoints", "Continuum", "ContinuumWithOrca", "Aesthetic", "Planner"];
    let pushy =
        [r#"Waypoints, personality: "aggressive""#, r#"Continuum, personality: "aggressive""#];
    for navigation in calm.into_iter().chain(pushy) {
        let scene = scene(&format!(
            r#"time_limit: 60, floors: [(walkable: [Rect((0, 0), (6, 7)), Rect((6, 2.9), (7, 4.1)), Rect((7, 1), (10, 6))])],
            exits: [(name: "out", area: Rect((9, 1), (10, 6)))],
            groups: [(name: "a", place: Scatter(50, Rect((0, 0), (5.5, 7))), navigation: {navigation})],
            measures: [Line(name: "door", from: (6.5, 2.9), to: (6.5, 4.1))]"#
        ));
        let [out, flow] = numbers(&final_results(&scene), ["out", "measures.door.flow"]);
        assert!(out == 50.0 && flow / 1.2 < 2.3, "{navigation}: {out} out at {flow}");
    }
}

#[test]
fn smoke_slows_an_actor() {
    let time = |smoke: f32| {
        let fields = format!(
            r#"{CORRIDOR} groups: [(name: "a", place: At([(20, 2)]), navigation: Planner)],
            events: [(at: 0, do: Spill(name: "smoke", area: Rect((0, 0), (30, 4)), air: (smoke: {smoke})))]"#
        );
        final_figure(&scene(&fields), "last_out")
    };
    assert!(time(4.0) > 1.2 * time(0.0));
}

#[test]
fn no_child_is_drawn_a_crawl() {
    let scene = scene(
        r#"time_limit: 5, floors: [(walkable: [Rect((0, 0), (30, 3000))])], exits: [(name: "out", area: Rect((29, 0), (30, 3000)))],
        groups: [(name: "a", population: "children", place: Scatter(1000, Rect((0.5, 0), (1.5, 3000))))]"#,
    );
    let speeds = ended(&scene).frame().people.into_iter().map(|person| person.velocity.length());
    let slowest = speeds.fold(f32::INFINITY, f32::min);
    assert!(slowest > 0.35, "{slowest}");
}

/// An event that brings a hazard to one floor of the property test's building.
fn hazard() -> impl Strategy<Value = String> {
    let air = prop_oneof![
        (2e3..8e4).prop_map(|co: f64| format!("co: {co}")),
        (50.0..600.0).prop_map(|hcn: f64| format!("hcn: {hcn}")),
        (50.0..500.0).prop_map(|heat: f64| format!("temperature: {heat}")),
        (2.0..30.0).prop_map(|flux: f64| format!("radiation: {flux}")),
        (0.0..16.0).prop_map(|o2: f64| format!("o2: {o2}")),
    ];
    let what = prop_oneof![
        3 => (air, 1..9).prop_map(|(air, y)| format!("Spill(area: Rect((-9, -9), (30, {y})), air: ({air})")),
        2 => (1..8, 0..300).prop_map(|(y, age)| format!(r#"StartFire(at: (AT, {y}), fuel: "foam", age: {age}"#)),
        1 => (0.01..0.2).prop_map(|rise: f64| format!("Flood(rise: {rise}, depth: 3")),
    ];
    (what, any::<bool>(), 0..30).prop_map(|(what, is_upstairs, time)| {
        let (floor, x) = if is_upstairs { ("upper", "17") } else { ("ground", "3") };
        format!(r#"(at: {time}, do: {}, floor: "{floor}", name: "NAME"))"#, what.replace("AT", x))
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn whoever_a_hazard_overcomes_was_exposed_and_the_headline_says_so(
        hazards in prop::collection::vec(hazard(), 1..3),
        (seed, wait, speed, party) in (0..1000, 0..40, 0.3..1.5, 1..4),
        // The lenient limits leave only the fall itself to show that a place was untenable.
        is_lenient in any::<bool>(),
    ) {
        let named = hazards.iter().enumerate().map(|(index, event)| event.replace("NAME", &index.to_string()));
        let events = named.collect::<Vec<_>>().join(", ");
        let lenient = r#""tenability.visibility": 0, "tenability.co": 1e6, "tenability.hcn": 1e6, "tenability.oxygen": 0,
            "tenability.temperature": 1500, "tenability.radiation": 1000, "tenability.water": 100, "tenability.dose": 100"#;
        let limits = if is_lenient { lenient } else { "" };
        let scene = scene(&format!(
            r#"seed: {seed}, time_limit: 120, parameters: {{{limits}}},
            floors: [(name: "ground", walkable: [Rect((0, 0), (6, 8))]), (name: "upper", storey: 3, walkable: [Rect((12, 0), (20, 8))])],
            stairs: [(name: "stair", lower: "ground", upper: "upper", foot: (6, 1), head: (12, 1), width: 1.2)],
            exits: [(name: "out", floor: "ground", area: Rect((0, 7), (1, 8)))],
            groups: [(name: "a", floor: "upper", place: Scatter(6, Rect((12, 0), (20, 8))), party: Of({party}),
                      speed: Fixed({speed}), pre_movement: Fixed({wait}))],
            events: [(at: 0, do: SoundAlarm()), {events}]"#
        ));
        let simulation = ended(&scene);
        let (figures, accounts, said) = (simulation.figures(), simulation.accounts(), headline(&scene));
        for account in accounts.iter().filter(|one| one.overcome.is_some_and(|(_, by)| by.is_hazard())) {
            prop_assert!(account.exposure.first.is_some(), "{account:?}");
        }
        let [safe, overcome, down, rescued, exposed] =
            numbers(&figures, ["safe", "overcome", "down", "rescued", "tenability.exposed"]);
        let margin = figures.number(&["tenability", "margin"]);
        prop_assert_eq!(overcome, down + rescued);
        prop_assert_eq!(exposed as usize, accounts.iter().filter(|one| one.exposure.first.is_some()).count());
        prop_assert_eq!(exposed > 0.0, margin.is_some_and(|margin| margin < 0.0));
        let were = |count: f64| if count == 1.0 { "1 person was".into() } else { format!("{count} people were") };
        prop_assert_eq!(overcome > 0.0, said.starts_with(&format!("{} overcome", were(overcome))), "{}", said);
        prop_assert_eq!(exposed > 0.0, said.contains(&format!("{} in untenable", were(exposed))), "{}", said);
        prop_assert_eq!(safe == 6.0, said.contains("Everyone, 6 people"), "{}", said);
        let reassures = said.contains("before it became untenable") || said.contains("No place that");
        prop_assert_eq!(reassures, safe == 6.0 && overcome + exposed == 0.0, "{}", said);
    }
}
