//! Counting how long people have been held up, wedged and stalled.

use std::ops::Range;

use throng_geometry::simd::{Floats, LANES, Mask, Processor, Set, Vectors, per_lane};

use super::walkers::Walker;
use super::walking::Felt;
use crate::world::people::StallTimers;

/// After pressing in vain for this many seconds, somebody is wedged.
pub(super) const WEDGED_AFTER: f32 = 0.4;
/// Being held up is remembered for this many seconds.
pub(super) const LONGEST_HELD: f32 = 4.0;
/// After this many seconds with no headway, somebody is owed the way by all who have farther to go.
pub(super) const STALLED_AFTER: f32 = 15.0;
/// Somebody who makes less than this share of their free speed is held up.
const HELD_BELOW: f32 = 0.3;
/// Below this speed, somebody is not moving.
const STILL: f32 = 0.05;
/// The metres still to go can change this much with no headway made, and no other way taken.
const HEADWAY: Range<f32> = -0.5..5.0;

impl StallTimers {
    /// The stall timers of walkers who have moved at some velocities for `dt` seconds.
    #[inline(always)]
    pub(super) fn after<S: Set>(
        simd: Processor<S>,
        (walkers, felt): (&[Walker; LANES], &[Felt; LANES]),
        velocity: Vectors<S>,
        dt: f32,
    ) -> [Self; LANES] {
        let (direction, effort, remaining) = Walker::intents(simd, walkers);
        let [held, thwarted, mark, stalled] = simd.records(|lane| {
            let Self { held, thwarted, mark, stalled, .. } = walkers[lane].timers;
            [held, thwarted, mark, stalled]
        });
        let [east, north, _, call] = simd.records(|lane| {
            let Felt { preferred, density, retreat, .. } = felt[lane];
            [preferred.x, preferred.y, density, retreat]
        });
        let speed = simd.floats(|lane| walkers[lane].steering.speed);
        let is_held = velocity.dot(direction).below(HELD_BELOW * speed * effort);
        let least = HELD_BELOW * HELD_BELOW * Vectors::new(east, north).length_squared();
        let is_thwarted = velocity.length_squared().below(least.capped_at(STILL * STILL));
        // One who keeps up with a moving spot comes no nearer to it, but is not held up either.
        let is_stalled = simd.float(HEADWAY.start).at_most(remaining - mark)
            & (remaining - mark).is_under(HEADWAY.end)
            & effort.exceeds(0.0)
            & held.exceeds(0.0);

        let held = count(simd, held, is_held, dt).capped_at(LONGEST_HELD).to_array();
        let thwarted = count(simd, thwarted, is_thwarted, dt).capped_at(1.0).to_array();
        let mark = is_stalled.pick(mark, remaining).to_array();
        let stalled = (stalled + dt).only(is_stalled).to_array();
        let retreat =
            call.raised_to(simd.floats(|lane| walkers[lane].timers.retreat) - dt).to_array();
        per_lane(
            #[inline(always)]
            |lane| Self {
                held: held[lane],
                thwarted: thwarted[lane],
                mark: mark[lane],
                stalled: stalled[lane],
                pressing: felt[lane].preferred,
                density: felt[lane].density,
                retreat: retreat[lane],
            },
        )
    }
}

/// Seconds that go up while something holds, and back down to zero while it does not.
#[inline(always)]
fn count<S: Set>(simd: Processor<S>, seconds: Floats<S>, holds: Mask<S>, dt: f32) -> Floats<S> {
    (seconds + holds.pick(simd.float(dt), simd.float(-dt))).floored_at(0.0)
}
