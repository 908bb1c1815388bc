//! What moves emotions, and how much of it each person has met since their last turn.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use throng_model::emotion::{Pair, PerPair};

use crate::prelude::*;

/// Something that a person perceives. What each does is in `assets/situations.ron`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub enum Situation {
    #[default]
    Danger,
    Crush,
    Crowding,
    HeldUp,
    Waiting,
    Trapped,
    Separation,
    Incitement,
    Pleasure,
    Alarm,
    Warned,
    Blocked,
    Deadline,
}

static EFFECTS: LazyLock<Vec<PerPair<f32>>> =
    LazyLock::new(|| read_effects(throng_assets::SITUATIONS).expect("the asset is tested"));

/// In the order of the situations.
fn read_effects(text: &str) -> ron::error::SpannedResult<Vec<PerPair<f32>>> {
    Ok(ron::from_str::<BTreeMap<Situation, _>>(text)?.into_values().collect())
}

impl Situation {
    /// How a reason names it.
    pub fn cause(self) -> &'static str {
        match self {
            Self::Danger => "danger in sight",
            Self::Crush => "pressed by the crowd",
            Self::Crowding => "crowded",
            Self::HeldUp => "held up",
            Self::Waiting => "kept waiting",
            Self::Trapped => "no way on",
            Self::Separation => "parted from their party",
            Self::Incitement => "in aggressive company",
            Self::Pleasure => "enjoying the place",
            Self::Alarm => "the alarm",
            Self::Warned => "word of a danger",
            Self::Blocked => "way blocked",
            Self::Deadline => "out of time",
        }
    }
}

/// Any system may add to this. The person takes it in at their next turn.
#[derive(Component, Clone, Copy, Debug, Default, Serialize)]
pub struct Stimuli {
    /// On each pair, with the situation that did most of it.
    pub pushes: PerPair<f32>,
    pub causes: PerPair<Situation>,
    /// The share that stewards take away, of the emotions that they calm.
    pub calming: f32,
}

impl Stimuli {
    /// `amount` is 1 for something that happens once, or else seconds times a strength up to 1.
    #[inline]
    pub fn add(&mut self, situation: Situation, amount: f32) {
        let effects = &EFFECTS[situation as usize];
        for pair in Pair::ALL {
            let push = effects[pair] * amount;
            if push.abs() > self.pushes[pair].abs() {
                self.causes[pair] = situation;
            }
            self.pushes[pair] += push;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn signs(situation: Situation) -> [i32; 3] {
        let mut stimuli = Stimuli::default();
        stimuli.add(situation, 1.0);
        let pushes = [Pair::Happiness, Pair::Stress, Pair::Anger].map(|pair| stimuli.pushes[pair]);
        pushes.map(|push| i32::from(push > 0.0) - i32::from(push < 0.0))
    }

    #[test]
    fn the_published_situations_move_emotions_the_published_way() {
        assert_eq!(EFFECTS.len(), Situation::Deadline as usize + 1);
        assert_eq!(signs(Situation::Danger), [-1, 1, 1]);
        assert_eq!(signs(Situation::Deadline), [0, 1, 0]);
        assert_eq!(signs(Situation::Blocked)[1..], [1, 1]);
    }

    #[test]
    fn a_situation_may_name_only_known_pairs() {
        assert!(read_effects(throng_assets::SITUATIONS).is_ok());
        assert!(read_effects(&throng_assets::SITUATIONS.replace("anger: 0", "angst: 0")).is_err());
    }
}
