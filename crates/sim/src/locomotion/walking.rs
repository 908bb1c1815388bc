//! Somebody's preferred velocity, before ORCA keeps them from collisions.
//!
//! They veer towards emptier ground, walk as fast as the density ahead and the gap to the person in
//! front allow, and back off for one who has the right of way. Of two who walk alike only the one
//! behind waits for the other, so a doorway never locks.

use glam::Vec2;
use throng_geometry::orca::Preference;
use throng_geometry::simd::{
    Flags, Floats, Instructions, LANES, Processor, Set, Vectors, lanes_of, per_lane, set_bits,
    with_lanes,
};
use throng_model::parameters::{Stairs, Walking};
use throng_model::population::CORE;

use super::around::{Around, Impression, Outlook, Stance};
use super::stall::LONGEST_HELD;
use super::walkers::Walker;
use super::yielding::WEDGED_AFTER;
use crate::perception::{Crowd, Member, Vicinity};
use crate::world::people::{Claim, Gait, Steering};
use crate::world::site::Site;

/// The speed of backing off and of stepping aside.
pub const GIVING_SPEED: f32 = 0.5;
/// Ground is open where no wall is within this many metres.
const OPEN_GROUND: f32 = 1.5;
/// The cosine and sine of the angle to either side at which people look for a freer lane.
const GLANCE: Vec2 = Vec2::new(0.94, 0.342);
/// The share of the speed that a wall allows at which people would change lane towards it.
const WALL_CAUTION: f32 = 0.15;

#[derive(Clone, Copy)]
pub struct Walk<'a> {
    pub site: &'a Site,
    pub crowd: &'a Crowd,
    pub walkers: &'a [Walker],
    pub stances: &'a [Stance],
    pub rules: &'a Walking,
    pub stairs: &'a Stairs,
    pub time: f32,
    pub dt: f32,
}

/// What somebody takes from the crowd in one step, and what they make of it.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Felt {
    pub preferred: Vec2,
    pub density: f32,
    pub claim: Option<Claim>,
    /// Whether they start to make way, or give that up, so that having been thwarted counts no more.
    pub tries_anew: bool,
    pub is_between_walls: bool,
}

/// Walkers in lanes, and what is around them.
struct Batch<'a, S: Set> {
    simd: Processor<S>,
    walk: &'a Walk<'a>,
    first: usize,
    members: &'a [Member; LANES],
    walkers: &'a [Walker; LANES],
    vicinities: &'a [Vicinity; LANES],
    around: &'a mut Around<S>,
    preferences: &'a mut [Preference],
}

impl Walk<'_> {
    /// Fills in blank preferences, and what people feel of the crowd, from slot `first` on.
    /// That is a multiple of the number of lanes.
    pub fn preferred(
        &self,
        first: usize,
        instructions: Instructions,
        preferences: &mut [Preference],
        felt: &mut [Felt],
    ) {
        with_lanes!(instructions, |simd| {
            let around = &mut Around::new(simd);
            let batches = preferences.chunks_mut(LANES).zip(felt.chunks_mut(LANES));
            for (first, (preferences, felt)) in (first..).step_by(LANES).zip(batches) {
                let members = &lanes_of(&self.crowd.members[first..]);
                let walkers = &lanes_of(&self.walkers[first..]);
                let vicinities = &lanes_of(&self.crowd.vicinities[first..]);
                Batch {
                    simd,
                    walk: self,
                    first,
                    members,
                    walkers,
                    vicinities,
                    around,
                    preferences,
                }
                .preferred(felt);
            }
        });
    }
}

impl<S: Set> Batch<'_, S> {
    #[inline(always)]
    fn preferred(&mut self, felt: &mut [Felt]) {
        let (simd, walk, members, walkers) = (self.simd, self.walk, self.members, self.walkers);
        let [east, north, radius, clearance] = simd.records(|lane| {
            let Member { velocity, radius, clearance, .. } = members[lane];
            [velocity.x, velocity.y, radius, clearance]
        });
        let [free_speed, push, trailing, _] = simd.records(|lane| {
            let Steering { speed, push, trailing, horizon, .. } = walkers[lane].steering;
            [speed, push, trailing, horizon]
        });
        let (velocity, change) = (Vectors::new(east, north), walk.rules.acceleration * walk.dt);
        // Those who stand about can reach no wall that they are not beside.
        let stands = simd.mask(|lane| walkers[lane].intent.direction == Vec2::ZERO);
        let fastest =
            stands.pick(free_speed.lowered_to(velocity.length() + 2.0 * change), free_speed);
        let off_walls =
            walk.limit_by_walls(simd, members, [radius, clearance, fastest], self.preferences);
        let (wanted, impression) = self.want([radius, free_speed, push, trailing], off_walls);
        felt.fill(Felt::default());
        let wanted = self.give_way(wanted, &impression, felt);
        let is_in_wall = clearance.below(radius * CORE - 0.005);
        let wanted = is_in_wall.pick_vectors(wanted + off_walls * simd.float(GIVING_SPEED), wanted);

        // People brake and dodge harder than they set off.
        let is_slowing = wanted.length_squared().below(velocity.length_squared());
        let attainable = velocity
            .move_towards(wanted, is_slowing.pick(simd.float(2.0 * change), simd.float(change)));
        let dodging = (velocity.length() + 2.0 * change)
            .lowered_to((free_speed * 1.1).floored_at(GIVING_SPEED));
        let top_speeds = attainable.length().raised_to(dodging).to_array();

        let is_unguarded = |walker: &Walker| walker.gait == Gait::Unguarded;
        let headway_speeds =
            if walkers.iter().any(is_unguarded) { self.headway_speeds() } else { [0.0; LANES] };
        let densities = impression.density.to_array();
        let attainable = attainable.to_array();
        for (lane, (preferred, felt)) in self.preferences.iter_mut().zip(felt).enumerate() {
            let Walker { intent, steering, gait, .. } = &walkers[lane];
            preferred.horizon = steering.horizon;
            match gait {
                _ if members[lane].ghost => *preferred = Preference::default(),
                Gait::Scripted => *preferred = Preference::default(),
                Gait::Direct => {
                    preferred.velocity = intent.direction * intent.effort * steering.speed;
                    preferred.top_speed = preferred.velocity.length();
                }
                Gait::Unguarded => {
                    let is_in_open = members[lane].clearance > OPEN_GROUND;
                    let streaming = if is_in_open { walk.rules.streaming } else { 0.0 };
                    let allowed = headway_speeds[lane] + streaming * steering.speed;
                    preferred.top_speed = allowed.min(intent.effort * steering.speed);
                    preferred.velocity = intent.direction * preferred.top_speed;
                }
                Gait::Avoiding | Gait::Carried => {
                    (preferred.velocity, preferred.top_speed) =
                        (attainable[lane], top_speeds[lane]);
                    preferred.selected =
                        walk.selected(self.first + lane, steering, &self.vicinities[lane]);
                    felt.density = densities[lane];
                }
            }
            (felt.preferred, felt.is_between_walls) =
                (preferred.velocity, preferred.wall_count > 1);
        }
    }

    #[inline(always)]
    fn gaps(&self) -> Floats<S> {
        self.simd.floats(|lane| self.walkers[lane].gap.max(1.0))
    }

    /// The speeds at which they would keep the time gap, straight along their intents.
    #[inline(always)]
    fn headway_speeds(&self) -> [f32; LANES] {
        let following = Following { per_time: 1.0 / (self.gaps() * self.walk.rules.time_gap) };
        let ahead = self.simd.vectors(|lane| self.walkers[lane].intent.direction);
        following.speed(self.around.headway(ahead)).to_array()
    }

    /// The velocities that they would take at once, and their impression of the crowd.
    #[inline(always)]
    fn want(
        &mut self,
        [radius, free_speed, push, trailing]: [Floats<S>; 4],
        off_walls: Vectors<S>,
    ) -> (Vectors<S>, Impression<S>) {
        let (simd, rules, members, walkers) =
            (self.simd, self.walk.rules, self.members, self.walkers);
        let held = simd.floats(|lane| walkers[lane].timers.held);
        let cutting = (-trailing).floored_at(0.0);
        let (ahead, effort, remaining) = Walker::intents(simd, walkers);
        let tread = simd.floats(|lane| walkers[lane].tread);
        let on_stairs = |there: f32, elsewhere: f32| {
            tread.exceeds(0.0).pick(simd.float(there), simd.float(elsewhere))
        };
        let stairs = self.walk.stairs;
        let packing = simd
            .floats(|lane| 2.0 * walkers[lane].timers.density / rules.packed - 1.0)
            .floored_at(0.0)
            .capped_at(1.0);
        let widening =
            packing * (1.0 - push.floored_at(0.0)) * (rules.packed_lane_width - rules.lane_width);
        let own = Outlook {
            at: simd.vectors(|lane| members[lane].place.at),
            ahead,
            radius,
            push,
            // Three or more could wait for each other in a ring, so one who has waited long heeds
            // only those with less far to go.
            follows_below: held.is_under(LONGEST_HELD).pick(simd.float(f32::INFINITY), remaining),
            rank: simd.floats(|lane| walkers[lane].rank()),
            reserve: (tread * stairs.treads_apart - rules.standstill).floored_at(0.0),
            lane_width: tread
                .exceeds(0.0)
                .pick(simd.float(stairs.lane_width), widening + rules.lane_width)
                * (1.0 - cutting * rules.cutting_in),
        };
        let in_view = Flags::new(simd, per_lane(|lane| self.vicinities[lane].unobstructed));
        let mut impression = self.around.take_in(self.walk, self.first, &own, in_view);
        // People form a file to get through those who come against them.
        let tailing = trailing.floored_at(0.0).only(impression.meets_anyone);
        impression.veer = impression.veer * (1.0 - (cutting + tailing) * rules.steadiness);
        if tailing.exceeds(0.0).any() {
            impression.veer =
                impression.veer + self.around.file(own.ahead) * tailing * rules.filing;
        }
        // One who is wedged stops making for emptier ground, which may be a wall.
        let freedom =
            simd.floats(|lane| (1.0 - walkers[lane].timers.thwarted / WEDGED_AFTER).max(0.0));
        let veer = impression.veer * freedom + own.ahead.perp_dot(off_walls);
        let leaning = own.ahead + own.ahead.perp() * veer.floored_at(-1.0).capped_at(1.0);

        let (eagerness, density) =
            (on_stairs(0.0, rules.eagerness) * held / LONGEST_HELD, impression.density);
        let urge = (rules.urge * eagerness * (1.0 - density / rules.jam_density))
            .raised_to(own.push * 0.5);
        let densities = (density * on_stairs(stairs.crowding, 1.0)).to_array();
        let pace = simd.floats(|lane| rules.pace_at(densities[lane]));
        let pace = pace + (1.0 - pace) * urge.capped_at(1.0);
        let speed = free_speed * pace.lowered_to(effort);

        let keenness = eagerness.raised_to(0.6 * own.push);
        // Those who hold back leave a longer gap, which others step into.
        let reserve = (1.0 - own.push.capped_at(0.0)) * self.gaps();
        let following = Following {
            per_time: 1.0
                / (on_stairs(stairs.time_gap, rules.time_gap) * (1.0 - keenness) * reserve),
        };
        (self.follow(leaning.normalize_or_zero(), speed, &following), impression)
    }

    /// Walks as fast as those in front allow, and edges to the side where they allow more.
    #[inline(always)]
    fn follow(&self, direction: Vectors<S>, speed: Floats<S>, rule: &Following<S>) -> Vectors<S> {
        let ahead = rule.speed(self.around.headway(direction));
        let is_slowed = ahead.below(speed);
        if !is_slowed.any() {
            return direction * speed;
        }
        let forward = direction * self.simd.float(GLANCE.x);
        let sideways = direction.perp() * self.simd.float(GLANCE.y);
        let left = self.glance(forward + sideways, rule).lowered_to(speed);
        let right = self.glance(forward - sideways, rule).lowered_to(speed);
        let gain = (left - right) / speed.floored_at(0.3) * self.walk.rules.overtaking;
        let edging = direction + direction.perp() * gain.floored_at(-0.6).capped_at(0.6);
        is_slowed.pick_vectors(edging.normalize_or_zero() * ahead, direction * speed)
    }

    /// The speed that people and walls would allow in another direction.
    #[inline(always)]
    fn glance(&self, direction: Vectors<S>, rule: &Following<S>) -> Floats<S> {
        let speed = rule.speed(self.around.headway(direction));
        if self.preferences.iter().all(|preferred| preferred.wall_count == 0) {
            return speed;
        }
        let (directions, mut speeds) = (direction.to_array(), speed.to_array());
        for (lane, preferred) in self.preferences.iter().enumerate() {
            for wall in preferred.walls() {
                let closing = directions[lane].dot(wall.towards).max(1e-3);
                speeds[lane] = speeds[lane].min(wall.speed * WALL_CAUTION / closing);
            }
        }
        self.simd.load_floats(&speeds)
    }

    /// Changes the velocities of those who must make way, and notes the claims that people hold.
    #[inline(always)]
    fn give_way(
        &self,
        wanted: Vectors<S>,
        impression: &Impression<S>,
        felt: &mut [Felt],
    ) -> Vectors<S> {
        let is_concerned = self.simd.mask(|lane| {
            let Walker { intent, timers, .. } = &self.walkers[lane];
            intent.direction == Vec2::ZERO || timers.claim.is_some()
        }) | impression.anyone_insists;
        if !is_concerned.any() {
            return wanted;
        }
        let (mut wanted, owed) = (wanted.to_array(), impression.owed.to_array());
        let hindered = impression.hindered.to_array();
        for lane in set_bits(is_concerned.bits().into()) {
            let walks = matches!(self.walkers[lane].gait, Gait::Avoiding | Gait::Carried);
            if let Some(felt) = felt.get_mut(lane).filter(|_| walks) {
                let velocity =
                    self.walk.give_way(self.first + lane, owed[lane], hindered[lane], felt);
                wanted[lane] = velocity.unwrap_or(wanted[lane]);
            }
        }
        self.simd.vectors(|lane| wanted[lane])
    }
}

/// How a gap to the one in front limits speed.
struct Following<S: Set> {
    per_time: Floats<S>,
}

impl<S: Set> Following<S> {
    #[inline(always)]
    fn speed(&self, headway: Floats<S>) -> Floats<S> {
        (headway * self.per_time).floored_at(0.0)
    }
}
