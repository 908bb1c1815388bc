//! The facts of somebody's run that their account is made from.

use throng_model::account::Cause;
use throng_model::frame::Posture;

use super::{Locomotion, Reasons};
use crate::prelude::*;
use crate::world::site::Spot;

#[derive(Component, Clone, Debug, Default, Serialize)]
pub struct Journey {
    pub entered: f64,
    pub set_off: Option<f64>,
    pub surface: u32,
    /// Boxed, as most people have none of it and snapshots copy everyone.
    rare: Option<Box<Rare>>,
}

#[derive(Clone, Debug, Default, Serialize)]
struct Rare {
    passed: Vec<(u32, f64)>,
    lift_at: Option<Spot>,
    overcome: Option<(f64, Cause)>,
}

impl Journey {
    pub fn new(entered: f64, surface: u32) -> Self {
        Self { entered, surface, ..Self::default() }
    }

    pub fn overcome(&self) -> Option<(f64, Cause)> {
        self.rare.as_ref()?.overcome
    }

    /// The surfaces that they have left, each with when they last did.
    pub fn passed(&self) -> &[(u32, f64)] {
        self.rare.as_ref().map_or(&[], |rare| &rare.passed)
    }

    /// While they ride a lift, the spot whose air reaches the car.
    pub fn lift_at(&self) -> Option<Spot> {
        self.rare.as_ref()?.lift_at
    }

    pub fn set_lift_at(&mut self, spot: Option<Spot>) {
        if spot != self.lift_at() {
            self.rare.get_or_insert_default().lift_at = spot;
        }
    }

    /// The one way in which anybody goes down. It does nothing to one who already is.
    pub fn put_down(
        &mut self,
        (locomotion, reasons): (&mut Locomotion, &mut Reasons),
        cause: Cause,
        time: f64,
    ) {
        if self.overcome().is_none() {
            self.rare.get_or_insert_default().overcome = Some((time, cause));
            locomotion.posture = Posture::Down;
            let note = match cause {
                Cause::Collapse => "collapsed: cannot go on".into(),
                Cause::Crush => "crushed for too long: down".into(),
                _ => format!("overcome by {}: down", cause.name()),
            };
            reasons.note(time, note);
        }
    }

    #[inline]
    pub fn reach(&mut self, surface: u32, time: f64) {
        if surface != self.surface {
            let left = std::mem::replace(&mut self.surface, surface);
            let passed = &mut self.rare.get_or_insert_default().passed;
            match passed.iter_mut().find(|(earlier, _)| *earlier == left) {
                Some((_, when)) => *when = time,
                None => passed.push((left, time)),
            }
        }
    }
}

/// When somebody last waited for something that was being served, such as a turnstile or a lift.
/// Whatever serves them sets it.
#[derive(Component, Clone, Copy, Debug, Default, Serialize)]
pub struct ServedAt(pub f32);
