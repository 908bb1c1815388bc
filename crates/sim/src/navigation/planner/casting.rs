//! Deciding who needs a plan, and who is moved by theirs.

use std::sync::Arc;

use throng_geometry::track::{Ending, Track};
use throng_model::frame::Posture;

use super::actor::{Actor, Errand};
use super::report::{Records, describe};
use super::surroundings::Surroundings;
use crate::people::{Body, Carriage, Destination, Gait, Motion, Person, Reasons};
use crate::prelude::*;

type Cast<'a> = (
    &'a Person,
    &'a Body,
    &'a Motion,
    &'a mut Actor,
    &'a mut Destination,
    &'a mut Carriage,
    &'a mut Reasons,
);

/// Actors plan in order of id, each around the plans that the others have by then.
pub(super) fn plan(
    around: Surroundings,
    mut records: ResMut<Records>,
    mut actors: Query<Cast>,
    crowd: Query<(&Motion, &Body, &Carriage), Without<Actor>>,
) {
    let (now, world) = (around.clock.time() as f32, around.digest());
    let mut cast: Vec<_> = actors.iter_mut().collect();
    cast.sort_unstable_by_key(|(person, ..)| person.id);
    let mut wants = Vec::new();
    for (_, _, _, actor, destination, carriage, _) in &mut cast {
        let target = match **destination {
            Destination::Target(target) if carriage.posture != Posture::Down => Some(target),
            _ => None,
        };
        let is_in_a_tight_spot =
            matches!(carriage.posture, Posture::Duck | Posture::Crawl | Posture::Jump);
        if target.is_none() && !is_in_a_tight_spot {
            actor.errand = None;
        }
        let is_good = |target, errand: &Errand| {
            errand.target == target && errand.world == world && now < errand.retry_at
        };
        wants.push(target.filter(|&target| {
            !actor.errand.as_ref().is_some_and(|errand| is_good(target, errand))
        }));
    }
    for index in 0..cast.len() {
        let Some(target) = wants[index].take() else {
            continue;
        };
        let others = cast.iter().zip(&wants).enumerate().filter(|&(other, _)| other != index);
        let tracks =
            others.filter_map(|(_, ((_, body, motion, actor, ..), wants))| match &actor.errand {
                Some(errand) if errand.is_under_way(now) => Some(errand.plan.track(body.radius)),
                _ => wants.map(|_| around.standing(motion, body, Ending::Leaves)),
            });
        let fallen = crowd.iter().filter(|(.., carriage)| carriage.posture == Posture::Down);
        let tracks: Vec<Track> = tracks
            .chain(fallen.map(|(motion, body, _)| around.standing(motion, body, Ending::Stays)))
            .collect();
        let (person, body, motion, actor, _, _, reasons) = &mut cast[index];
        let plan = around.search(person, body, motion, actor, target, &tracks);
        records.count_search(person.group, &plan);
        reasons.note(now.into(), describe(&plan, &around.scene.repertoire));
        let retry_at = plan.retry_at(around.parameters.planner.retry_after);
        actor.errand = Some(Arc::new(Errand { target, plan, world, retry_at }));
    }
    for (_, body, _, actor, destination, carriage, _) in &mut cast {
        take_over(actor, body, destination, carriage, now);
    }
}

/// Takes an actor out of the crowd's hands while they have a plan to play, and gives them back after.
fn take_over(
    actor: &mut Actor,
    body: &Body,
    destination: &mut Destination,
    carriage: &mut Carriage,
    now: f32,
) {
    let was_performing = actor.performing;
    actor.performing = actor.errand.as_ref().is_some_and(|errand| errand.is_under_way(now));
    if actor.performing {
        (*destination, carriage.gait) = (Destination::Own, Gait::Scripted);
        return;
    }
    if was_performing {
        actor.held = 0.0;
        carriage.gait = Gait::Avoiding;
        if carriage.posture != Posture::Down {
            carriage.posture = if body.wheelchair { Posture::Seated } else { Posture::Upright };
        }
    }
    if actor.errand.as_ref().is_some_and(|errand| !errand.plan.outcome.arrives()) {
        *destination = Destination::Nowhere;
    }
}
