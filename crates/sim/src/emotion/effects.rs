//! From personality and the emotions that show, to how somebody behaves.

use glam::FloatExt;
use throng_model::emotion::Emotions;
use throng_model::emotion_rules::EMOTION_RULES;
use throng_model::parameters::Parameters;

use crate::world::people::Steering;

/// The limits of a list of neighbours.
const NEIGHBOURS: (f32, f32) = (1.0, 63.0);

/// `calm` is their steering when no emotion shows.
#[inline]
pub(super) fn in_mood(calm: Steering, felt: &Emotions, parameters: &Parameters) -> Steering {
    let (all, strength) = (&parameters.personality, parameters.emotion.effect);
    let mut steering = calm;
    let mut factors = [all.sight, all.neighbours, all.horizon, all.space, all.speed];
    let effects = EMOTION_RULES.effects.iter();
    for (_, effect) in effects.filter(|(emotion, _)| felt.is(*emotion) && strength > 0.0) {
        let changes = [effect.sight, effect.neighbours, effect.horizon, effect.space, effect.speed];
        for (factor, change) in factors.iter_mut().zip(changes) {
            *factor *= 1.0.lerp(change, strength);
        }
        steering.push += effect.push * strength;
        steering.choice = effect.choice.unwrap_or(steering.choice);
    }
    let [sight, neighbours, horizon, space, speed] = factors;
    Steering {
        sight: calm.sight * sight,
        neighbours: (f32::from(calm.neighbours) * neighbours + 0.5)
            .clamp(NEIGHBOURS.0, NEIGHBOURS.1) as u8,
        horizon: calm.horizon * horizon,
        space: calm.space * space,
        speed: calm.speed * speed,
        push: steering.push.clamp(-1.0, 1.0),
        ..steering
    }
}

#[cfg(test)]
mod tests {
    use throng_model::emotion::Emotion;
    use throng_model::personality::{Choice, Personality};

    use super::*;
    use crate::world::people::Body;

    fn neutral_who_is(emotions: &[Emotion]) -> ([f32; 5], Choice) {
        let mut felt = Emotions::default();
        emotions.iter().for_each(|&emotion| felt.set_level(emotion, 1.0));
        felt.settle(&[0.5; _], 0.7);
        let calm = Steering::calm(&Personality::presets(Default::default())[0], &Body::TYPICAL);
        let Steering { sight, neighbours, horizon, space, speed, choice, .. } =
            in_mood(calm, &felt, &Parameters::default());
        ([sight, neighbours.into(), horizon, space, speed], choice)
    }

    #[test]
    fn each_emotion_changes_walking_in_its_own_way() {
        let mut seen = vec![neutral_who_is(&[]).0];
        for emotion in Emotion::ALL {
            let (walking, _) = neutral_who_is(&[emotion]);
            assert!(!seen.contains(&walking), "{emotion:?}");
            seen.push(walking);
        }
    }

    #[test]
    fn stress_changes_every_parameter_and_overrules_other_moods_in_choosing() {
        let (calm, _) = neutral_who_is(&[]);
        let (stressed, choice) = neutral_who_is(&[Emotion::Stressed, Emotion::Sad]);
        assert!(calm.iter().zip(stressed).all(|(calm, stressed)| *calm != stressed));
        assert_eq!(choice, Choice::Nearest);
    }
}
