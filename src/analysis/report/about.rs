//! The scene that was run, and the limits of the model.

use std::collections::BTreeSet;

use super::case::Case;
use super::page::{Block, Section};

const MAX_SCENE_BYTES: usize = 12_000;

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
    let first: BTreeSet<_> = cases
        .iter()
        .take(1)
        .flat_map(|case| case.scene.lines())
        .collect();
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
                (
                    format!("The lines that are new in “{}”", case.label),
                    changed.join("\n"),
                )
            }
        };
        let text = match text.len() {
            0 => "(none)".into(),
            1..=MAX_SCENE_BYTES => text,
            _ => format!(
                "{}\n… (the recording or the study holds the rest)",
                &text[..text.floor_char_boundary(MAX_SCENE_BYTES)]
            ),
        };
        blocks.extend([Block::Heading(heading), Block::Code(text)]);
    }
    Section {
        title: "About these runs",
        blocks,
    }
}
