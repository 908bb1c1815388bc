//! What a frame costs the program, beside what it costs the one that `THRONG_BASELINE` names.
//!
//! Both are watched from outside, through Linux's `/proc`.

use std::fs::read_to_string;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::measure::Table;

/// The first frames compile shaders.
const WARM_UP: u64 = 6;
const ROUNDS: usize = 3;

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
        "with Bevy's pool, ms",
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
    let scenes = [("stadium", 10), ("hall", 30), ("narrow-passage", 30), ("fire-evacuation", 30)];
    for (scene, frames) in scenes {
        for output in outputs.into_iter().flatten() {
            let programs = [Path::new(env!("CARGO_BIN_EXE_throng")), Path::new(&baseline)];
            let rounds = [(); ROUNDS].map(|()| programs.map(|it| cost(it, scene, output, frames)));
            let mut cells = vec![scene.to_string(), format!("{output:?}").to_lowercase()];
            for threads in 0..3 {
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
fn cost(program: &Path, scene: &str, output: Output, frames: u64) -> [f64; 3] {
    let folder = tempfile::tempdir().expect("there is room for a folder");
    let mut command = Command::new(program);
    match output {
        Output::Video => command.args(["shot", scene, "--size", "640x360", "-o", "video.mp4"]),
        Output::Window => command.args([scene, "--widgets", "widgets.json"]),
    };
    command.current_dir(&folder).env("XDG_STATE_HOME", folder.path()).stderr(Stdio::null());
    let mut child = command.spawn().expect("the program starts");
    let (main, mut frame_bytes) = (format!("/proc/{0}/task/{0}", child.id()), None);
    let mut drawn = || match output {
        // The main thread writes each frame to the encoder in one piece, and little else.
        Output::Video => {
            let io = read_to_string(format!("{main}/io")).ok()?;
            let written: u64 =
                io.lines().find_map(|it| it.strip_prefix("wchar: "))?.parse().ok()?;
            let pixels = written / (640 * 360);
            (pixels >= 3).then(|| pixels / *frame_bytes.get_or_insert(pixels))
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
    [0, 1, 2].map(|threads| (last.1[threads] - first.1[threads]) / (last.0 - first.0) as f64)
}

/// In milliseconds so far: of the main thread; of that and the pool to which Bevy hands a frame's
/// systems, and for which the main thread waits; and of all threads.
fn processor_time(child: &Child) -> [f64; 3] {
    let (id, mut sums) = (child.id().to_string(), [0.0; 3]);
    for task in
        Path::new("/proc").join(&id).join("task").read_dir().expect("this is Linux").flatten()
    {
        let read = |file| read_to_string(task.path().join(file)).unwrap_or_default();
        let nanoseconds =
            read("schedstat").split(' ').next().and_then(|sum| sum.parse::<f64>().ok());
        let first = match task.file_name() == *id {
            true => 0,
            false if read("comm").starts_with("Compute Task") => 1,
            false => 2,
        };
        sums[first..].iter_mut().for_each(|sum| *sum += nanoseconds.unwrap_or(0.0) / 1e6);
    }
    sums
}
