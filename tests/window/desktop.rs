//! A display of its own with Throng on it, and a user's hands and eyes.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde::Deserialize;
use tempfile::TempDir;

pub const TWO_ROOMS: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/crates/testing/src/two-rooms.ron");
const PATIENCE: Duration = Duration::from_secs(240);

/// The program, run in `folder`.
pub fn throng(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_throng"));
    command
        .current_dir(folder)
        .env("XDG_STATE_HOME", folder)
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY");
    command
}

/// What the window says of itself, through `--widgets`.
#[derive(Debug, Default, Deserialize)]
pub struct Sight {
    frame: u64,
    pub widgets: Vec<Widget>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Widget {
    pub name: String,
    pub value: Option<f64>,
    rect: [f64; 4],
}

impl Sight {
    /// The rest of the first name that starts so.
    pub fn after(&self, start: &str) -> Option<&str> {
        self.widgets.iter().find_map(|widget| widget.name.strip_prefix(start))
    }

    /// The simulated seconds on the clock.
    pub fn time(&self) -> u32 {
        self.after("Time ").map_or(0, seconds)
    }
}

/// Reads `1:05`.
pub fn seconds(clock: &str) -> u32 {
    clock.split(':').fold(0, |sum, part| sum * 60 + part.parse::<u32>().unwrap())
}

impl Widget {
    /// The pixel `share` of the way across it.
    pub fn at(&self, share: f64) -> [f64; 2] {
        let [left, top, right, bottom] = self.rect;
        [left + (right - left) * share, top.midpoint(bottom)]
    }
}

/// A process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Desktop {
    throng: Running,
    _xvfb: Running,
    display: String,
    /// The program's working folder.
    pub folder: TempDir,
    _turn: MutexGuard<'static, ()>,
}

impl Desktop {
    /// Starts `throng` with these arguments, and waits for its window.
    pub fn open(arguments: &[&str]) -> Self {
        // Windows that are drawn in software would starve each other.
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let mut xvfb = Command::new("Xvfb");
        xvfb.args("-displayfd 1 -nolisten tcp -noreset -screen 0 1280x720x24".split(' '));
        let mut xvfb = Running(
            xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is installed"),
        );
        let mut number = String::new();
        BufReader::new(xvfb.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        let (display, folder) = (format!(":{}", number.trim()), tempfile::tempdir().unwrap());
        let mut command = throng(folder.path());
        command
            .args(arguments)
            .args(["--widgets", "widgets.json"])
            .env("DISPLAY", &display)
            .env("WINIT_X11_SCALE_FACTOR", "1");
        let mut desktop = Self {
            throng: Running(command.spawn().unwrap()),
            _xvfb: xvfb,
            display,
            folder,
            _turn: turn,
        };
        desktop.read("People inside");
        // With no window manager, nothing else gives the window the keyboard.
        desktop.xdotool("search --name Throng windowfocus");
        desktop
    }

    pub fn look(&self) -> Sight {
        let text = std::fs::read(self.folder.path().join("widgets.json")).unwrap_or_default();
        serde_json::from_slice(&text).unwrap_or_default()
    }

    /// Looks until `see` finds something.
    pub fn until<T>(&mut self, what: &str, see: impl Fn(&Sight) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            let sight = self.look();
            if let Some(found) = see(&sight) {
                return found;
            }
            assert!(
                self.throng.0.try_wait().unwrap().is_none(),
                "the program ended, waiting for {what}"
            );
            let names: Vec<_> = sight.widgets.iter().map(|widget| &widget.name).collect();
            assert!(start.elapsed() < PATIENCE, "waited in vain for {what}, among {names:?}");
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    pub fn find(&mut self, name: &str) -> Widget {
        self.until(name, |sight| sight.widgets.iter().find(|widget| widget.name == name).cloned())
    }

    /// Waits for a name that starts so, and gives the rest of it.
    pub fn read(&mut self, start: &str) -> String {
        self.until(start, |sight| sight.after(start).map(String::from))
    }

    /// Runs xdotool, and waits until the window has had frames to answer in.
    pub fn xdotool(&mut self, words: &str) {
        let status =
            Command::new("xdotool").args(words.split(' ')).env("DISPLAY", &self.display).status();
        assert!(status.expect("xdotool is installed").success(), "xdotool {words}");
        let frame = self.look().frame;
        self.until("a frame", |sight| (sight.frame > frame + 2).then_some(()));
    }

    pub fn press(&mut self, key: &str) {
        self.xdotool(&format!("key {key}"));
    }

    pub fn click(&mut self, name: &str) {
        let [x, y] = self.find(name).at(0.5);
        self.xdotool(&format!("mousemove {x:.0} {y:.0}"));
        self.xdotool("click 1");
    }

    pub fn drag(&mut self, [x, y]: [f64; 2], [to_x, to_y]: [f64; 2]) {
        self.xdotool(&format!("mousemove {x:.0} {y:.0}"));
        self.xdotool("mousedown 1");
        self.xdotool(&format!("mousemove {to_x:.0} {to_y:.0}"));
        self.xdotool("mouseup 1");
    }

    /// Presses the screenshot key, and keeps the picture in the build's folder under `name`.
    pub fn screenshot(&mut self, name: &str) -> PathBuf {
        self.press("F12");
        let folder = self.folder.path().to_owned();
        let taken = self.until("the screenshot", |_| {
            let mut files = std::fs::read_dir(&folder).unwrap().flatten().map(|file| file.path());
            files.find(|path| path.extension().is_some_and(|extension| extension == "png"))
        });
        let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        std::fs::copy(&taken, &kept).unwrap();
        std::fs::remove_file(taken).unwrap();
        kept
    }
}

/// The size of a PNG file, and its pixels.
pub fn pixels(path: &Path) -> ([u32; 2], Vec<[u8; 3]>) {
    let mut reader =
        png::Decoder::new(BufReader::new(std::fs::File::open(path).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut bytes).unwrap();
    ([info.width, info.height], bytes.as_chunks().0.into())
}

/// How many pixels have much more of one of red, green and blue than of the other two.
pub fn count_of_hue(pixels: &[[u8; 3]], hue: usize) -> usize {
    let stands_out = |pixel: &&[u8; 3]| {
        (0..3).all(|other| other == hue || pixel[hue].saturating_sub(pixel[other]) > 50)
    };
    pixels.iter().filter(stands_out).count()
}
