//! Catching emotions from those in view.
//!
//! People are drawn towards the level of a neighbour who shows an emotion, and never past it. So an
//! emotion weakens as it is passed on, and dies out once its cause is gone.

use throng_model::emotion::{Emotions, Pair, PerPair};

/// The mean gap to the neighbours who show more, for each pair. Each neighbour comes with their
/// distance as a share of the range.
pub(super) fn exposure(
    own: &Emotions,
    shown: impl Iterator<Item = (Emotions, f32)>,
) -> PerPair<f32> {
    let (mut gaps, mut weights) = (PerPair::splat(0.0), PerPair::splat(0.0f32));
    for (other, distance) in shown {
        let weight = (1.0 - distance).max(0.0);
        for pair in Pair::ALL {
            let gap = other[pair] - own[pair];
            if other.is(pair.high()) && gap > 0.0 || other.is(pair.low()) && gap < 0.0 {
                gaps[pair] += weight * gap;
                weights[pair] += weight;
            }
        }
    }
    PerPair::from_fn(|pair| gaps[pair] / weights[pair].max(1.0))
}

#[cfg(test)]
mod tests {
    use throng_model::emotion::Emotion;

    use super::*;

    fn showing(emotion: Emotion, level: f32) -> Emotions {
        let mut felt = Emotions::default();
        felt.set_level(emotion, level);
        felt.settle(&[0.5; _], 0.7);
        felt
    }

    fn stress_caught(others: &[(Emotions, f32)]) -> f32 {
        exposure(&Emotions::default(), others.iter().copied())[Pair::Stress]
    }

    #[test]
    fn only_an_emotion_that_shows_is_caught_and_less_from_afar() {
        let stressed = showing(Emotion::Stressed, 0.8);
        assert_eq!(stress_caught(&[(stressed, 0.0)]), 0.8);
        assert_eq!(stress_caught(&[(stressed, 0.5)]), 0.4);
        assert_eq!(stress_caught(&[(stressed, 1.5)]), 0.0);
        assert_eq!(stress_caught(&[(showing(Emotion::Stressed, 0.4), 0.0)]), 0.0);
        assert_eq!(stress_caught(&[(showing(Emotion::Relaxed, 0.8), 0.0)]), -0.8);
    }

    #[test]
    fn a_crowd_passes_on_no_more_than_its_members_feel() {
        let crowd = [(showing(Emotion::Stressed, 0.5), 0.0); 10];
        assert_eq!(stress_caught(&crowd), 0.5);
    }
}
