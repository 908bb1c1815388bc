//! Where each of the stranger's group has been, and the features of that path.

use std::sync::Arc;

use throng_geometry::path;
use throng_trips::{CELL, Features, cells};

use crate::prelude::*;
use crate::world::people::{Motion, Person};
use crate::world::{ActiveScene, BeatClock, StateApp};

/// Seconds between points.
const INTERVAL: f32 = 2.0;

/// Points are sealed in runs of this many, which snapshots share.
const RUN: usize = 16;

/// Slower than this is standing, in m/s; and nearer than this is company, in metres.
const STANDING: f64 = 0.3;
const COMPANY: f32 = 20.0;

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Person, Trail>().add_state::<Trail>();
}

#[derive(Component, Clone, Debug, Default, Serialize)]
pub(super) struct Trail {
    /// How many intervals had passed at its first point.
    start: u64,
    sealed: Vec<Arc<[Vec2]>>,
    recent: Vec<Vec2>,
}

pub(super) fn extend(
    scene: Res<ActiveScene>,
    clock: Res<BeatClock>,
    mut people: Query<(&Person, &Motion, &mut Trail)>,
) {
    let interval = clock.beats_in(INTERVAL);
    if !clock.tick.is_multiple_of(interval) {
        return;
    }
    for (person, motion, trail) in &mut people {
        if scene.groups[person.group as usize].hides_a_stranger() {
            let Trail { start, sealed, recent } = trail.into_inner();
            if sealed.is_empty() && recent.is_empty() {
                *start = clock.tick / interval;
            }
            recent.push(motion.place.at);
            if recent.len() == RUN {
                sealed.push(std::mem::take(recent).into());
            }
        }
    }
}

impl Trail {
    pub const FEATURES: [&str; 6] =
        ["length", "farthest", "curliness", "standing", "retraced", "company"];

    pub fn points(&self) -> impl Iterator<Item = Vec2> {
        self.sealed.iter().flat_map(|run| run.iter()).chain(&self.recent).copied()
    }

    /// In the order of [`Self::FEATURES`]; none before there is a path.
    pub fn features(&self, everyone: &[&Self]) -> Option<[f64; 6]> {
        let points: Vec<_> = self.points().map(Vec2::as_dvec2).collect();
        let legs = points.len().checked_sub(1).filter(|&legs| legs > 0)? as f64;
        let farthest = points.iter().map(|at| at.distance(points[0])).fold(0.0, f64::max);
        let standing =
            path::legs(&points).filter(|leg| leg.length() < STANDING * f64::from(INTERVAL)).count();
        let way = cells(&points);
        // A cell counts if it touches one that was left some steps before.
        let is_old = |&index: &usize| {
            way[..index.saturating_sub(3)]
                .iter()
                .any(|&old| (old - way[index]).abs().max_element() <= 1)
        };
        let retraced =
            (0..way.len()).filter(is_old).count() as f64 * CELL / path::length(&points).max(CELL);
        let others = everyone.iter().filter(|other| !std::ptr::eq(**other, self));
        let company = others.map(|other| self.points_near(other)).max().unwrap_or(0);
        let curliness = Features::of(&points).curliness().into();
        Some([
            path::length(&points),
            farthest,
            curliness,
            standing as f64 / legs,
            retraced.min(1.0),
            company as f64 / (legs + 1.0),
        ])
    }

    /// At how many of the same moments both were in company.
    fn points_near(&self, other: &Self) -> usize {
        let mine = self.points().skip(other.start.saturating_sub(self.start) as usize);
        let theirs = other.points().skip(self.start.saturating_sub(other.start) as usize);
        mine.zip(theirs).filter(|(a, b)| a.distance_squared(*b) < COMPANY * COMPANY).count()
    }
}
