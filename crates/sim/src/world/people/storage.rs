//! People are stored in spatial order again as they mix, so that neighbours stay near in memory.

use rayon::prelude::*;

use super::{Motion, Roster};
use crate::prelude::*;
use crate::world::columns::across_tables;
use crate::world::site::Site;
use crate::world::{Clock, Phase, Stage, Step};

/// In seconds.
const INTERVAL: f32 = 20.0;
/// A smaller crowd stays in the cache in any order. A larger one cannot spare a second set of tables.
const CROWDS: std::ops::RangeInclusive<usize> = 1_000..=300_000;
/// So many are moved in one step, which then costs about as much as any other.
const AT_ONCE: usize = 2_000;

pub(super) fn plugin(app: &mut App) {
    let is_due = |clock: Res<Clock>, roster: Res<Roster>| {
        (clock.tick + 1).is_multiple_of(clock.steps_in(INTERVAL)) && CROWDS.contains(&roster.len())
    };
    let sort = (line_up.run_if(is_due), move_some).chain();
    app.init_resource::<Unmoved>()
        .add_systems(Step, sort.after(Stage::Measure).before(Phase::Prepare));
}

/// Tables cannot be sorted. Giving or taking this moves somebody to the end of another.
#[derive(Component)]
struct OtherTable;

/// The next to be moved is last. No result depends on the order of rows, so this is no part of the state.
#[derive(Resource, Default)]
struct Unmoved(Vec<Entity>);

fn line_up(site: Res<Site>, people: Query<(Entity, &Motion)>, mut unmoved: ResMut<Unmoved>) {
    let order = |(&entity, motion): (&Entity, &Motion)| (site.storage_order(motion.place), entity);
    let mut people: Vec<_> = across_tables(people.contiguous_iter()).map(order).collect();
    people.par_sort_unstable();
    unmoved.0 = people.into_iter().rev().map(|(_, entity)| entity).collect();
}

fn move_some(world: &mut World) {
    let unmoved = &mut world.resource_mut::<Unmoved>().into_inner().0;
    for entity in unmoved.split_off(unmoved.len().saturating_sub(AT_ONCE)).into_iter().rev() {
        // They may have left, or a snapshot may have been restored.
        let person = world.get_entity_mut(entity).ok().filter(|it| it.contains::<Motion>());
        let Some(mut person) = person else { continue };
        match person.contains::<OtherTable>() {
            true => person.remove::<OtherTable>(),
            false => person.insert(OtherTable),
        };
    }
}
