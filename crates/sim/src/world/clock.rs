//! Simulated time, in steps and in beats.

use crate::prelude::*;

/// The longest that people go without a new decision, unless one step is longer.
const LONGEST_BEAT: f64 = 0.1;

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
        time_after(tick, self.step)
    }

    /// The number of steps nearest to `seconds`; at least one.
    #[inline]
    pub fn steps_in(&self, seconds: f32) -> u64 {
        count_in(seconds, self.dt())
    }

    fn steps_in_beat(&self) -> u64 {
        if 2.0 * self.step <= LONGEST_BEAT { 2 } else { 1 }
    }

    pub(crate) fn begins_beat(&self) -> bool {
        self.tick.is_multiple_of(self.steps_in_beat())
    }

    pub(crate) fn ends_beat(&self) -> bool {
        (self.tick + 1).is_multiple_of(self.steps_in_beat())
    }

    pub(crate) fn beats(&self) -> BeatClock {
        let steps = self.steps_in_beat();
        BeatClock { tick: self.tick / steps, beat: self.step * steps as f64 }
    }
}

/// The time at the start of the present *beat*, which is one step or two. People perceive, decide and
/// avoid once a beat, and move in every step.
#[derive(Resource, Clone, Copy, Debug)]
pub struct BeatClock {
    pub tick: u64,
    pub beat: f64,
}

impl BeatClock {
    pub fn time(&self) -> f64 {
        self.time_of(self.tick)
    }

    #[inline]
    pub fn dt(&self) -> f32 {
        self.beat as f32
    }

    pub fn time_of(&self, tick: u64) -> f64 {
        time_after(tick, self.beat)
    }

    /// The number of beats nearest to `seconds`; at least one.
    #[inline]
    pub fn beats_in(&self, seconds: f32) -> u64 {
        count_in(seconds, self.dt())
    }
}

fn time_after(ticks: u64, each: f64) -> f64 {
    (ticks as f64 * each * 1e6).round() / 1e6
}

#[inline]
fn count_in(seconds: f32, each: f32) -> u64 {
    ((seconds / each + 0.5) as u64).max(1)
}

pub fn begins_beat(clock: Res<Clock>) -> bool {
    clock.begins_beat()
}

pub fn ends_beat(clock: Res<Clock>) -> bool {
    clock.ends_beat()
}
