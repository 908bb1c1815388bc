//! What people's colours stand for, and the legend that says so.

use throng_model::emotion::Emotion;
use throng_model::emotion_rules::EMOTION_RULES;
use throng_model::frame::PersonView;
use throng_model::prop::Rgb;
use throng_scene::Scene;

use super::marks::Mark;
use crate::viewer::palette::{Palette, UNMOVED};

const TOP_SPEED: f32 = 2.5;

/// What people are coloured by.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum, serde::Serialize, serde::Deserialize,
)]
pub enum Colouring {
    #[default]
    Personality,
    Emotion,
    Group,
    Speed,
    Dose,
}

#[derive(Clone)]
pub enum Legend {
    Kinds(Vec<(Rgb, String)>),
    /// A title, and the amounts at the two ends of the palette's ramp.
    Amounts(String, [f32; 2]),
    /// How many bear each mark.
    Marks(Vec<(Mark, usize)>),
    /// The newtons at the end of the ramp of load.
    Load(f32),
    /// A few words, such as whose map it is.
    Note(String),
}

impl Colouring {
    pub const ALL: [(Self, &str); 5] = [
        (Self::Personality, "Personality"),
        (Self::Emotion, "Emotion"),
        (Self::Group, "Group"),
        (Self::Speed, "Speed"),
        (Self::Dose, "Dose"),
    ];

    pub fn colour(self, person: &PersonView, scene: &Scene, palette: Palette) -> Rgb {
        match self {
            Self::Personality => of_personality(person.personality as usize, scene, palette),
            Self::Emotion => {
                let felt =
                    EMOTION_RULES.colours.iter().find(|(emotion, _)| person.emotions.is(*emotion));
                felt.map_or(UNMOVED, |&(_, kind)| palette.kind(kind))
            }
            Self::Group => palette.kind(person.group as usize),
            Self::Speed => palette.amount(person.velocity.length() / TOP_SPEED),
            Self::Dose => palette.amount(person.dose),
        }
    }

    /// Names only the personalities and groups that are among `people`.
    pub fn legend(self, people: &[PersonView], scene: &Scene, palette: Palette) -> Legend {
        let present = |names: Vec<&String>, kind: fn(&PersonView) -> u32| {
            let mut examples = vec![None; names.len()];
            for person in people {
                if let Some(example) = examples.get_mut(kind(person) as usize) {
                    *example = Some(person);
                }
            }
            let key = |(example, name): (Option<_>, &String)| {
                Some((self.colour(example?, scene, palette), name.clone()))
            };
            Legend::Kinds(examples.into_iter().zip(names).filter_map(key).collect())
        };
        match self {
            Self::Personality => {
                present(scene.personalities.iter().map(|kind| &kind.name).collect(), |person| {
                    person.personality
                })
            }
            Self::Group => {
                present(scene.groups.iter().map(|group| &group.name).collect(), |person| {
                    person.group
                })
            }
            Self::Emotion => {
                let keys = EMOTION_RULES
                    .colours
                    .iter()
                    .map(|&(emotion, kind)| (palette.kind(kind), emotion.name().into()));
                Legend::Kinds(keys.chain([(UNMOVED, "none".into())]).collect())
            }
            Self::Speed => Legend::Amounts("Speed, m/s".into(), [0.0, TOP_SPEED]),
            Self::Dose => Legend::Amounts("Dose".into(), [0.0, 1.0]),
        }
    }
}

pub fn of_personality(index: usize, scene: &Scene, palette: Palette) -> Rgb {
    let own = scene.personalities.get(index).filter(|_| palette == Palette::Usual);
    own.map_or(palette.kind(index), |personality| personality.colour)
}

pub fn of_emotion(emotion: Emotion, palette: Palette) -> Rgb {
    let found = EMOTION_RULES.colours.iter().find(|(listed, _)| *listed == emotion);
    found.map_or(UNMOVED, |&(_, kind)| palette.kind(kind))
}
