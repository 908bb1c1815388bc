//! What the people of a group feel, know and care about, beyond their personality.

use serde::{Deserialize, Serialize};

use super::checker::{Checker, LATEST};
use super::group::RawGroup;
use crate::model::distribution::Distribution;

/// The values that emotions start at and return to, each from -1 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Mood {
    pub happiness: f32,
    pub stress: f32,
    pub anger: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct Mind {
    /// Happiness, stress and anger at rest.
    pub mood: [f32; 3],
    /// The seconds allowed for reaching each goal.
    pub deadline: Option<Distribution>,
    pub steward: bool,
}

impl Mind {
    pub(super) fn check(check: &mut Checker, group: &RawGroup) -> Self {
        let Mood {
            happiness,
            stress,
            anger,
        } = group.mood;
        let values = [
            ("happiness", happiness),
            ("stress", stress),
            ("anger", anger),
        ];
        Self {
            mood: check.field("mood", |check| {
                values.map(|(name, value)| check.within(name, value, -1.0..=1.0))
            }),
            deadline: group
                .deadline
                .map(|seconds| check.distribution("deadline", seconds, 1.0..=LATEST as f32)),
            steward: group.steward,
        }
    }
}
