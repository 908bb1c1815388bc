//! Stewards calm those who can see them for as long as they keep their own heads.

use throng_model::emotion::Pair;
use throng_model::emotion_rules::EMOTION_RULES;
use throng_model::frame::Posture;

use super::Steward;
use crate::emotion::{Feelings, turn_length};
use crate::perception::Crowd;
use crate::prelude::*;
use crate::world::BeatClock;
use crate::world::people::{Locomotion, Motion, Person, Stimuli};
use crate::world::site::Site;

pub(super) fn calm(
    (site, crowd): (Res<Site>, Res<Crowd>),
    (clock, parameters): (Res<BeatClock>, Res<Tuning>),
    stewards: Query<(&Person, &Motion, &Locomotion, &Feelings), With<Steward>>,
    mut people: Query<&mut Stimuli, Without<Steward>>,
) {
    let (beats, seconds) = turn_length(&clock);
    let (rate, range) = (parameters.emotion.calming, parameters.emotion.calming_range);
    for (person, motion, locomotion, felt) in &stewards {
        let is_shaken = Pair::ALL
            .into_iter()
            .any(|pair| EMOTION_RULES.pairs[pair].calmed && felt.is(pair.high()));
        if !person.is_turn(clock.tick, beats) || is_shaken || locomotion.posture == Posture::Down {
            continue;
        }
        for other in crowd.within(site.spot(motion.place), range).map(|slot| &crowd.members[slot]) {
            let calming = rate * seconds * (1.0 - other.place.at.distance(motion.place.at) / range);
            // Only the nearest steward counts, so their order does not matter.
            if let Ok(mut stimuli) = people.get_mut(other.entity)
                && calming > stimuli.calming
                && site.sees(motion.place, other.spot())
            {
                stimuli.calming = calming;
            }
        }
    }
}
