//! The emotional side of a personality.

use serde::{Deserialize, Deserializer, Serialize};

use crate::emotion::{PerEmotion, PerPair};

/// How readily people of one personality feel, show and catch emotions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Temperament {
    /// The ranges that each person's thresholds are drawn from.
    #[serde(deserialize_with = "thresholds")]
    pub thresholds: PerEmotion<(f32, f32)>,
    /// How strongly situations move each pair. Neutral is 1.
    #[serde(deserialize_with = "reactivity")]
    pub reactivity: PerPair<f32>,
    /// How readily the emotions of others are caught. Neutral is 1.
    pub empathy: f32,
    /// How fast emotions fade. Neutral is 1.
    pub recovery: f32,
    /// From 0, a stranger who follows others, to 1, one who explores alone.
    pub curiosity: f32,
    /// The range that each person's resting aggression is drawn from, within 0 to 1.
    pub aggression: (f32, f32),
}

fn thresholds<'de, D: Deserializer<'de>>(input: D) -> Result<PerEmotion<(f32, f32)>, D::Error> {
    PerEmotion::splat((0.4, 0.6)).read_over("Thresholds", input)
}

fn reactivity<'de, D: Deserializer<'de>>(input: D) -> Result<PerPair<f32>, D::Error> {
    PerPair::splat(1.0).read_over("Reactivity", input)
}

impl Temperament {
    /// The weighted mean of several. The weights must not all be zero.
    pub(super) fn blend<'a>(parts: impl Iterator<Item = (&'a Self, f32)> + Clone) -> Self {
        let total: f32 = parts.clone().map(|(_, weight)| weight).sum();
        let mean = |of: &dyn Fn(&Self) -> f32| {
            let weighted = parts.clone().map(|(part, weight)| of(part) * weight);
            weighted.sum::<f32>() / total
        };
        Self {
            thresholds: PerEmotion::from_fn(|emotion| {
                (mean(&|t| t.thresholds[emotion].0), mean(&|t| t.thresholds[emotion].1))
            }),
            reactivity: PerPair::from_fn(|pair| mean(&|t| t.reactivity[pair])),
            empathy: mean(&|t| t.empathy),
            recovery: mean(&|t| t.recovery),
            curiosity: mean(&|t| t.curiosity),
            aggression: (mean(&|t| t.aggression.0), mean(&|t| t.aggression.1)),
        }
    }
}
