//! Lessons, and drills with limits.

use bevy_egui::egui::{Event, Key};
use throng_model::emotion::Emotion;
use throng_model::frame::PersonId;
use throng_scene::door::DoorState;
use throng_scene::text::LoadOptions;

use super::{TWO_ROOMS, User};
use crate::viewer::Source;
use crate::viewer::lesson::Lesson;

fn with(fields: &str) -> String {
    format!("{}{fields})", TWO_ROOMS.trim_end().trim_end_matches(')'))
}

fn shows(user: &mut User, step: &str) {
    user.until(|viewer| !viewer.is_moving());
    assert!(user.sees(step), "{step}");
}

#[test]
fn a_lesson_keeps_its_branches_and_variants_and_a_clicker_plays_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("doors.lesson");
    let mut user =
        User::of(&with(r#"variants: [(name: "open", set: {"doors.door.state": Open})]"#));
    user.go_to(20.0);
    user.click("Compare");
    user.click("Beside open");
    user.click("Lesson");
    user.click("Capture a step");
    user.click("Question 1");
    user.fill("Caption 1", "Who gets out?");
    user.fill("Answer 1", "Those on the \"right\".");
    user.click("Compare");
    user.click("Beside open");
    user.go_to(5.0);
    user.press(Key::D);
    user.click_floor(8.5, 3.0);
    user.go_to(12.0);
    user.click("Lesson");
    user.click("Capture a step");
    user.click("Move up step 2");
    user.click("Bookmark");
    user.viewer().ask_to_quit();
    user.settle();
    user.click("Save the lesson…");
    user.save_to(&path);
    user.until(|viewer| viewer.is_done);

    let mut user = User::with(Source::open(&path, LoadOptions::default()).unwrap());
    shows(&mut user, "Step 1 of 2");
    let moment = user.viewer().session.moment();
    assert_eq!((moment.branches.len(), moment.current, moment.frame.time), (2, 1, 12.0));
    assert_eq!(moment.doors[0].state, DoorState::Open);
    assert_eq!(user.viewer().session.bookmarks[0].at, 12.0);
    user.press(Key::PageDown);
    shows(&mut user, "Step 2 of 2");
    let viewer = user.viewer();
    let beside = viewer.beside.as_ref().unwrap().session.as_ref().unwrap();
    assert!(viewer.session.moment().summary.out == 0 && beside.moment().summary.out > 5);
    assert!(user.sees("Who gets out?") && !user.sees("Those on"));
    user.press(Key::PageDown);
    assert!(user.sees("Those on the \"right\"."));
    user.viewer().ask_to_quit();
    user.until(|viewer| viewer.is_done);
}

#[test]
fn a_captured_step_stays_as_it_was_and_a_deleted_one_can_be_brought_back() {
    let mut user = User::of(TWO_ROOMS);
    user.go_to(5.0);
    user.click("Lesson");
    user.click("Capture a step");
    user.0.event(Event::Text("Locked".into()));
    user.settle();
    user.click("Alarm");
    user.click("Lesson");
    user.click("Delete step 1");
    user.click("Bring back the deleted step");
    let Lesson { steps, scenes, .. } = &user.viewer().loader.lesson;
    assert_eq!((&*steps[0].caption, steps[0].run.branch), ("Locked", 0));
    assert_eq!(scenes[0].branches.iter().map(Vec::len).collect::<Vec<_>>(), [0, 1]);
}

#[test]
fn a_lesson_plays_on_when_its_run_no_longer_goes_as_it_did() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old.lesson");
    // The run ends long before the step, the person is gone, and the hatch is no more.
    let text = r#"(lesson: 1, name: "a", scenes: [(scene: Shipped("hall"), branches: [[(at: 1, do: Open("hatch"))]])],
        steps: [(at: 280, plays: 9, view: (viewpoint: Follow, person: 3, floors: One(7)), caption: "Still here")])"#;
    std::fs::write(&path, text).unwrap();
    let mut user = User::with(Source::open(&path, LoadOptions::default()).unwrap());
    shows(&mut user, "Still here");
    assert!(user.viewer().session.moment().ended);

    std::fs::write(&path, text.replace("at: 280", "run: (branch: 1)")).unwrap();
    let error = Lesson::open(&path).unwrap_err().to_string();
    assert!(error.contains("old.lesson: step 1: there is no branch 1"), "{error}");
}

#[test]
fn every_order_of_a_shipped_lesson_is_accepted_by_its_scene() {
    assert_eq!(Lesson::shipped().count(), 3);
    for lesson in Lesson::shipped().map(|path| Lesson::open(path).unwrap()) {
        for (index, scene) in lesson.scenes.iter().enumerate() {
            let simulation = lesson.source(index).unwrap().simulation().unwrap();
            scene
                .branches
                .iter()
                .flatten()
                .for_each(|event| simulation.consider(&event.action).unwrap());
        }
    }
}

#[test]
fn one_person_can_be_frightened_and_the_mix_changed_and_both_are_rewound() {
    let mut user = User::of(TWO_ROOMS);
    user.go_to(1.0);
    user.viewer().session.choose(Some(PersonId(3)));
    user.click("Person");
    user.click("Frighten");
    let frightened = |user: &mut User| {
        let moment = user.viewer().session.moment();
        let people = moment.frame.people.iter().filter(|one| one.emotions.is(Emotion::Stressed));
        people.map(|person| person.id.0).collect::<Vec<_>>()
    };
    assert_eq!(frightened(&mut user), [3]);
    user.click("Calm down");
    assert!(frightened(&mut user).is_empty());

    user.click("Model");
    user.click("The mix of personalities");
    user.click("All shy");
    user.go_to(6.0);
    assert!(user.sees("shy: 100 %"));
    let hash = user.viewer().session.moment().summary.state_hash.clone();
    user.go_to(0.5);
    assert!(user.sees("shy: 0 %"));
    user.go_to(6.0);
    assert_eq!(user.viewer().session.moment().summary.state_hash, hash);
}

#[test]
fn a_trainee_with_cameras_has_the_radio_and_slow_orders_and_cannot_edit() {
    let scene = with(
        r#"fires: [(name: "bin", at: (1, 1), start: 1)],
        drill: (
            briefing: "", tools: [Door], order_time: 30, cameras: [(name: "Lobby", at: (13, 1), towards: (9, 3))],
            objectives: [(name: "Out", claim: "out == people")],
        )"#,
    );
    let scene = scene
        .replace("groups: [", r#"groups: [(name: "usher", place: At([(4, 1)]), steward: true), "#);
    let mut user = User::of(&scene);
    user.press(Key::Enter);
    user.until(|viewer| !viewer.session.radio.reports.is_empty());
    user.click("Pause");
    assert!(
        user.sees("usher: I can see a fire") && !user.sees("People inside") && !user.sees("Plots")
    );
    user.press(Key::E);
    assert!(!user.viewer().editor.is_editing());
    user.press(Key::D);
    user.click("Open door");
    assert!(user.sees("Open door: under way"));
    assert_eq!(user.viewer().session.moment().doors[0].state, DoorState::Locked);
    user.click("End the drill");
    assert!(user.sees("Its effect, "));
    assert_eq!(user.viewer().session.moment().doors[0].state, DoorState::Open);
}

#[test]
fn a_drill_with_a_mistyped_objective_cannot_be_started() {
    let mut user = User::of(&with(
        r#"drill: (briefing: "", objectives: [(name: "a", claim: "overcame == 0")])"#,
    ));
    user.press(Key::Enter);
    assert!(user.sees("no figure `overcame`") && user.sees("Start the drill"));
}

#[test]
fn every_objective_on_offer_can_be_marked() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::of(TWO_ROOMS);
    for name in
        ["Train", "Make a drill…", "Nobody is overcome", "Nobody is in untenable conditions"]
    {
        user.click(name);
    }
    for name in
        ["Everyone is safe within", "Nobody is left stuck", "The crowd stays under", "At least"]
    {
        user.click(name);
    }
    user.fill("File name", folder.path().join("drill.ron").to_str().unwrap());
    user.click("Save the drill");
    user.until(|viewer| viewer.session.scene.file.drill.is_some());
    let session = &user.viewer().session;
    assert_eq!(
        (session.scene.file.drill.as_ref().unwrap().objectives.len(), &session.flaws[..]),
        (6, &[][..])
    );
}
