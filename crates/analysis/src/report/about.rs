//! The scene that was run, and the limits of the model.

use std::collections::BTreeSet;

use super::case::Case;
use super::page::{Block, Section};

const MAX_LINES: usize = 200;
const MAX_LINE_BYTES: usize = 200;

const LIMITS: [&str; 5] = [
    "Throng is a training and design aid. It is not certified, and this report proves no building safe.",
    "Intervals cover the luck of the seed alone. They say nothing of errors in the model or in the scene.",
    "Walking is calibrated on laboratory crowds, mostly of young adults. Design codes assume lower flows.",
    "Personalities and emotions are illustrations. They predict nothing about a real person.",
    "Fire, smoke and crush are coarse models, and figures for doses and casualties are indicative.",
];

pub(super) fn section(cases: &[Case]) -> Section {
    let mut blocks = vec![
        Block::Heading("The model's limits".into()),
        Block::List(LIMITS.map(Into::into).into()),
    ];
    let first: BTreeSet<_> = cases.iter().take(1).flat_map(|case| case.scene.lines()).collect();
    for (index, case) in cases.iter().enumerate() {
        let (heading, text) = match index {
            0 if cases.len() == 1 => ("The scene".into(), case.scene.clone()),
            0 => (format!("The scene of “{}”", case.label), case.scene.clone()),
            _ => {
                let changed: Vec<_> = case
                    .scene
                    .lines()
                    .filter(|line| !first.contains(line))
                    .map(str::trim)
                    .collect();
                (format!("The lines that are new in “{}”", case.label), changed.join("\n"))
            }
        };
        blocks.extend([Block::Heading(heading), Block::Code(abridged(&text))]);
    }
    Section { title: "About these runs", blocks }
}

/// A plan's corners would fill pages. The recording or the study holds the whole text.
fn abridged(text: &str) -> String {
    let is_corners =
        |line: &str| line.contains('(') && !line.contains(char::is_alphabetic) && line.len() > 80;
    let mut lines: Vec<_> = text.lines().collect();
    lines.dedup_by(|line, before| is_corners(line) && is_corners(before));
    let cut = |line: &&str| match line.len() > MAX_LINE_BYTES || is_corners(line) {
        true => format!("{} …", &line[..line.floor_char_boundary(MAX_LINE_BYTES)]),
        false => (*line).into(),
    };
    let mut shown: Vec<_> = lines.iter().take(MAX_LINES).map(cut).collect();
    match lines.len() {
        0 => shown.push("(none)".into()),
        count if count > MAX_LINES => shown.push(format!("… and {} more lines", count - MAX_LINES)),
        _ => {}
    }
    shown.join("\n")
}
