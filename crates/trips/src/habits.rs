//! What real tracks are like: their shapes at each length, and the spacing of their points.

use std::sync::LazyLock;

use glam::DVec2;
use serde::{Deserialize, Serialize};
use throng_geometry::path;
use throng_model::random::Stream;

use super::features::{CELL, Features};

/// Tracks are cut to these lengths, in metres.
const LENGTHS: [u32; 13] =
    [50, 100, 250, 500, 750, 1000, 1500, 2000, 3000, 5000, 10_000, 20_000, 50_000];

/// A track gives at most this many pieces of each length, so that a long one does not drown the rest.
const PIECES: usize = 4;

/// A receiver's jitter within this many metres is not a turn.
const JITTER: f64 = CELL / 2.0;

/// Recorded points keep this close to the way walked, in metres.
const STRAY: f64 = 0.5;

/// Measurements of real tracks, which say nothing of where they were.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Habits {
    /// How many tracks were measured.
    pub tracks: usize,
    /// The mean and standard deviation of the logarithm of the metres between points.
    spacing: (f64, f64),
    /// Metres, steps, turns and farthest distance of each piece of track, shortest first.
    pieces: Vec<(u32, u32, u32, u32)>,
}

impl Habits {
    /// Fitted to walks and runs; the asset credits them.
    pub fn built_in() -> &'static Self {
        static HABITS: LazyLock<Habits> =
            LazyLock::new(|| ron::from_str(throng_assets::TRACKS).expect("a test reads it"));
        &HABITS
    }

    pub fn fit(tracks: &[Vec<DVec2>]) -> Result<Self, String> {
        let lengths: Vec<f64> = tracks.iter().map(|track| path::length(track)).collect();
        let mut pieces = Vec::new();
        for metres in LENGTHS {
            for (track, whole) in tracks.iter().zip(&lengths) {
                let spare = whole - f64::from(metres);
                // Pieces overlap by three quarters at most.
                let count = if spare < 0.0 {
                    0
                } else {
                    PIECES.min(1 + (4.0 * spare / f64::from(metres)) as usize)
                };
                for index in 0..count {
                    let start = spare * index as f64 / (count - 1).max(1) as f64;
                    let Features { steps, turns, farthest } = Features::of(&Self::steadied(
                        &path::between(track, start, start + f64::from(metres)),
                    ));
                    pieces.push((metres, steps, turns, farthest));
                }
            }
        }
        if pieces.iter().all(|piece| piece.0 < LENGTHS[2]) {
            return Err(format!("no track is {} m long, which a fit needs", LENGTHS[2]));
        }
        let gaps: Vec<f64> = tracks
            .iter()
            .flat_map(|track| path::legs(track))
            .map(|leg| libm::log(leg.length().max(0.1)))
            .collect();
        let (mean, deviation) = mean_and_deviation(gaps.iter().copied());
        let rounded = |value: f64| (value * 1e3).round() / 1e3;
        let tracks = lengths.iter().filter(|&&length| length >= LENGTHS[0].into()).count();
        Ok(Self { tracks, spacing: (rounded(mean), rounded(deviation)), pieces })
    }

    /// A recorded track without its jitter.
    pub fn steadied(track: &[DVec2]) -> Vec<DVec2> {
        path::simplified(track, JITTER)
    }

    /// The longest piece of track measured, in metres.
    pub fn longest(&self) -> f64 {
        self.pieces.last().map_or(0.0, |piece| piece.0.into())
    }

    /// The pieces of each length, up to the first that is `metres` or more.
    pub(super) fn pieces_to(&self, metres: f64) -> impl Iterator<Item = Vec<Features>> {
        let by_length = self.pieces.chunk_by(|a, b| a.0 == b.0);
        let shorter = by_length.clone().filter(|pieces| f64::from(pieces[0].0) < metres).count();
        let features = |&(_, steps, turns, farthest): &(u32, u32, u32, u32)| Features {
            steps,
            turns,
            farthest,
        };
        by_length.take(shorter + 1).map(move |pieces| pieces.iter().map(features).collect())
    }

    /// A path as a receiver would record it: at log-normal spacings, and at its corners, so that
    /// it keeps to the street and to its length.
    pub fn record(&self, path: &[DVec2], random: &mut Stream) -> Vec<DVec2> {
        let (mean, deviation) = self.spacing;
        let mut points: Vec<DVec2> = Vec::new();
        for corners in path::corners(path, STRAY).windows(2) {
            points.pop();
            let gap = || libm::exp(mean + deviation * f64::from(random.normal())).max(1.0);
            points.extend(path::spaced(&path[corners[0]..=corners[1]], gap));
        }
        points
    }
}

pub(super) fn mean_and_deviation(values: impl Iterator<Item = f64> + Clone) -> (f64, f64) {
    let count = values.clone().count() as f64;
    let mean = values.clone().sum::<f64>() / count;
    (mean, (values.map(|value| (value - mean) * (value - mean)).sum::<f64>() / count).sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fit_recovers_the_spacing_that_a_track_was_recorded_at() {
        let habits = Habits { spacing: (2.5, 0.4), ..Habits::built_in().clone() };
        let road = path::through(&[(0, 0), (30_000, 0), (30_000, 100)]);
        let track = habits.record(&road, &mut Stream::new(1, "test"));
        assert!((path::length(&track) - 30_100.0).abs() < 1e-6);
        let (mean, deviation) = Habits::fit(&[track]).unwrap().spacing;
        assert!((mean - 2.5).abs() < 0.03 && (deviation - 0.4).abs() < 0.03, "{mean} {deviation}");
    }

    #[test]
    fn tracks_too_short_to_fit_are_refused() {
        let error = Habits::fit(&[path::through(&[(0, 0), (200, 0)])]).unwrap_err();
        assert!(error.contains("250 m"));
    }
}
