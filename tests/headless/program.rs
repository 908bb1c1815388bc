//! Runs the `throng` program in a folder of its own.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

use crate::support::program;

/// Twelve people leave a room by a short corridor, in about 15 s.
pub const ROOM: &str = r#"(
    version: 1,
    name: "Room",
    time_limit: 60,
    floors: [(name: "ground", walkable: [Rect((0, 0), (5, 4)), Rect((5, 1.4), (9, 2.6))])],
    exits: [(name: "east", area: Rect((8.5, 1.4), (9, 2.6)))],
    groups: [(name: "guests", place: Scatter(12, Rect((0, 0), (4, 4))), speed: Fixed(1.3))],
    measures: [
        Line(name: "door", from: (6, 1.4), to: (6, 2.6)),
        Area(name: "corridor", area: Rect((5.5, 1.4), (7.5, 2.6)), during: Line("door")),
    ],
    variants: [(name: "slow", set: {"groups.guests.speed": Fixed(0.5)})],
    expect: [AllOutWithin(50)],
)"#;

pub struct Desk(TempDir);

/// What a command printed, and its exit status.
#[derive(Debug)]
pub struct Said {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl From<Output> for Said {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }
}

impl Desk {
    /// A folder that holds `room.ron`.
    pub fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("room.ron", ROOM);
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The name and contents of each file in the folder itself.
    pub fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let paths = fs::read_dir(self.0.path()).unwrap().map(|entry| entry.unwrap().path());
        paths.filter_map(|path| Some((path.file_name()?.into(), fs::read(path).ok()?))).collect()
    }

    /// Starts a command on one thread. Its words are split at spaces.
    pub fn start(&self, line: &str) -> Child {
        self.start_as(program(), line)
    }

    fn start_as(&self, mut command: Command, line: &str) -> Child {
        command.args(line.split(' ')).current_dir(self.0.path());
        if !line.contains("--threads") {
            command.args(["--threads", "1"]);
        }
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    #[track_caller]
    pub fn ends_with(&self, status: i32, line: &str) -> Said {
        let said = Said::from(self.start(line).wait_with_output().unwrap());
        assert_eq!(said.status, Some(status), "throng {line}\n{}{}", said.out, said.err);
        said
    }

    #[track_caller]
    pub fn run(&self, line: &str) -> String {
        self.ends_with(0, line).out
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json"))).unwrap()
    }

    #[track_caller]
    pub fn refuses(&self, line: &str, cause: &str) {
        let said = self.ends_with(2, line);
        assert!(said.err.contains(cause), "throng {line}\n{}", said.err);
    }

    /// Runs a command that can write no file past 512 bytes, as if the disk were then full.
    #[cfg(unix)]
    pub fn on_full_disk(&self, line: &str) -> Said {
        let mut shell = Command::new("sh");
        shell
            .args(["-c", r#"trap "" XFSZ; ulimit -f 1; exec "$0" "$@""#])
            .arg(program().get_program());
        self.start_as(shell, line).wait_with_output().unwrap().into()
    }

    /// Starts a command, and kills it once `ready` says so.
    pub fn kill_when(&self, line: &str, ready: impl Fn() -> bool) {
        let mut child = self.start(line);
        let deadline = Instant::now() + Duration::from_secs(120);
        while !ready() && Instant::now() < deadline {
            assert!(child.try_wait().unwrap().is_none(), "throng {line} ended too soon");
            std::thread::sleep(Duration::from_millis(2));
        }
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(Instant::now() < deadline, "throng {line} was never ready");
    }
}

#[track_caller]
pub fn assert_close(found: &Value, right: &Value, share: f64) {
    let (found, right) = (found.as_f64().unwrap(), right.as_f64().unwrap());
    assert!(
        (found - right).abs() <= share * right.abs(),
        "{found} is not within {share} of {right}"
    );
}
