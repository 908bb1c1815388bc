//! Repeats Coleman's experiment: do aesthetic paths have more long memory than shortest ones?
//!
//! `cargo run --example coleman` tries 100 random levels, and then 100 more.

mod level;

use bevy::math::IVec2;
use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, Normal};
use throng::internals::{Stream, Tiles, fractal_dimension, hurst, shuffled_hurst, turns};

use level::Level;

/// The weight of the distance to the goal in the series. Coleman's constants are lost; with this
/// one, ours, the two terms are of like size halfway along a path.
const DAMPING: f64 = 0.01;

const FIGURES: [&str; 6] = [
    "length",
    "turns",
    "cells beside a wall",
    "Hurst exponent",
    "Hurst exponent, shuffled",
    "fractal dimension",
];

/// One path's figures, and whether its series passes for stationary.
struct Measured {
    figures: [f64; 6],
    stationary: bool,
}

fn main() {
    for seeds in [1..=100, 101..=200] {
        println!("\nLevels {} to {}\n", seeds.start(), seeds.end());
        let trials: Vec<[Measured; 2]> = seeds.map(trial).collect();
        println!(
            "| median | shortest | aesthetic | greater in | one-tailed p | effect size |\n|---|---|---|---|---|---|"
        );
        for (index, name) in FIGURES.iter().enumerate() {
            let [controls, treated] = [0, 1].map(|side| {
                trials.iter().map(|trial| trial[side].figures[index]).collect::<Vec<_>>()
            });
            println!("| {name} | {}", compare(&controls, &treated));
        }
        let stationary = trials.iter().filter(|trial| trial.iter().all(|path| path.stationary));
        println!("\nBoth series pass for stationary in {} levels.", stationary.count());
    }
}

/// The control, then the aesthetic path.
fn trial(seed: u64) -> [Measured; 2] {
    let level = Level::new(seed);
    [Level::shortest_path, Level::aesthetic_path].map(|find| {
        let path = find(&level, level.start, level.goal).expect("every wall has a doorway");
        let points: Vec<_> = path.iter().map(|cell| cell.as_dvec2()).collect();
        let series = series(&path, level.goal, &mut Stream::new(seed, "series"));
        let figures = [
            Some(points.windows(2).map(|step| step[0].distance(step[1])).sum()),
            Some(turns(&path) as f64),
            Some(path.iter().filter(|&&cell| level.is_beside_wall(cell)).count() as f64),
            hurst(&series),
            shuffled_hurst(&series),
            fractal_dimension(&points),
        ];
        let (early, late) = series.split_at(series.len() / 2);
        Measured {
            figures: figures.map(|figure| figure.expect("the path is long enough")),
            stationary: look_alike(early, late),
        }
    })
}

/// A uniform deviate, plus a positive Gaussian one times the Manhattan distance to the goal.
/// Steps drawn at random are added until the length is a power of two.
fn series(path: &[IVec2], goal: IVec2, random: &mut Stream) -> Vec<f64> {
    let value = |index: usize| {
        let (uniform, gaussian) = (random.between(-1.0, 1.0), random.normal().abs());
        let cell = *path.get(index).unwrap_or_else(|| &path[random.below(path.len())]);
        f64::from(uniform)
            + DAMPING * f64::from(gaussian) * f64::from((goal - cell).abs().element_sum())
    };
    (0..path.len().next_power_of_two()).map(value).collect()
}

/// The Kolmogorov–Smirnov test at 5 %, for two samples of one size.
fn look_alike(a: &[f64], b: &[f64]) -> bool {
    let below = |sample: &[f64], limit: f64| sample.iter().filter(|&&value| value <= limit).count();
    let widest = a
        .iter()
        .chain(b)
        .map(|&limit| below(a, limit).abs_diff(below(b, limit)))
        .max()
        .unwrap_or(0);
    (widest as f64) < 1.358 * (2.0 * a.len() as f64).sqrt()
}

/// Both medians, the binomial test that the treated are greater, and the Hedges–Olkin index.
fn compare(controls: &[f64], treated: &[f64]) -> String {
    let (usual, count) = (median(controls), controls.len() as f64);
    let greater =
        controls.iter().zip(treated).filter(|(control, treated)| treated > control).count() as u64;
    let differ =
        controls.iter().zip(treated).filter(|(control, treated)| treated != control).count() as u64;
    let coin = Binomial::new(0.5, differ).expect("a half is a probability");
    let p = greater.checked_sub(1).map_or(1.0, |fewer| coin.sf(fewer));
    let above =
        treated.iter().map(|&value| 0.5 + value.total_cmp(&usual) as i8 as f64 / 2.0).sum::<f64>();
    // Half a trial from either end, where the index would be infinite.
    let effect = Normal::standard().inverse_cdf(above.clamp(0.5, count - 0.5) / count);
    format!("{usual:.3} | {:.3} | {greater} of {differ} | {p:.3} | {effect:+.2} |", median(treated))
}

fn median(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    (sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2.0
}
