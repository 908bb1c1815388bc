//! Pairs of opposite emotions, each pair sharing one value (after Sinclair and Lui).

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use crate::keyed::{Key, Keyed};

/// Defines the three types that list the pairs: `Pair`, `Emotion` and `Emotions`.
macro_rules! pairs {
    ($($Pair:ident($pair:ident): $High:ident($high:ident), $Low:ident($low:ident);)*) => {
        /// A value from -1 to 1, with an emotion at either end.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Pair {
            $($Pair,)*
        }

        impl Pair {
            pub const COUNT: usize = [$(Self::$Pair),*].len();
            pub const ALL: [Self; Self::COUNT] = [$(Self::$Pair),*];

            /// Its name with a capital, for a label.
            pub fn title(self) -> &'static str {
                [$(stringify!($Pair)),*][self as usize]
            }
        }

        impl Key<{ Pair::COUNT }> for Pair {
            const KEYS: [Self; Self::COUNT] = Self::ALL;
            const NAMES: &[&str; Self::COUNT] = &[$(stringify!($pair)),*];

            #[inline]
            fn index(self) -> usize {
                self as usize
            }
        }

        /// An emotion. Each shares a value with its opposite.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum Emotion {$(
            #[doc = concat!("High `", stringify!($pair), "`.")]
            $High,
            #[doc = concat!("Low `", stringify!($pair), "`.")]
            $Low,
        )*}

        impl Emotion {
            /// How many emotions there are.
            pub const COUNT: usize = 2 * Pair::COUNT;
            /// All of them, each followed or preceded by its opposite.
            pub const ALL: [Self; Self::COUNT] = [$(Self::$High, Self::$Low),*];
        }

        impl Key<{ Emotion::COUNT }> for Emotion {
            const KEYS: [Self; Self::COUNT] = Self::ALL;
            const NAMES: &[&str; Self::COUNT] = &[$(stringify!($high), stringify!($low)),*];

            #[inline]
            fn index(self) -> usize {
                self as usize
            }
        }

        /// What one person feels. The default is rest: all values zero and no emotion active.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
        pub struct Emotions {
            $(
                #[doc = concat!("From -1, ", stringify!($low), ", to 1, ", stringify!($high), ".")]
                pub $pair: f32,
            )*
            active: Bits,
        }

        impl Index<Pair> for Emotions {
            type Output = f32;

            #[inline]
            fn index(&self, pair: Pair) -> &f32 {
                match pair {
                    $(Pair::$Pair => &self.$pair,)*
                }
            }
        }

        impl IndexMut<Pair> for Emotions {
            #[inline]
            fn index_mut(&mut self, pair: Pair) -> &mut f32 {
                match pair {
                    $(Pair::$Pair => &mut self.$pair,)*
                }
            }
        }
    };
}

// Each row is a pair, its emotion at 1 and its emotion at -1, with the names that files use.
// Add rows at the end: recordings, studies and random draws depend on the order.
pairs! {
    Happiness(happiness): Happy(happy), Sad(sad);
    Stress(stress): Stressed(stressed), Relaxed(relaxed);
    Anger(anger): Angry(angry), Calm(calm);
}

/// A set of emotions, one bit each in the order of [`Emotion::ALL`].
pub type Bits = u8;
const _: () = assert!(Emotion::COUNT <= Bits::BITS as usize, "`Bits` needs a wider integer");

pub type PerPair<T> = Keyed<Pair, T, { Pair::COUNT }>;
pub type PerEmotion<T> = Keyed<Emotion, T, { Emotion::COUNT }>;

impl Pair {
    /// The pair that an emotion belongs to.
    #[inline]
    pub fn of(emotion: Emotion) -> Self {
        Self::ALL[emotion as usize / 2]
    }

    /// The word for it, in lower case.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// The emotion at 1.
    #[inline]
    pub fn high(self) -> Emotion {
        Emotion::ALL[2 * self as usize]
    }

    /// The emotion at -1.
    #[inline]
    pub fn low(self) -> Emotion {
        Emotion::ALL[2 * self as usize + 1]
    }
}

impl Emotion {
    /// The word for it, in lower case.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// Its bit in [`Emotions::bits`].
    #[inline]
    pub fn bit(self) -> Bits {
        1 << self as usize
    }

    /// Which way the shared value moves when this emotion grows.
    #[inline]
    fn sign(self) -> f32 {
        if self == Pair::of(self).high() { 1.0 } else { -1.0 }
    }
}

impl Emotions {
    /// Whether the emotion is past this person's threshold, so that it shows and spreads.
    #[inline]
    pub fn is(&self, emotion: Emotion) -> bool {
        self.active & emotion.bit() != 0
    }

    /// The emotions that are past their thresholds.
    pub fn active(&self) -> impl Iterator<Item = Emotion> + use<> {
        let felt = *self;
        Emotion::ALL.into_iter().filter(move |&one| felt.is(one))
    }

    /// How strongly the emotion is felt, up to 1. It is negative while its opposite is felt.
    #[inline]
    pub fn level(&self, emotion: Emotion) -> f32 {
        emotion.sign() * self[Pair::of(emotion)]
    }

    /// Rebuilds what [`bits`](Self::bits) and the pairs' values describe, as a recording holds them.
    pub fn from_parts(values: [f32; Pair::COUNT], active: Bits) -> Self {
        let mut felt = Self { active, ..Self::default() };
        Pair::ALL.into_iter().zip(values).for_each(|(pair, value)| felt[pair] = value);
        felt
    }

    /// The active emotions, one bit each in the order of [`Emotion::ALL`].
    pub fn bits(&self) -> Bits {
        self.active
    }

    /// Moves the shared value so that the emotion is felt at `level`, within -1 to 1.
    #[inline]
    pub fn set_level(&mut self, emotion: Emotion, level: f32) {
        self[Pair::of(emotion)] = emotion.sign() * level.clamp(-1.0, 1.0);
    }

    /// Closes the share `amount` of the gap to the emotion's extreme, so that feelings saturate.
    pub fn raise(&mut self, emotion: Emotion, amount: f32) {
        let level = self.level(emotion);
        self.set_level(emotion, level + amount.min(1.0) * (1.0 - level));
    }

    /// Turns each emotion on at its threshold, and off again below `release` times that.
    #[inline]
    pub fn settle(&mut self, thresholds: &[f32; Emotion::COUNT], release: f32) {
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
    fn the_pairs_that_recordings_and_studies_hold_keep_their_places() {
        assert_eq!(Pair::NAMES[..3], ["happiness", "stress", "anger"]);
        assert_eq!(Emotion::NAMES[..6], ["happy", "sad", "stressed", "relaxed", "angry", "calm"]);
        let felt = Emotions::from_parts(std::array::from_fn(|index| index as f32), 0b10_0100);
        assert_eq!((felt.happiness, felt.stress, felt.anger), (0.0, 1.0, 2.0));
        assert_eq!(felt.active().collect::<Vec<_>>(), [Emotion::Stressed, Emotion::Calm]);
    }

    #[test]
    fn an_emotion_starts_at_its_threshold_and_ends_well_below_it() {
        let mut felt = Emotions::default();
        let seen = [0.45, 0.5, 0.45, 0.39].map(|level| {
            felt.set_level(Emotion::Sad, level);
            felt.settle(&[0.5; _], 0.8);
            felt.is(Emotion::Sad)
        });
        assert_eq!(seen, [false, true, true, false]);
    }

    #[test]
    fn several_emotions_show_at_once_but_never_two_opposites() {
        let mut felt = Emotions::default();
        for emotion in [Emotion::Calm, Emotion::Happy, Emotion::Angry] {
            felt.raise(emotion, 5.0);
            felt.settle(&[0.5; _], 0.8);
        }
        let active: Vec<_> = felt.active().collect();
        assert_eq!(active, [Emotion::Happy, Emotion::Angry]);
        assert_eq!(felt.anger, 1.0);
    }
}
