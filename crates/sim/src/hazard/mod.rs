//! Fire, smoke and other dangers, and what they do to people.

mod damage;
mod danger;
mod dose;
mod exposure;
mod fields;
mod fire;
mod margins;
mod others;
mod probes;
mod smoke;
mod sources;

use crate::prelude::*;
use crate::world::{HooksApp, Phase, SnapshotApp, Step};

pub use danger::{Danger, Dangers};
pub use dose::seconds_to_overcome;
pub use exposure::Exposure;
pub use margins::Margins;
pub use sources::{Environment, Hazards, Now};

pub(super) fn plugin(app: &mut App) {
    let initialise = || {
        (exposure::initialise, margins::initialise.run_if(not(resource_exists::<Margins>))).chain()
    };
    let harm = (
        sources::advance,
        damage::burn_through,
        probes::watch,
        initialise(),
        margins::judge.run_if(resource_exists::<Margins>),
        exposure::expose,
        exposure::hinder,
    );
    app.add_plugins((
        danger::plugin,
        sources::plugin,
        exposure::plugin,
        damage::plugin,
        probes::plugin,
    ))
    .snapshot_resource::<Margins>(Margins::heap_size)
    .add_fields(fields::gather)
    .add_systems(Step, initialise().run_if(resource_exists::<Hazards>).in_set(Phase::Load))
    .add_systems(Step, harm.chain().run_if(resource_exists::<Hazards>).in_set(Phase::Hazards));
}
