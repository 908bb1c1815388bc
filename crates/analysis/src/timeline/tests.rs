use throng_scene::Scene;

use super::*;

/// Two rooms with a door between them that starts locked, and the only exit beyond it.
use throng_testing::TWO_ROOMS;

const SECOND: u64 = 20;

fn simulation() -> Simulation {
    Simulation::new(Scene::from_ron(TWO_ROOMS).unwrap())
}

fn open() -> Intervention {
    Intervention::Open("door".into())
}

/// Goes to `step`. Gives the state hash there, and the steps that it took.
fn visit(timeline: &mut Timeline, step: u64) -> (String, u64) {
    let mut steps = 0;
    timeline.seek(step, || {
        steps += 1;
        true
    });
    (timeline.simulation().summary().state_hash, steps)
}

/// A run in which the door opens at `step`, with no timeline.
fn plain_run(opens: u64) -> String {
    let mut simulation = simulation();
    while !simulation.finished() {
        if simulation.steps() == opens {
            simulation.intervene(open()).unwrap();
        }
        simulation.step();
    }
    simulation.summary().state_hash
}

fn opened_at(step: u64, budget: usize) -> Timeline {
    let mut timeline = Timeline::new(simulation(), Vec::new(), budget);
    visit(&mut timeline, step);
    timeline.act(open()).unwrap();
    visit(&mut timeline, END);
    timeline
}

#[test]
fn rewinding_and_playing_on_gives_the_original_state_and_so_does_a_plain_replay() {
    // The action falls on a snapshot, and then between two.
    for opens in [20 * SECOND, 20 * SECOND + 7] {
        let mut timeline = opened_at(opens, BUDGET);
        let (original, end) = (visit(&mut timeline, END).0, timeline.simulation().steps());
        assert_eq!(original, plain_run(opens));
        for step in [0, 133, opens, opens + 1] {
            assert_ne!(visit(&mut timeline, step).0, original);
            (step..=end).for_each(|step| _ = timeline.seek(step, || true));
            assert_eq!(visit(&mut timeline, end), (original.clone(), 0));
        }
        let actions = timeline.branches()[0].actions.clone();
        assert_eq!(visit(&mut Timeline::new(simulation(), actions, BUDGET), END).0, original);
        assert_eq!(timeline.branches().len(), 1);
    }
}

#[test]
fn acting_in_the_past_starts_a_branch_and_the_old_one_stays() {
    let mut timeline = opened_at(30 * SECOND, BUDGET);
    visit(&mut timeline, 5 * SECOND + 3);
    timeline.act(open()).unwrap();
    assert_eq!(timeline.current(), 1);
    assert_eq!(visit(&mut timeline, END).0, plain_run(5 * SECOND + 3));

    let last_out =
        |branch: &Branch| branch.outcome.as_ref().unwrap().number(&["last_out"]).unwrap();
    let [late, early] = timeline.branches() else { panic!("there are two branches") };
    assert!(last_out(early) < last_out(late) - 15.0);
    assert_eq!(early.samples[..6], late.samples[..6]);
    assert_eq!(early.samples.last().unwrap().out, 15);

    timeline.switch(0);
    assert_eq!(visit(&mut timeline, END).0, plain_run(30 * SECOND));
}

#[test]
fn a_branch_that_leaves_before_its_parent_did_takes_nothing_from_after() {
    let mut timeline = opened_at(30 * SECOND, BUDGET);
    for step in [12 * SECOND, 3 * SECOND] {
        visit(&mut timeline, step);
        timeline.act(open()).unwrap();
        assert_eq!(visit(&mut timeline, END).0, plain_run(step));
    }
}

#[test]
fn doing_nothing_runs_beside_the_current_branch_without_disturbing_it() {
    let mut timeline = opened_at(0, BUDGET);
    let untouched = timeline.untouched();
    timeline.compare(Some(untouched));
    assert!(timeline.seek_other(END, || true));
    assert_eq!(timeline.other().unwrap().1.summary().state_hash, plain_run(END));
    assert_eq!(timeline.branches()[untouched].samples.last().unwrap().out, 0);
    assert_eq!(visit(&mut timeline, END).0, plain_run(0));
    assert_eq!(timeline.untouched(), untouched);
}

#[test]
fn a_refused_intervention_starts_no_branch() {
    let mut timeline = opened_at(0, BUDGET);
    visit(&mut timeline, SECOND);
    assert!(timeline.act(Intervention::Open("hatch".into())).unwrap_err().contains("hatch"));
    assert_eq!(timeline.branches().len(), 1);
}

#[test]
fn with_room_for_one_snapshot_in_ten_seconds_no_seek_simulates_more() {
    let mut roomy = Timeline::new(simulation(), Vec::new(), BUDGET);
    visit(&mut roomy, END);
    // A third of the snapshots fit, where a quarter are needed.
    let budget = roomy.snapshot_bytes() / 3;
    let mut timeline = Timeline::new(simulation(), Vec::new(), budget);
    visit(&mut timeline, END);
    for step in (0..18).rev().map(|back| back * 67) {
        let (hash, steps) = visit(&mut timeline, step);
        assert!(steps < 10 * SECOND && timeline.snapshot_bytes() <= budget, "{step}: {steps}");
        assert_eq!(hash, visit(&mut roomy, step).0);
    }
}

#[test]
fn with_no_room_at_all_seeking_still_arrives() {
    let mut timeline = opened_at(SECOND, 0);
    assert_eq!(visit(&mut timeline, 8 * SECOND).1, 8 * SECOND);
    assert_eq!(visit(&mut timeline, END).0, plain_run(SECOND));
}

/// Five thousand people who walk to and fro for an hour.
const BUSY_HOUR: &str = r#"(
    version: 1,
    time_limit: 3600,
    time_step: 0.2,
    floors: [(walkable: [Rect((0, 0), (200, 100))], obstacles: [Rect((95, 20), (105, 80))])],
    groups: [(
        name: "all",
        place: Scatter(5000, Rect((0, 0), (200, 100))),
        personality: {"neutral": 1, "shy": 1, "aggressive": 1, "impulsive": 1},
        goal: Visit(
            stops: [(area: Rect((0, 0), (90, 100)), wait: Uniform(20, 200)), (area: Rect((110, 0), (200, 100)), wait: Uniform(20, 200))],
            then: Repeat,
        ),
    )],
)"#;

#[test]
fn a_snapshot_of_five_thousand_people_every_ten_seconds_for_an_hour_fits_the_budget() {
    let mut simulation = Simulation::new(Scene::from_ron(BUSY_HOUR).unwrap());
    simulation.run_until(10.0);
    let bytes = simulation.snapshot().size();
    println!("{bytes} bytes a snapshot");
    assert!(361 * bytes <= BUDGET, "{bytes} bytes a snapshot");
}

#[test]
#[ignore = "simulates the whole hour, which takes minutes"]
fn after_an_hour_of_five_thousand_people_no_seek_simulates_ten_seconds() {
    let mut timeline =
        Timeline::new(Simulation::new(Scene::from_ron(BUSY_HOUR).unwrap()), Vec::new(), BUDGET);
    visit(&mut timeline, END);
    assert_eq!(timeline.simulation().summary().inside, 5000);
    let longest = (0..40).rev().map(|stop| visit(&mut timeline, stop * 450 + 49).1).max().unwrap();
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find(|line| line.starts_with("VmHWM"));
    println!(
        "{} MiB of snapshots, {longest} steps at most, {peak:?}",
        timeline.snapshot_bytes() >> 20
    );
    assert!(timeline.snapshot_bytes() <= BUDGET && longest <= 50);
}
