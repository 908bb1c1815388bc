//! What the people of a group feel, know and care about, beyond their personality.

use serde::{Deserialize, Serialize};
use throng_model::distribution::Distribution;

use super::checker::{Checker, LATEST};
use super::goal::RawGoal;
use super::group::RawGroup;

const LARGEST_PARTY: u32 = 50;

/// The values that emotions start at and return to, each from -1 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mood {
    pub happiness: f32,
    pub stress: f32,
    pub anger: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum RawParty {
    /// The group splits into parties of this size.
    Of(u32),
    /// Everyone in every group with this name for its party.
    Named(String),
}

#[derive(Clone, Copy, Debug)]
pub enum Party {
    Of(u32),
    /// An index into the names of parties.
    Named(u32),
}

#[derive(Clone, Debug)]
pub struct Mind {
    /// Happiness, stress and anger at rest.
    pub mood: [f32; 3],
    /// The seconds allowed for reaching each goal.
    pub deadline: Option<Distribution>,
    pub steward: bool,
    /// Whether they know only what they have seen, and the ways to the `familiar` exits.
    pub stranger: bool,
    pub familiar: Vec<u32>,
    pub party: Option<Party>,
    /// Whether they move about at their stops, and gather by aggression.
    pub mingles: bool,
}

impl Mind {
    pub(super) fn check(check: &mut Checker, group: &RawGroup) -> Self {
        let Mood { happiness, stress, anger } = group.mood;
        let values = [("happiness", happiness), ("stress", stress), ("anger", anger)];
        if group.mingles
            && !matches!(&group.goal, RawGoal::Visit { stops, .. } if !stops.is_empty())
        {
            check.error("mingles", "people mingle at their stops, so the goal must be `Visit`");
        }
        Self {
            mood: check.field("mood", |check| {
                values.map(|(name, value)| check.within(name, value, -1.0..=1.0))
            }),
            deadline: group
                .deadline
                .map(|seconds| check.distribution("deadline", seconds, 1.0..=LATEST as f32)),
            steward: group.steward,
            stranger: group.stranger || !group.familiar.is_empty(),
            familiar: check.each("familiar", &group.familiar, |check, name| {
                check.find("", "exit", name).unwrap_or(0) as u32
            }),
            party: group.party.as_ref().map(|party| match party {
                RawParty::Of(size) => Party::Of(check.within("party", *size, 1..=LARGEST_PARTY)),
                RawParty::Named(name) => {
                    if check.names.index("party", name).is_none() {
                        check.names.add("party", name);
                    }
                    Party::Named(check.names.index("party", name).unwrap_or(0) as u32)
                }
            }),
            mingles: group.mingles,
        }
    }
}
