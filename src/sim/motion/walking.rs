//! The velocity that somebody wishes for, before ORCA keeps them from collisions.
//!
//! They veer towards emptier ground, walk as fast as the density ahead and the gap to the person in
//! front allow, and back off for one who has the right of way. Of two who walk alike only the one
//! behind waits for the other, so a doorway never locks.

use bevy::math::{FloatExt, Vec2};

use super::around::{Around, OPPOSED, Stance};
use super::walkers::{Felt, LONGEST_HELD, WEDGED_AFTER, Walker};
use crate::geometry::mesh::WALL_REACH;
use crate::geometry::orca::{MOST_WALLS, WallLimit, Wish};
use crate::model::parameters::Walking;
use crate::model::population::CORE;
use crate::model::random::Digest;
use crate::sim::people::Gait;
use crate::sim::perception::{Crowd, Member};
use crate::sim::site::Site;

/// The speed of backing off and of stepping aside, and the gap at which people start to.
const GIVING_SPEED: f32 = 0.5;
const GIVING_GAP: f32 = 0.45;
/// How much further back people stand from one who retreats, and how much of the call is lost as
/// each passes it on.
const RETREAT_ROOM: f32 = 0.25;
const RETREAT_FADING: f32 = 0.08;
/// The call of one who only steps back. It fades within a few people, or a packed crowd would keep
/// itself walking backwards.
const STEP_BACK: f32 = 3.5 * RETREAT_FADING;
/// The cosine and sine of the angle to either side at which people look for a freer lane.
const GLANCE: Vec2 = Vec2::new(0.94, 0.342);
/// The share of the speed that a wall allows at which people would change lane towards it.
const WALL_CAUTION: f32 = 0.15;

pub struct Walk<'a> {
    pub site: &'a Site,
    pub crowd: &'a Crowd,
    pub walkers: &'a [Walker],
    pub stances: &'a [Stance],
    pub rules: &'a Walking,
    pub time: f32,
    pub dt: f32,
}

/// A neighbour, as one person sees them.
struct Other<'a> {
    offset: Vec2,
    /// The sum of the two radii.
    bodies: f32,
    walker: &'a Walker,
    member: &'a Member,
}

impl Walk<'_> {
    /// What the person in a slot wishes for, and what they feel of the crowd.
    #[inline]
    pub fn wish(&self, slot: usize) -> (Wish, Felt) {
        let (own, walker) = (&self.crowd.members[slot], &self.walkers[slot]);
        if own.ghost || walker.gait == Gait::Scripted {
            return Default::default();
        }
        let mut wish = Wish { horizon: walker.manner.horizon, ..Wish::default() };
        let off_walls = self.heed_walls(own, walker, &mut wish);
        if walker.gait == Gait::Direct {
            wish.velocity = walker.intent.direction * walker.intent.effort * walker.speed;
            wish.top_speed = wish.velocity.length();
            return (wish, Felt::default());
        }
        let ahead = walker.intent.direction;
        let around = Around::new(self.crowd, self.stances, slot, walker);
        let (density, mut veer) = around.feel(ahead, self.rules);
        if walker.stride.thwarted > 0.5 * WEDGED_AFTER {
            // Somebody who gets nowhere tries one angle after another.
            let attempt = Digest(own.id.0.into()).with((self.time / WEDGED_AFTER) as u64);
            veer = f32::from(attempt.0 as i8) / 160.0;
        }
        let leaning = ahead + ahead.perp() * (veer + ahead.perp_dot(off_walls)).clamp(-1.0, 1.0);
        let eagerness = self.rules.eagerness * walker.stride.held / LONGEST_HELD;
        // Those who hold back leave a longer gap, which others step into.
        let reserve = 1.0 - walker.manner.push.min(0.0);
        let urge = (self.rules.urge * eagerness * (1.0 - density / self.rules.jam_density))
            .max(walker.manner.push * 0.5);
        let pace = self.rules.pace_at(density).lerp(1.0, urge.min(1.0));
        let speed = walker.speed * pace.min(walker.intent.effort);
        let may_owe_way = around.anyone_insists || ahead == Vec2::ZERO;
        let mut retreat = (around.retreat - RETREAT_FADING).max(0.0);
        let mut wanted = match may_owe_way.then(|| self.give_way(slot)).flatten() {
            Some(velocity) => {
                let is_cornered =
                    walker.stride.held >= LONGEST_HELD && own.clearance < 1.5 * own.radius;
                retreat = if is_cornered && around.oncoming_insists {
                    1.0
                } else {
                    retreat.max(STEP_BACK)
                };
                velocity
            }
            None => {
                let keenness = eagerness.max(0.6 * walker.manner.push);
                let per_time = 1.0 / (self.rules.time_gap * (1.0 - keenness) * reserve);
                let least = if around.leader_backs { -GIVING_SPEED } else { 0.0 };
                let room = if retreat > STEP_BACK { RETREAT_ROOM } else { 0.0 };
                let allowed = |direction| {
                    ((around.headway(direction, walker.manner.push, self.rules) - room) * per_time)
                        .max(least)
                };
                self.follow(leaning.normalize_or_zero(), speed, allowed, &wish)
            }
        };
        if own.clearance < own.radius * CORE - 0.005 {
            wanted += off_walls * GIVING_SPEED;
        }

        // People brake and dodge harder than they set off.
        let change = self.rules.acceleration * self.dt;
        let is_slowing = wanted.length_squared() < own.velocity.length_squared();
        wish.velocity =
            own.velocity.move_towards(wanted, if is_slowing { 2.0 * change } else { change });
        let dodging =
            (own.velocity.length() + 2.0 * change).min((walker.speed * 1.1).max(GIVING_SPEED));
        wish.top_speed = wish.velocity.length().max(dodging);
        wish.heeded = self.heeded(slot);
        (wish, Felt { density, retreat })
    }

    #[inline]
    fn others(&self, slot: usize) -> impl Iterator<Item = Other<'_>> {
        let own = &self.crowd.members[slot];
        self.crowd.near(slot).map(move |other| {
            let member = &self.crowd.members[other];
            Other {
                offset: member.place.at - own.place.at,
                bodies: own.radius + member.radius,
                walker: &self.walkers[other],
                member,
            }
        })
    }

    /// Walks as fast as those in front allow, and edges to the side where they allow more.
    #[inline(always)]
    fn follow(
        &self,
        direction: Vec2,
        speed: f32,
        allowed: impl Fn(Vec2) -> f32,
        wish: &Wish,
    ) -> Vec2 {
        let ahead = allowed(direction);
        if ahead >= speed {
            return direction * speed;
        }
        let glance = |side: f32| {
            let direction = direction * GLANCE.x + direction.perp() * (side * GLANCE.y);
            let walls = wish.walls[..usize::from(wish.wall_count)].iter();
            let by_walls =
                walls.map(|wall| wall.speed * WALL_CAUTION / direction.dot(wall.towards).max(1e-3));
            by_walls.fold(allowed(direction).min(speed), f32::min)
        };
        let gain = (glance(1.0) - glance(-1.0)) / speed.max(0.3) * self.rules.overtaking;
        (direction + direction.perp() * gain.clamp(-0.6, 0.6)).normalize_or_zero() * ahead
    }

    /// The velocity with which somebody makes way, if they are in the way of one who comes first.
    #[inline(never)]
    fn give_way(&self, slot: usize) -> Option<Vec2> {
        let own = self.walkers[slot].intent;
        let stands_about = own.direction == Vec2::ZERO;
        let mut close = self.others(slot).take_while(|other| other.offset.length_squared() < 1.5);
        close.find_map(|other| {
            let (theirs, stride) = (other.walker.intent.direction, other.walker.stride);
            let is_due_way = stands_about || self.comes_first(&other, slot);
            if other.walker.intent.effort == 0.0 || !is_due_way {
                return None;
            }
            let touches = other.offset.length_squared() < (other.bodies * 0.9).powi(2);
            if stride.thwarted > WEDGED_AFTER && touches && stride.pressing.dot(other.offset) < 0.0
            {
                return Some(
                    (-other.offset.normalize_or_zero() - own.direction * 0.7) * 0.5 * GIVING_SPEED,
                );
            }
            let is_stuck =
                own.direction.dot(theirs) < OPPOSED && stride.held > self.rules.give_way_after;
            let (along, aside) = (-theirs.dot(other.offset), -theirs.perp_dot(other.offset));
            let is_in_way =
                along > 0.0 && along < other.bodies + GIVING_GAP && aside.abs() < other.bodies;
            let sideways = theirs.perp() * 1f32.copysign(aside);
            (is_in_way && (stands_about || is_stuck)).then(|| {
                (sideways * 0.8 + theirs * if stands_about { 0.1 } else { 0.6 }) * GIVING_SPEED
            })
        })
    }

    /// This orders everyone, so among people who block each other one always goes first.
    #[inline]
    fn comes_first(&self, other: &Other, slot: usize) -> bool {
        let own = (self.walkers[slot].intent.remaining, self.crowd.members[slot].id);
        (other.walker.intent.remaining, other.member.id) < own
    }

    #[inline]
    fn heeded(&self, slot: usize) -> u64 {
        let (own, manner) = (self.crowd.members[slot].place.at, self.walkers[slot].manner);
        let list = self.crowd.neighbours.list(slot);
        let mut count = list.len().min(manner.neighbours.into());
        if self.crowd.vicinities[slot].known > manner.sight {
            let in_sight = |&other: &u32| {
                self.crowd.members[other as usize].place.at.distance_squared(own)
                    <= manner.sight * manner.sight
            };
            count = list[..count].partition_point(in_sight);
        }
        self.crowd.unobstructed(slot) & ((1 << count) - 1)
    }

    /// Limits the wish by the nearest walls, and gives the push away from those that are too near.
    #[inline]
    fn heed_walls(&self, own: &Member, walker: &Walker, wish: &mut Wish) -> Vec2 {
        let (core, comfort) = (own.radius * CORE, own.radius + self.rules.wall_margin);
        let horizon = self.rules.wall_horizon.max(self.dt);
        let reach = comfort.max(core + walker.speed * 1.1 * horizon);
        let reach = reach.min(WALL_REACH);
        if own.clearance >= reach {
            return Vec2::ZERO;
        }
        let mut nearest = [(f32::INFINITY, Vec2::ZERO); MOST_WALLS];
        for wall in self.site.walls_near(own.place.cell) {
            if wall.closest(own.place.at).distance_squared(own.place.at) >= reach * reach {
                continue;
            }
            let (towards, distance) = self.site.towards(wall, own.place);
            // The pieces of one corner or one straight wall count once.
            let same = nearest
                .iter()
                .position(|&(_, other)| other.dot(towards) > 0.97)
                .unwrap_or(MOST_WALLS - 1);
            if distance < nearest[same].0 {
                nearest[same] = (distance, towards);
                nearest.sort_by(|a, b| a.0.total_cmp(&b.0));
            }
        }
        let mut push = Vec2::ZERO;
        for (distance, towards) in
            nearest.into_iter().take_while(|(distance, _)| distance.is_finite())
        {
            wish.walls[usize::from(wish.wall_count)] =
                WallLimit { towards, speed: (distance - core).max(0.0) / horizon };
            wish.wall_count += 1;
            push -= towards * ((comfort - distance) / comfort).max(0.0);
        }
        push
    }
}
