//! Who and what each person notices.

mod blockage;
mod crowd;
mod deadly_air;
mod escorts;
mod loads;
mod other_levels;
mod queues;
mod telling;
mod turning_back;
mod underfoot;

use crate::hazard::Hazards;
use crate::prelude::*;
use crate::world::{Phase, Step};

pub use blockage::{Blockage, KnownBlockages};
pub use crowd::{Crowd, Member, Vicinity};
pub use loads::{Burden, Loads};
pub use queues::{KnownQueues, Queues};

pub(super) fn plugin(app: &mut App) {
    let look_ahead = (turning_back::look_ahead, deadly_air::feel_ahead)
        .chain()
        .run_if(resource_exists::<Hazards>);
    let part_levels = other_levels::part.run_if(other_levels::has_turning_flights);
    app.init_resource::<Crowd>()
        .add_plugins((blockage::plugin, queues::plugin, telling::plugin, turning_back::plugin))
        .add_systems(
            Step,
            (
                crowd::gather,
                part_levels,
                escorts::join,
                underfoot::step_over,
                queues::count,
                telling::tell,
                look_ahead,
            )
                .chain()
                .in_set(Phase::Perceive),
        );
}
