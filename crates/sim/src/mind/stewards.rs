//! Stewards, who calm those who can see them for as long as they keep their own heads.

use throng_model::emotion::Emotion;
use throng_model::frame::Posture;
use throng_model::prop::{Form, Prop};

use super::{Feelings, Stimuli, turn_length};
use crate::people::{Carriage, Motion, Person};
use crate::perception::Crowd;
use crate::prelude::*;
use crate::site::Site;
use crate::{Clock, HooksApp, SnapshotApp};

const HIGH_VISIBILITY: [u8; 3] = [214, 255, 40];

pub(super) fn plugin(app: &mut App) {
    app.snapshot_component::<Steward>().add_props(draw);
}

/// Marks a steward. It comes with their duty, as they enter.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Steward;

pub(super) fn calm(
    (site, crowd): (Res<Site>, Res<Crowd>),
    (clock, parameters): (Res<Clock>, Res<Tuning>),
    stewards: Query<(&Person, &Motion, &Carriage, &Feelings), With<Steward>>,
    mut people: Query<&mut Stimuli, Without<Steward>>,
) {
    let (steps, seconds) = turn_length(&clock);
    let (rate, range) = (parameters.emotion.calming, parameters.emotion.calming_range);
    for (person, motion, carriage, felt) in &stewards {
        let is_shaken = felt.is(Emotion::Stressed) || felt.is(Emotion::Angry);
        if !person.is_turn(clock.tick, steps) || is_shaken || carriage.posture == Posture::Down {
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

fn draw(world: &World, props: &mut Vec<Prop>) {
    let site = world.resource::<Site>();
    let Some(mut stewards) = world.try_query_filtered::<&Motion, With<Steward>>() else {
        return;
    };
    props.extend(stewards.iter(world).map(|motion| {
        let floor = site.plan.floor_of(site.mesh().surface_of(motion.place.cell));
        Prop::new(
            floor as u32,
            Form::Ring { centre: motion.place.at, radius: 0.45 },
            HIGH_VISIBILITY,
        )
    }));
}
