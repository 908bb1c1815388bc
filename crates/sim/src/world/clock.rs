//! Simulated time.

use crate::prelude::*;

/// The time at the start of the present step.
#[derive(Resource, Clone, Copy, Debug)]
pub struct Clock {
    pub tick: u64,
    pub step: f64,
}

impl Clock {
    /// Simulated seconds since the start.
    pub fn time(&self) -> f64 {
        self.time_of(self.tick)
    }

    /// The length of a step, in seconds.
    #[inline]
    pub fn dt(&self) -> f32 {
        self.step as f32
    }

    /// Rounded, so that three steps of 0.05 s are 0.15 s.
    pub fn time_of(&self, tick: u64) -> f64 {
        (tick as f64 * self.step * 1e6).round() / 1e6
    }

    /// The number of steps nearest to `seconds`; at least one.
    #[inline]
    pub fn steps_in(&self, seconds: f32) -> u64 {
        ((seconds / self.dt() + 0.5) as u64).max(1)
    }
}
