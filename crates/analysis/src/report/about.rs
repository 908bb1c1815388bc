//! The inputs of the runs, and the limits of the model.

use std::collections::BTreeSet;

use super::case::Case;
use super::page::{Block, Section};
use crate::inputs::Input;

/// Of one kind, such as doors.
const MAX_INPUTS: usize = 40;
const MAX_LINES: usize = 200;
const MAX_LINE_BYTES: usize = 200;

const LIMITS: [&str; 5] = [
    "Throng is a training and design aid. It is not certified, and this report proves no building safe.",
    "Intervals cover the luck of the seed alone. They say nothing of errors in the model or in the scene.",
    "Walking is calibrated on laboratory crowds, mostly of young adults. Design codes assume lower flows, which `flow: Sfpe` holds a scene to.",
    "Personalities and emotions are illustrations. They predict nothing about a real person.",
    "Fire, smoke and crush are coarse models, and figures for doses and casualties are indicative.",
];

pub(super) fn limits() -> Section {
    Section {
        title: "The model's limits",
        blocks: vec![Block::List(LIMITS.map(Into::into).into())],
    }
}

fn table<'a>(inputs: impl Iterator<Item = &'a Input>) -> Block {
    let mut rows = Vec::new();
    for alike in inputs.collect::<Vec<_>>().chunk_by(|a, b| a.kind == b.kind) {
        let shown =
            alike.iter().take(MAX_INPUTS).map(|input| (input.name.clone(), input.value.clone()));
        let more = alike.len().checked_sub(MAX_INPUTS + 1);
        let more = more.map(|more| ("…".into(), format!("and {} more", more + 1)));
        let kinds = [alike[0].kind.clone()].into_iter().chain(std::iter::repeat(String::new()));
        rows.extend(
            kinds.zip(shown.chain(more)).map(|(kind, (name, value))| vec![kind, name, value]),
        );
    }
    Block::words(&["Kind", "Name", "Value"], rows)
}

pub(super) fn inputs(cases: &[Case]) -> Section {
    let mut blocks = Vec::new();
    if let [first, others @ ..] = cases {
        blocks.extend((!others.is_empty()).then(|| Block::Heading(first.label.clone())));
        blocks.push(table(first.plan.inputs.iter()));
        for case in others {
            let (theirs, ours) = (&first.plan.inputs, &case.plan.inputs);
            let is_gone = |input: &&Input| {
                !ours.iter().any(|own| (&own.kind, &own.name) == (&input.kind, &input.name))
            };
            let gone = theirs
                .iter()
                .filter(is_gone)
                .map(|input| Input { value: "(none)".into(), ..input.clone() });
            let changed: Vec<_> =
                ours.iter().filter(|input| !theirs.contains(input)).cloned().chain(gone).collect();
            if !changed.is_empty() {
                blocks.extend([
                    Block::Heading(format!("What differs in “{}”", case.label)),
                    table(changed.iter()),
                ]);
            }
        }
    }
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
        blocks.push(Block::Code(heading, abridged(&text)));
    }
    Section { title: "Inputs", blocks }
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
