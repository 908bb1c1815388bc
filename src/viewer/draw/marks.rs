//! The badges that say what somebody feels, or that they are hurt; and the colours of load.

use throng_model::emotion::{Emotion, Emotions};
use throng_model::emotion_rules::EMOTION_RULES;
use throng_model::prop::Rgb;

use super::colouring::of_emotion;
use crate::viewer::gpu::glyphs::Glyph;
use crate::viewer::palette::{CASUALTY, FALLEN, Palette, mix};

/// An emotion that does not show yet is marked from this level on.
const STIRRING: f32 = 0.25;
/// The colours of load run up to this many times the safe load.
pub const GRAVEST_LOAD: f32 = 2.0;
const LOAD_RAMP: [Rgb; 4] = [[255, 222, 130], [250, 130, 30], [214, 20, 40], [112, 0, 84]];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    Down,
    /// In a crush, on hands and knees.
    Fallen,
    Shown(Emotion),
    /// Not yet past its threshold.
    Rising(Emotion),
}

impl Mark {
    /// Those of the emotions that show, or else that of the highest that stirs.
    pub fn of_feelings(felt: &Emotions) -> Vec<Self> {
        let emotions = EMOTION_RULES.colours.iter().map(|&(emotion, _)| emotion);
        if felt.bits() != 0 {
            return emotions.filter(|&emotion| felt.is(emotion)).map(Self::Shown).collect();
        }
        let stirring = emotions.filter(|&emotion| felt.level(emotion) >= STIRRING);
        let highest = stirring.max_by(|&a, &b| felt.level(a).total_cmp(&felt.level(b)));
        highest.map(Self::Rising).into_iter().collect()
    }

    /// All of them, in the order of a legend.
    pub fn all() -> impl Iterator<Item = Self> {
        let emotions = EMOTION_RULES.colours.iter().map(|&(emotion, _)| emotion);
        let feelings = emotions.flat_map(|emotion| [Self::Shown(emotion), Self::Rising(emotion)]);
        [Self::Down, Self::Fallen].into_iter().chain(feelings)
    }

    pub fn is_harm(self) -> bool {
        matches!(self, Self::Down | Self::Fallen)
    }

    pub fn colour(self, palette: Palette) -> Rgb {
        match self {
            Self::Down => CASUALTY,
            Self::Fallen => FALLEN,
            Self::Shown(emotion) | Self::Rising(emotion) => of_emotion(emotion, palette),
        }
    }

    pub fn glyph(self) -> Glyph {
        match self {
            Self::Down | Self::Fallen => Glyph::Cross,
            Self::Rising(_) => Glyph::Blank,
            Self::Shown(Emotion::Stressed) => Glyph::Exclamation,
            Self::Shown(Emotion::Angry) => Glyph::Bolt,
            Self::Shown(Emotion::Happy) => Glyph::Smile,
            Self::Shown(Emotion::Sad) => Glyph::Frown,
            Self::Shown(Emotion::Relaxed) => Glyph::Wave,
            Self::Shown(_) => Glyph::Dash,
        }
    }

    /// Beside that of an emotion that shows.
    pub fn size(self) -> f32 {
        match self {
            Self::Down | Self::Fallen => 1.2,
            Self::Shown(_) => 1.0,
            Self::Rising(_) => 0.5,
        }
    }

    pub fn words(self) -> String {
        match self {
            Self::Down => "down".into(),
            Self::Fallen => "fallen".into(),
            Self::Shown(emotion) => emotion.name().into(),
            Self::Rising(emotion) => format!("getting {}", emotion.name()),
        }
    }
}

/// The colour of a share of the gravest load. It darkens all the way, for any colour vision.
pub fn of_load(share: f32) -> Rgb {
    let place = share.clamp(0.0, 1.0) * 3.0;
    let below = (place as usize).min(2);
    mix(LOAD_RAMP[below], LOAD_RAMP[below + 1], place - below as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_emotion_is_marked_as_rising_before_its_threshold_and_as_shown_after() {
        let marks = [0.1, 0.3, 0.6].map(|level| {
            let mut felt = Emotions::default();
            felt.set_level(Emotion::Stressed, level);
            felt.settle(&[0.5; _], 0.7);
            Mark::of_feelings(&felt)
        });
        let stressed = Emotion::Stressed;
        assert_eq!(marks, [vec![], vec![Mark::Rising(stressed)], vec![Mark::Shown(stressed)]]);
    }

    #[test]
    fn no_two_marks_look_alike() {
        for palette in [Palette::Usual, Palette::ColourBlind] {
            let looks: Vec<_> =
                Mark::all().map(|mark| (mark.glyph(), mark.colour(palette))).collect();
            assert!((0..looks.len()).all(|index| !looks[..index].contains(&looks[index])));
        }
    }
}
