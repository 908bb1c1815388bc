//! Catching emotions from those in view.
//!
//! People are drawn towards the level of a neighbour who shows an emotion, and never past it. So an
//! emotion weakens as it is passed on, and dies out once its cause is gone.

use throng_model::emotion::{Emotion, Emotions, Pair, PerPair};
use throng_model::frame::PersonId;

/// A neighbour whose weighted gap is less than this is nobody's source.
const FAINT: f32 = 0.01;

/// What somebody's neighbours show.
#[derive(Default)]
pub(super) struct Exposure {
    /// The mean gap to those who show more, for each pair.
    pub gaps: PerPair<f32>,
    /// The one who adds most to a gap, and what they show.
    pub source: Option<(PersonId, Emotion)>,
}

/// Each neighbour comes with their distance as a share of the range.
pub(super) fn exposure(
    own: &Emotions,
    shown: impl Iterator<Item = (PersonId, Emotions, f32)>,
) -> Exposure {
    let (mut gaps, mut weights) = (PerPair::splat(0.0), PerPair::splat(0.0f32));
    let (mut source, mut most) = (None, FAINT);
    for (id, other, distance) in shown {
        let weight = (1.0 - distance).max(0.0);
        for pair in Pair::ALL {
            let gap = other[pair] - own[pair];
            if other.is(pair.high()) && gap > 0.0 || other.is(pair.low()) && gap < 0.0 {
                gaps[pair] += weight * gap;
                weights[pair] += weight;
                if weight * gap.abs() > most {
                    most = weight * gap.abs();
                    source = Some((id, if gap > 0.0 { pair.high() } else { pair.low() }));
                }
            }
        }
    }
    Exposure { gaps: PerPair::from_fn(|pair| gaps[pair] / weights[pair].max(1.0)), source }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn showing(emotion: Emotion, level: f32) -> Emotions {
        let mut felt = Emotions::default();
        felt.set_level(emotion, level);
        felt.settle(&[0.5; _], 0.7);
        felt
    }

    fn among(others: &[(Emotions, f32)]) -> Exposure {
        let numbered = (1..).zip(others).map(|(id, &(felt, far))| (PersonId(id), felt, far));
        exposure(&Emotions::default(), numbered)
    }

    fn stress_caught(others: &[(Emotions, f32)]) -> f32 {
        among(others).gaps[Pair::Stress]
    }

    #[test]
    fn the_source_is_whoever_draws_most_and_nobody_who_shows_nothing() {
        let (angry, sad) = (showing(Emotion::Angry, 0.9), showing(Emotion::Sad, 0.6));
        let source = |others: &[_]| among(others).source;
        assert_eq!(source(&[(angry, 0.6), (sad, 0.1)]), Some((PersonId(2), Emotion::Sad)));
        assert_eq!(source(&[(angry, 0.2), (sad, 0.1)]), Some((PersonId(1), Emotion::Angry)));
        assert_eq!(source(&[(showing(Emotion::Angry, 0.4), 0.0), (sad, 0.99)]), None);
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
