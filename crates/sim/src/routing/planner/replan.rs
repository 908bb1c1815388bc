//! Deciding who needs a plan, and who is moved by theirs.

use std::sync::Arc;

use throng_geometry::track::{Ending, Track};
use throng_model::frame::Posture;

use super::actor::{Actor, Assignment};
use super::inputs::PlanningInputs;
use super::plan::Outcome;
use super::report::{Records, describe};
use crate::behaviour::Activity;
use crate::perception::KnownBlockages;
use crate::prelude::*;
use crate::routing::Subgoal;
use crate::world::people::{Body, Destination, Gait, Intent, Locomotion, Motion, Person, Reasons};

type Planner<'a> = (
    &'a Person,
    &'a Body,
    &'a Motion,
    &'a mut Actor,
    (&'a Activity, &'a Intent, &'a mut Subgoal, &'a KnownBlockages),
    &'a mut Locomotion,
    &'a mut Reasons,
);

/// Actors plan in order of id, each around the plans that the others have by then.
pub(super) fn plan(
    around: PlanningInputs,
    mut records: ResMut<Records>,
    mut actors: Query<Planner>,
    crowd: Query<(&Motion, &Body, &Locomotion), Without<Actor>>,
) {
    let (now, world) = (around.clock.time() as f32, around.digest());
    let mut cast: Vec<_> = actors.iter_mut().collect();
    cast.sort_unstable_by_key(|(person, ..)| person.id);
    let mut wants = Vec::new();
    for (_, body, motion, actor, (activity, .., known), locomotion, _) in &mut cast {
        let target = match activity.destination() {
            // Clips take no account of the air, or of helpers.
            _ if known.knows_of_deadly_air() || body.aid.is_some() => None,
            Destination::Target(target) if locomotion.posture != Posture::Down => Some(target),
            _ => None,
        };
        let is_in_a_tight_spot =
            matches!(locomotion.posture, Posture::Duck | Posture::Crawl | Posture::Jump);
        if target.is_none() && !is_in_a_tight_spot {
            actor.assignment = None;
        }
        let is_good = |target, assignment: &Assignment| {
            let is_past_door =
                assignment.beyond_door.is_some_and(|to| to.at.distance(motion.place.at) < 0.5);
            assignment.target == target
                && assignment.world == world
                && now < assignment.retry_at
                && !is_past_door
        };
        wants.push(target.filter(|&target| {
            !actor.assignment.as_ref().is_some_and(|assignment| is_good(target, assignment))
        }));
    }
    for index in 0..cast.len() {
        let Some(target) = wants[index].take() else {
            continue;
        };
        let others = cast.iter().zip(&wants).enumerate().filter(|&(other, _)| other != index);
        let tracks = others.filter_map(|(_, ((_, body, motion, actor, ..), wants))| {
            match &actor.assignment {
                Some(assignment) if assignment.is_under_way(now) => {
                    Some(assignment.plan.track(body.radius))
                }
                _ => wants.map(|_| around.standing(motion, body, Ending::Leaves)),
            }
        });
        let fallen = crowd.iter().filter(|(.., locomotion)| locomotion.posture == Posture::Down);
        let tracks: Vec<Track> = tracks
            .chain(fallen.map(|(motion, body, _)| around.standing(motion, body, Ending::Stays)))
            .collect();
        let (person, body, motion, actor, _, _, reasons) = &mut cast[index];
        let plan = around.search(person, body, motion, actor, target, &tracks);
        records.count_search(person.group, &plan);
        reasons.note(now.into(), describe(&plan, &around.scene.repertoire));
        let retry_at = plan.retry_at(around.parameters.planner.retry_after);
        let assignment = Assignment { target, plan, world, retry_at, beyond_door: None };
        actor.assignment = Some(Arc::new(assignment));
    }
    for (_, body, motion, actor, (_, intent, subgoal, _), locomotion, _) in &mut cast {
        if let Some(assignment) = &actor.assignment
            && assignment.is_under_way(now)
            && around.is_a_walk_in_a_crowd(&assignment.plan, motion)
        {
            actor.assignment = Some(Arc::new(assignment.set_aside(now)));
        }
        subgoal.0 = take_over(actor, body, **intent, locomotion, now).or(subgoal.0);
    }
}

/// Takes an actor out of the crowd's hands while they have a plan to play, and gives them back after.
/// Gives their subgoal, unless they walk as anybody does.
fn take_over(
    actor: &mut Actor,
    body: &Body,
    intent: Intent,
    locomotion: &mut Locomotion,
    now: f32,
) -> Option<Destination> {
    let was_performing = actor.performing;
    actor.performing =
        actor.assignment.as_ref().is_some_and(|assignment| assignment.is_under_way(now));
    if actor.performing {
        locomotion.gait = Gait::Scripted;
        return Some(Destination::Steer(intent));
    }
    if was_performing {
        actor.held = 0.0;
        locomotion.gait = Gait::Avoiding;
        if locomotion.posture != Posture::Down {
            locomotion.posture = if body.wheelchair { Posture::Seated } else { Posture::Upright };
        }
    }
    // Where no clips lead, an escalator or a lift may, or the way over somebody who is down.
    let thinks_on = actor.assignment.as_ref().is_some_and(|assignment| {
        assignment.plan.outcome == Outcome::Partial && assignment.plan.legs.len() > 1
    });
    let beyond_door = actor.assignment.as_ref().and_then(|assignment| assignment.beyond_door);
    thinks_on.then_some(Destination::Nowhere).or(beyond_door.map(Destination::Through))
}
