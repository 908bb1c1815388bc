//! Drills are marked fairly, and a class's attempts are gathered.

use std::path::Path;
use std::process::{Command, Output};

use rayon::prelude::*;
use throng::{LoadOptions, RunOptions, Scene};
use throng_analysis::timeline::Action;
use throng_analysis::training::{Attempt, Marks, effect_of};
use throng_model::Figures;

/// Orders, each with the time at which it is given.
type Play = Vec<(f64, String)>;

fn shipped(name: &str, seed: u64) -> Scene {
    Scene::load(name, &LoadOptions::default()).unwrap().with_seed(seed)
}

fn played(scene: &Scene, play: &Play) -> (Vec<Action>, Figures) {
    let delay = scene.file.drill.as_ref().unwrap().order_time;
    let action = |(at, what): &(f64, String)| Action {
        step: ((at + delay) / scene.time_step).round() as u64,
        what: ron::Options::default()
            .with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME)
            .from_str(what)
            .unwrap(),
    };
    let orders: Vec<_> = play.iter().map(action).collect();
    let interventions = orders.iter().map(|order| (order.step, order.what.clone())).collect();
    let options = RunOptions { interventions, ..RunOptions::default() };
    (orders, throng::run(scene, options, |_| {}).unwrap())
}

fn marks(scene: &Scene, play: &Play) -> Marks {
    let (orders, results) = played(scene, play);
    Marks::of(scene, scene.file.drill.as_ref().unwrap(), &orders, &results)
}

/// Orders a few seconds apart.
fn from(start: f64, orders: &[&str]) -> Play {
    (0..)
        .zip(orders)
        .map(|(index, order)| (start + 3.0 * f64::from(index), (*order).into()))
        .collect()
}

/// A good play of a shipped drill, a blind one and a reckless one.
fn plays(name: &str, scene: &Scene) -> [Play; 3] {
    let cue = |name| scene.cues().into_iter().find(|(cue, _)| *cue == name).map(|(_, at)| at);
    match name {
        "drill-fire" | "drill-control-room" => {
            let locked = if cue("garden door locked").is_some() { "garden" } else { "yard" };
            let room = if cue("kitchen fire").is_some() { "kitchen" } else { "bar" };
            let (shut, unlock) =
                (format!(r#"Close("{room} door")"#), format!(r#"Open("{locked} door")"#));
            let (send, fire) = (format!(r#"Announce(exit: "{locked}")"#), cue("fire").unwrap());
            let good = ["SoundAlarm()", &shut, &unlock, &send];
            [
                from(fire + 10.0, &good),
                from(0.0, &good),
                from(fire + 10.0, &["SoundAlarm()", &send]),
            ]
        }
        "drill-gate-surge" => {
            let [meter, hold, release] = [
                r#"Meter("outer gate", 1.3)"#,
                r#"Hold("outer gate")"#,
                r#"Release("outer gate")"#,
            ];
            [from(35.0, &[meter]), from(0.0, &[hold]), from(40.0, &[meter, hold, release])]
        }
        "drill-care-home" => {
            let good = [r#"Close("laundry door")"#, r#"Switch(name: "laundry", on: true)"#];
            let locks =
                scene.plan.doors.iter().map(|door| (30.0, format!("Lock({:?})", door.name)));
            [from(35.0, &good), from(0.0, &["SoundAlarm()", good[0], good[1]]), locks.collect()]
        }
        "spot-the-stranger" => {
            let options = RunOptions { until: Some(100.0), ..RunOptions::default() };
            let stranger = throng::run(scene, options, |_| {}).unwrap().number(&["stranger", "id"]);
            let accuse = |at, id| (at, format!("Accuse({id})"));
            let stranger = stranger.unwrap() as u32;
            let everyone = (1..=200).map(|id| accuse(20.0, id)).collect();
            [vec![accuse(100.0, stranger)], vec![accuse(1.0, stranger % 200 + 1)], everyone]
        }
        _ => panic!("`{name}` has no plays to be tried with"),
    }
}

/// `THRONG_DRILL_SEEDS=10` runs it in full.
#[test]
fn in_every_shipped_drill_good_play_outscores_doing_nothing_and_blind_or_reckless_play_does_not() {
    let seeds = std::env::var("THRONG_DRILL_SEEDS").map_or(1, |seeds| seeds.parse().unwrap());
    let names = throng_scene::shipped::names().filter(|name| !name.contains('/'));
    let drills: Vec<_> = names.filter(|name| shipped(name, 1).file.drill.is_some()).collect();
    assert!(drills.len() >= 5, "{drills:?}");
    let cases: Vec<_> =
        drills.iter().flat_map(|name| (1..=seeds).map(move |seed| (*name, seed))).collect();
    let unfair = cases.into_par_iter().filter_map(|(name, seed)| {
        let scene = shipped(name, seed);
        let nothing = marks(&scene, &Vec::new()).score();
        let [good, blind, reckless] = plays(name, &scene).map(|play| marks(&scene, &play));
        let scores = [&good, &blind, &reckless].map(Marks::score);
        println!("{name}, seed {seed}: nothing {nothing}; good, blind and reckless {scores:?}");
        (scores[0] <= nothing || scores[1].max(scores[2]) > nothing)
            .then(|| format!("{name}, seed {seed}: {nothing}\n{good:?}\n{blind:?}\n{reckless:?}"))
    });
    let unfair: Vec<_> = unfair.collect();
    assert!(unfair.is_empty(), "{}", unfair.join("\n"));
}

/// The door between the two rooms is locked, and a bang comes after 10 s.
fn two_rooms(objective: &str) -> String {
    let drill = format!(
        r#"drill: (
            briefing: "", order_time: 2,
            injects: [(from: 10, one_of: [(name: "bang")])],
            objectives: [(name: "<b>Out</b>", claim: "{objective}")],
            decisions: [(name: "=Unlock", cue: "bang", within: 20, any_of: [Open("door")])],
        ))"#
    );
    throng_testing::TWO_ROOMS.trim_end().trim_end_matches(')').to_owned() + &drill
}

#[test]
fn a_decision_is_marked_by_how_soon_it_came_and_an_unsafe_order_fails_the_attempt() {
    let scene = Scene::from_ron(&two_rooms("out == people")).unwrap();
    let (open, lock, send) = (r#"Open("door")"#, r#"Lock("door")"#, r#"Announce(exit: "east")"#);
    for (play, score, remark, fault) in [
        (from(25.0, &[open]), 100, "after 15 s", None),
        (from(25.0, &[send, open]), 100, "after 18 s", None),
        (from(40.0, &[open]), 75, "late, after 30 s", None),
        (from(1.0, &[open]), 100, "done beforehand", None),
        (from(1.0, &[open, send]), 0, "done beforehand", Some("before anything had happened")),
        (from(25.0, &[send]), 0, "not done", Some("exit that was blocked")),
        (from(25.0, &[open, lock]), 0, "taken back", Some("no way out")),
    ] {
        let marks = marks(&scene, &play);
        assert_eq!((marks.score(), &*marks.decisions[0].remark), (score, remark), "{play:?}");
        let causes: Vec<_> = marks.faults.iter().map(|fault| &fault.cause).collect();
        assert_eq!(causes.len(), usize::from(fault.is_some()), "{play:?}: {causes:?}");
        assert!(fault.is_none_or(|fault| causes[0].contains(fault)), "{play:?}: {causes:?}");
    }
    let (orders, results) = played(&scene, &from(25.0, &[open, "SilenceAlarm"]));
    assert_eq!(effect_of(&scene, &orders, 0, &results), "15 more safe");
    assert!(effect_of(&scene, &orders, 1, &results).starts_with("no difference"));
}

#[test]
fn sending_people_past_a_fire_is_a_fault_if_there_is_another_way() {
    let hall = |west: &str| {
        let text = format!(
            r#"(
            version: 1, time_limit: 30,
            floors: [(walkable: [Rect((0, 0), (30, 3))])],
            exits: [(name: "east", area: Rect((29, 0), (30, 3))), (name: "west", area: Rect((0, 0), (1, 3)), {west})],
            groups: [(name: "guests", place: Scatter(6, Rect((12, 0), (18, 3))), pre_movement: Fixed(600))],
            fires: [(name: "bin", at: (27, 1))],
            drill: (briefing: "", objectives: [(name: "a", claim: "down == 0")]),
        )"#
        );
        Scene::from_ron(&text).unwrap()
    };
    let causes = |scene: &Scene, exit: &str| {
        let faults = marks(scene, &vec![(1.0, format!("Announce(exit: {exit:?})"))]).faults;
        faults.into_iter().map(|fault| fault.cause).collect::<Vec<_>>()
    };
    assert_eq!(causes(&hall(""), "east"), ["Sent people past the fire"]);
    assert!(causes(&hall(""), "west").is_empty());
    assert!(causes(&hall("shut: true"), "east").is_empty());
}

fn program(folder: &Path, arguments: &[&str]) -> (Option<i32>, String) {
    let Output { status, stdout, stderr } = Command::new(env!("CARGO_BIN_EXE_throng"))
        .current_dir(folder)
        .args(arguments)
        .output()
        .unwrap();
    (status.code(), String::from_utf8([stdout, stderr].concat()).unwrap())
}

#[test]
fn check_refuses_an_objective_whose_figure_no_run_has() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.ron"), two_rooms("exits.eats.count > 3")).unwrap();
    let (status, said) = program(folder.path(), &["check", "a.ron"]);
    assert!(status == Some(2) && said.contains("a.ron:13") && said.contains("`east`"), "{said}");
}

#[test]
fn assess_gathers_a_folder_and_names_stay_text() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, scene) = (folder.path(), Scene::from_ron(&two_rooms("out == people")).unwrap());
    assert!(program(folder, &["assess", "."]).1.contains("no .attempt file"));
    std::fs::create_dir(folder.join("stick")).unwrap();
    for (file, name, play) in [
        ("a.attempt", "<script>x</script>", from(40.0, &[r#"Open("door")"#])),
        ("stick/b.ATTEMPT", "=SUM(1,2) \"é\"", Vec::new()),
    ] {
        let attempt =
            Attempt::new(name, &scene, &played(&scene, &play).0, marks(&scene, &play)).unwrap();
        attempt.save(&folder.join(file)).unwrap();
        assert_eq!(Attempt::open(&folder.join(file)).unwrap(), attempt);
    }
    for output in ["class.html", "class.csv"] {
        let (status, said) = program(folder, &["assess", ".", "-o", output]);
        assert!(
            status == Some(0)
                && said.contains("2 attempts")
                && said.contains("Late: =Unlock (1 of 2)"),
            "{said}"
        );
    }
    let page = std::fs::read_to_string(folder.join("class.html")).unwrap();
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script>") && !page.contains("<b>"));
    let table = std::fs::read_to_string(folder.join("class.csv")).unwrap();
    let lines: Vec<_> = table.lines().collect();
    assert_eq!(lines[0], "trainee,drill,seed,score,<b>Out</b>,'=Unlock,faults,file");
    assert!(lines[1].starts_with("<script>x</script>,Two rooms,1,75,1,0.5,"), "{table}");
    assert!(lines[2].starts_with(r#""'=SUM(1,2) ""é""",Two rooms,1,0,0,0,"#), "{table}");

    std::fs::write(folder.join("c.attempt"), "(attempt: 2)").unwrap();
    let (status, said) = program(folder, &["assess", "."]);
    assert!(status == Some(2) && said.contains("c.attempt") && said.contains("newer"), "{said}");
    assert!(said.contains("2 attempts"), "the others are still gathered: {said}");
}
