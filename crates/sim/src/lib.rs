//! The simulation. `schedule` has the order of a step; each folder is one part of it.

mod clock;
mod columns;
pub mod emergency;
pub mod hazard;
mod hooks;
pub mod inspect;
pub mod mind;
pub mod motion;
pub mod navigation;
mod observe;
mod outside;
pub mod people;
pub mod perception;
mod prelude;
mod schedule;
mod simulation;
pub mod site;
mod snapshot;
mod venue;

use bevy_app::App;

pub use clock::Clock;
pub use hooks::HooksApp;
pub use outside::{People, Somebody};
pub use schedule::Pass;
pub use schedule::{Stage, Step};
pub use simulation::{Arithmetic, Script};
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

/// Differs between builds of this crate from different sources.
pub const FINGERPRINT: u64 = throng_fingerprint::of_sources!();
