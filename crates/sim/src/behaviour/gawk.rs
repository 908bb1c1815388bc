//! Passers-by stop for a while to stare at somebody who is down.

use throng_model::frame::Posture;

use super::{OwnBehaviourApp, Priority, Proposal, Proposals};
use crate::perception::Crowd;
use crate::prelude::*;
use crate::world::people::{Destination, Locomotion, Person};
use crate::world::site::Site;
use crate::world::{BeatClock, StateApp};

/// It interrupts an itinerary, and gives way to everything else.
const GAWK: Priority = Priority(Priority::ITINERARY.0 + 1);
const SECONDS: f32 = 5.0;

pub fn plugin(app: &mut App) {
    app.register_required_components::<Person, Stared>()
        .add_state::<Stared>()
        .add_own_behaviour(GAWK, gawk);
}

/// For how many seconds somebody has stared.
#[derive(Component, Clone, Default, Serialize)]
struct Stared(f32);

fn gawk(
    (site, crowd, clock): (Res<Site>, Res<Crowd>, Res<BeatClock>),
    others: Query<&Locomotion>,
    mut people: Query<(Entity, &mut Stared, &mut Proposals)>,
) {
    let is_down = |slot: usize| {
        others.get(crowd.members[slot].entity).is_ok_and(|other| other.posture == Posture::Down)
    };
    for (entity, mut stared, mut proposals) in &mut people {
        if stared.0 < SECONDS && crowd.seen(&site, crowd.slot_of(entity)).any(is_down) {
            stared.0 += clock.dt();
            proposals.offer(Proposal::new(GAWK, Destination::Nowhere, "staring"));
        }
    }
}
