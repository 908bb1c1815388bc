//! A run's results as lines for people to read.

use serde_json::Value;
use throng_analysis::report::Toll;
use throng_model::Figures;
use throng_scene::claim::brief;

/// The figures that the first lines of a summary tell of.
const IN_HEAD: [&str; 19] = [
    "version",
    "seed",
    "people",
    "waiting",
    "inside",
    "out",
    "down",
    "safe",
    "sheltered",
    "overcome",
    "rescued",
    "stuck",
    "stranded",
    "time",
    "last_safe",
    "last_out",
    "person_steps",
    "step_wall_seconds",
    "state_hash",
];
const WIDTH: usize = 100;

/// The title, any harm that was done, and the head counts.
pub(super) fn head_lines(title: &str, results: &Figures) -> Vec<String> {
    let figure = |name| results.get(&[name]).map_or_else(String::new, shown);
    let [seed, people, out, sheltered, waiting, down, time, last_safe] =
        ["seed", "people", "out", "sheltered", "waiting", "down", "time", "last_safe"].map(figure);
    let count = |name| results.number(&[name]).unwrap_or(0.0);
    let (toll, inside) = (Toll::of(results), count("inside") - count("sheltered"));
    let is_clear = toll.is_clear() && toll.offers_safety && toll.people > 0;
    let kind = if toll.people == 1 { "person" } else { "people" };
    let outcome = match (is_clear, &*sheltered) {
        (true, "0") => format!("All {people} out after {last_safe} s."),
        (true, _) => {
            format!("All {people} safe after {last_safe} s: {out} out, {sheltered} sheltered.")
        }
        (false, _) => {
            let sheltered =
                if sheltered == "0" { String::new() } else { format!(" {sheltered} sheltered,") };
            format!(
                "After {time} s, of {people} {kind}: {out} out,{sheltered} {inside} inside, {waiting} waiting to enter, {down} down."
            )
        }
    };
    let title = format!(
        "{}, seed {seed}",
        if title.is_empty() { "Untitled scene".into() } else { tame(title) }
    );
    let doubt = (!toll.is_assessed).then(|| "Tenability was not assessed in full.".into());
    [title].into_iter().chain(toll.harm()).chain(doubt).chain([outcome]).collect()
}

/// A line for each thing that has figures, which starts with the path by which claims reach them.
pub(super) fn figure_lines(results: &Figures) -> Vec<String> {
    let mut leaves = results.leaves();
    let idle = |branch: &[&str]| {
        matches!(branch, ["groups" | "emotions", _])
            && results.number(&[branch, &["people"]].concat()) == Some(0.0)
    };
    leaves.retain(|(path, value)| match path[..] {
        ["explanation", ..] | ["hand_calculation", "ways", ..] => false,
        [name] => !IN_HEAD.contains(&name) && value.as_f64() != Some(0.0),
        ["warnings", _] => false,
        // Measures by group and by personality would swamp the rest; `--json` has them.
        [ref branch @ .., _] => branch.len() < 4 && !idle(branch),
        [] => false,
    });
    let branch = |path: &[&str]| tame(&path[..path.len() - 1].join("."));
    leaves.sort_by_key(|(path, _)| branch(path));
    let indent = leaves.iter().map(|(path, _)| branch(path).chars().count()).max().unwrap_or(0) + 2;
    let mut lines = Vec::new();
    for figures in leaves.chunk_by(|a, b| branch(&a.0) == branch(&b.0)) {
        let is_nil = figures.iter().all(|(_, value)| value.as_f64().unwrap_or(0.0) == 0.0);
        if is_nil && matches!(figures[0].0[..], ["crowding" | "dose" | "tenability", _, ..]) {
            continue;
        }
        let mut line = format!("{:indent$}", branch(&figures[0].0));
        for (path, value) in figures {
            let entry = format!("{} {}  ", tame(path[path.len() - 1]), shown(value));
            if line.len() + entry.len() > WIDTH && line.len() > indent {
                lines.push(std::mem::replace(&mut line, " ".repeat(indent)));
            }
            line += &entry;
        }
        lines.push(line);
    }
    lines.into_iter().map(|line| line.trim_end().into()).collect()
}

/// What the run warns of, a line each.
pub(super) fn warning_lines(results: &Figures) -> impl Iterator<Item = String> {
    let names = results.names(&["warnings"]).into_iter();
    let warnings = names.filter_map(|name| results.get(&["warnings", name])?.as_str());
    warnings.map(|warning| format!("warning: {}", tame(warning)))
}

/// What `--explain` adds.
pub(super) fn explanation_lines(results: &Figures) -> Vec<String> {
    let Some(told) = results.get(&["explanation"]) else {
        return Vec::new();
    };
    let text = |value: &Value| tame(value.as_str().unwrap_or_default());
    let title = format!(
        "\nPerson {} ({}, of {}):",
        told["person"],
        text(&told["personality"]),
        text(&told["group"])
    );
    let reasons = told["reasons"].as_array().into_iter().flatten();
    let line = |reason: &Value| {
        format!("{:7.1} s  {}", reason["time"].as_f64().unwrap_or(0.0), text(&reason["text"]))
    };
    [title].into_iter().chain(reasons.map(line)).collect()
}

fn shown(value: &Value) -> String {
    match value {
        Value::Null => "-".into(),
        Value::Number(number) if number.is_f64() => number.as_f64().map(brief).unwrap_or_default(),
        other => other.to_string(),
    }
}

/// A scene's control characters must not reach the terminal.
fn tame(text: &str) -> String {
    text.replace(char::is_control, " ")
}
