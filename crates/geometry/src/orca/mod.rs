//! Optimal reciprocal collision avoidance (van den Berg, Guy, Lin and Manocha, 2011).
//!
//! Each neighbour rules out a half-plane of velocities, and a person takes the allowed velocity
//! nearest to their preferred velocity. If none is allowed, they take the one that minimises the
//! largest violation. Wall constraints and the maximum speed are never violated.

mod plane;
mod program;
#[cfg(test)]
mod tests;
mod wide;

use glam::Vec2;

use super::nearest::Neighbours;
use super::simd::Instructions;
use plane::Plane;

/// The most walls that limit one person.
pub const MOST_WALLS: usize = 4;

/// Somebody as others see them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Disc {
    /// The centre.
    pub at: Vec2,
    /// The present velocity.
    pub velocity: Vec2,
    /// The radius that others keep out of.
    pub radius: f32,
    /// The share of the avoiding that they leave to the other: one of the two constants.
    pub leaves: f32,
}

impl Disc {
    /// Two who yield share the avoiding.
    pub const YIELDING: f32 = 0.5;
    /// One who is firm is avoided wholly by the other, and takes no notice of those who yield.
    pub const FIRM: f32 = 1.0;
}

/// The hard limit `velocity.dot(towards) <= speed`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct WallLimit {
    /// The unit vector towards the wall.
    pub towards: Vec2,
    /// At least zero, so that standing still is always allowed.
    pub speed: f32,
}

/// What somebody wants, and what they take notice of.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Preference {
    /// The velocity they would take if alone.
    pub velocity: Vec2,
    /// The speed they cannot exceed.
    pub top_speed: f32,
    /// How many seconds ahead they avoid others. Less than a time step counts as one.
    pub horizon: f32,
    /// With bit `n` set, they avoid their `n`-th neighbour.
    pub selected: u64,
    /// The first `wall_count` of these apply.
    pub walls: [WallLimit; MOST_WALLS],
    /// How many walls apply.
    pub wall_count: u8,
}

impl Preference {
    #[inline(always)]
    pub fn walls(&self) -> &[WallLimit] {
        &self.walls[..usize::from(self.wall_count).min(MOST_WALLS)]
    }
}

/// The velocities on one side of a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HalfPlane {
    /// A velocity on the line.
    pub point: Vec2,
    /// The unit vector into the allowed side.
    pub normal: Vec2,
}

/// Everybody as others see them, by slot.
#[derive(Clone, Copy)]
pub struct Crowd<'a> {
    /// Where they are and how they move.
    pub discs: &'a [Disc],
    /// Whom each may avoid.
    pub neighbours: &'a Neighbours,
    /// Seconds.
    pub time_step: f32,
}

impl Crowd<'_> {
    /// Finds the velocities of people of one chunk, from slot `first` on.
    pub fn avoid(
        self,
        first: usize,
        preferences: &[Preference],
        instructions: Instructions,
        velocities: &mut [Vec2],
    ) {
        if let Some(simd) = instructions.processor() {
            return wide::avoid(simd, self, first, preferences, velocities);
        }
        let mut solver = program::Solver::default();
        let mut planes = Vec::new();
        for ((slot, preferred), velocity) in (first..).zip(preferences).zip(velocities) {
            planes.clear();
            planes.extend(self.planes(slot, preferred));
            *velocity = solver.solve(preferred, &planes);
        }
    }

    /// The limits on one person: their walls, then their neighbours, nearest first.
    pub fn half_planes(self, slot: usize, preferred: &Preference) -> Vec<HalfPlane> {
        let walls = preferred.walls().iter().map(Plane::of_wall);
        walls
            .chain(self.planes(slot, preferred))
            .map(|Plane { normal, offset }| HalfPlane { point: normal * offset, normal })
            .collect()
    }

    /// One half-plane for each neighbour whom somebody avoids.
    fn planes(self, slot: usize, preferred: &Preference) -> impl Iterator<Item = Plane> {
        let own = &self.discs[slot];
        let per_step = 1.0 / self.time_step;
        let per_horizon = 1.0 / preferred.horizon.max(self.time_step);
        let neighbours = self.neighbours.of(slot).enumerate();
        neighbours
            .filter(move |&(rank, other)| {
                preferred.selected >> rank & 1 == 1 && own.leaves <= self.discs[other].leaves
            })
            .map(move |(_, other)| {
                Plane::between(own, &self.discs[other], slot < other, per_horizon, per_step)
            })
    }
}
