//! Three pairs of opposite emotions, each pair sharing one value (after Sinclair and Lui).

use serde::{Deserialize, Serialize};

/// One of the six emotions. Each shares a value with its opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Emotion {
    /// High `happiness`.
    Happy,
    /// Low `happiness`.
    Sad,
    /// High `stress`.
    Stressed,
    /// Low `stress`.
    Relaxed,
    /// High `anger`.
    Angry,
    /// Low `anger`.
    Calm,
}

impl Emotion {
    /// All six, each followed or preceded by its opposite.
    pub const ALL: [Self; 6] =
        [Self::Happy, Self::Sad, Self::Stressed, Self::Relaxed, Self::Angry, Self::Calm];

    /// The word for it, in lower case.
    pub fn name(self) -> &'static str {
        ["happy", "sad", "stressed", "relaxed", "angry", "calm"][self as usize]
    }

    /// Which way the shared value moves when this emotion grows.
    fn sign(self) -> f32 {
        match self {
            Self::Happy | Self::Stressed | Self::Angry => 1.0,
            Self::Sad | Self::Relaxed | Self::Calm => -1.0,
        }
    }

    fn bit(self) -> u8 {
        1 << self as u8
    }
}

/// What one person feels. The default is rest: all values zero and no emotion active.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Emotions {
    /// From -1, sad, to 1, happy.
    pub happiness: f32,
    /// From -1, relaxed, to 1, stressed.
    pub stress: f32,
    /// From -1, calm, to 1, angry.
    pub anger: f32,
    active: u8,
}

impl Emotions {
    /// Whether the emotion is past this person's threshold, so that it shows and spreads.
    pub fn is(&self, emotion: Emotion) -> bool {
        self.active & emotion.bit() != 0
    }

    /// The emotions that are past their thresholds.
    pub fn active(&self) -> impl Iterator<Item = Emotion> + use<> {
        let felt = *self;
        Emotion::ALL.into_iter().filter(move |&one| felt.is(one))
    }

    /// How strongly the emotion is felt, up to 1. It is negative while its opposite is felt.
    pub fn level(&self, emotion: Emotion) -> f32 {
        emotion.sign()
            * match emotion {
                Emotion::Happy | Emotion::Sad => self.happiness,
                Emotion::Stressed | Emotion::Relaxed => self.stress,
                Emotion::Angry | Emotion::Calm => self.anger,
            }
    }

    /// Rebuilds what [`bits`](Self::bits) and the three values describe, as a recording holds them.
    pub fn from_parts([happiness, stress, anger]: [f32; 3], active: u8) -> Self {
        Self { happiness, stress, anger, active }
    }

    /// The active emotions, one bit each in the order of [`Emotion::ALL`].
    pub fn bits(&self) -> u8 {
        self.active
    }

    /// Moves the shared value so that the emotion is felt at `level`, within -1 to 1.
    pub fn set_level(&mut self, emotion: Emotion, level: f32) {
        let value = match emotion {
            Emotion::Happy | Emotion::Sad => &mut self.happiness,
            Emotion::Stressed | Emotion::Relaxed => &mut self.stress,
            Emotion::Angry | Emotion::Calm => &mut self.anger,
        };
        *value = emotion.sign() * level.clamp(-1.0, 1.0);
    }

    /// Closes the share `amount` of the gap to the emotion's extreme, so that feelings saturate.
    pub fn raise(&mut self, emotion: Emotion, amount: f32) {
        let level = self.level(emotion);
        self.set_level(emotion, level + amount.min(1.0) * (1.0 - level));
    }

    /// Turns each emotion on at its threshold, and off again below `release` times that.
    pub fn settle(&mut self, thresholds: &[f32; 6], release: f32) {
        for (emotion, threshold) in Emotion::ALL.into_iter().zip(thresholds) {
            let level = self.level(emotion);
            if level >= *threshold {
                self.active |= emotion.bit();
            } else if level < threshold * release {
                self.active &= !emotion.bit();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_emotion_starts_at_its_threshold_and_ends_well_below_it() {
        let mut felt = Emotions::default();
        let seen = [0.45, 0.5, 0.45, 0.39].map(|level| {
            felt.set_level(Emotion::Sad, level);
            felt.settle(&[0.5; 6], 0.8);
            felt.is(Emotion::Sad)
        });
        assert_eq!(seen, [false, true, true, false]);
    }

    #[test]
    fn several_emotions_show_at_once_but_never_two_opposites() {
        let mut felt = Emotions::default();
        for emotion in [Emotion::Calm, Emotion::Happy, Emotion::Angry] {
            felt.raise(emotion, 5.0);
            felt.settle(&[0.5; 6], 0.8);
        }
        let active: Vec<_> = felt.active().collect();
        assert_eq!(active, [Emotion::Happy, Emotion::Angry]);
        assert_eq!(felt.anger, 1.0);
    }
}
