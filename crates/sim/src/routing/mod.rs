//! Which way: from a destination to a direction.

pub mod aesthetic;
mod continuum;
mod planner;
mod waypoints;

use crate::prelude::*;
use crate::world::people::{Destination, Person};
use crate::world::{Phase, Step};

/// In the order in which they run. Each person's `navigation` picks at most one of the first four.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Router {
    PlacedWaypoints,
    Aesthetic,
    Continuum,
    Planner,
    /// It changes where people will go from the next beat on.
    Lifts,
    LongBodies,
    /// It serves everyone, and takes them to their subgoal if they have one.
    Navmesh,
}

/// Where a router sends somebody in this beat, on the way to their destination.
#[derive(Component, Default)]
pub struct Subgoal(Option<Destination>);

pub(super) fn plugin(app: &mut App) {
    use Router::*;
    let routers =
        (PlacedWaypoints, Aesthetic, Continuum, Planner, Lifts, LongBodies, Navmesh).chain();
    app.configure_sets(Step, routers.in_set(Phase::Route))
        .register_required_components::<Person, Subgoal>()
        .add_plugins((waypoints::plugin, aesthetic::plugin, continuum::plugin, planner::plugin));
}
