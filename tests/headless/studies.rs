//! `study` and `report`.

use std::fs;

use crate::program::{Desk, ROOM};

const STUDY: &str =
    "study room.ron --seeds 1..6 --vary groups.guests.speed=Fixed(0.6),Fixed(1.3) --out";

fn runs_in(desk: &Desk, study: &str) -> usize {
    let files = fs::read_dir(desk.path(study).join("runs")).into_iter().flatten().flatten();
    files.filter(|file| file.path().extension().is_some_and(|ending| ending == "json")).count()
}

#[test]
fn sharded_killed_or_straight_through_a_study_gives_the_same_table() {
    let desk = Desk::new();
    desk.run(&format!("{STUDY} whole --threads 2"));
    let table = desk.read("whole/results.csv");
    assert_eq!(table.lines().count(), 1 + 12);
    assert!(table.starts_with("scene,groups.guests.speed,seed,people,out,"), "{table}");

    for shard in ["3/3", "1/3", "2/3"] {
        assert!(!desk.path("split/results.csv").exists());
        desk.run(&format!("{STUDY} split --shard {shard}"));
    }
    assert_eq!(desk.read("split/results.csv"), table);

    desk.kill_when(&format!("{STUDY} killed"), || runs_in(&desk, "killed") >= 2);
    assert!(!desk.path("killed/results.csv").exists());
    assert!(desk.run("report killed -o a.html").starts_with("This study is incomplete"));
    desk.run(&format!("{STUDY} killed"));
    assert_eq!(desk.read("killed/results.csv"), table);
}

#[test]
fn a_study_takes_more_seeds_but_no_other_scene_or_build() {
    let desk = Desk::new();
    desk.run("study room.ron --seeds 1..2 --out a");
    desk.run("study room.ron --seeds 1..3 --out a");
    let table = desk.read("a/results.csv");
    assert!(
        table
            .lines()
            .last()
            .unwrap()
            .contains(desk.json("run room.ron --seed 3")["state_hash"].as_str().unwrap())
    );
    desk.refuses("study room.ron --seeds 1..3 --out a --set time_limit=59", "a different scene");
    desk.write("a/study.json", desk.read("a/study.json").replace("\"build\":\"", "\"build\":\"0"));
    desk.refuses("study room.ron --seeds 1..3 --out a", "made by another build");
    let version = format!("\"version\":\"{}\"", env!("CARGO_PKG_VERSION"));
    desk.write(
        "a/study.json",
        desk.read("a/study.json").replace(&version, "\"version\":\"0.0.1\""),
    );
    desk.refuses("study room.ron --seeds 1..3 --out a", "made by Throng 0.0.1");
    assert_eq!(desk.read("a/results.csv"), table);
}

#[test]
fn a_study_stops_once_its_interval_is_narrow_enough() {
    let desk = Desk::new();
    desk.run("study room.ron --seeds 1..500 --within 3 --out loose");
    assert_eq!((runs_in(&desk, "loose"), desk.read("loose/results.csv").lines().count()), (10, 11));
    let said = desk.ends_with(0, "study room.ron --seeds 1..12 --within 0.001 --out tight");
    assert!(said.err.contains("the seeds ran out") && runs_in(&desk, "tight") == 12);
}

#[test]
fn a_report_finds_a_real_difference_and_invents_none() {
    let desk = Desk::new();
    let answer = desk.run(&format!("{STUDY} speeds"));
    assert!(answer.contains("quicker than “groups.guests.speed = Fixed(0.6)”"), "{answer}");
    let answer = desk.run("study room.ron --seeds 1..3 --vary time_limit=60,70 --out same");
    assert!(answer.contains("no clear difference"), "{answer}");
}

#[test]
fn a_parameter_of_the_model_can_be_varied() {
    let desk = Desk::new();
    let answer =
        desk.run("study room.ron --seeds 1..3 --vary parameters.walking.time_gap=0.4,1.5 --out a");
    assert!(answer.contains("slower than"), "{answer}");
    desk.refuses(
        "run room.ron --set parameters.walking.time_gab=1",
        "did you mean `walking.time_gap`?",
    );
}

#[test]
fn runs_that_leave_people_inside_are_listed_and_leave_no_mean() {
    let desk = Desk::new();
    let answer = desk.run("study room.ron --seeds 1..3 --set time_limit=6 --out a");
    assert_eq!(answer, "In 3 of 3 runs, someone did not reach safety.\n");
    desk.run("report a -o a.html");
    let page = desk.read("a.html");
    assert!(
        page.contains("did not reach safety</h2>") && page.contains("<td>–</td><td>not all safe"),
        "{page}"
    );
}

#[test]
fn names_stay_text_in_pages_and_tables() {
    let desk = Desk::new();
    let scene =
        ROOM.replace("\"Room\"", "\"</title><script>\"").replace("\"east\"", "\"<script>\"");
    desk.write("odd.ron", scene.replace("\"ground\"", "\"=1+1\"").replace("\"slow\"", "\"=2+2\""));
    desk.run(
        "study odd.ron --seeds 1..2 --vary variant==2+2 --vary description=<script>,x --out study",
    );
    desk.run("run odd.ron --record a.sqlite --trajectories a.csv");
    assert!(desk.read("study/results.csv").contains("\nodd,'=2+2,<script>,1,"));
    assert!(desk.read("a.csv").contains(",'=1+1,"));
    for source in ["study", "a.sqlite"] {
        desk.run(&format!("report {source} -o a.html"));
        let page = desk.read("a.html");
        assert!(!page.contains("<script") && page.contains("&lt;script&gt;</text>"), "{source}");
        assert!(!page.contains("src=") && !page.contains("href="), "{source}");
    }
}

#[test]
fn a_run_and_its_recording_report_the_same_figures() {
    let desk = Desk::new();
    desk.write(
        "fire.ron",
        ROOM.replace("    expect:", "    fires: [(name: \"bin\", at: (0.5, 0.5))],\n    expect:"),
    );
    desk.run("study fire.ron --seeds 1..1 --out study");
    desk.run("run fire.ron --record a.sqlite");
    let findings = |source: &str| {
        desk.run(&format!("report {source} -o a.html"));
        let page = desk.read("a.html").replace("This run", "fire");
        page[..page.find("<h2>Inputs").unwrap()].to_owned()
    };
    let page = findings("study");
    assert!(
        page.contains("<h2>Tenability")
            && desk.read("study/results.csv").contains("maps.least_margin")
    );
    assert!(page == findings("a.sqlite"));
}

#[test]
fn a_report_credits_the_map_that_its_plan_is_made_from() {
    let desk = Desk::new();
    let town =
        r#"town: (credit: "© A <map>", streets: [(width: 2, along: [(0, 2), (5, 2)])]), walkable:"#;
    desk.write("town.ron", ROOM.replace("walkable:", town));
    desk.run("run town.ron --until 1 --record a.sqlite");
    desk.run("study town.ron --seeds 1 --set time_limit=1 --out study");
    for source in ["study", "a.sqlite"] {
        desk.run(&format!("report {source} -o a.html"));
        assert!(desk.read("a.html").contains("Map data © A &lt;map&gt;."), "{source}");
    }
}

#[test]
fn the_worst_variation_leads_and_its_shut_exit_is_marked() {
    let desk = Desk::new();
    let events = r#"[(at: 0, do: Lock("east")), (at: 1, do: Spill(name: "gas", area: Rect((0, 0), (9, 4)), air: (co: 90000)))]"#;
    let variants = format!(
        r#"variants: [(name: "well", set: {{}}), (name: "gas", set: {{"events": {events}}}), "#
    );
    desk.write("gas.ron", ROOM.replace("variants: [", &variants));
    let answer = desk.run("study gas.ron --seeds 1..2 --vary variant=well,gas --out a");
    assert!(answer.starts_with("gas: In 2 of 2 runs, someone was overcome."), "{answer}");
    desk.run("report a -o a.html");
    let page = desk.read("a.html");
    for part in [
        "east (shut)</text>",
        "gas: east (shut throughout)",
        "Overcome by fumes",
        "Tenability limit",
    ] {
        assert!(page.contains(part), "{part}");
    }
}

#[test]
fn no_interval_of_a_time_goes_below_zero() {
    let desk = Desk::new();
    desk.write(
        "late.ron",
        ROOM.replace(
            "speed: Fixed(1.3))],",
            "pre_movement: Uniform(0, 40))], events: [(at: 0, do: SoundAlarm())],",
        ),
    );
    desk.run("study late.ron --seeds 1..2 --set groups.guests.place=At([(1,1)]) --out a");
    desk.run("report a -o a.html");
    let page = desk.read("a.html");
    assert!(page.contains("(0.0\u{a0}s to ") && !page.replace("(−1)", "").contains("(−"), "{page}");
}
