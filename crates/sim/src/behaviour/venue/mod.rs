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
            .add_own_behaviour(
                Priority::VENUE,
                (programme::follow, queue::attend, audience::watch).chain(),
            );
    }
}
