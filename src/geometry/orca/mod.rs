//! Optimal reciprocal collision avoidance (van den Berg, Guy, Lin and Manocha, 2011).
//!
//! Each neighbour rules out a half-plane of velocities, and a person takes the allowed velocity
//! nearest to the one they wish for. If none is allowed, they take the one whose worst breach is
//! least. Walls and top speed are never breached.

mod plane;
mod program;
#[cfg(test)]
mod tests;
mod wide;

use bevy::math::Vec2;
use rayon::prelude::*;

use super::nearest::Neighbours;
use super::simd::{CHUNK, Instructions};
use plane::Plane;

/// The most walls that limit one person.
pub const MOST_WALLS: usize = 4;

/// Somebody as others see them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Disc {
    /// The centre.
    pub at: Vec2,
    /// The present velocity.
    pub velocity: Vec2,
    /// The radius that others keep out of.
    pub radius: f32,
    /// Two who yield share the avoiding. One who does not is avoided wholly by the other, and
    /// takes no notice of those who do.
    pub yields: bool,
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
pub struct Wish {
    /// The velocity they would take if alone.
    pub velocity: Vec2,
    /// The speed they cannot exceed.
    pub top_speed: f32,
    /// How many seconds ahead they avoid others. Less than a time step counts as one.
    pub horizon: f32,
    /// With bit `n` set, they avoid their `n`-th neighbour.
    pub heeded: u64,
    /// The first `wall_count` of these apply.
    pub walls: [WallLimit; MOST_WALLS],
    /// How many walls apply.
    pub wall_count: u8,
}

impl Wish {
    #[inline(always)]
    fn walls(&self) -> &[WallLimit] {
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

/// Fills `velocities` with everybody's next velocity. Everything is by slot.
pub fn avoid(
    discs: &[Disc],
    wishes: &[Wish],
    neighbours: &Neighbours,
    time_step: f32,
    instructions: Instructions,
    velocities: &mut Vec<Vec2>,
) {
    assert_eq!(discs.len(), wishes.len(), "one wish for each disc");
    let crowd = Crowd { discs, wishes, neighbours, time_step };
    velocities.resize(discs.len(), Vec2::ZERO);
    velocities.par_chunks_mut(CHUNK).enumerate().for_each(|(index, velocities)| match instructions
        .processor()
    {
        Some(simd) => wide::avoid(simd, crowd, index * CHUNK, velocities),
        None => crowd.avoid_one_by_one(index * CHUNK, velocities),
    });
}

/// The limits that [`avoid`] puts on one person: their walls, then their neighbours, nearest first.
pub fn half_planes(
    slot: usize,
    discs: &[Disc],
    wishes: &[Wish],
    neighbours: &Neighbours,
    time_step: f32,
) -> Vec<HalfPlane> {
    let crowd = Crowd { discs, wishes, neighbours, time_step };
    let walls = wishes[slot].walls().iter().map(Plane::of_wall);
    walls
        .chain(crowd.planes(slot))
        .map(|Plane { normal, offset }| HalfPlane { point: normal * offset, normal })
        .collect()
}

#[derive(Clone, Copy)]
struct Crowd<'a> {
    discs: &'a [Disc],
    wishes: &'a [Wish],
    neighbours: &'a Neighbours,
    time_step: f32,
}

impl Crowd<'_> {
    fn avoid_one_by_one(self, first: usize, velocities: &mut [Vec2]) {
        let mut solver = program::Solver::default();
        let mut planes = Vec::new();
        for (slot, velocity) in (first..).zip(velocities) {
            planes.clear();
            planes.extend(self.planes(slot));
            *velocity = solver.solve(&self.wishes[slot], &planes);
        }
    }

    /// One half-plane for each neighbour whom somebody avoids.
    fn planes(self, slot: usize) -> impl Iterator<Item = Plane> {
        let (own, wish) = (&self.discs[slot], &self.wishes[slot]);
        let per_step = 1.0 / self.time_step;
        let per_horizon = 1.0 / wish.horizon.max(self.time_step);
        let neighbours = self.neighbours.of(slot).enumerate();
        neighbours
            .filter(move |&(rank, other)| {
                wish.heeded >> rank & 1 == 1 && (own.yields || !self.discs[other].yields)
            })
            .map(move |(_, other)| {
                Plane::between(own, &self.discs[other], slot < other, per_horizon, per_step)
            })
    }
}
