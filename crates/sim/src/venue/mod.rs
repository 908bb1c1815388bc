//! A whole event: queues, an audience, phases, stewards and crush.
//!
//! Each part joins the step only in scenes that use it.

mod audience;
mod crush;
mod programme;
mod queue;
mod stewards;
mod visitor;

use super::{Pass, Script, Step};
use crate::prelude::*;

pub(super) fn plugin(app: &mut App) {
    let venue = app.world().resource::<Script>().venue.clone();
    if !venue.services.is_empty() || !venue.phases.is_empty() {
        let decide = (programme::follow, queue::attend, audience::watch).chain();
        app.add_plugins((visitor::plugin, programme::plugin, queue::plugin, audience::plugin))
            .add_systems(Step, decide.in_set(Pass::Venue));
    }
    app.add_plugins(stewards::plugin);
    if venue.crush {
        app.add_plugins(crush::plugin);
    }
}
