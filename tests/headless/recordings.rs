//! Recordings: what they keep, and that other programs and later versions open them.

use std::path::{Path, PathBuf};
use std::process::Command;

use rusqlite::Connection;
use serde_json::Value;

use crate::program::{Desk, ROOM, assert_close};
use crate::support::data;

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn ask<T: rusqlite::types::FromSql>(path: &Path, query: &str) -> rusqlite::Result<T> {
    Connection::open_with_flags(path, rusqlite::OpenFlags::SQLITE_OPEN_READ_ONLY)?.query_row(
        query,
        [],
        |row| row.get(0),
    )
}

/// Nobody ever leaves, so this runs until it is killed.
const ENDLESS: &str = "run room.ron --set groups.guests.goal=Stay --until 600000 --record a.sqlite";

fn has_frames(path: &Path) -> bool {
    ask(path, "SELECT count(*) > 1 FROM frame_data").unwrap_or(false)
}

#[test]
fn the_scene_in_a_recording_repeats_the_run() {
    let desk = Desk::new();
    let first = desk.json(
        "run room.ron --variant slow --seed 9 --set groups.guests.place.0=5 --record a.sqlite",
    );
    desk.write(
        "again.ron",
        ask::<String>(
            &desk.path("a.sqlite"),
            "SELECT value FROM throng_metadata WHERE key = 'scene'",
        )
        .unwrap(),
    );
    assert_eq!(desk.json("run again.ron")["state_hash"], first["state_hash"]);
}

#[test]
fn a_killed_run_leaves_whole_frames_and_a_report_that_says_so() {
    let desk = Desk::new();
    let file = desk.path("a.sqlite");
    desk.kill_when(ENDLESS, || has_frames(&file));
    assert!(desk.run("report a.sqlite -o a.html").starts_with("This recording was cut off"));
    let whole = "SELECT count(*) = 12 * (SELECT count(*) FROM frame_data) AND count(*) = 12 * (max(frame) + 1) FROM trajectory_data";
    assert_eq!(ask(&file, whole), Ok(true));
    // What the killed run left beside the file must not spoil the next one.
    desk.run("run room.ron --record a.sqlite");
    assert!(desk.run("report a.sqlite -o a.html").starts_with("Everyone, 12 people"));
}

#[test]
fn a_killed_run_leaves_an_earlier_recording_as_it_was() {
    let desk = Desk::new();
    desk.run("run room.ron --record a.sqlite");
    let earlier = std::fs::read(desk.path("a.sqlite")).unwrap();
    desk.kill_when(ENDLESS, || has_frames(&desk.path("a.partial.sqlite")));
    assert!(std::fs::read(desk.path("a.sqlite")).unwrap() == earlier);
    // What the killed run saved is an earlier file too.
    desk.run("export a.partial.sqlite -o a.sqlite");
    assert!(
        desk.run("report a.partial.sqlite -o a.html").starts_with("This recording was cut off")
    );
}

#[test]
fn a_killed_run_leaves_earlier_trajectories_and_no_hidden_file() {
    let desk = Desk::new();
    desk.write("a.txt", "earlier");
    desk.kill_when(&format!("{ENDLESS} --trajectories a.txt"), || {
        has_frames(&desk.path("a.sqlite"))
    });
    assert_eq!(desk.read("a.txt"), "earlier");
    let names: Vec<_> = desk.files().into_keys().collect();
    assert!(names.iter().all(|name| !name.to_string_lossy().starts_with('.')), "{names:?}");
}

/// The fixtures are never made again: they stand for the files that users have kept.
fn with_fixtures() -> Desk {
    let desk = Desk::new();
    for name in ["format-1.ron", "format-1.sqlite"] {
        std::fs::copy(in_repository("tests/fixtures").join(name), desk.path(name)).unwrap();
    }
    desk
}

#[test]
fn a_scene_and_a_recording_of_format_1_still_open() {
    let desk = with_fixtures();
    desk.run("test format-1.ron");
    assert_eq!(desk.json("measure format-1.sqlite")["measures"]["door"]["count"], 6);
    assert!(desk.run("report format-1.sqlite -o a.html").starts_with("Everyone, 6 people"));
    assert!(desk.read("a.html").contains("Open hall door"));
}

#[test]
fn a_fire_of_format_1_keeps_its_maps_and_its_harm_and_is_given_no_all_clear() {
    let desk = Desk::new();
    for name in ["format-1-fire.sqlite", "format-1-study"] {
        let source = in_repository("tests/fixtures").join(name);
        let arguments =
            ["report", source.to_str().unwrap(), "-o", desk.path("a.html").to_str().unwrap()]
                .map(String::from);
        let said = crate::support::printed(&arguments.each_ref().map(String::as_str));
        assert!(
            said.contains("untenable conditions") && said.contains("An earlier Throng made this"),
            "{said}"
        );
        let page = desk.read("a.html");
        assert!(page.contains(r##"fill="#e0583a""##) && page.contains("not assessed"), "{name}");
    }
}

#[test]
fn a_run_writes_a_row_a_person() {
    let desk = Desk::new();
    desk.write(
        "fall.ron",
        ROOM.replace("    expect:", "    events: [(at: 1, do: Collapse(2))], expect:")
            .replace("guests", "=guests"),
    );
    let said = desk.run("run fall.ron --people a.csv");
    assert!(said.contains("1 person was overcome.") && !said.contains("All 12"), "{said}");
    let table = desk.read("a.csv");
    let rows: Vec<_> = table.lines().collect();
    assert!(rows[0].starts_with("id,group,personality,entered,alerted,set_off,safe,safe_at,way,"));
    assert!(
        rows.len() == 13 && rows[1].starts_with("1,'=guests,") && rows[1].contains(",east,ground,")
    );
    assert!(rows[2].ends_with(",1.0,collapse,,false"), "{table}");
    desk.refuses("run fall.ron --people nowhere/a.csv", "its folder does not exist");
}

#[test]
fn a_recording_is_measured_without_its_fds_output() {
    let desk = with_fixtures();
    let change =
        "UPDATE throng_metadata SET value = replace(value, 'version: 1,', ?) WHERE key = 'scene'";
    let recording = Connection::open(desk.path("format-1.sqlite")).unwrap();
    recording.execute(change, [r#"version: 1, fds: (smv: "gone.smv"),"#]).unwrap();
    let query = "SELECT count(*) FROM throng_metadata WHERE value LIKE '%gone.smv%'";
    assert_eq!(ask(&desk.path("format-1.sqlite"), query), Ok(1));
    assert_eq!(desk.json("measure format-1.sqlite")["measures"]["door"]["count"], 6);
}

#[test]
fn an_export_of_one_floor_holds_only_that_floor() {
    let desk = with_fixtures();
    desk.run("export format-1.sqlite --floor Gallery -o up.csv");
    desk.run("export format-1.sqlite --floor gallery -o up.sqlite");
    let table = desk.read("up.csv");
    assert!(table.lines().skip(1).all(|row| row.contains(",gallery,")));
    let rows = ask::<u32>(&desk.path("up.sqlite"), "SELECT count(*) FROM trajectory_data");
    assert_eq!(rows, Ok(table.lines().count() as u32 - 1));
    assert_eq!(
        ask(&desk.path("up.sqlite"), "SELECT count(DISTINCT id) FROM trajectory_data"),
        Ok(2)
    );
    desk.refuses("export format-1.sqlite --floor galery -o up.txt", "did you mean `gallery`?");
}

#[test]
fn a_damaged_or_newer_recording_is_refused() {
    let desk = with_fixtures();
    let bytes = std::fs::read(desk.path("format-1.sqlite")).unwrap();
    desk.write("cut.sqlite", &bytes[..bytes.len() / 2]);
    desk.refuses("report cut.sqlite -o a.html", "cannot read cut.sqlite");
    desk.refuses("report room.ron -o a.html", "not a recording");
    for (change, cause) in [
        ("UPDATE throng_metadata SET value = '3' WHERE key = 'format'", "a newer Throng is needed"),
        ("UPDATE metadata SET value = '0' WHERE key = 'fps'", "its frame rate is 0"),
        ("UPDATE trajectory_data SET pos_x = 'far'", "pos_x"),
        ("UPDATE trajectory_data SET pos_x = 9e999", "is not a position"),
        ("ALTER TABLE throng_states DROP COLUMN stress", "no such column: stress"),
        ("DELETE FROM frame_data WHERE frame = 2", "frames"),
        ("UPDATE throng_metadata SET value = '{}' WHERE key = 'results'", "no head count"),
        (
            "UPDATE throng_metadata SET value = json_set(value, '$.floors[0].walkable[0][0][0][0]', 1e300) WHERE key = 'sketch'",
            "the coordinate 1e300",
        ),
    ] {
        desk.write("bad.sqlite", &bytes);
        Connection::open(desk.path("bad.sqlite")).unwrap().execute(change, []).unwrap();
        desk.refuses("report bad.sqlite -o a.html", cause);
    }
}

#[test]
#[ignore = "needs THRONG_PYTHON, a Python with PedPy and JuPedSim"]
fn pedpy_agrees_with_our_flow_and_density_and_jupedsim_opens_the_recording() {
    let desk = with_fixtures();
    let ours = desk
        .json("run room.ron --set groups.guests.place.0=50 --trajectories a.txt --record a.sqlite");
    desk.run("export format-1.sqlite --floor ground -o floor.sqlite");
    let mut python =
        Command::new(std::env::var_os("THRONG_PYTHON").expect("THRONG_PYTHON is not set"));
    let output =
        python.arg(in_repository("tests/peers.py")).current_dir(desk.path("")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let theirs: Value = serde_json::from_slice(&output.stdout).unwrap();
    println!("ours {}\ntheirs {theirs}", ours["measures"]);
    for format in ["text", "sqlite"] {
        assert_close(&ours["measures"]["door"]["flow"], &theirs[format]["flow"], 0.02);
        assert_close(&ours["measures"]["corridor"]["density"], &theirs[format]["density"], 0.02);
        assert_close(&ours["measures"]["corridor"]["speed"], &theirs[format]["speed"], 0.02);
    }
    assert_close(&theirs["walkable_area"], &24.8.into(), 1e-9);
    assert_close(&theirs["jupedsim"]["seconds"], &ours["time"], 0.01);
    assert_eq!((&theirs["jupedsim"]["people"], &theirs["floor_people"]), (&50.into(), &6.into()));
}

#[test]
#[ignore = "needs THRONG_DATA, with the Jülich trajectories"]
fn real_trajectories_measure_as_their_reference_figures() {
    let folder = data("data/juelich");
    let runs: Vec<Value> =
        serde_json::from_slice(&std::fs::read(folder.join("runs.json")).unwrap()).unwrap();
    let desk = Desk::new();
    assert!(!runs.is_empty());
    for run in runs {
        std::fs::copy(folder.join(run["file"].as_str().unwrap()), desk.path("run.txt")).unwrap();
        let [line, area] = ["line_wkt", "area_wkt"].map(|key| {
            let words = run[key].as_str().unwrap().split([' ', ',', '(', ')']);
            words.filter(|word| word.parse::<f64>().is_ok()).collect::<Vec<_>>().join(",")
        });
        let ours = desk.json(&format!(
            "measure run.txt --fps {} --line {line} --area {area} --during line",
            run["fps"]
        ));
        println!("{} {}", run["file"], ours["measures"]);
        assert_close(&ours["measures"]["line"]["flow"], &run["flow_per_s"], 0.02);
        assert_close(&ours["measures"]["area"]["density"], &run["density_per_m2"], 0.02);
        assert_close(&ours["measures"]["area"]["speed"], &run["speed_m_s"], 0.05);
    }
}
