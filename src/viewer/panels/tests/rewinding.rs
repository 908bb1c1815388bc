use std::path::Path;

use bevy_egui::egui::Key;
use egui_kittest::kittest::Queryable;
use throng_scene::Scene;
use throng_scene::text::LoadOptions;
use throng_sim::Simulation;

use super::{TWO_ROOMS, User};
use crate::viewer::Source;

/// Opens the door at 20 s, and runs to the end.
fn opened_late() -> User {
    let mut user = User::of(TWO_ROOMS);
    user.go_to(20.0);
    user.press(Key::D);
    user.click_floor(8.5, 3.0);
    user.go_to(120.0);
    user
}

fn hash(user: &mut User) -> String {
    user.viewer().session.moment().summary.state_hash.clone()
}

fn save(user: &mut User, item: &str, path: &Path) {
    user.click("Save");
    user.click(item);
    user.save_to(path);
}

#[test]
fn dragging_back_and_acting_starts_a_branch_that_is_compared_in_figures_and_as_ghosts() {
    let mut user = opened_late();
    let late = hash(&mut user);
    let lane = user.0.get_by_label("Timeline A").rect();
    user.drag(lane.center(), lane.left_center().lerp(lane.right_center(), 0.05));
    assert!((2.0..4.0).contains(&user.viewer().session.moment().frame.time));
    user.click_floor(8.5, 3.0);
    assert!(user.sees("Timeline B"));

    user.go_to(12.0);
    let moment = user.viewer().session.moment();
    assert!(moment.summary.out > 0 && moment.ghosts.people.len() == 15);
    user.click("Run both to the end");
    assert!(user.sees("Safe: 15 against 15") && user.sees("All safe at: 0:"));
    assert_ne!(hash(&mut user), late);
    user.click("Watch A");
    user.go_to(120.0);
    assert_eq!(hash(&mut user), late);
}

#[test]
fn playing_again_from_the_start_ends_in_the_same_state() {
    let mut user = opened_late();
    let first = hash(&mut user);
    user.click("50×");
    user.click("Restart");
    assert_ne!(hash(&mut user), first);
    user.click("Play");
    user.until(|viewer| viewer.session.runner.moment.ended);
    assert_eq!(hash(&mut user), first);
}

#[test]
fn a_run_saved_as_a_scene_repeats_itself_without_the_window_and_keeps_its_bookmarks() {
    let (mut user, folder) = (opened_late(), tempfile::tempdir().unwrap());
    let (path, ending) = (folder.path().join("again.ron"), hash(&mut user));
    std::fs::write(&path, "").unwrap();
    user.go_to(7.0);
    user.click("Bookmark");
    save(&mut user, "As a scene…", &path);
    let scene = Scene::load(&path, &LoadOptions::default()).unwrap();
    assert_eq!(crate::viewer::time_named("Mark 1", &scene).unwrap(), 7.0);
    let mut simulation = Simulation::new(scene);
    simulation.run_until(120.0);
    assert_eq!(simulation.summary().state_hash, ending);
}

#[test]
fn a_recording_opens_scrubs_and_is_branched_only_by_the_build_that_made_it() {
    let (mut user, folder) = (opened_late(), tempfile::tempdir().unwrap());
    let path = folder.path().join("run.sqlite");
    save(&mut user, "As a recording…", &path);
    user.go_to(24.0);
    let live = user.viewer().session.moment();

    let reopen = || {
        let mut user = User::with(Source::open(&path, LoadOptions::default()).unwrap());
        user.go_to(24.0);
        let stored = user.viewer().session.moment();
        assert_eq!(
            (stored.summary.out, stored.doors[0].state),
            (live.summary.out, live.doors[0].state)
        );
        assert!(stored.frame.people[0].position.distance(live.frame.people[0].position) < 0.01);
        user.click("Branch from here");
        user
    };
    let mut again = reopen();
    assert_eq!(hash(&mut again), live.summary.state_hash);
    again.click("Alarm");
    assert!(again.sees("Timeline B"));

    let file = rusqlite::Connection::open(&path).unwrap();
    for key in ["version", "build"] {
        let change = |value: &str| {
            let update = format!("UPDATE throng_metadata SET value = {value} WHERE key = ?");
            assert_eq!(file.execute(&update, [key]), Ok(1));
        };
        change("'0' || value");
        assert!(reopen().viewer().session.recorded.is_some(), "{key}");
        assert!(Source::open(&path, LoadOptions::default()).unwrap().timeline().is_err(), "{key}");
        change("substr(value, 2)");
    }
}
