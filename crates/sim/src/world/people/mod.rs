//! Who exists: their coming, and the components through which the parts of the simulation talk.

mod arrivals;
mod bonds;
mod components;
mod itinerary;
mod journey;
mod reasons;
mod room;
mod roster;
mod stall_timers;
mod stimuli;
mod storage;
mod way;

use crate::prelude::*;

pub(super) use arrivals::admit;
pub use arrivals::{Arrivals, Newcomers};
pub use bonds::{Aboard, Escort, LongBody};
pub use components::{Body, Conditions, Gait, Locomotion, Motion, Person, Steering, Stride};
pub use itinerary::Itinerary;
pub use journey::{Journey, ServedAt};
pub use reasons::{Note, Reasons};
pub use room::Taken;
pub use roster::Roster;
pub use stall_timers::{Claim, StallTimers};
pub use stimuli::{Situation, Stimuli};
pub use way::{Destination, Intent, Route, Target};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Roster>().add_plugins((
        components::plugin,
        bonds::plugin,
        reasons::plugin,
        arrivals::plugin,
        storage::plugin,
    ));
}
