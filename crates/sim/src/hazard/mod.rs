//! Fire, smoke and other dangers, and what they do to people.

mod danger;
mod dose;
mod exposure;
mod fields;
mod fire;
mod margins;
mod others;
mod smoke;
mod sources;

use crate::prelude::*;
use crate::world::SnapshotApp;

pub use danger::{Danger, Dangers};
pub use exposure::Exposure;
pub use margins::Margins;
pub use sources::{Environment, Hazards, Now};

use crate::world::{HooksApp, Phase, Step};

pub(super) fn plugin(app: &mut App) {
    let harm = (
        sources::advance,
        exposure::initialise,
        margins::initialise.run_if(not(resource_exists::<Margins>)),
        margins::judge.run_if(resource_exists::<Margins>),
        exposure::expose,
    );
    app.add_plugins((danger::plugin, sources::plugin, exposure::plugin))
        .snapshot_resource::<Margins>(Margins::heap_size)
        .add_fields(fields::gather)
        .add_systems(Step, harm.chain().run_if(resource_exists::<Hazards>).in_set(Phase::Hazards));
}
