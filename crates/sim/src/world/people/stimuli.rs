//! What moves emotions, and how much of it each person has met since their last turn.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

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
    Blocked,
    Deadline,
}

static EFFECTS: LazyLock<Vec<[f32; 3]>> = LazyLock::new(|| {
    let text = throng_assets::SITUATIONS;
    let effects: BTreeMap<Situation, [f32; 3]> = ron::from_str(text).expect("the asset is tested");
    effects.into_values().collect()
});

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
            Self::Blocked => "way blocked",
            Self::Deadline => "out of time",
        }
    }
}

/// Any system may add to this. The person takes it in at their next turn.
#[derive(Component, Clone, Copy, Debug, Default, Serialize)]
pub struct Stimuli {
    /// On happiness, stress and anger, each with the situation that did most of it.
    pub pushes: [f32; 3],
    pub causes: [Situation; 3],
    /// The share of their stress and anger that stewards take away.
    pub calming: f32,
}

impl Stimuli {
    /// `amount` is 1 for something that happens once, or else seconds times a strength up to 1.
    #[inline]
    pub fn add(&mut self, situation: Situation, amount: f32) {
        for (pair, effect) in EFFECTS[situation as usize].iter().enumerate() {
            let push = effect * amount;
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
        stimuli.pushes.map(|push| i32::from(push > 0.0) - i32::from(push < 0.0))
    }

    #[test]
    fn the_published_situations_move_emotions_the_published_way() {
        assert_eq!(EFFECTS.len(), Situation::Deadline as usize + 1);
        assert_eq!(signs(Situation::Danger), [-1, 1, 1]);
        assert_eq!(signs(Situation::Deadline), [0, 1, 0]);
        assert_eq!(signs(Situation::Blocked)[1..], [1, 1]);
    }
}
