//! An actor's present plan, and the playing of it.

use std::sync::Arc;

use throng_geometry::mesh::{Crossing, Place};
use throng_model::frame::Posture;
use throng_model::population::CORE;
use throng_model::random::Digest;

use super::obstacles::Barrier;
use super::plan::{Leg, Outcome, Plan};
use super::report::Records;
use crate::behaviour::Companion;
use crate::hazard::Exposure;
use crate::perception::Crowd;
use crate::prelude::*;
use crate::world::people::{
    Intent, Locomotion, Motion, Person, StallTimers, Steering, Stride, Target,
};
use crate::world::site::{Site, Spot};
use crate::world::{ActiveScene, BeatClock, Clock};

/// Held up for this many seconds, an actor plans again; for the next, they walk on as others do.
const RETHINK: f32 = 0.5;
const PATIENCE: f32 = 4.0;

/// Only people within this many metres at the start of a beat can be touched by its end.
const AROUND: f32 = 2.5;

/// A spot this many metres on is clear of the door that an actor stands at.
const CLEAR_OF_DOOR: f32 = 1.5;

/// Kept between cores, so that rounding cannot show them overlapping.
const SKIN: f32 = 0.002;

#[derive(Component, Clone, Default, Serialize)]
pub(super) struct Actor {
    /// The outcome of the last search, for as long as its target stands.
    pub assignment: Option<Arc<Assignment>>,
    /// Whether the plan moves them in this beat.
    pub performing: bool,
    /// For how many seconds somebody has been in their way.
    pub held: f32,
}

#[derive(Serialize)]
pub(super) struct Assignment {
    pub target: Target,
    pub plan: Plan,
    /// Of the doors, exits, escalators and dangers that it was planned among.
    pub world: Digest,
    /// When to search again if nothing has changed.
    pub retry_at: f32,
    /// While they wait their turn at a door on the plan's way, a spot beyond it.
    pub beyond_door: Option<Spot>,
}

impl Assignment {
    fn put_off(&self, seconds: f32) -> Self {
        let mut plan = self.plan.clone();
        plan.legs.iter_mut().for_each(|leg| leg.until += seconds);
        Self { plan, retry_at: self.retry_at + seconds, ..*self }
    }

    /// The same assignment, put off by a step that the actor could not take.
    fn held_up(&self, now: f32, dt: f32, held: f32) -> Self {
        match held < PATIENCE {
            true => Self { retry_at: self.retry_at.min(now + RETHINK), ..self.put_off(dt) },
            false => self.set_aside(now),
        }
    }

    /// With no plan for a while, during which the actor walks as others do.
    pub fn set_aside(&self, now: f32) -> Self {
        let legs = vec![Leg { until: now, ..self.plan.legs[0] }];
        let plan = Plan { outcome: Outcome::Complete, legs, ..self.plan.clone() };
        Self { plan, retry_at: now + PATIENCE, beyond_door: None, ..*self }
    }

    /// Set aside at a door. Their own way might lead elsewhere, and the next plan back again.
    fn queuing(&self, now: f32, from: Vec2) -> Self {
        let mut onward = self.plan.legs[self.plan.leg_at(now)..].iter().map(|leg| leg.to);
        let beyond_door = onward.find(|to| to.at.distance(from) > CLEAR_OF_DOOR);
        Self { beyond_door, ..self.set_aside(now) }
    }

    pub fn is_under_way(&self, time: f32) -> bool {
        time < self.plan.last().until - 1e-3
    }
}

impl Plan {
    /// When it is worth searching again with the world as it was.
    pub(super) fn retry_at(&self, patience: f32) -> f32 {
        match self.outcome {
            Outcome::Partial if self.legs.len() > 1 => self.last().until - 1e-3,
            // Another partial plan would only lead back here, from wherever they have walked to.
            Outcome::Partial => f32::INFINITY,
            // Walls alone rule it out, and they do not move by themselves.
            Outcome::NoWay if self.expanded == 0 => f32::INFINITY,
            _ => self.last().until + patience,
        }
    }
}

type Performer<'a> = (
    &'a Person,
    &'a mut Actor,
    &'a mut Locomotion,
    &'a mut Intent,
    &'a mut StallTimers,
    (Option<&'a Exposure>, Option<&'a Companion>, &'a Steering),
);

/// Gives each actor a stride along their plan, after everybody else has chosen theirs.
pub(super) fn perform(
    (scene, site, clock, crowd): (Res<ActiveScene>, Res<Site>, Res<BeatClock>, Res<Crowd>),
    (steps, mut records): (Res<Clock>, ResMut<Records>),
    mut actors: Query<(Entity, Performer)>,
    mut motions: Query<(&mut Motion, &mut Stride)>,
) {
    let (now, next) = (clock.time() as f32, clock.time_of(clock.tick + 1) as f32);
    // Somebody may have gone down since the plans were made.
    let mut cast: Vec<_> = actors
        .iter_mut()
        .filter(|(_, (_, actor, locomotion, ..))| {
            actor.performing && locomotion.posture != Posture::Down
        })
        .collect();
    cast.sort_unstable_by_key(|(_, (person, ..))| person.id);
    for (
        entity,
        (
            person,
            mut actor,
            mut locomotion,
            mut intent,
            mut timers,
            (exposure, companion, steering),
        ),
    ) in cast
    {
        // Smoke, water and a party slow the playing of a plan as they slow a walk.
        let pace = exposure.map_or(1.0, Exposure::pace)
            * companion.map_or(1.0, |own| own.share_of(steering.speed));
        if pace < 1.0 {
            let lost = (1.0 - pace) * clock.dt();
            actor.assignment = actor.assignment.as_ref().map(|own| Arc::new(own.put_off(lost)));
        }
        let (Some(assignment), Ok((&(mut motion), _))) =
            (actor.assignment.clone(), motions.get(entity))
        else {
            continue;
        };
        let (plan, behaviours) = (&assignment.plan, &scene.repertoire.behaviours);
        let legs = &plan.legs[plan.leg_at(now)..=plan.leg_at(next)];
        let may_pass = |crossing: Crossing| {
            let barrier =
                crossing.portal.gate.map_or(Barrier::Open, |gate| Barrier::of(&site, gate));
            legs.iter().any(|leg| !barrier.stops(behaviours[usize::from(leg.behaviour)].span()))
        };
        let (at, heading) = plan.at(next);
        let trace = site.mesh().trace(motion.place, at, may_pass);
        let place = Place { cell: trace.cell, at };
        // Others make way for somebody who has long been held up and has the least way to go.
        let direction = (at - motion.place.at).normalize_or_zero();
        (*intent, timers.held) =
            (Intent { direction, effort: direction.length(), remaining: 0.0 }, PATIENCE);
        motion.velocity = Vec2::ZERO;
        let mut stride = Stride(None);
        if !trace.arrived {
            actor.assignment = None;
        } else if takes_a_turn(&site, motion.place, at) {
            actor.assignment = Some(Arc::new(assignment.queuing(now, motion.place.at)));
        } else if presses_on_anyone(&crowd, &motions, entity, motion.place.at, site.spot(place)) {
            actor.held += clock.dt();
            actor.assignment = Some(Arc::new(assignment.held_up(now, clock.dt(), actor.held)));
        } else {
            let playing = usize::from(plan.legs[plan.leg_at(next)].behaviour);
            (motion.velocity, motion.heading) = ((at - motion.place.at) / clock.dt(), heading);
            stride.0 = Some(place);
            locomotion.posture = behaviours[playing].posture;
            actor.held = if direction == Vec2::ZERO { actor.held } else { 0.0 };
            for step in 1..=steps.steps_in(clock.dt()) {
                let leg = &plan.legs[plan.leg_at(steps.time_of(steps.tick + step) as f32)];
                records.count_step(person.group, leg.behaviour.into());
            }
        }
        let mut own = motions.get_mut(entity).expect("it was just read");
        (*own.0, *own.1) = (motion, stride);
    }
}

/// Whether a step passes a closed door or a limit on flow, where an actor waits as others do.
fn takes_a_turn(site: &Site, from: Place, to: Vec2) -> bool {
    let is_free = |crossing: Crossing| {
        let is_closed = crossing.portal.gate.is_some_and(|gate| site.is_closed(gate));
        !is_closed
            && site.ground.bottlenecks.at(crossing).is_none_or(|at| at.flow_limit(site).is_none())
    };
    !site.mesh().trace(from, to, is_free).arrived
}

/// Whether a step would press anybody past their core.
fn presses_on_anyone(
    crowd: &Crowd,
    motions: &Query<(&mut Motion, &mut Stride)>,
    actor: Entity,
    from: Vec2,
    to: Spot,
) -> bool {
    let radius = crowd.members[crowd.slot_of(actor)].radius;
    let mut others = crowd
        .within(to, AROUND)
        .map(|slot| &crowd.members[slot])
        .filter(|other| other.entity != actor);
    others.any(|other| {
        let start = other.place.at;
        let end = motions.get(other.entity).ok().and_then(|(_, stride)| stride.0);
        let (end, cores) = (end.map_or(start, |end| end.at), (radius + other.radius) * CORE + SKIN);
        let presses = |at: Vec2, own: Vec2| at.distance(own) < at.distance(from).min(cores);
        presses(end, to.at) || presses(start.midpoint(end), from.midpoint(to.at))
    })
}
