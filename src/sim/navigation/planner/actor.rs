//! An actor's present plan, and the playing of it.

use std::sync::Arc;

use bevy::prelude::*;

use super::plan::{Outcome, Plan};
use super::report::Records;
use super::stage::Barrier;
use crate::geometry::mesh::{Crossing, Place};
use crate::geometry::track::Track;
use crate::model::random::Digest;
use crate::sim::people::{Carriage, Motion, Person, Target};
use crate::sim::site::Site;
use crate::sim::{Clock, Script};

#[derive(Component, Clone, Default)]
pub(super) struct Actor {
    /// The outcome of the last search, for as long as its target stands.
    pub errand: Option<Arc<Errand>>,
    /// Whether the plan moves them in this step.
    pub performing: bool,
}

pub(super) struct Errand {
    pub target: Target,
    pub plan: Plan,
    pub track: Track,
    /// Of the doors, exits and dangers that it was planned among.
    pub world: Digest,
    /// When to search again if nothing has changed.
    pub retry_at: f32,
}

impl Errand {
    pub fn is_under_way(&self, time: f32) -> bool {
        time < self.plan.last().until - 1e-3
    }
}

impl Plan {
    /// When it is worth searching again with the world as it was.
    pub(super) fn retry_at(&self, patience: f32) -> f32 {
        match self.outcome {
            Outcome::Partial if self.legs.len() > 1 => self.last().until - 1e-3,
            // Walls alone rule it out, and they do not move by themselves.
            Outcome::NoWay if self.expanded == 0 => f32::INFINITY,
            _ => self.last().until + patience,
        }
    }
}

pub(super) fn perform(
    (scene, site, clock): (Res<Script>, Res<Site>, Res<Clock>),
    mut records: ResMut<Records>,
    mut actors: Query<(&Person, &mut Actor, &mut Motion, &mut Carriage)>,
) {
    let time = clock.time_of(clock.tick + 1) as f32;
    for (person, mut actor, mut motion, mut carriage) in &mut actors {
        let Some(Errand { plan, .. }) = actor.errand.as_deref().filter(|_| actor.performing) else {
            continue;
        };
        let behaviours = &scene.repertoire.behaviours;
        let legs = &plan.legs[plan.leg_at(clock.time() as f32)..=plan.leg_at(time)];
        let playing = usize::from(legs[legs.len() - 1].behaviour);
        let may_pass = |crossing: Crossing| {
            let barrier = crossing
                .portal
                .gate
                .map_or(Barrier::Open, |gate| Barrier::of(&site, gate));
            legs.iter()
                .any(|leg| !barrier.stops(behaviours[usize::from(leg.behaviour)].span()))
        };
        let (at, heading) = plan.at(time);
        let trace = site.mesh().trace(motion.place, at, may_pass);
        if trace.arrived {
            let velocity = (at - motion.place.at) / clock.dt();
            *motion = Motion {
                place: Place {
                    cell: trace.cell,
                    at,
                },
                velocity,
                heading,
            };
            carriage.posture = behaviours[playing].posture;
            records.count_step(person.group, playing);
        } else {
            (actor.errand, motion.velocity) = (None, Vec2::ZERO);
        }
    }
}
