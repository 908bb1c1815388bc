//! Counting how long people have been held up and wedged.

use throng_geometry::simd::{Floats, LANES, Mask, Processor, Set, Vectors, per_lane};

use super::walkers::Walker;
use super::walking::Felt;
use crate::world::people::StallTimers;

/// Being held up is remembered for this many seconds, and pressing in vain for this many.
pub(super) const LONGEST_HELD: f32 = 4.0;
pub(super) const LONGEST_THWARTED: f32 = 1.5;
/// Somebody who makes less than this share of their free speed is held up.
const HELD_BELOW: f32 = 0.3;
/// Below this speed, somebody is not moving.
const STILL: f32 = 0.05;

impl StallTimers {
    /// The stall timers of walkers who have moved at some velocities for `dt` seconds.
    #[inline(always)]
    pub(super) fn after<S: Set>(
        simd: Processor<S>,
        (walkers, felt): (&[Walker; LANES], &[Felt; LANES]),
        velocity: Vectors<S>,
        dt: f32,
    ) -> [Self; LANES] {
        let (direction, effort, _) = Walker::intents(simd, walkers);
        let [held, thwarted, ..] = simd.records(|lane| {
            let Self { held, thwarted, pressing, .. } = walkers[lane].timers;
            [held, thwarted, pressing.x, pressing.y]
        });
        let speed = simd.floats(|lane| walkers[lane].steering.speed);
        let is_held = velocity.dot(direction).below(HELD_BELOW * speed * effort);
        let preferred = simd.vectors(|lane| felt[lane].preferred);
        let least = HELD_BELOW * HELD_BELOW * preferred.length_squared();
        let is_thwarted = velocity.length_squared().below(least.capped_at(STILL * STILL));

        let held = count(simd, held, is_held, dt).capped_at(LONGEST_HELD).to_array();
        let thwarted =
            count(simd, thwarted, is_thwarted, dt).capped_at(LONGEST_THWARTED).to_array();
        per_lane(
            #[inline(always)]
            |lane| Self {
                held: held[lane],
                thwarted: if felt[lane].tries_anew { 0.0 } else { thwarted[lane] },
                pressing: felt[lane].preferred,
                density: felt[lane].density,
                claim: felt[lane].claim,
            },
        )
    }
}

/// Seconds that go up while something holds, and back down to zero while it does not.
#[inline(always)]
fn count<S: Set>(simd: Processor<S>, seconds: Floats<S>, holds: Mask<S>, dt: f32) -> Floats<S> {
    (seconds + holds.pick(simd.float(dt), simd.float(-dt))).floored_at(0.0)
}
