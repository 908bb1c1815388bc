use std::fs;
use std::path::Path;

use super::*;

fn opened(path: &Path, text: &str) -> EditorState {
    fs::write(path, text).unwrap();
    EditorState::new(Document::new(SceneText::open(path).unwrap()))
}

#[test]
fn a_small_edit_to_a_commented_scene_changes_one_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.ron");
    let mut state = opened(&path, STARTER);
    state.stroke((15.7, 4.0), (15.7, 5.0));
    assert_eq!(state.document.save(&path).unwrap(), None);
    let moved = STARTER.replace("Rect((15.5, 3), (16, 5))", "Rect((15.5, 4), (16, 6))");
    assert_eq!(fs::read_to_string(path).unwrap(), moved);
    assert!(state.document.is_saved());
}

#[test]
fn saving_over_someone_elses_change_keeps_that_change() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.ron");
    let mut state = opened(&path, STARTER);
    fs::write(&path, "theirs").unwrap();
    let backup = state.document.save(&path).unwrap().unwrap();
    assert_eq!(fs::read_to_string(backup).unwrap(), "theirs");
}

#[test]
fn a_comment_that_goes_with_a_deleted_thing_is_kept_in_a_backup() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.ron");
    let mut state = opened(&path, STARTER);
    state.click((2.0, 6.0));
    state.delete();
    let backup = state.document.save(&path).unwrap().unwrap();
    assert_eq!(fs::read_to_string(backup).unwrap(), STARTER);
}

#[test]
fn a_scene_with_a_base_saves_only_its_differences_until_it_drops_something_inherited() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("base.ron"), STARTER).unwrap();
    let mut state =
        opened(&folder.path().join("heir.ron"), "(base: \"base.ron\", /* Mine. */ seed: 4)");
    state.stroke((15.7, 4.0), (15.7, 5.0));
    let exits = r#"exits: [(name: "street", area: Rect((15.5, 4), (16, 6)))]"#;
    assert_eq!(
        state.text(),
        format!("(\n    base: \"base.ron\", /* Mine. */\n    seed: 4,\n    {exits},\n)\n")
    );
    state.duplicate(DVec2::NEG_Y * 3.0);
    state.click((15.7, 5.0));
    state.delete();
    assert!(!state.text().contains("base:") && state.text().contains("/* Mine. */"));
    assert_eq!((state.scene().plan.exits.len(), state.scene().seed), (1, 4));
}

#[test]
fn a_scene_saved_elsewhere_still_finds_its_base_and_files() {
    let [here, there] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    fs::write(here.path().join("base.ron"), STARTER).unwrap();
    fs::write(here.path().join("post.wkt"), "POLYGON ((1 1, 2 1, 2 2, 1 1))").unwrap();
    let text = r#"(base: "base.ron", floors: [(name: "ground", obstacles: [File("post.wkt")])])"#;
    let copy = there.path().join("copy.ron");
    opened(&here.path().join("a.ron"), text).document.save(&copy).unwrap();
    let scene = Scene::load(copy, &LoadOptions::default()).unwrap();
    assert_eq!(scene.plan.floors[0].walkable.area(), 127.5);
}

#[test]
fn unsaved_work_is_offered_once_its_window_has_gone_and_not_before() {
    let folder = tempfile::tempdir().unwrap();
    let autosave = || Autosave::new(folder.path().join("state"));
    let path = folder.path().join("a.ron");
    let mut state = opened(&path, STARTER);
    state.draw("Fire", (2.0, 2.0), (2.0, 2.0));
    let mut crashing = autosave();
    crashing.keep(&state.document).unwrap();
    assert!(autosave().left_behind().is_none());
    drop(crashing);

    let unsaved = autosave().left_behind().unwrap();
    let mut recovered = unsaved.document().unwrap();
    assert_eq!((recovered.root(), recovered.path()), (state.document.root(), Some(&*path)));
    assert!(!recovered.is_saved());
    unsaved.discard();

    let mut tidy = autosave();
    tidy.keep(&recovered).unwrap();
    recovered.save(&path).unwrap();
    tidy.keep(&recovered).unwrap();
    drop(tidy);
    assert!(autosave().left_behind().is_none());
}

#[test]
fn recent_files_come_newest_first_and_only_while_they_exist() {
    let folder = tempfile::tempdir().unwrap();
    let autosave = Autosave::new(folder.path().join("state"));
    let [a, b, gone] = ["ä.ron", "b.ron", "gone.ron"].map(|name| folder.path().join(name));
    [&a, &b].into_iter().for_each(|path| fs::write(path, "").unwrap());
    [&a, &b, &gone, &a].into_iter().for_each(|path| autosave.remember(path));
    assert_eq!(autosave.recent(), [a, b]);
}
