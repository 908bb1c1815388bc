//! A sequence of clips, and where it puts an actor at each moment.

use glam::Vec2;
use serde::Serialize;
use throng_geometry::track::{Ending, Stop, Track};

use super::moves::direction;
use crate::world::site::Spot;

/// How far a search got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Outcome {
    /// The plan reaches the goal, and none is cheaper.
    Cheapest,
    /// The plan reaches the goal, but the budget was too small to rule out a cheaper one.
    Complete,
    /// The budget ran out, and the plan ends as near the goal as the search got.
    Partial,
    /// No sequence of clips reaches the goal.
    NoWay,
}

impl Outcome {
    pub fn arrives(self) -> bool {
        matches!(self, Self::Cheapest | Self::Complete)
    }
}

/// One clip of a plan, by how it ends.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Leg {
    pub behaviour: u8,
    pub until: f32,
    pub to: Spot,
    pub heading: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Plan {
    /// The first is where the plan starts, and takes no time.
    pub legs: Vec<Leg>,
    pub cost: f32,
    pub outcome: Outcome,
    /// How many nodes the search expanded.
    pub expanded: usize,
}

impl Plan {
    pub fn last(&self) -> &Leg {
        &self.legs[self.legs.len() - 1]
    }

    /// The number of the leg that is under way at `time`, or of the last.
    pub fn leg_at(&self, time: f32) -> usize {
        self.legs.partition_point(|leg| leg.until < time - 1e-3).min(self.legs.len() - 1)
    }

    /// The position, and the unit vector that the actor faces along. Turns are spread over their clips.
    pub fn at(&self, time: f32) -> (Vec2, Vec2) {
        let index = self.leg_at(time);
        let (before, leg) = (self.legs[index.saturating_sub(1)], self.legs[index]);
        let done = ((time - before.until) / (leg.until - before.until).max(1e-6)).clamp(0.0, 1.0);
        let facing = direction(before.heading).lerp(direction(leg.heading), done);
        (before.to.at.lerp(leg.to.at, done), facing.normalize_or(direction(before.heading).perp()))
    }

    /// The plan as others must keep clear of it.
    pub fn track(&self, radius: f32) -> Track {
        let stop = |leg: &Leg| Stop { time: leg.until, at: leg.to.at, surface: leg.to.surface };
        Track::of_disc(self.legs.iter().map(stop).collect(), Ending::Leaves, radius)
    }
}
