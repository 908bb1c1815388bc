//! What the people of a group feel, know and care about, beyond their personality.

use serde::{Deserialize, Deserializer, Serialize};
use throng_model::distribution::Distribution;
use throng_model::emotion::PerPair;

use super::checker::{Checker, LATEST};
use super::goal::RawGoal;
use super::group::RawGroup;

const LARGEST_PARTY: u32 = 50;

/// The values that emotions start at and return to, each from -1 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Mood(PerPair<f32>);

impl<'de> Deserialize<'de> for Mood {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        PerPair::default().read_over("Mood", input).map(Self)
    }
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
    /// Each pair's value at rest.
    pub mood: PerPair<f32>,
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
        let Mood(mood) = group.mood;
        if group.mingles
            && !matches!(&group.goal, RawGoal::Visit { stops, .. } if !stops.is_empty())
        {
            check.error("mingles", "people mingle at their stops, so the goal must be `Visit`");
        }
        Self {
            mood: check.field("mood", |check| {
                PerPair::from_fn(|pair| check.within(pair.name(), mood[pair], -1.0..=1.0))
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
