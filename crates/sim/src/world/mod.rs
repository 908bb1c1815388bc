//! The place, the people and the clock, and what every feature joins: the schedule, snapshots and hooks.

mod clock;
pub mod columns;
pub mod hooks;
pub mod inspect;
pub mod people;
pub mod rows;
mod schedule;
pub mod site;
pub mod snapshot;
pub mod state_hash;

use std::sync::Arc;

use throng_geometry::simd::Instructions;
use throng_model::parameters::Parameters;
use throng_scene::Scene;

use crate::prelude::*;

pub use clock::{BeatClock, Clock, begins_beat};
pub use hooks::HooksApp;
pub use schedule::{OnlySpawn, Phase, Stage, Step};
pub use snapshot::{Snapshot, SnapshotApp};
pub use state_hash::StateApp;

/// The fewest people worth handing to another thread.
pub const GRAIN: usize = 256;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((schedule::plugin, site::plugin, people::plugin));
}

/// The scene that is being played.
#[derive(Resource, Clone, Deref)]
pub struct ActiveScene(pub Arc<Scene>);

/// The model's parameters as they are now, after any `SetParameter`.
#[derive(Resource, Clone, Deref, DerefMut)]
pub struct Tuning(pub Parameters);

/// Which code does the arithmetic.
#[derive(Resource, Clone, Copy, Default)]
pub struct SimdLevel(pub Instructions);
