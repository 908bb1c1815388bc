//! From a destination to a direction.

pub(crate) mod aesthetic;
mod continuum;
mod planner;
mod strangers;
mod stroll;
pub(crate) mod trips;
mod waypoints;

use bevy::prelude::*;

pub(crate) use waypoints::Route;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(strangers::plugin);
    app.add_plugins((waypoints::plugin, continuum::plugin, planner::plugin));
    app.add_plugins((stroll::plugin, aesthetic::plugin));
}
