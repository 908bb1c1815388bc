//! Personalities from the five-factor model, after Durupinar.

use serde::{Deserialize, Serialize};

use super::{Choice, Personality, PersonalitySet, Temperament};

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
                thresholds: [(threshold - 0.05, threshold + 0.05); 6],
                reactivity: [1.0 + 0.5 * n, 1.0 + 0.8 * anxious, 1.0 + 0.8 * pushy],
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

    #[test]
    fn an_extravert_walks_faster_stands_closer_and_shows_more_than_an_introvert() {
        let [introvert, extravert] = [-1.0, 1.0].map(|extraversion| {
            let ocean = Ocean { extraversion, ..Ocean::default() };
            Personality::from_ocean(ocean, PersonalitySet::Published)
        });
        assert_eq!((introvert.speed, extravert.speed), (1.0, 1.6));
        assert_eq!((introvert.space, extravert.space), (0.6, 0.3));
        assert!(extravert.temperament.thresholds[0].1 < introvert.temperament.thresholds[0].0);
        assert_eq!(introvert.choice, Choice::Emptiest);
        assert_eq!(extravert.choice, Choice::Nearest);
    }
}
