//! Who and what each person notices.

mod blockage;
mod crowd;
mod deadly_air;
mod escorts;
mod freshness;
mod loads;
mod other_levels;
mod queues;
mod sightings;
mod telling;
mod turning_back;
mod underfoot;

use crate::hazard::Hazards;
use crate::prelude::*;
use crate::world::{OnlySpawn, Phase, Stage, Step};

pub use blockage::{Blockage, KnownBlockages};
pub use crowd::{Crowd, Member, Vicinity};
pub use loads::{Burden, Loads};
pub use queues::{KnownQueues, Queues};
pub use sightings::Sightings;

pub(super) fn plugin(app: &mut App) {
    let look_ahead = (turning_back::look_ahead, deadly_air::feel_ahead)
        .chain()
        .run_if(resource_exists::<Hazards>);
    let survey = || {
        let part_levels = other_levels::part.run_if(other_levels::has_turning_flights);
        (crowd::gather, part_levels, escorts::join, freshness::note).chain()
    };
    let first_survey = survey().after(Phase::Load).before(Stage::Spawn);
    let notice = (underfoot::step_over, queues::count, telling::tell, look_ahead).chain();
    app.init_resource::<Crowd>()
        .add_plugins((blockage::plugin, queues::plugin, telling::plugin, turning_back::plugin))
        .add_plugins((freshness::plugin, sightings::plugin))
        .add_systems(Step, first_survey.run_if(resource_exists::<OnlySpawn>))
        .add_systems(Step, survey().run_if(freshness::is_worth_preparing).in_set(Phase::Prepare))
        .add_systems(
            Step,
            (survey().run_if(freshness::is_stale), notice).chain().in_set(Phase::Perceive),
        );
}
