//! What is not known is marked, and `check` says so.

use super::*;

fn warnings(run: &Run, fields: &str) -> String {
    run.scene(fields).warnings.iter().map(|warning| warning.message.clone() + "\n").collect()
}

#[test]
fn a_quantity_that_is_nowhere_is_unknown_and_leaves_no_gap() {
    let output = Run::new().even(CO, 0.001).read().unwrap();
    let known = Criterion::ALL.map(|criterion| output.knows(criterion, HEAD, 5.0));
    assert_eq!(known, [false, false, false, true, false, true]);
    assert!(!output.has_gap(HEAD, 5.0));
}

#[test]
fn a_gas_that_is_only_elsewhere_leaves_a_gap() {
    let cyanide = ["HYDROGEN CYANIDE VOLUME FRACTION", "mol/mol"];
    for bounds in [[2, 4, 0, 2, 2, 2], [0, 4, 0, 2, 0, 0], [2, 2, 0, 2, 0, 6]] {
        let run = Run::new().even(HEAT, 20.0).even(CO, 0.0);
        let output = run.with("SLCF 1", cyanide, bounds, |_, _| 0.0).read().unwrap();
        assert!(output.has_gap(HEAD, 5.0) && !output.knows(Criterion::ToxicGas, HEAD, 5.0));
        assert!(output.knows(Criterion::Heat, HEAD, 5.0));
    }
}

#[test]
fn missing_smoke_is_no_gap_in_the_dose() {
    let output = Run::new().even(CO, 0.0).with("SLCF 2", SMOKE, PLANE, |_, _| 1.0).read().unwrap();
    assert!(!output.knows(Criterion::Sight, HEAD, 5.0) && !output.has_gap(HEAD, 5.0));
}

#[test]
fn outside_the_frames_values_hold_and_are_unknown() {
    let output = Run::new().at_times((30..=40).chain(100..=110)).even(HEAT, 80.0).read().unwrap();
    let moments = [(0.0, true), (35.0, false), (70.0, true), (110.5, false), (112.0, true)];
    for (time, has_gap) in moments {
        assert_eq!(output.air(HEAD, time).temperature, 80.0);
        assert_eq!(output.has_gap(HEAD, time), has_gap, "{time}");
        assert_eq!(output.knows(Criterion::Heat, HEAD, time), !has_gap, "{time}");
    }
}

#[test]
fn rare_frames_speak_until_a_stopped_run_ends_and_no_longer() {
    let run = Run::new().at_times([0, 120]).even(CO, 0.0).at_times(0..=200).even(HEAT, 20.0);
    let output = run.read().unwrap();
    let known = [200.0, 220.0].map(|time| output.knows(Criterion::ToxicGas, HEAD, time));
    assert_eq!(known, [true, false]);
}

#[test]
fn check_names_what_is_absent_what_covers_too_little_and_what_ends_early() {
    let run = Run::new().even(CO, 0.0).with("SLCF 1", HEAT, [0, 4, 0, 2, 0, 6], |_, _| 20.0).with(
        "SLCF 2",
        HEAT,
        [0, 4, 0, 2, 0, 6],
        |_, _| 20.0,
    );
    let said = warnings(
        &run,
        r#"time_limit: 60,
        floors: [(walkable: [Rect((0, 0), (4, 2))]), (name: "up", walkable: [Rect((7, 0), (8, 2))])],
        stairs: [(name: "s", lower: "ground", upper: "up", foot: (4, 1), head: (7, 1), width: 1)]"#,
    );
    for part in [
        "carbon monoxide covers 0 % of floor `up` and 0 % of stair `s`",
        "temperature and carbon monoxide ends at 10 s, before the time limit of 60 s",
        "no smoke, radiation or oxygen, so sight, radiation and oxygen are not assessed",
        "no carbon dioxide or hydrogen cyanide",
    ] {
        assert!(said.contains(part), "{said}");
    }
    assert!(!said.contains("temperature covers"), "{said}");
}

#[test]
fn full_output_gets_no_warning() {
    let gases = ["OXYGEN", "CARBON MONOXIDE", "CARBON DIOXIDE", "HYDROGEN CYANIDE"];
    let run = Run::new().even(SMOKE, 0.0).even(HEAT, 20.0);
    let run = gases.iter().fold(run.even(["INTEGRATED INTENSITY", "kW/m2"], 1.7), |run, gas| {
        run.even([&format!("{gas} MASS FRACTION"), "kg/kg"], 0.1)
    });
    assert_eq!(warnings(&run, "time_limit: 10, floors: [(walkable: [Rect((0, 0), (4, 2))])]"), "");
}
