//! Who exists: their components, their coming and their leaving.

mod arrivals;
mod components;
mod itinerary;
mod leaving;
mod reasons;
mod room;
mod roster;

use bevy::prelude::*;

pub(crate) use arrivals::{Arrivals, Newcomers};
pub(crate) use components::{
    Body, Carriage, Conditions, Destination, Gait, Intent, Manner, Motion, Person, Target,
};
pub(crate) use itinerary::{Itinerary, Redirections};
pub(crate) use leaving::Ledger;
pub(crate) use reasons::{Note, Reasons};
pub(crate) use roster::Roster;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Roster>().add_plugins((
        components::plugin,
        reasons::plugin,
        arrivals::plugin,
        itinerary::plugin,
        leaving::plugin,
    ));
}
