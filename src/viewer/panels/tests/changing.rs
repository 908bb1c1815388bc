use bevy::math::dvec2;
use bevy_egui::egui::{Key, vec2};
use egui_kittest::kittest::Queryable;
use throng_model::prop::Form;
use throng_scene::door::DoorState;

use super::{TWO_ROOMS, User};
use crate::viewer::scene_view::look::DEBRIEF;

#[test]
fn a_click_lights_a_fire_where_it_lands_and_another_puts_it_out() {
    let mut user = User::of(TWO_ROOMS);
    let flames = |user: &mut User| {
        let session = &user.viewer().session;
        let centre = |form: &Form| match form {
            Form::Flame { centre, .. } => Some(session.scene.plan.global(*centre)),
            _ => None,
        };
        session.moment().props.iter().filter_map(|prop| centre(&prop.form)).collect::<Vec<_>>()
    };
    user.click("Fire");
    user.click_floor(8.5, 5.5);
    assert!(user.actions().is_empty(), "a wall does not burn");
    user.click_floor(11.0, 1.0);
    user.press(Key::Period);
    assert!(flames(&mut user)[0].distance(dvec2(11.0, 1.0)) < 0.5);
    user.click("Put out");
    user.click_floor(11.0, 1.0);
    user.press(Key::Period);
    assert!(flames(&mut user).is_empty());
}

#[test]
fn the_door_tool_opens_and_closes_and_locks_only_when_told() {
    let mut user = User::of(TWO_ROOMS);
    user.press(Key::D);
    let click_door = |user: &mut User| {
        user.click_floor(8.5, 3.0);
        user.viewer().session.moment().doors[0].state
    };
    assert_eq!(
        [(); 3].map(|()| click_door(&mut user)),
        [DoorState::Open, DoorState::Closed, DoorState::Open]
    );
    user.click("Lock: stops people");
    assert_eq!(click_door(&mut user), DoorState::Locked);
    user.click_floor(13.5, 3.0);
    assert_eq!(user.viewer().session.moment().shut_exits, [true]);
}

#[test]
fn the_door_tool_closes_an_exits_door_and_does_not_lock_it() {
    let mut user = User::of(
        r#"(version: 1, floors: [()], rooms: [
            (name: "hall", area: Rect((0, 0), (8, 6)), doors: [(name: "front", side: East, exit: true)]),
        ], groups: [(name: "guests", place: At([(1, 1)]))])"#,
    );
    user.press(Key::D);
    user.click_floor(8.9, 3.0);
    assert_eq!(user.actions(), ["Close front"]);
}

#[test]
fn barriers_people_stewards_announcements_and_the_alarm_reach_the_run() {
    let mut user = User::of(TWO_ROOMS);
    user.click("Barrier");
    user.drag(user.spot(dvec2(11.0, -0.1)), user.spot(dvec2(11.0, 4.0)));
    let barrier = user.viewer().session.moment().doors[1].line;
    assert!(barrier.a.distance(dvec2(11.0, -0.1)) + barrier.b.distance(dvec2(11.0, 4.0)) < 0.1);

    user.click("People");
    user.click("5");
    user.click_floor(10.0, 4.5);
    assert_eq!(user.viewer().session.moment().summary.people, 20);
    user.click("Steward");
    user.click_floor(12.0, 5.0);
    user.click("Announce");
    user.click_floor(13.5, 3.0);
    user.click("Alarm");
    assert_eq!(user.actions().len(), 5, "{:?}", user.actions());
}

#[test]
fn one_drag_of_a_slider_is_one_intervention_and_reset_undoes_it() {
    let mut user = User::of(TWO_ROOMS);
    let usual = user.viewer().session.scene.parameters.clone();
    user.click("Model");
    let rect = user.0.get_by_label("walking.time_gap").rect();
    user.drag(rect.left_center() + vec2(20.0, 0.0), rect.left_center() + vec2(180.0, 0.0));
    assert_eq!(user.actions().len(), 1);
    assert!(user.viewer().session.moment().parameters.walking.time_gap > usual.walking.time_gap);
    user.click("Reset walking.time_gap");
    assert_eq!(user.viewer().session.moment().parameters, usual);
}

#[test]
fn every_plain_control_is_a_parameter() {
    let knobs = throng_model::parameters::Parameters::default().list();
    for (path, _) in super::super::model::PLAIN {
        assert!(knobs.iter().any(|(knob, _)| knob.path() == *path), "{path}");
    }
}

const DRILL: &str = r#"
    events: [(at: 50, do: Close("east"))],
    controls: [(name: "Unlock", do: [Open("door")])],
    drill: (
        briefing: "Get them out.",
        tools: [Alarm],
        objectives: [(name: "Everyone leaves", claim: "out == people"), (name: "At once", claim: "last_out < 1")],
    ),
)"#;

#[test]
fn a_drill_hides_its_events_limits_the_trainee_and_ends_in_a_debrief_against_doing_nothing() {
    let mut user = User::of(&(TWO_ROOMS.trim_end().trim_end_matches(')').to_owned() + DRILL));
    assert!(user.sees("Get them out."));
    user.click("Start the drill");
    user.until(|viewer| viewer.session.runner.moment.step > 0);
    user.click("Pause");
    assert!(user.sees("Alarm") && !user.sees("Fire") && !user.sees("Close east"));
    user.press(Key::F);
    user.press(Key::Home);
    assert!(user.viewer().hand.tool.is_none() && user.viewer().session.moment().step > 0);

    user.click("Unlock");
    user.click("End the drill");
    for words in [
        "1 of 2 objectives met",
        "✔  Everyone leaves",
        "✖  At once",
        "You: Open door",
        "Safe: 15 against 0",
    ] {
        assert!(user.sees(words), "{words}");
    }
    user.click("Try again");
    user.click("Go on without saving");
    assert!(user.sees("Get them out.") && user.viewer().session.scene.seed == 2);
    assert!(
        !user.viewer().session.scene_view.look.shows(DEBRIEF, false),
        "it would tell the answer"
    );
}
