//! Whether a crowd that was gathered ahead, at the end of the last beat, is still good for this one.
//!
//! It is made from the state alone, so making it again changes the time taken and never the result.

use bevy_ecs::change_detection::Tick;
use bevy_ecs::system::SystemParam;

use crate::prelude::*;
use crate::world::people::{Arrivals, Roster};
use crate::world::site::Site;
use crate::world::{Clock, HooksApp};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<GatheredFrom>()
        .on_intervention(|world, _| world.resource_mut::<GatheredFrom>().0 = None);
}

/// The step that it is for, and the last changes to the site and to who is there.
type Basis = (u64, [Tick; 2]);

#[derive(Resource, Default)]
pub(super) struct GatheredFrom(Option<Basis>);

#[derive(SystemParam)]
pub(super) struct Sources<'w> {
    clock: Res<'w, Clock>,
    site: Res<'w, Site>,
    roster: Res<'w, Roster>,
}

impl Sources<'_> {
    fn basis(&self) -> Basis {
        let step = self.clock.tick + u64::from(!self.clock.begins_beat());
        (step, [self.site.last_changed(), self.roster.last_changed()])
    }
}

pub(super) fn note(sources: Sources, mut gathered: ResMut<GatheredFrom>) {
    gathered.0 = Some(sources.basis());
}

pub(super) fn is_stale(sources: Sources, gathered: Res<GatheredFrom>) -> bool {
    gathered.0 != Some(sources.basis())
}

/// It is not if anybody is about to enter.
pub(super) fn is_worth_preparing(clock: Res<Clock>, arrivals: Res<Arrivals>) -> bool {
    !arrivals.are_due(clock.time_of(clock.tick + 1))
}
