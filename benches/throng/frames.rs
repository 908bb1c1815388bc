//! What a frame costs the program, beside what it costs the one that `THRONG_BASELINE` names.
//!
//! Both are watched from outside, through Linux's `/proc`.

use std::fs::{DirEntry, read_to_string};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::measure::Table;

/// The first frames compile shaders.
const WARM_UP: u64 = 6;
const ROUNDS: usize = 3;
/// It stands in for ffmpeg, so that the frames of a video can be counted.
const ENCODER: &str = "#!/bin/sh\necho \"$@\" > arguments\nexec cat > frames\n";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Output {
    Video,
    Window,
}

pub fn run() -> Table {
    let mut table = Table::new(&[
        "scene",
        "output",
        "main thread, ms",
        "baseline's",
        "ratio",
        "all threads, ms",
        "baseline's",
        "ratio",
    ]);
    let Some(baseline) = std::env::var_os("THRONG_BASELINE") else {
        println!("Set THRONG_BASELINE to another build of `throng`.");
        return table;
    };
    let has_display = std::env::var_os("DISPLAY").is_some();
    let outputs = [Some(Output::Video), has_display.then_some(Output::Window)];
    let scenes = [("stadium", 10), ("hall", 40), ("narrow-passage", 40), ("fire-evacuation", 40)];
    for (scene, frames) in scenes {
        for output in outputs.into_iter().flatten() {
            let programs = [Path::new(env!("CARGO_BIN_EXE_throng")), Path::new(&baseline)];
            let rounds = [(); ROUNDS].map(|()| programs.map(|it| cost(it, scene, output, frames)));
            let mut cells = vec![scene.to_string(), format!("{output:?}").to_lowercase()];
            for threads in 0..2 {
                let [own, other] = [0, 1].map(|program| {
                    let mut times = rounds.map(|round| round[program][threads]);
                    times.sort_by(f64::total_cmp);
                    times[ROUNDS / 2]
                });
                cells.extend([
                    format!("{own:.1}"),
                    format!("{other:.1}"),
                    format!("{:.2}", own / other),
                ]);
            }
            table.row(cells);
        }
    }
    table
}

/// The processor's milliseconds for one frame, as `processor_time` sums them.
fn cost(program: &Path, scene: &str, output: Output, frames: u64) -> [f64; 2] {
    let folder = tempfile::tempdir().expect("there is room for a folder");
    let mut command = Command::new(program);
    match output {
        Output::Video => command.args(["shot", scene, "--size", "640x360", "-o", "video.mp4"]),
        Output::Window => command.args([scene, "--widgets", "widgets.json"]),
    };
    command.current_dir(&folder).env("XDG_STATE_HOME", folder.path()).stderr(Stdio::null());
    let encoder = folder.path().join("ffmpeg");
    std::fs::write(&encoder, ENCODER).expect("the folder can be written in");
    Command::new("chmod").arg("+x").arg(&encoder).status().expect("this is Linux");
    let path = std::env::var("PATH").unwrap_or_default();
    command.env("PATH", format!("{}:{path}", folder.path().display()));
    let mut child = command.spawn().expect("the program starts");
    let drawn = || match output {
        Output::Video => {
            let arguments = read_to_string(folder.path().join("arguments")).ok()?;
            let bytes = folder.path().join("frames").metadata().ok()?.len();
            Some(bytes / (640 * 360 * if arguments.contains("rgb24") { 3 } else { 4 }))
        }
        Output::Window => {
            let text = read_to_string(folder.path().join("widgets.json")).ok()?;
            serde_json::from_str::<serde_json::Value>(&text).ok()?["frame"].as_u64()
        }
    };
    let [first, last] = [WARM_UP, WARM_UP + frames].map(|goal| {
        loop {
            if let Some(frame) = drawn().filter(|&frame| frame >= goal) {
                break (frame, processor_time(&child));
            }
            assert!(matches!(child.try_wait(), Ok(None)), "{} ended early", program.display());
            std::thread::sleep(Duration::from_millis(5));
        }
    });
    child.kill().and_then(|()| child.wait()).expect("the program is ended");
    [0, 1].map(|threads| (last.1[threads] - first.1[threads]) / (last.0 - first.0) as f64)
}

/// In milliseconds so far, of the main thread and of all. The main thread is the one that puts out
/// the frames, and so writes most. It waits for whatever it hands to Bevy's pool, so that counts too.
fn processor_time(child: &Child) -> [f64; 2] {
    let thread = |task: DirEntry| {
        let read = |file| read_to_string(task.path().join(file)).ok();
        let time = read("schedstat")?.split(' ').next()?.parse::<f64>().ok()? / 1e6;
        let written =
            read("io")?.lines().find_map(|it| it.strip_prefix("wchar: ")?.parse().ok())?;
        Some((time, written, read("comm")?.starts_with("Compute Task")))
    };
    let tasks = std::fs::read_dir(format!("/proc/{}/task", child.id())).expect("this is Linux");
    let threads: Vec<(f64, u64, bool)> = tasks.flatten().filter_map(thread).collect();
    let most =
        threads.iter().filter(|(.., is_pool)| !is_pool).map(|(_, written, _)| *written).max();
    let main = threads.iter().filter(|&&(_, written, is_pool)| is_pool || Some(written) == most);
    [main.map(|(time, ..)| time).sum(), threads.iter().map(|(time, ..)| time).sum()]
}
