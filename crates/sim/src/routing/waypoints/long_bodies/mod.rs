//! The way of a bed. The waypoint graph proposes one for a disc of its width, and that is then tried
//! pose by pose. Where it is too tight, they learn so, and the graph proposes another.

mod manoeuvre;

use std::sync::Arc;

use throng_geometry::mesh::Pose;

use super::cache::{FieldCache, Key};
use super::route::navigate;
use crate::behaviour::Activity;
use crate::perception::{Blockage, KnownBlockages};
use crate::prelude::*;
use crate::routing::{Router, Subgoal};
use crate::world::people::{
    Body, Conditions, Destination, Intent, LongBody, Motion, Reasons, Target,
};
use crate::world::site::{Site, Spot};
use crate::world::{BeatClock, StateApp, Step};
use manoeuvre::Outcome;

/// It has passed a pose that is this many metres away, and is steered at the next.
const PASSED: f32 = 0.45;
/// Its way is tried again once it has been pushed this many metres off, or has had none for this many seconds.
const ASTRAY: f32 = 1.2;
const RETRY_AFTER: f32 = 2.0;
/// In radians a second. It all but stops while it has this many radians left to turn.
const TURNING: f32 = 0.8;
const SHARP: f32 = 0.9;

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<LongBody, Course>()
        .add_state::<Course>()
        .add_systems(Step, steer.in_set(Router::LongBodies))
        .add_systems(
            Step,
            add_the_rest.after(navigate).before(super::formation::defer).in_set(Router::Navmesh),
        );
}

#[derive(Component, Clone, Debug, Default, Serialize)]
struct Course {
    /// The target and the last blockage that it was found for.
    basis: Option<(Target, Option<u32>)>,
    /// Each with its axis, and the metres from there on.
    poses: Arc<[(Spot, Vec2, f32)]>,
    passed: usize,
    /// With no poses, the step at which it is looked for again.
    next_search: u64,
}

type Wheeled<'a> = (
    (&'a Body, &'a Motion, &'a Activity),
    (&'a mut LongBody, &'a mut Course, &'a mut Subgoal, &'a mut Conditions),
    (&'a mut KnownBlockages, &'a mut Reasons),
);

fn steer(
    (site, clock, parameters): (Res<Site>, Res<BeatClock>, Res<Tuning>),
    mut cache: ResMut<FieldCache>,
    mut people: Query<Wheeled>,
) {
    for (
        (body, motion, activity),
        (mut long, mut course, mut subgoal, mut conditions),
        (mut known, mut reasons),
    ) in &mut people
    {
        let (pose, destination) =
            (Pose { place: motion.place, axis: long.axis }, activity.destination());
        let Destination::Target(target) = destination else {
            *course = Course::default();
            long.trail(&site, motion, clock.dt());
            continue;
        };
        if course.basis != Some((target, known.blocked_at)) || course.is_left(motion.place.at) {
            *course = Course { basis: Some((target, known.blocked_at)), ..Default::default() };
        }
        if course.poses.is_empty() && clock.tick >= course.next_search {
            let guide = cache.prepared(&site, Key::new(destination, body, &known, &parameters));
            course.next_search = clock.tick + clock.beats_in(RETRY_AFTER);
            match manoeuvre::search(&guide, pose, long.half) {
                Outcome::Fits(poses) => course.poses = poses.into(),
                Outcome::NoWay => {}
                Outcome::TooTight(spot) => {
                    known.learn(Blockage::too_tight(spot));
                    known.blocked_at = Some(clock.tick as u32);
                    let at = throng_model::shape::Point::from(site.plan.global(spot.at));
                    reasons.note(
                        clock.time(),
                        format!("too tight for a bed at {at}: looking for another way"),
                    );
                    subgoal.0 = Some(Destination::Nowhere);
                }
            }
        }
        match course.advance(motion.place.at) {
            Some((aim, axis)) => {
                conditions.pace *= (1.2 - long.turn_to(axis, clock.dt()) / SHARP).clamp(0.1, 1.0);
                subgoal.0 = subgoal.0.or(Some(Destination::Through(aim)));
            }
            None => long.trail(&site, motion, clock.dt()),
        }
    }
}

impl Course {
    fn is_left(&self, at: Vec2) -> bool {
        self.passed + 1 < self.poses.len() && self.poses[self.passed].0.at.distance(at) > ASTRAY
    }

    /// The spot to steer at, and the axis to take. None at the end, from where the plain route serves.
    fn advance(&mut self, at: Vec2) -> Option<(Spot, Vec2)> {
        let distance = |index: usize| self.poses[index].0.at.distance(at);
        // They are taken strictly in turn, as a tight corner may need it to back up.
        while self.passed + 1 < self.poses.len()
            && distance(self.passed + 1) < distance(self.passed).max(PASSED)
        {
            self.passed += 1;
        }
        Some((self.poses.get(self.passed + 1)?.0, self.poses[self.passed].1))
    }
}

impl LongBody {
    /// Turns it the shorter way towards lying along `axis`, and gives the radians that are left.
    fn turn_to(&mut self, axis: Vec2, dt: f32) -> f32 {
        let axis = axis * axis.dot(self.axis).signum();
        let angle = libm::atan2f(self.axis.perp_dot(axis), self.axis.dot(axis));
        let (sine, cosine) = libm::sincosf(angle.clamp(-TURNING * dt, TURNING * dt));
        self.axis = self.axis.rotate(Vec2::new(cosine, sine)).normalize();
        angle.abs()
    }

    /// With no course, it swings into line with its motion, as far as the walls let it.
    fn trail(&mut self, site: &Site, motion: &Motion, dt: f32) {
        if motion.velocity.length() > 0.2 {
            let wanted = Pose { place: motion.place, axis: motion.velocity.normalize() };
            if let Some(pose) = site.mesh().fit(wanted, self.half) {
                self.turn_to(pose.axis, dt);
            }
        }
    }
}

/// The right of way goes by the whole way that is left, and not by that to the next pose.
fn add_the_rest(mut people: Query<(&Course, &mut Intent)>) {
    for (course, mut intent) in &mut people {
        if course.passed + 1 < course.poses.len() && intent.effort > 0.0 {
            intent.remaining = course.poses[course.passed].2;
        }
    }
}
