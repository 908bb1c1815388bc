//! Personality and emotion, from the command line.

use serde_json::Value;

use crate::support::{printed, throng};

#[test]
fn the_published_findings_emerge() {
    for name in ["pass-through", "narrow-passage", "fire-evacuation"] {
        printed(&["test", name, "--seeds", "1..1"]);
    }
}

#[test]
fn a_hostile_core_forms_unless_stewards_stand_by_or_the_agitator_is_led_away() {
    printed(&["test", "protest"]);
}

#[test]
fn moods_spread_and_choices_differ_on_other_plans() {
    printed(&["test", "behaviour/detour", "behaviour/side-door"]);
    let others = ["behaviour/contagion", "behaviour/haste", "behaviour/strangers"];
    printed(&[&["test", "--seeds", "1..2"], &others[..]].concat());
}

#[test]
fn explain_has_somebody_enter_before_they_do_anything() {
    let told = printed(&["run", "concert", "--until", "10", "--explain", "5", "--json"]);
    let results: Value = serde_json::from_str(&told).unwrap();
    let reasons = results["explanation"]["reasons"].as_array().unwrap();
    let times = Vec::from_iter(reasons.iter().map(|reason| reason["time"].as_f64().unwrap()));
    assert!(times.len() > 1 && times[0] > 0.0 && times.is_sorted(), "{reasons:?}");
}

#[test]
fn explain_tells_one_persons_story_with_its_causes() {
    let late = ["run", "behaviour/detour", "--variant", "late", "--explain", "51"];
    let story = printed(&late);
    let causes =
        ["Person 51", "enters", "deadline missed", "out of time: now stressed", "leaves by east"];
    assert!(causes.map(|cause| story.find(cause).expect(cause)).is_sorted(), "{story}");
    let results: Value =
        serde_json::from_str(&printed(&[&late[..], &["--json"]].concat())).unwrap();
    assert_eq!(results["explanation"]["person"], 51);
    assert_eq!(throng(&["run", "hall", "--explain", "62"]).status.code(), Some(2));
}
