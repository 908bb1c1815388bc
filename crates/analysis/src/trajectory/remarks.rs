//! What the lines above a trajectory say of its frame rate and unit.

use super::cells::number;
use super::columns::words_of;
use super::tracks::{Tracks, Unit};

const RATE_NAMES: [&str; 6] =
    ["framerate", "frame rate", "frame_rate", "frame-rate", "frames per second", "fps"];

/// A remark that has one of these may give the unit of the coordinates.
const ABOUT_PLACES: [&str; 10] = [
    "x",
    "coordinate",
    "coordinates",
    "position",
    "positions",
    "lengths",
    "trajectories",
    "data",
    "values",
    "all",
];

#[derive(Default)]
pub(super) struct Remarks {
    /// The line and the rate of each remark that begins by stating one, and of each that mentions one.
    stated: Vec<(usize, f64)>,
    mentioned: Vec<(usize, f64)>,
    pub unit: Option<Unit>,
}

impl Remarks {
    pub fn read(&mut self, text: &str, line: usize) {
        let remark = text.trim_start_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
        match rate_after_name(&remark) {
            Some(rate) => self.stated.push((line, rate)),
            None => self.mentioned.extend(rate_within(&remark).map(|rate| (line, rate))),
        }
        self.unit = self.unit.or(unit_in(&remark));
    }

    /// Gives the tracks their rate: the stated one, or that of their times, or one that is mentioned.
    pub fn settle_rate(&self, timed: Option<f64>, tracks: &mut Tracks) {
        let is_stated = !self.stated.is_empty();
        let rates = if is_stated { &self.stated } else { &self.mentioned };
        tracks.fps = timed;
        let Some(&(line, rate)) = rates.first().filter(|_| is_stated || timed.is_none()) else {
            return;
        };
        if let Some((other, second)) = rates.iter().find(|other| other.1 != rate) {
            tracks.notes.push(format!(
                "line {line} gives {rate} frames a second and line {other} gives {second}; taking neither"
            ));
            return;
        }
        tracks.fps = Some(rate);
        if !is_stated {
            tracks.notes.push(format!("taking {rate} frames a second from line {line}"));
        } else if let Some(timed) = timed.filter(|timed| (timed / rate - 1.0).abs() > 0.01) {
            tracks.notes.push(format!(
                "taking {rate} frames a second from line {line}, though its times give {timed}"
            ));
        }
    }
}

/// Reads `framerate: 25`, `fps = 12,5`, `frame rate (Hz) 30000/1001` and the like.
fn rate_after_name(text: &str) -> Option<f64> {
    let mut rest = RATE_NAMES.iter().find_map(|name| text.strip_prefix(name))?.trim_start();
    if rest.starts_with(['(', '[']) {
        rest = rest.split_once([')', ']'])?.1;
    }
    let rest = rest.trim_start_matches([' ', '\t', ':', '=', ',', ';', '|', '"']);
    let rest = ["is ", "of "].iter().find_map(|word| rest.strip_prefix(word)).unwrap_or(rest);
    let end = rest.find(|c: char| !c.is_ascii_digit() && !".,-/".contains(c));
    let (digits, after) = rest.split_at(end.unwrap_or(rest.len()));
    let runs_on = after.starts_with(|c: char| c.is_alphanumeric() || c == '_');
    if runs_on && !after.starts_with("fps") && !after.starts_with("hz") && after.trim() != "s" {
        return None;
    }
    match digits.trim_end_matches([',', '.', '/']).split_once('/') {
        Some((frames, seconds)) => Some(number(frames)? / number(seconds)?),
        None => number(digits.trim_end_matches([',', '.', '/'])),
    }
}

/// Reads `filmed at 25 fps` and `camera 2, framerate: 25`, but not the name of a file or a project.
fn rate_within(remark: &str) -> Option<f64> {
    let words: Vec<_> = remark.split_whitespace().collect();
    let is_file = |word: &&str| {
        let ending = word.rsplit_once('.').map_or("", |parts| parts.1);
        word.contains('\\') || ending.starts_with(|c: char| c.is_alphabetic())
    };
    let label = remark.split_once(':').map_or("", |parts| parts.0);
    if words.iter().any(is_file) || ["project", "file", "name"].iter().any(|it| label.contains(it))
    {
        return None;
    }
    let bare = |index: usize| words[index].trim_matches(|c: char| !c.is_alphanumeric());
    let before_fps = (0..words.len()).find_map(|index| match bare(index).strip_suffix("fps")? {
        "" if !words[index].ends_with([':', '=']) => number(bare(index.checked_sub(1)?)),
        digits => number(digits),
    });
    let after_name = || {
        (1..words.len()).find_map(|at| {
            rate_after_name(&words[at..].iter().take(5).copied().collect::<Vec<_>>().join(" "))
        })
    };
    before_fps.or_else(after_name)
}

/// Finds `unit: cm`, `x/cm`, `coordinates in metres` and the like, and not a height's or a speed's.
fn unit_in(remark: &str) -> Option<Unit> {
    let words = words_of(remark);
    let is_about_places = words.iter().any(|word| ABOUT_PLACES.contains(&word.as_str()));
    (1..words.len()).find_map(|index| {
        let leads = match words[index - 1].as_str() {
            "unit" | "units" => true,
            // Not the `x` of `2 x m`, as in a room's size.
            "x" => index < 2 || number(&words[index - 2]).is_none(),
            "in" => index == 1 || is_about_places || words[index - 2].starts_with("unit"),
            _ => false,
        };
        let is_speed = words.get(index + 1).is_some_and(|next| next == "s" || next == "per");
        words[index].parse().ok().filter(|_| leads && !is_speed)
    })
}
