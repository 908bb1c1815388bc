//! Fire, smoke and other dangers, and what they do to people.

mod danger;
mod dose;
mod exposure;
mod fields;
mod fire;
mod others;
mod smoke;
mod sources;
mod turning_back;

use crate::prelude::*;

pub use danger::{Danger, Dangers};
pub use exposure::Exposure;
pub use sources::{Hazards, Moment};

use super::{HooksApp, Pass, Step};

pub(super) fn plugin(app: &mut App) {
    let harm = (sources::advance, exposure::equip, exposure::expose);
    app.add_plugins((danger::plugin, sources::plugin, exposure::plugin, turning_back::plugin))
        .add_fields(fields::gather)
        .add_systems(
            Step,
            turning_back::look_ahead.run_if(resource_exists::<Hazards>).in_set(Pass::TurnBack),
        )
        .add_systems(Step, harm.chain().run_if(resource_exists::<Hazards>).in_set(Pass::Fire));
}
