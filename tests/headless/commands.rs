//! `run`, `test` and `measure`, as scripts use them.

use serde_json::{Value, json};

use crate::program::{Desk, ROOM, assert_close};

#[test]
fn json_has_every_promised_key_and_stopping_early_is_no_error() {
    let results = Desk::new().json("run room.ron --seed 5 --until 6");
    let count = |key: &str| results[key].as_u64().unwrap();
    assert_eq!((count("seed"), count("people"), &results["time"]), (5, 12, &json!(6.0)));
    assert!(count("out") > 0 && count("inside") > 0);
    assert_eq!(count("waiting") + count("inside") + count("out") + count("down"), 12);
    assert_eq!(results["exits"]["east"]["count"], results["out"]);
    assert_eq!(results["groups"]["guests"]["out"], results["personalities"]["neutral"]["out"]);
    for key in ["version", "last_out", "person_steps", "step_wall_seconds", "state_hash"] {
        assert!(!results[key].is_null(), "{key}");
    }
}

#[test]
fn writing_files_changes_no_result() {
    let desk = Desk::new();
    let (plain, written) = (
        desk.json("run room.ron"),
        desk.json("run room.ron --trajectories a.csv --record a.sqlite --fps 7"),
    );
    assert_eq!(
        (&plain["state_hash"], &plain["measures"]),
        (&written["state_hash"], &written["measures"])
    );
}

#[test]
fn each_kind_of_file_measures_as_the_run_did() {
    let desk = Desk::new();
    let live = desk.json("run room.ron --trajectories a.txt --record a.sqlite --fps 16");
    assert!(desk.read("a.txt").starts_with("# framerate: 16 fps\n# id frame x/m y/m z/m\n1\t0\t"));
    assert!(desk.ends_with(0, "measure a.sqlite --fps 10").err.contains("do nothing"));
    desk.run("export a.sqlite -o a.csv");
    desk.run("export a.sqlite -o bare.sqlite");
    for source in [
        "a.txt --scene room.ron",
        "a.csv --scene room.ron",
        "a.sqlite",
        "bare.sqlite --line door=6,1.4,6,2.6 --area corridor=5.5,1.4,7.5,2.6 --during door",
    ] {
        let measured = desk.json(&format!("measure {source}"));
        for figure in ["door/count", "door/flow", "corridor/density", "corridor/speed"] {
            let path = format!("/measures/{figure}");
            assert_close(measured.pointer(&path).unwrap(), live.pointer(&path).unwrap(), 0.02);
        }
    }
}

#[test]
fn a_line_at_the_edge_of_an_exit_counts_everyone() {
    let desk = Desk::new();
    desk.write(
        "edge.ron",
        ROOM.replace("from: (6, 1.4), to: (6, 2.6)", "from: (8.49, 1.4), to: (8.49, 2.6)"),
    );
    assert_eq!(desk.json("run edge.ron")["measures"]["door"]["groups"]["guests"]["count"], 12);
}

#[test]
fn a_file_without_a_header_needs_its_rate_and_has_its_unit_judged() {
    let desk = Desk::new();
    desk.write("cm.txt", "1 0 -50 100 170\r\n1 10 50 100 170\r\n");
    desk.refuses("measure cm.txt --line 0,0,0,2", "add --fps");
    let line = &desk.json("measure cm.txt --line 0,0,0,2 --fps 10")["measures"]["line"];
    assert_eq!((&line["first"], &line["position"]), (&json!(0.5), &json!(1.0)));
}

#[test]
fn a_file_of_times_keeps_them_and_says_what_is_assumed() {
    let desk = Desk::new();
    desk.write("t.csv", "time,id,x,y\n10,1,-1,1\n12,1,1,1\n");
    let command = "measure t.csv --line 0,0,0,2 --fps 25";
    assert_eq!(desk.json(command)["measures"]["line"]["first"], 11.0);
    let said = desk.ends_with(0, command).err;
    assert!(said.contains("seconds") && said.contains("--fps does nothing"), "{said}");
}

#[test]
fn a_failure_gives_value_bound_seed_and_a_command_that_repeats_it() {
    let desk = Desk::new();
    let said = desk.ends_with(1, "test room.ron --seeds 4..4 --set expect=[AllOutWithin(2)]").out;
    let last_out = desk.json("run room.ron --seed 4")["last_out"].as_f64().unwrap();
    assert!(said.contains(&format!("seed 4: {last_out} is more than 2")), "{said}");
    assert!(
        said.contains("throng run room.ron --seed 4 --set 'expect=[AllOutWithin(2)]'"),
        "{said}"
    );
}

#[test]
fn claims_compare_variants_and_a_variant_may_have_its_own_list() {
    let desk = Desk::new();
    let scene = ROOM
        .replace(
            "AllOutWithin(50)",
            r#"OnAverage(2, "slow:last_out > 1.3 * last_out"), Always("down == 0")"#,
        )
        .replace(
            r#"name: "slow","#,
            r#"name: "slow", expect: [Always("last_out < base:last_out")],"#,
        );
    desk.write("pair.ron", scene);
    let verdicts: Value =
        serde_json::from_str(&desk.ends_with(1, "test pair.ron --json").out).unwrap();
    let verdicts = verdicts["scenes"][0]["expectations"].as_array().unwrap();
    let found: Vec<_> =
        verdicts.iter().map(|one| json!([one["variant"], one["seeds"], one["passed"]])).collect();
    assert_eq!(json!(found), json!([[null, 2, true], [null, 2, true], ["slow", 1, false]]));
}

#[test]
fn testing_nothing_is_an_error() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("empty")).unwrap();
    desk.refuses("test empty", "there is no scene");
    desk.refuses("test . --filter attic", "no scene matches");
    desk.refuses("test room.ron --set expect=[]", "no expectation");
    desk.refuses("test room.ron --set expect=[Always(\"last_ot<9\")]", "did you mean `last_out`?");
    desk.refuses("test room.ron --set expect=[Always(\"slo:out>0\")]", "did you mean `slow`?");
    assert!(desk.run("test . --filter ROOM").ends_with("1 passed, 0 failed\n"));
}

#[test]
fn names_stay_text_in_junit() {
    let desk = Desk::new();
    let scene = ROOM
        .replace("\"east\"", "\"<script>\"")
        .replace("AllOutWithin(50)", r#"Always("exits.'<script>'.count < 1")"#);
    desk.write("a&b.ron", scene);
    desk.ends_with(1, "test a&b.ron --junit out.xml");
    let xml = desk.read("out.xml");
    let mut reader = quick_xml::Reader::from_str(&xml);
    let mut tags = Vec::new();
    loop {
        match reader.read_event().unwrap() {
            quick_xml::events::Event::Start(tag) => tags.push(format!("{:?}", tag.name())),
            quick_xml::events::Event::Eof => break,
            _ => {}
        }
    }
    assert_eq!(tags.len(), ["testsuites", "testsuite", "testcase", "failure"].len(), "{xml}");
    assert!(xml.contains("&lt;script&gt;") && xml.contains("a&amp;b.ron"), "{xml}");
}

#[test]
fn bad_options_are_refused_and_no_input_is_overwritten() {
    let desk = Desk::new();
    desk.refuses("run room.ron --fps 0 --trajectories a.txt", "frame rate");
    desk.refuses("run room.ron --fps NaN --trajectories a.txt", "frame rate");
    desk.refuses("run room.ron --until 1e30", "must end within");
    desk.refuses("run room.ron --trajectories a.xlsx", ".txt or .csv");
    desk.refuses("run room.ron --record nowhere/a.sqlite", "folder does not exist");
    desk.refuses("run room.ron --record room.ron", "the file being read");
    desk.run("run room.ron --until 1 --record a.sqlite");
    for line in
        ["test --junit room.ron hall", "run --record room.ron hall", "report a.sqlite -o room.ron"]
    {
        desk.refuses(line, "room.ron is a scene or a plan");
    }
    assert_eq!(desk.read("room.ron"), ROOM);
}

#[test]
#[cfg(unix)]
fn a_full_disk_is_an_error_that_leaves_every_file_as_it_was() {
    let desk = Desk::new();
    desk.run("run room.ron --until 2 --record a.sqlite");
    desk.write("office.dxf", include_bytes!("../fixtures/office.dxf"));
    for name in ["old.txt", "old.csv", "old.sqlite", "old.html"] {
        desk.write(name, "earlier");
    }
    let before = desk.files();
    for line in [
        "run room.ron --until 2 --trajectories old.txt",
        "run room.ron --until 2 --record old.sqlite",
        "run room.ron --until 2 --record new.sqlite",
        "export a.sqlite -o old.csv",
        "export a.sqlite -o old.sqlite",
        "report a.sqlite -o old.html",
        "import office.dxf -o new.ron",
        "new new.ron",
        "study room.ron --seeds 1 --out study",
    ] {
        let said = desk.on_full_disk(line);
        assert!(said.status == Some(2) && said.err.contains("cannot write"), "{line}: {said:?}");
        assert!(desk.files() == before, "{line}: {:?}", desk.files().keys());
    }
}

#[test]
fn each_command_has_examples_in_its_help_and_completes() {
    let desk = Desk::new();
    let (help, completions) = (desk.run("--help"), desk.run("completions bash"));
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"run"), "{help}");
    for command in commands.into_iter().filter(|&command| command != "help") {
        let help = desk.run(&format!("{command} --help"));
        let examples = help.split_once("Examples:").unwrap_or_default().1;
        assert!(examples.contains(&format!("throng {command}")), "{help}");
        assert!(completions.contains(&format!("throng,{command})")), "{command}");
    }
}
