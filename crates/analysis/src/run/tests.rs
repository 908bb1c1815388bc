use super::*;
use crate::recording::Recording;

/// Five people wait at a shut exit, and their scene adds a sixth.
const SCENE: &str = r#"(
    version: 1,
    time_limit: 30,
    floors: [(walkable: [Rect((0, 0), (6, 4))])],
    exits: [(name: "east", area: Rect((5, 0), (6, 4)), shut: true)],
    groups: [(name: "guests", place: Scatter(5, Rect((0, 0), (3, 4))), mood: (stress: 0.9))],
    events: [(at: 1, do: AddPeople(count: 1, area: Rect((0, 0), (3, 4))))],
)"#;

fn opening_the_exit() -> RunOptions {
    RunOptions {
        interventions: vec![(60, Intervention::Open("east".into()))],
        ..RunOptions::default()
    }
}

fn recorded(folder: &tempfile::TempDir) -> (Scene, Recording) {
    let (scene, path) = (Scene::from_ron(SCENE).unwrap(), folder.path().join("a.sqlite"));
    run(&scene, RunOptions { record: Some(path.clone()), ..opening_the_exit() }, |_| {}).unwrap();
    (scene, Recording::open(&path).unwrap())
}

#[test]
fn a_recording_gives_back_the_frames_as_they_were() {
    let folder = tempfile::tempdir().unwrap();
    let (scene, recording) = recorded(&folder);
    let mut simulation = Simulation::new(scene);
    simulation.run_until(2.0);
    assert!(simulation.frame().people[0].emotions.stress > 0.0);
    assert_eq!(recording.frame(20).unwrap(), simulation.frame());
}

#[test]
fn a_recording_keeps_each_persons_reasons() {
    let folder = tempfile::tempdir().unwrap();
    let (scene, recording) = recorded(&folder);
    let results =
        run(&scene, RunOptions { explain: Some(PersonId(1)), ..opening_the_exit() }, |_| {});
    let results = results.unwrap();
    let told = results.get(&["explanation", "reasons"]).unwrap().as_array().unwrap();
    // An explanation adds their entering and their leaving.
    let told: Vec<_> =
        told[1..told.len() - 1].iter().map(|one| one["text"].as_str().unwrap()).collect();
    let kept = recording.reasons(PersonId(1), 1e9).unwrap();
    assert_eq!(kept.iter().map(|(_, text)| text).collect::<Vec<_>>(), told);
    assert!(recording.reasons(PersonId(1), 1.0).unwrap().len() < kept.len());
}

#[test]
fn a_recordings_scene_and_interventions_repeat_its_run() {
    let folder = tempfile::tempdir().unwrap();
    let (_, recording) = recorded(&folder);
    let done = recording
        .acts
        .iter()
        .filter_map(|act| Some((act.step?, ron::from_str(&act.written).unwrap())));
    let options = RunOptions { interventions: done.collect(), ..RunOptions::default() };
    let again = run(&Scene::from_ron(&recording.scene).unwrap(), options, |_| {}).unwrap();
    assert_eq!((recording.acts.len(), again.number(&["out"])), (2, Some(6.0)));
    assert_eq!(again.get(&["state_hash"]), recording.results.get(&["state_hash"]));
}

#[test]
fn the_debrief_exports_the_same_page_as_the_recording_gives() {
    let folder = tempfile::tempdir().unwrap();
    let (scene, recording) = recorded(&folder);
    let page = Report::of_run(&scene, opening_the_exit(), |_| {}).unwrap().html();
    assert!(page.contains("Open east") && page == recording.report().unwrap().html());
}
