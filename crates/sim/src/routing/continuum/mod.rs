//! Continuum Crowds (Treuille, Cooper and Popović, 2006): one potential field for each shared goal.
//!
//! A few times a second the crowd is splatted onto a grid, which gives speeds and costs, and a
//! potential is marched out from each goal. In every beat, people walk down theirs.

mod basis;
mod cost;
mod discomfort;
mod follow;
mod goal;
mod grid;
mod march;
mod overlay;
mod solution;
mod splat;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use throng_model::population::CORE;
use throng_scene::navigation::Navigation;

use super::{Router, Subgoal};
use crate::behaviour::{Activity, Headway};
use crate::perception::{Crowd, KnownBlockages};
use crate::prelude::*;
use crate::world::people::{
    Body, Conditions, Destination, Gait, Locomotion, Person, ServedAt, StallTimers,
};
use crate::world::site::Site;
use crate::world::{ActiveScene, BeatClock, GRAIN, HooksApp, Phase, SnapshotApp, StateApp, Step};
use solution::{FieldInputs, Solution};

/// Bodies that only press on can wedge in an arch. Held up for the first many seconds, people take
/// turns as others do, until that has fallen to the second.
const STUCK: f32 = 3.0;
const FREED: f32 = 1.0;
/// A field feeds a door more evenly than people do. Within this many metres of one, a time gap
/// longer by this factor gives the measured flow.
const DOORWAY: f32 = 3.0;
const DOORWAY_GAP: f32 = 1.15;

pub(super) fn plugin(app: &mut App) {
    let groups = &app.world().resource::<ActiveScene>().groups;
    if groups.iter().any(|group| group.navigation.is_continuum()) {
        app.register_required_components::<Person, Misled>()
            .add_rare_state::<Misled>()
            .init_resource::<Latest>()
            .snapshot_resource::<Latest>(|latest| {
                latest.0.as_ref().map_or(0, |solution| solution.size())
            })
            .add_fields(overlay::fields)
            .add_scenery(overlay::paint)
            .add_systems(Step, solve.in_set(Phase::Load))
            .add_systems(Step, (solve, guide).chain().in_set(Router::Continuum));
    }
}

/// The fields that people follow until the next are solved.
#[derive(Resource, Clone, Default)]
struct Latest(Option<Arc<Solution>>);

fn solve(around: FieldInputs, mut latest: ResMut<Latest>) {
    let mut followers = BTreeMap::new();
    for (person, activity) in &around.people {
        if let Destination::Target(target) = activity.destination()
            && around.scene.groups[person.group as usize].navigation.is_continuum()
        {
            *followers.entry(target).or_default() += 1;
        }
    }
    if !latest.0.as_ref().is_some_and(|solution| solution.serves(&around, &followers)) {
        latest.0 = Some(Arc::new(Solution::new(&around, &followers, latest.0.as_deref())));
    }
}

/// A destination towards which the field has got somebody nowhere. It knows nothing of the width
/// of a body, so they find the rest of their way by themselves.
#[derive(Component, Clone, Copy, Default, PartialEq, Serialize)]
struct Misled(Option<Destination>);

type Guided = (
    Entity,
    &'static Person,
    &'static Body,
    (&'static StallTimers, &'static Headway, &'static ServedAt, &'static KnownBlockages),
    (&'static mut Locomotion, &'static mut Conditions, &'static mut Misled),
    &'static Activity,
    &'static mut Subgoal,
);

/// Those whom no field leads anywhere are left to find their own way.
fn guide(
    (scene, site, crowd, latest): (Res<ActiveScene>, Res<Site>, Res<Crowd>, Res<Latest>),
    clock: Res<BeatClock>,
    mut people: Query<Guided>,
) {
    let Some(solution) = &latest.0 else { return };
    let mut followers = Vec::new();
    for (
        entity,
        person,
        body,
        (timers, headway, served, known),
        (mut locomotion, mut conditions, mut misled),
        activity,
        subgoal,
    ) in &mut people
    {
        let navigation = scene.groups[person.group as usize].navigation;
        // One field serves a whole crowd, and it may lead over steps.
        let needs_own_way = body.aid.is_some() || body.wheelchair && !site.plan.stairs.is_empty();
        let walks = matches!(locomotion.gait, Gait::Avoiding | Gait::Unguarded);
        if navigation.is_continuum() && !needs_own_way && walks {
            let is_stuck =
                timers.held > if locomotion.gait == Gait::Unguarded { STUCK } else { FREED };
            locomotion.gait = Gait::Avoiding;
            let bound = Some(activity.destination());
            let is_misled = misled.0 == bound || headway.is_halted(served, clock.time());
            misled.0 = bound.filter(|_| is_misled);
            if is_misled || known.knows_of_deadly_air() || is_stuck && timers.thwarted > 0.0 {
                continue;
            }
            let slot = crowd.slot_of(entity);
            if site.ground.bottlenecks.any_within(site.spot(crowd.members[slot].place), DOORWAY) {
                conditions.gap = DOORWAY_GAP;
            }
            let is_alone = navigation == Navigation::Continuum && !is_stuck;
            followers.push((
                slot,
                is_alone,
                locomotion.into_inner(),
                activity.destination(),
                subgoal.into_inner(),
            ));
        }
    }
    followers.into_par_iter().with_min_len(GRAIN).for_each(
        |(slot, is_alone, locomotion, destination, subgoal)| {
            let Destination::Target(target) = destination else {
                return;
            };
            let Some(found) = solution.intent(&site, target, crowd.members[slot].place, is_alone)
            else {
                return;
            };
            let mut intent = found;
            if is_alone {
                let velocity =
                    (found.direction * found.effort + parting(&crowd, slot)).clamp_length_max(1.0);
                (intent.direction, intent.effort) =
                    (velocity.normalize_or(found.direction), velocity.length());
                locomotion.gait = Gait::Unguarded;
            }
            subgoal.0 = Some(Destination::Steer(intent));
        },
    );
}

/// The paper's minimum distance: two whose bodies overlap move apart, each by a share of free speed.
#[inline]
fn parting(crowd: &Crowd, slot: usize) -> Vec2 {
    let own = &crowd.members[slot];
    let push = |other: usize| {
        let (other, offset) = (&crowd.members[other], own.place.at - crowd.members[other].place.at);
        let (distance, bodies) = (offset.length(), own.radius + other.radius);
        (distance < bodies)
            .then(|| offset / distance.max(1e-6) * (bodies - distance) / (bodies * (1.0 - CORE)))
    };
    crowd.near(slot).map_while(push).sum()
}
