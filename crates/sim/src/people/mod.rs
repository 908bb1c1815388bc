//! Who exists: their components, their coming and their leaving.

mod arrivals;
mod components;
mod itinerary;
mod leaving;
mod reasons;
mod room;
mod roster;

use crate::prelude::*;

pub use arrivals::{Arrivals, Newcomers};
pub use components::{
    Body, Carriage, Conditions, Destination, Gait, Intent, Manner, Motion, Person, Target,
};
pub use itinerary::{Itinerary, Redirections};
pub use leaving::Ledger;
pub use reasons::{Note, Reasons};
pub use roster::Roster;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Roster>().add_plugins((
        components::plugin,
        reasons::plugin,
        arrivals::plugin,
        itinerary::plugin,
        leaving::plugin,
    ));
}
