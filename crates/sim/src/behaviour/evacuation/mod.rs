//! How people come to leave in an emergency, and the places that shelter them.

mod alarm;
mod draw;
mod lost_shelters;
mod pre_movement;
mod shelter;
mod windows;

use super::{OwnBehaviourApp, Priority};
use crate::hazard::Hazards;
use crate::prelude::*;
use crate::world::{Phase, Step};

pub use alarm::Alarm;
pub use lost_shelters::LostShelters;
pub use pre_movement::{ALARMING, Cue, PreMovement, UNBEARABLE, way_out};
pub use shelter::{Occupancy, Shelter};

/// Where other behaviours give their cues, for people to act on in the same step.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GiveCues;

pub(super) fn plugin(app: &mut App) {
    let detect =
        (pre_movement::initialise, alarm::detect, alarm::open_vents).chain().before(GiveCues);
    let respond = pre_movement::glance.pipe(pre_movement::respond).after(GiveCues);
    let shelter = (
        lost_shelters::judge.run_if(resource_exists::<Hazards>),
        shelter::seek,
        shelter::reconsider,
        shelter::take_shelter,
    )
        .chain();
    app.add_plugins((
        alarm::plugin,
        pre_movement::plugin,
        shelter::plugin,
        lost_shelters::plugin,
        draw::plugin,
        windows::plugin,
    ))
    .configure_sets(Step, GiveCues.in_set(Phase::Respond))
    .add_systems(Step, (detect, respond).run_if(is_alert).in_set(Phase::Respond))
    .add_own_behaviour(Priority::SHELTER, shelter.run_if(is_alert));
}

/// Whether there is, or may come, an emergency. Other scenes pay nothing for one.
pub fn is_alert(alarm: Res<Alarm>, hazards: Option<Res<Hazards>>) -> bool {
    alarm.matters || hazards.is_some()
}
