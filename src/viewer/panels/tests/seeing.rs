use bevy::math::dvec2;
use bevy_egui::egui::{Key, vec2};
use egui_kittest::kittest::Queryable;

use super::{TWO_ROOMS, User};
use crate::viewer::runner::Command;

#[test]
fn a_click_on_a_person_tells_of_them_and_the_camera_can_take_their_eyes() {
    let mut user = User::of(TWO_ROOMS);
    user.go_to(0.5);
    let person = user.viewer().session.moment().frame.people[6];
    let spot = user.spot_above(person.position, 1.1);
    user.drag(spot, spot);
    for words in ["Person 7", "neutral", "stressed", "ORCA half-planes"] {
        assert!(user.sees(words), "{words}");
    }
    user.click("Eyes");
    let session = &user.viewer().session;
    let eye = session.scene_view.lens().eye;
    assert!(
        eye.truncate().distance(session.scene.plan.local(person.position)) < 0.01
            && (1.3..1.95).contains(&eye.z)
    );
}

#[test]
fn the_legend_follows_the_colouring_and_the_overlays() {
    let mut user = User::of(TWO_ROOMS);
    assert!(user.sees("neutral") && !user.sees("guests"));
    user.click("Group");
    assert!(user.sees("guests") && !user.sees("persons/m²"));
    user.click("Density");
    assert!(user.sees("Density, persons/m²"));
}

#[test]
fn dragging_turns_the_view_and_a_plan_has_north_up() {
    let mut user = User::of(TWO_ROOMS);
    let (before, middle) = (user.spot(dvec2(0.0, 0.0)), user.spot(dvec2(7.0, 3.0)));
    user.drag(middle, middle + vec2(100.0, 0.0));
    assert!(user.spot(dvec2(0.0, 0.0)).distance(before) > 50.0);
    user.press(Key::Num2);
    let north = user.spot(dvec2(3.0, 6.0)) - user.spot(dvec2(3.0, 0.0));
    assert!(north.x.abs() < 0.1 && north.y < -200.0);
}

#[test]
fn the_gallery_opens_a_scene_and_a_bad_path_leaves_the_open_one_running() {
    let mut user = User::of(TWO_ROOMS);
    user.click("Scenes");
    user.click("Open a file…");
    assert!(user.sees("Open a scene, a recording or a lesson"));
    user.press(Key::Escape);
    user.viewer().editor.open("no such.ron".into());
    user.settle();
    assert!(user.sees("there is no file") && user.sees("Two rooms"));
    user.press(Key::Escape);
    user.click("Scenes");
    user.0.get_by_label("Open hall").click_accesskit();
    user.settle();
    assert!(user.sees("Hall with one corridor") && user.viewer().session.runner.status.playing);
}

#[test]
fn a_speed_that_cannot_be_reached_is_owned_up_to_and_the_buttons_still_answer() {
    let mut user = User::of(&TWO_ROOMS.replace("time_limit: 120", "time_limit: 600000"));
    user.viewer().session.runner.send(Command::Speed(1e9));
    user.click("Play");
    user.until(|viewer| viewer.session.runner.status.speed.is_some());
    assert!(user.sees("Reaching "));
    user.click("Pause");
    assert!(user.sees("Play") && !user.viewer().session.runner.is_busy());
}

#[test]
fn presenting_enlarges_the_text_and_puts_the_side_panel_away() {
    let mut user = User::of(TWO_ROOMS);
    user.click("Present");
    assert!(user.0.ctx.zoom_factor() > 1.1 && !user.sees("Compare") && user.sees("Play"));
    user.press(Key::Escape);
    assert!(user.0.ctx.zoom_factor() == 1.0 && user.sees("Compare"));
}
