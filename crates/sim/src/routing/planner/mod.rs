//! Behaviour planning (Lau and Kuffner, 2005): actors find a sequence of clips to their goal.
//!
//! While an actor has a plan they play it, and the crowd avoids them. Between plans they are an
//! ordinary person, who steps aside for others.

mod actor;
mod estimate;
mod inputs;
mod moves;
mod obstacles;
mod plan;
mod replan;
mod report;
mod request;
mod search;
#[cfg(test)]
mod tests;

use throng_scene::navigation::Navigation;

use super::Router;
use crate::prelude::*;
use crate::world::people::{Newcomers, Person};
use crate::world::{ActiveScene, HooksApp, Phase, SnapshotApp, StateApp, Step};
use actor::Actor;
use moves::Moves;
use report::Records;

pub(super) fn plugin(app: &mut App) {
    let scene = app.world().resource::<ActiveScene>().clone();
    if scene.groups.iter().all(|group| group.navigation != Navigation::Planner) {
        return;
    }
    let moves = scene.groups.iter().map(|group| {
        (group.navigation == Navigation::Planner)
            .then(|| Moves::new(&scene.repertoire.with_costs(&group.costs)))
    });
    app.insert_resource(Repertoires(moves.collect()))
        .insert_resource(Records::new(&scene))
        .add_state::<Actor>()
        .snapshot_resource::<Records>(|_| 0)
        .add_props(report::props)
        .add_figures(report::figures)
        .add_inspection(report::inspect)
        .add_systems(Step, initialise.in_set(Phase::Initialise))
        .add_systems(Step, replan::plan.in_set(Router::Planner))
        .add_systems(Step, actor::perform.in_set(Phase::Perform));
}

/// The moves of each group of actors.
#[derive(Resource)]
struct Repertoires(Vec<Option<Moves>>);

fn initialise(
    mut commands: Commands,
    newcomers: Res<Newcomers>,
    repertoires: Res<Repertoires>,
    people: Query<(Entity, &Person)>,
) {
    for (entity, person) in people.iter_many(newcomers.iter()) {
        if repertoires.0[person.group as usize].is_some() {
            commands.entity(entity).insert(Actor::default());
        }
    }
}
