//! Finding the way over the waypoint graph that is generated from the plan.
//!
//! Waypoints lie on the portals between cells. A distance field says, for each, how far its target is and
//! which waypoint to aim at next. People with one target, mobility and knowledge share a distance field.

mod cache;
mod choice;
mod draw;
mod field;
mod formation;
mod graph;
mod guide;
mod lane;
mod lifts;
mod long_bodies;
mod notice;
mod opening;
mod passage;
mod placed;
mod pockets;
mod route;
mod search;
mod shunned;
mod survey;
mod think;
mod wait;

use crate::prelude::*;

pub(super) use cache::{FieldCache, Key};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        route::plugin,
        formation::plugin,
        placed::plugin,
        lifts::plugin,
        long_bodies::plugin,
        draw::plugin,
    ));
}
