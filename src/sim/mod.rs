//! The simulation. `schedule` has the order of a step; each folder is one part of it.

mod clock;
mod columns;
pub(crate) mod emergency;
pub(crate) mod hazard;
mod hooks;
pub(crate) mod inspect;
pub(crate) mod mind;
pub(crate) mod motion;
pub(crate) mod navigation;
mod observe;
mod outside;
pub(crate) mod people;
pub(crate) mod perception;
mod schedule;
mod simulation;
pub(crate) mod site;
mod snapshot;
mod venue;

use bevy::app::App;

pub use clock::Clock;
pub(crate) use hooks::HooksApp;
pub use outside::{People, Somebody};
pub(crate) use schedule::Pass;
pub use schedule::{Stage, Step};
pub(crate) use simulation::{Arithmetic, Script};
pub use simulation::{Refusal, Simulation};
pub use snapshot::{Snapshot, SnapshotApp};

/// The fewest people worth handing to another thread.
const GRAIN: usize = 256;

fn plugin(app: &mut App) {
    app.add_plugins((
        schedule::plugin,
        site::plugin,
        people::plugin,
        hazard::plugin,
        perception::plugin,
        mind::plugin,
        navigation::plugin,
        emergency::plugin,
        motion::plugin,
        venue::plugin,
    ));
}
