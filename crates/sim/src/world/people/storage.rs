//! People are stored in spatial order again as they mix, so that neighbours stay near in memory.

use super::{Motion, Roster};
use crate::prelude::*;
use crate::world::site::Site;
use crate::world::{Clock, Phase, Stage, Step};

/// In seconds.
const INTERVAL: f32 = 20.0;
/// A smaller crowd stays in the cache in any order. A larger one cannot spare a second set of tables.
const CROWDS: std::ops::RangeInclusive<usize> = 1_000..=300_000;

pub(super) fn plugin(app: &mut App) {
    let is_due = |clock: Res<Clock>, roster: Res<Roster>| {
        (clock.tick + 1).is_multiple_of(clock.steps_in(INTERVAL)) && CROWDS.contains(&roster.len())
    };
    app.add_systems(Step, sort.run_if(is_due).after(Stage::Measure).before(Phase::Prepare));
}

/// Tables cannot be sorted. Giving or taking this moves somebody to the end of another.
#[derive(Component)]
struct OtherTable;

fn sort(world: &mut World) {
    let mut everyone = world.query::<(Entity, &Motion, Has<OtherTable>)>();
    let site = world.resource::<Site>();
    let mut people: Vec<_> = everyone.iter(world).collect();
    people.sort_by_cached_key(|(_, motion, _)| site.storage_order(motion.place));
    let people: Vec<_> =
        people.into_iter().map(|(entity, _, is_moved)| (entity, is_moved)).collect();
    for (entity, is_moved) in people {
        match is_moved {
            true => world.entity_mut(entity).remove::<OtherTable>(),
            false => world.entity_mut(entity).insert(OtherTable),
        };
    }
}
