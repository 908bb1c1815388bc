//! How straight people cross an area, and whether they walk in file.

use std::collections::BTreeMap;
use throng_scene::level::Level;

use glam::DVec2;
use throng_geometry::Region;
use throng_geometry::path::length;

use super::{Among, Move, Readings};
use crate::statistics::mean;

/// Somebody follows another who is at most this far ahead and aside, and walks the same way.
const IN_LINE: DVec2 = DVec2::new(1.5, 0.3);
/// The cosine of the widest angle between two who walk the same way.
const SAME_WAY: f64 = 0.87;
/// A shorter stride has no direction to speak of.
const SHORTEST_STRIDE: f64 = 0.1;

#[derive(Clone)]
pub(super) struct PathGauge {
    level: Level,
    region: Region,
    paths: BTreeMap<u32, Path>,
}

#[derive(Clone, Default)]
struct Path {
    points: Vec<DVec2>,
    walking: u32,
    following: u32,
}

impl PathGauge {
    pub(super) fn new(level: Level, region: Region) -> Self {
        Self { level, region, paths: BTreeMap::new() }
    }

    /// `steps` has everyone's last move, and `strides` those who have just finished a stride.
    pub(super) fn observe(&mut self, steps: &[Move], strides: &[Move]) {
        if strides.is_empty() {
            return;
        }
        let on_floor = steps.iter().filter(|step| step.is_on(&self.level));
        let mut others: Vec<_> = on_floor
            .map(|step| (step.to.at, (step.to.at - step.from.at).normalize_or_zero()))
            .collect();
        others.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
        for stride in strides
            .iter()
            .filter(|stride| stride.is_on(&self.level) && self.region.contains(stride.to.at))
        {
            let (at, path) = (stride.to.at, self.paths.entry(stride.id).or_default());
            let (direction, length) = (at - stride.from.at).normalize_and_length();
            path.points.push(at);
            if length >= SHORTEST_STRIDE {
                let first = others.partition_point(|other| other.0.x < at.x - IN_LINE.length());
                let mut near =
                    others[first..].iter().take_while(|other| other.0.x < at.x + IN_LINE.length());
                path.walking += 1;
                path.following += u32::from(near.any(|&(other, theirs)| {
                    let (ahead, aside) =
                        (direction.dot(other - at), direction.perp_dot(other - at));
                    0.0 < ahead
                        && ahead < IN_LINE.x
                        && aside.abs() < IN_LINE.y
                        && direction.dot(theirs) > SAME_WAY
                }));
            }
        }
    }

    pub(super) fn shapes(&self, among: Among) -> Readings {
        let paths = || {
            self.paths
                .iter()
                .filter(|&(&id, path)| among(id) && path.walking > 1)
                .map(|(_, path)| path)
        };
        vec![
            ("people", paths().count().into()),
            ("deviation", mean(paths().map(Path::deviation)).into()),
            ("length", mean(paths().map(|path| length(&path.points))).into()),
            (
                "following",
                mean(paths().map(|path| f64::from(path.following) / f64::from(path.walking)))
                    .into(),
            ),
        ]
    }
}

impl Path {
    /// The farthest that it strays from the straight line between its ends.
    fn deviation(&self) -> f64 {
        let chord = throng_geometry::Line::new(self.points[0], self.points[self.points.len() - 1]);
        self.points.iter().map(|&point| chord.distance(point)).fold(0.0, f64::max)
    }
}
