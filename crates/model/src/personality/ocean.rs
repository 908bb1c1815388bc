//! Personalities from the five-factor model, after Durupinar.

use serde::{Deserialize, Serialize};

use super::{Choice, Personality, PersonalitySet, Temperament};
use crate::emotion::{PerEmotion, PerPair};
use crate::emotion_rules::EMOTION_RULES;

/// The five factors, each from -1 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Ocean {
    pub openness: f32,
    pub conscientiousness: f32,
    pub extraversion: f32,
    pub agreeableness: f32,
    pub neuroticism: f32,
}

/// Weights on the five factors, and on two mixtures of them.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct OceanWeights {
    openness: f32,
    conscientiousness: f32,
    extraversion: f32,
    agreeableness: f32,
    neuroticism: f32,
    anxious: f32,
    pushy: f32,
}

impl Personality {
    /// Speed, space, empathy, thresholds and fading are Durupinar's formulas. The rest is ours.
    pub fn from_ocean(ocean: Ocean, set: PersonalitySet) -> Self {
        let Ocean {
            openness: o,
            conscientiousness: c,
            extraversion: e,
            agreeableness: a,
            neuroticism: n,
        } = ocean;
        let neutral = Self::presets(set).swap_remove(0);
        let space = |extraversion: f32| 0.3 + 0.15 * (1.0 - extraversion);
        let pushy = (e - a) / 2.0;
        let anxious = (n - c) / 2.0;
        let reactivity = |weights: OceanWeights| {
            let sum = weights.openness * o
                + weights.conscientiousness * c
                + weights.extraversion * e
                + weights.agreeableness * a
                + weights.neuroticism * n
                + weights.anxious * anxious
                + weights.pushy * pushy;
            (1.0 + sum).max(0.0)
        };
        // A threshold of 0 would never switch off, and one of 1 never on.
        let threshold = (0.5 - 0.5 * e).clamp(0.15, 0.9);
        let aggression = 0.3 + 0.5 * pushy;
        let leanings = [
            (Choice::Nearest, pushy),
            (Choice::Alternative, (o - c) / 2.0),
            (Choice::Emptiest, -e),
            (Choice::Quickest, 0.4),
        ];
        let leaning = leanings.into_iter().max_by(|a, b| a.1.total_cmp(&b.1));
        Self {
            speed: 1.0 + 0.3 * (e + 1.0),
            space: match set {
                PersonalitySet::RealSized => neutral.space * space(e) / space(0.0),
                PersonalitySet::Published => space(e),
            },
            push: pushy,
            choice: leaning.map_or(neutral.choice, |(choice, _)| choice),
            temperament: Temperament {
                thresholds: PerEmotion::splat((threshold - 0.05, threshold + 0.05)),
                reactivity: PerPair::from_fn(|pair| reactivity(EMOTION_RULES.pairs[pair].ocean)),
                empathy: 1.0 + (0.34 * o + 0.17 * c + 0.13 * e + 0.30 * a + 0.02 * n) / 0.96,
                recovery: (n + 3.0) / 3.0,
                curiosity: (o + 1.0) / 2.0,
                aggression: ((aggression - 0.1).max(0.0), (aggression + 0.1).max(0.1)),
            },
            ..neutral
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::emotion::{Emotion, Pair};

    #[test]
    fn each_pair_reacts_to_its_own_factors() {
        let ocean = Ocean { neuroticism: 1.0, agreeableness: 1.0, ..Ocean::default() };
        let gains = Personality::from_ocean(ocean, Default::default()).temperament.reactivity;
        let found = [Pair::Happiness, Pair::Stress, Pair::Anger].map(|pair| gains[pair]);
        assert_eq!(found, [1.5, 1.4, 0.6]);
    }

    #[test]
    fn an_extravert_walks_faster_stands_closer_and_shows_more_than_an_introvert() {
        let [introvert, extravert] = [-1.0, 1.0].map(|extraversion| {
            let ocean = Ocean { extraversion, ..Ocean::default() };
            Personality::from_ocean(ocean, PersonalitySet::Published)
        });
        assert_eq!((introvert.speed, extravert.speed), (1.0, 1.6));
        assert_eq!((introvert.space, extravert.space), (0.6, 0.3));
        assert!(
            extravert.temperament.thresholds[Emotion::Happy].1
                < introvert.temperament.thresholds[Emotion::Happy].0
        );
        assert_eq!(introvert.choice, Choice::Emptiest);
        assert_eq!(extravert.choice, Choice::Nearest);
    }
}
