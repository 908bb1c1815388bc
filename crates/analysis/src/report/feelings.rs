//! Emotion over time, by personality.

use std::collections::BTreeSet;

use throng_model::emotion::Pair;

use super::case::Case;
use super::chart::{Chart, Spread, colour};
use super::page::{Block, Picture, Section};

const MAX_POINTS: usize = 120;

pub(super) fn section(cases: &[Case]) -> Section {
    let moods = || cases.iter().flat_map(|case| &case.runs).flat_map(|run| &run.moods);
    let names: BTreeSet<_> = moods().map(|(name, _)| name).collect();
    let seconds = moods().map(|(_, series)| series.len()).max().unwrap_or(0);
    let mut blocks =
        vec![Block::text("The mean of the people of each personality who are inside.")];
    for case in cases {
        if cases.len() > 1 {
            blocks.push(Block::Heading(case.label.clone()));
        }
        let picture = |pair: Pair| {
            let curve = |name: &&String| {
                let spread = |second: usize| {
                    let felt =
                        case.runs.iter().filter_map(|run| *run.moods.get(*name)?.get(second)?);
                    // The last few runs alone would make the curve's end jump about.
                    let is_usual = 2 * felt.clone().count() >= case.runs.len();
                    Spread::of(second as f64, felt.map(|mood| mood.0[pair].into()))
                        .filter(|_| is_usual)
                };
                (0..seconds).step_by(seconds / MAX_POINTS + 1).filter_map(spread).collect()
            };
            let chart = Chart {
                size: (360, 250),
                label: "",
                values: -1.0..1.0,
                curves: names.iter().map(curve).collect(),
            };
            let caption = format!("{:?} (−1) to {} (1)", pair.low(), pair.high().name());
            Picture { caption, svg: chart.svg() }
        };
        let legend = names.iter().enumerate().map(|(index, name)| (colour(index), (*name).clone()));
        blocks.push(Block::Pictures(Pair::ALL.map(picture).into(), legend.collect()));
    }
    Section { title: "Emotion by personality", blocks }
}
