//! The emotional side of a personality.

use serde::{Deserialize, Serialize};

/// How readily people of one personality feel, show and catch emotions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Temperament {
    /// The ranges that each person's thresholds are drawn from, in the order of `Emotion::ALL`.
    pub thresholds: [(f32, f32); 6],
    /// How strongly situations move happiness, stress and anger. Neutral is 1.
    pub reactivity: [f32; 3],
    /// How readily the emotions of others are caught. Neutral is 1.
    pub empathy: f32,
    /// How fast emotions fade. Neutral is 1.
    pub recovery: f32,
    /// From 0, a stranger who follows others, to 1, one who explores alone.
    pub curiosity: f32,
    /// The range that each person's resting aggression is drawn from, within 0 to 1.
    pub aggression: (f32, f32),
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
            thresholds: std::array::from_fn(|i| {
                (mean(&|t| t.thresholds[i].0), mean(&|t| t.thresholds[i].1))
            }),
            reactivity: std::array::from_fn(|i| mean(&|t| t.reactivity[i])),
            empathy: mean(&|t| t.empathy),
            recovery: mean(&|t| t.recovery),
            curiosity: mean(&|t| t.curiosity),
            aggression: (mean(&|t| t.aggression.0), mean(&|t| t.aggression.1)),
        }
    }
}
