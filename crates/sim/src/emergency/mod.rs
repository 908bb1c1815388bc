//! How people come to leave in an emergency, and the places and people that help them.

mod alarm;
mod draw;
mod lifts;
mod readiness;
mod shelter;
mod stewards;

use crate::prelude::*;

pub use alarm::Alarm;
pub use readiness::Readiness;
pub use shelter::Errand;

use super::hazard::Hazards;
use super::{Pass, Step};

pub(super) fn plugin(app: &mut App) {
    let is_alert =
        || |alarm: Res<Alarm>, hazards: Option<Res<Hazards>>| alarm.matters || hazards.is_some();
    let respond = (
        readiness::equip,
        alarm::detect,
        stewards::rouse,
        readiness::glance.pipe(readiness::respond),
    );
    let errands =
        (shelter::seek, shelter::reconsider, shelter::run_errands, lifts::run, stewards::do_rounds);
    app.add_plugins((
        alarm::plugin,
        readiness::plugin,
        shelter::plugin,
        lifts::plugin,
        stewards::plugin,
        draw::plugin,
    ))
    .add_systems(Step, respond.chain().run_if(is_alert()).in_set(Pass::Respond))
    .add_systems(Step, errands.chain().run_if(is_alert()).in_set(Pass::Errands));
}
