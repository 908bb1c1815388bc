//! The ten shipped personalities, and the scaling from published numbers to real sizes.

use std::sync::LazyLock;

use serde::Deserialize;

use super::{Choice, Personality, PersonalitySet, Temperament};

/// Sight, neighbours, horizon, space and speed, in the order of the published tables.
pub(super) type Avoidance = [f32; 5];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Catalogue {
    real_neutral: Avoidance,
    pub(super) centre: Avoidance,
    pub(super) unit: Avoidance,
    pub(super) least: Avoidance,
    pub(super) most: Avoidance,
    spread: Avoidance,
    published_space_factor: f32,
    pub(super) presets: Vec<Preset>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Preset {
    pub(super) name: String,
    colour: [u8; 3],
    pub(super) published: Avoidance,
    pub(super) perceived: Option<Avoidance>,
    push: f32,
    #[serde(default)]
    trailing: f32,
    choice: Choice,
    temperament: Temperament,
}

pub(super) static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| {
    ron::from_str(throng_assets::PERSONALITIES).expect("the shipped personalities are tested")
});

impl PersonalitySet {
    /// Takes parameters on the published scale into this set.
    pub(super) fn scale(self, mut published: Avoidance) -> Avoidance {
        let data = &*CATALOGUE;
        match self {
            Self::RealSized => std::array::from_fn(|i| {
                data.real_neutral[i] * libm::powf(published[i] / data.centre[i], data.spread[i])
            }),
            Self::Published => {
                published[3] *= data.published_space_factor;
                published
            }
        }
    }
}

impl Personality {
    /// The ten presets, neutral first.
    pub fn presets(set: PersonalitySet) -> Vec<Self> {
        let presets = CATALOGUE.presets.iter().enumerate();
        presets
            .map(|(index, preset)| {
                // The published neutral is a library's default, not the middle of the others.
                let [sight, neighbours, horizon, space, speed] = match (index, set) {
                    (0, PersonalitySet::RealSized) => CATALOGUE.real_neutral,
                    _ => set.scale(preset.published),
                };
                Self {
                    name: preset.name.clone(),
                    colour: preset.colour,
                    sight,
                    neighbours: neighbours.round() as u8,
                    horizon,
                    space,
                    speed,
                    push: preset.push,
                    trailing: preset.trailing,
                    choice: preset.choice,
                    temperament: preset.temperament.clone(),
                }
            })
            .collect()
    }

    pub(super) fn with_avoidance(
        self,
        [sight, neighbours, horizon, space, speed]: Avoidance,
    ) -> Self {
        Self { sight, neighbours: neighbours.round() as u8, horizon, space, speed, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::emotion::{Emotion, Pair};

    fn avoidance(one: &Personality) -> Avoidance {
        let neighbours = f32::from(one.neighbours);
        [one.sight, neighbours, one.horizon, one.space, one.speed]
    }

    #[test]
    fn the_published_set_has_the_papers_numbers_with_halved_radii() {
        let presets = Personality::presets(PersonalitySet::Published);
        assert_eq!(presets.len(), 10);
        assert_eq!(presets[0].name, "neutral");
        assert_eq!(avoidance(&presets[0]), [15.0, 10.0, 10.0, 0.5, 2.0]);
        assert_eq!(avoidance(&presets[1]), [15.0, 20.0, 31.0, 0.3, 1.55]);
    }

    #[test]
    fn a_preset_may_leave_out_a_pair_or_an_emotion_but_not_name_an_unknown_one() {
        let changed =
            |from, to| ron::from_str::<Catalogue>(&throng_assets::PERSONALITIES.replace(from, to));
        let aggressive = |without| changed(without, "").unwrap().presets.remove(1).temperament;
        assert_eq!(aggressive("angry: (0.2, 0.4),").thresholds[Emotion::Angry], (0.4, 0.6));
        assert_eq!(aggressive("stress: 0.8,").reactivity[Pair::Stress], 1.0);
        assert!(changed("angry:", "cross:").is_err());
        assert!(changed("anger:", "angst:").is_err());
    }

    #[test]
    fn real_sizes_never_reverse_the_published_order() {
        let published = Personality::presets(PersonalitySet::Published);
        let real = Personality::presets(PersonalitySet::RealSized);
        for (a, b) in (1..10).flat_map(|a| (1..10).map(move |b| (a, b))) {
            for i in 0..5 {
                if avoidance(&published[a])[i] < avoidance(&published[b])[i] {
                    assert!(avoidance(&real[a])[i] <= avoidance(&real[b])[i]);
                }
            }
        }
        let [neutral, aggressive, _, shy] = [0, 1, 2, 3].map(|i| &real[i]);
        assert!(shy.speed < neutral.speed && neutral.speed < aggressive.speed);
        assert!(shy.space > neutral.space && neutral.space > aggressive.space);
    }
}
