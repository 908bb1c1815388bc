use bevy_egui::egui::Key;
use egui_kittest::kittest::Queryable;

use super::{TWO_ROOMS, User};

const QUESTION: &str = "Save what you did first?";

fn open_hall(user: &mut User) {
    user.click("Scenes");
    user.0.get_by_label("Open hall").click_accesskit();
    user.settle();
}

#[test]
fn opening_another_scene_asks_first_and_staying_keeps_the_run_and_its_plan() {
    let mut user = User::of(TWO_ROOMS);
    user.click("Alarm");
    open_hall(&mut user);
    assert!(user.sees(QUESTION) && user.sees("Sound the alarm at 0:00"));
    user.click("Stay here");
    user.click("Edit");
    user.click("Run");
    user.click("Pause");
    assert!(!user.sees(QUESTION), "the editor holds the scene that is running");
    assert_eq!(user.actions(), ["Sound the alarm"]);

    open_hall(&mut user);
    user.click("Go on without saving");
    assert_eq!(user.viewer().session.scene.name, "Hall with one corridor");
}

#[test]
fn the_window_closes_once_every_branch_is_saved() {
    let (mut user, folder) = (User::of(TWO_ROOMS), tempfile::tempdir().unwrap());
    user.go_to(5.0);
    user.click("Alarm");
    user.go_to(2.0);
    user.click("Alarm");
    user.viewer().ask_to_quit();
    user.settle();
    for branch in ["A", "B"] {
        assert!(user.sees(QUESTION) && !user.viewer().is_done);
        user.click(&format!("Save {branch}"));
        user.save_to(&folder.path().join(format!("{branch}.ron")));
    }
    assert!(user.viewer().is_done);
    let [first, second] =
        ["A.ron", "B.ron"].map(|name| std::fs::read(folder.path().join(name)).unwrap());
    assert_ne!(first, second);
}

#[test]
fn a_bookmark_is_asked_about_and_escape_stays() {
    let mut user = User::of(TWO_ROOMS);
    user.press(Key::M);
    user.viewer().ask_to_quit();
    user.settle();
    assert!(user.sees("Your bookmarks"));
    user.press(Key::Escape);
    assert!(!user.sees(QUESTION) && !user.viewer().is_done);
}
