//! The simulation. Each folder imports only from those listed above it, and `world::schedule` has
//! the order of a step.

mod prelude;

mod world;

mod hazard;

mod perception;

mod emotion;

mod behaviour;

mod routing;

mod locomotion;

mod observe;
mod outcome;
mod outside;
mod simulation;
#[cfg(test)]
mod tests;

pub use behaviour::{BehaviourApp, Priority};
pub use hazard::Hazards;
pub use observe::Glance;
pub use outside::{Goal, People, Somebody};
pub use routing::aesthetic;
pub use simulation::{Applied, Refusal, Simulation};
pub use world::inspect::Inspection;
pub use world::{Clock, Snapshot, SnapshotApp, Stage, Step};

/// Differs between builds of this crate from different sources.
pub const FINGERPRINT: u64 = throng_fingerprint::of_sources!();

fn plugin(app: &mut bevy_app::App) {
    app.add_plugins((
        world::plugin,
        hazard::plugin,
        perception::plugin,
        emotion::plugin,
        behaviour::plugin,
        routing::plugin,
        locomotion::plugin,
    ));
}
