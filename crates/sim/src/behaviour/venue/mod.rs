//! An event: its phases, its queues and its audience.

mod audience;
mod programme;
mod queue;
pub mod visitor;

use super::{OwnBehaviourApp, Priority};
use crate::prelude::*;
use crate::world::ActiveScene;

pub(super) fn plugin(app: &mut App) {
    let venue = &app.world().resource::<ActiveScene>().venue;
    if !venue.services.is_empty() || !venue.phases.is_empty() {
        app.add_plugins((visitor::plugin, programme::plugin, queue::plugin, audience::plugin))
            // It proposes nothing, but changes the itineraries that are about to be proposed.
            .add_own_behaviour(Priority(0), programme::follow)
            .add_own_behaviour(Priority::VENUE, (queue::attend, audience::watch).chain());
    }
}
