//! Fire, smoke and other dangers, and what they do to people.

mod danger;
mod dose;
mod exposure;
mod fields;
mod fire;
mod others;
mod smoke;
mod sources;

use crate::prelude::*;

pub use danger::{Danger, Dangers};
pub use exposure::Exposure;
pub use sources::{Environment, Hazards, Now};

use crate::world::{HooksApp, Phase, Step};

pub(super) fn plugin(app: &mut App) {
    let harm = (sources::advance, exposure::initialise, exposure::expose);
    app.add_plugins((danger::plugin, sources::plugin, exposure::plugin))
        .add_fields(fields::gather)
        .add_systems(Step, harm.chain().run_if(resource_exists::<Hazards>).in_set(Phase::Hazards));
}
