//! Two sets of trips side by side: the seven features, the reward, and how far apart they run.

use std::fmt;

use bevy_platform::collections::HashSet;
use glam::{DVec2, IVec2};
use throng_geometry::path;
use throng_trips::{CELL, Features, Habits, Landscape, cells};

use super::{warp, wilcoxon};
use crate::statistics::mean;

/// Overlap takes the square of the number of trips, so only this many are used for it.
const MAX_OVERLAPPED: usize = 100;

/// Paths are warped at this many points each.
const WARP_POINTS: f64 = 200.0;

/// The figures that each trip has, and the decimals shown.
const FIGURES: [(&str, usize); 6] = [
    ("steps", 1),
    ("curliness", 3),
    ("farthest (m)", 0),
    ("middle (m)", 0),
    ("end (m)", 0),
    ("reward", 0),
];

/// Trips are paired in order, and moved to one start.
pub struct Comparison {
    pairs: usize,
    sets: [Set; 2],
    warp: f64,
}

struct Set {
    figures: Vec<[f64; 6]>,
    no_overlapping: Option<f64>,
    directions: usize,
}

impl Comparison {
    /// No path may be empty.
    pub fn new(trips: &[Vec<DVec2>], others: &[Vec<DVec2>], landscape: &Landscape) -> Self {
        let pairs = trips.len().min(others.len());
        let even = |trip: &Vec<DVec2>| -> Vec<DVec2> {
            let gap = (path::length(trip) / WARP_POINTS).max(1.0);
            path::spaced(trip, || gap).into_iter().map(|at| at - trip[0]).collect()
        };
        let warps = trips.iter().zip(others).map(|(a, b)| warp::distance(&even(a), &even(b)));
        Self {
            pairs,
            sets: [trips, others].map(|set| Set::new(&set[..pairs], landscape)),
            warp: mean(warps).unwrap_or(f64::NAN),
        }
    }
}

impl Set {
    fn new(trips: &[Vec<DVec2>], landscape: &Landscape) -> Self {
        let trips: Vec<_> = trips.iter().map(|trip| Habits::steadied(trip)).collect();
        let ways: Vec<Vec<IVec2>> = trips.iter().map(|trip| cells(trip)).collect();
        let figures = trips.iter().zip(&ways).map(|(trip, way)| {
            let features = Features::of(trip);
            let [middle, end] = [way.len() / 2, way.len() - 1]
                .map(|index| f64::from(way[index].abs().element_sum()) * CELL);
            let farthest = f64::from(features.farthest) * CELL;
            [
                features.steps.into(),
                features.curliness().into(),
                farthest,
                middle,
                end,
                landscape.reward(features).into(),
            ]
        });
        let sector = |end: &IVec2| {
            (libm::atan2(end.y.into(), end.x.into()) / std::f64::consts::FRAC_PI_4).round() as i32
                & 7
        };
        let sectors: HashSet<i32> = ways.iter().filter_map(|way| way.last()).map(sector).collect();
        Self {
            figures: figures.collect(),
            no_overlapping: no_overlapping(&ways),
            directions: sectors.len(),
        }
    }

    fn column(&self, index: usize) -> impl Iterator<Item = f64> {
        self.figures.iter().map(move |figures| figures[index])
    }
}

/// Over pairs of trips, the share of their cells that are in only one of the two.
fn no_overlapping(ways: &[Vec<IVec2>]) -> Option<f64> {
    let sets: Vec<HashSet<IVec2>> =
        ways.iter().take(MAX_OVERLAPPED).map(|way| way.iter().copied().collect()).collect();
    let pairs = (0..sets.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    mean(pairs.map(|(a, b)| {
        sets[a].symmetric_difference(&sets[b]).count() as f64
            / (sets[a].len() + sets[b].len()) as f64
    }))
}

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [trips, others] = &self.sets;
        writeln!(
            out,
            "{:16}{:>10}{:>10}{:>12}",
            format!("{} pairs", self.pairs),
            "trips",
            "others",
            "Wilcoxon p"
        )?;
        for (index, (name, decimals)) in FIGURES.into_iter().enumerate() {
            let [mine, theirs] =
                [trips, others].map(|set| mean(set.column(index)).unwrap_or(f64::NAN));
            let p = wilcoxon::p_value(
                trips.column(index).zip(others.column(index)).map(|(a, b)| a - b),
            );
            writeln!(out, "{name:16}{mine:10.decimals$}{theirs:10.decimals$}{p:12.4}")?;
        }
        if let (Some(mine), Some(theirs)) = (trips.no_overlapping, others.no_overlapping) {
            writeln!(out, "{:16}{mine:10.3}{theirs:10.3}", "no overlapping")?;
        }
        writeln!(out, "{:16}{:10}{:10}", "directions", trips.directions, others.directions)?;
        write!(out, "{:16}{:10.1}", "DTW (m apart)", self.warp)
    }
}

#[cfg(test)]
mod tests {
    use throng_geometry::path::through;

    use super::*;

    #[test]
    fn two_trips_that_part_halfway_have_the_features_counted_by_hand() {
        let trips = [
            through(&[(0, 0), (50, 0), (50, 50)]),
            through(&[(200, 0), (250, 0), (250, -25), (225, -25)]),
        ];
        let set = Set::new(&trips, &Landscape::new(Habits::built_in(), 100.0));
        let columns = [0, 2, 3, 4].map(|index| set.column(index).collect::<Vec<_>>());
        assert_eq!(columns, [[20.0, 20.0], [100.0, 75.0], [50.0, 50.0], [100.0, 50.0]]);
        assert_eq!((set.no_overlapping, set.directions), (Some(20.0 / 42.0), 2));
    }
}
