//! From a destination to a direction.

mod continuum;
mod planner;
mod strangers;
mod waypoints;

use bevy::prelude::*;

pub(crate) use waypoints::Route;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(strangers::plugin);
    app.add_plugins((waypoints::plugin, continuum::plugin, planner::plugin));
}
