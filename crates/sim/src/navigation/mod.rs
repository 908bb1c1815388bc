//! From a destination to a direction.

pub mod aesthetic;
mod continuum;
mod planner;
mod strangers;
mod stroll;
mod waypoints;

use crate::prelude::*;

pub use waypoints::Route;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(strangers::plugin);
    app.add_plugins((waypoints::plugin, continuum::plugin, planner::plugin));
    app.add_plugins((stroll::plugin, aesthetic::plugin));
}
