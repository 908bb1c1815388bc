//! Continuum Crowds (Treuille, Cooper and Popović, 2006): one potential field for each shared goal.
//!
//! A few times a second the crowd is splatted onto a grid, which gives speeds and costs, and a
//! potential is marched out from each goal. In every step, people walk down theirs.

mod basis;
mod cost;
mod discomfort;
mod follow;
mod goal;
mod grid;
mod march;
mod narrows;
mod overlay;
mod solution;
mod splat;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use bevy::prelude::*;

use crate::scene::navigation::Navigation;
use crate::sim::people::{Carriage, Destination, Gait, Intent, Motion, Person, Target};
use crate::sim::site::Site;
use crate::sim::{HooksApp, Pass, Script, SnapshotApp, Step};
use solution::{Solution, Surroundings};

pub(super) fn plugin(app: &mut App) {
    let groups = &app.world().resource::<Script>().groups;
    if groups.iter().any(|group| group.navigation.is_continuum()) {
        app.init_resource::<Latest>()
            .snapshot_resource::<Latest>(|latest| {
                latest.0.as_ref().map_or(0, |solution| solution.size())
            })
            .add_fields(overlay::fields)
            .add_scenery(overlay::paint)
            .add_systems(Step, (solve, guide).chain().in_set(Pass::Continuum));
    }
}

/// The fields that people follow until the next are solved.
#[derive(Resource, Clone, Default)]
struct Latest(Option<Arc<Solution>>);

fn solve(around: Surroundings, mut latest: ResMut<Latest>) {
    let mut targets = Vec::new();
    for (person, destination) in &around.people {
        if let &Destination::Target(target) = destination
            && !targets.contains(&target)
            && around.scene.groups[person.group as usize]
                .navigation
                .is_continuum()
        {
            targets.push(target);
        }
    }
    targets.sort_by_key(|&target| match target {
        Target::AnyExit => (0, 0),
        Target::Exit(exit) => (1, exit),
        Target::Zone(zone) => (2, zone),
    });
    if !latest
        .0
        .as_ref()
        .is_some_and(|solution| solution.serves(&around, &targets))
    {
        latest.0 = Some(Arc::new(Solution::new(
            &around,
            &targets,
            latest.0.as_deref(),
        )));
    }
}

/// Those whom no field leads anywhere are left to find their own way.
fn guide(
    (scene, site, latest): (Res<Script>, Res<Site>, Res<Latest>),
    mut people: Query<(
        &Person,
        &Motion,
        &mut Carriage,
        &mut Destination,
        &mut Intent,
    )>,
) {
    let Some(solution) = &latest.0 else { return };
    people.iter_mut().for_each(
        |(person, motion, mut carriage, mut destination, mut intent)| {
            let navigation = scene.groups[person.group as usize].navigation;
            if !navigation.is_continuum() || carriage.gait == Gait::Scripted {
                return;
            }
            carriage.gait = Gait::Avoiding;
            let Destination::Target(target) = *destination else {
                return;
            };
            let is_alone = navigation == Navigation::Continuum;
            if let Some(found) = solution.intent(&site, target, motion.place, is_alone) {
                (*intent, *destination) = (found, Destination::Own);
                carriage.gait = if is_alone {
                    Gait::Direct
                } else {
                    Gait::Avoiding
                };
            }
        },
    );
}
