//! What `assets/emotions.ron` says about each pair and each emotion.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::emotion::{Emotion, PerPair};
use crate::personality::{Choice, OceanWeights};

pub static EMOTION_RULES: LazyLock<EmotionRules> =
    LazyLock::new(|| EmotionRules::read(throng_assets::EMOTIONS).expect("the asset is tested"));

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EmotionRules {
    pub pairs: PerPair<PairRules>,
    /// In the order in which they apply.
    pub effects: Vec<(Emotion, Effect)>,
    /// Every emotion with its place in the palette. The first that somebody shows colours them.
    pub colours: Vec<(Emotion, usize)>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PairRules {
    /// How an OCEAN personality's reactivity differs from 1.
    pub ocean: OceanWeights,
    /// Stewards lower its high emotion, and calm nobody while they show it themselves.
    pub calmed: bool,
}

/// How an emotion changes somebody's steering while it shows. `push` adds, and the rest multiply.
#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Effect {
    pub sight: f32,
    pub neighbours: f32,
    pub horizon: f32,
    pub space: f32,
    pub speed: f32,
    pub push: f32,
    pub choice: Option<Choice>,
}

impl Default for Effect {
    fn default() -> Self {
        Self {
            sight: 1.0,
            neighbours: 1.0,
            horizon: 1.0,
            space: 1.0,
            speed: 1.0,
            push: 0.0,
            choice: None,
        }
    }
}

impl EmotionRules {
    /// An emotion without a colour is given the first free one.
    fn read(text: &str) -> ron::error::SpannedResult<Self> {
        let mut rules: Self = ron::from_str(text)?;
        for emotion in Emotion::ALL {
            if rules.colours.iter().all(|&(listed, _)| listed != emotion) {
                let mut free = 0;
                while rules.colours.iter().any(|&(_, taken)| taken == free) {
                    free += 1;
                }
                rules.colours.push((emotion, free));
            }
        }
        Ok(rules)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::emotion::Pair;

    #[test]
    fn the_asset_may_name_only_known_pairs_and_emotions() {
        assert_eq!(EMOTION_RULES.colours.len(), Emotion::COUNT);
        for (name, wrong) in
            [("anger: (", "angst: ("), ("(Sad, (", "(Glum, ("), ("(Sad, 6", "(Glum, 6")]
        {
            let text = throng_assets::EMOTIONS.replace(name, wrong);
            assert!(EmotionRules::read(&text).is_err(), "{wrong}");
        }
    }

    #[test]
    fn what_the_asset_leaves_out_has_a_default() {
        let rules = EmotionRules::read("(pairs: (), effects: [], colours: [(Sad, 1)])").unwrap();
        assert!(!rules.pairs[Pair::Stress].calmed);
        let first = [(Emotion::Sad, 1), (Emotion::Happy, 0), (Emotion::Stressed, 2)];
        assert_eq!((&rules.colours[..3], rules.colours.len()), (&first[..], Emotion::COUNT));
    }
}
