//! What to do. Each behaviour reads the world and may offer a proposal, and the arbiter picks one.

mod account;
mod arbiter;
mod assist;
mod directions;
mod evacuation;
// The example in docs/architecture.md.
#[cfg(test)]
pub mod gawk;
mod itinerary;
mod leaving;
mod lifts;
mod mingle;
mod party;
mod priority;
mod progress;
mod proposal;
mod steward;
mod stops;
mod stroll;
mod venue;
mod wayfinding;

use crate::prelude::*;

pub use account::Accountable;
pub use arbiter::{Activity, TakingProposals};
pub use directions::{Authority, Directable, Directed, Directions};
pub use evacuation::{Alarm, PreMovement, Shelter};
pub use leaving::Ledger;
pub use lifts::{Passenger, Trip, TripStage};
pub use party::{Companion, Part};
use priority::OwnBehaviourApp;
pub use priority::{BehaviourApp, Priority};
pub use progress::Headway;
pub use proposal::{Proposal, Proposals};
pub use steward::Lines;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        arbiter::plugin,
        directions::plugin,
        progress::plugin,
        leaving::plugin,
        account::plugin,
    ))
    .add_plugins((
        itinerary::plugin,
        stops::plugin,
        stroll::plugin,
        venue::plugin,
        wayfinding::plugin,
        evacuation::plugin,
        steward::plugin,
        mingle::plugin,
        party::plugin,
        assist::plugin,
        lifts::plugin,
    ));
}
