//! What walkers make of their nearest neighbours, one walker to a lane.

use glam::Vec2;
use throng_geometry::simd::{Flags, Floats, Ints, LANES, Mask, Processor, Set, Vectors, per_lane};
use throng_model::parameters::Walking;
use throng_model::population::CORE;

use super::walkers::Walker;
use super::walking::Walk;
use super::yielding::{GIVING_GAP, TOUCH};
use crate::perception::Member;

/// Directions with a lower cosine between them are opposed.
pub const OPPOSED: f32 = -0.3;
/// How far ahead, and how far aside, somebody oncoming makes a walker veer.
const ONCOMING: Vec2 = Vec2::new(3.0, 0.8);
/// How far ahead, and how far aside, somebody can be fallen in behind.
const FILE: Vec2 = Vec2::new(3.0, 1.0);
/// The parameters' distances are between two bodies of this radius.
const USUAL_RADIUS: f32 = 0.2;
const WALKING: f32 = 1.0;
const JOSTLING: f32 = 2.0;
/// How many of the nearest count.
const NEAREST: usize = 12;

/// Somebody as those around them see them.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Stance {
    /// Their position, and the direction of their intent.
    course: [f32; 4],
    /// Their radius, the metres that they have to go, the rank of the claim that they press, and how
    /// they press on: not at all, by `WALKING` or by `JOSTLING`.
    state: [f32; 4],
}

impl Stance {
    #[inline]
    pub fn new(member: &Member, walker: &Walker, rules: &Walking) -> Self {
        let (at, direction) = (member.place.at, walker.intent.direction);
        let claim = walker.claim(member.id, rules);
        let jostles = claim.is_some_and(|claim| claim.yields || walker.is_wedged());
        let presses =
            if jostles { JOSTLING } else { f32::from(walker.intent.effort > 0.0) * WALKING };
        let claim = claim.map_or(f32::INFINITY, |claim| claim.rank);
        Self {
            course: [at.x, at.y, direction.x, direction.y],
            state: [member.radius, walker.intent.remaining, claim, presses],
        }
    }
}

/// What about a walker decides how they take others.
#[derive(Clone, Copy)]
pub struct Outlook<S: Set> {
    pub at: Vectors<S>,
    pub ahead: Vectors<S>,
    pub radius: Floats<S>,
    pub push: Floats<S>,
    /// How much farther back than on the level they stop behind others.
    pub reserve: Floats<S>,
    /// Their place in the order of right of way.
    pub rank: Floats<S>,
    /// They wait only behind those who have fewer metres than this to go.
    pub follows_below: Floats<S>,
    /// As a share of two bodies' width.
    pub lane_width: Floats<S>,
}

/// What the neighbours amount to.
pub struct Impression<S: Set> {
    /// The density just ahead.
    pub density: Floats<S>,
    /// The tangent of the angle by which to veer left, for room and for the oncoming.
    pub veer: Floats<S>,
    /// Whether anyone walks against them.
    pub meets_anyone: Mask<S>,
    /// Whether anyone close by may be owed the way.
    pub anyone_insists: Mask<S>,
    /// A bit for each neighbour who may be, and for each in whose path they are.
    pub owed: Ints<S>,
    pub hindered: Ints<S>,
}

/// A neighbour, as far as the walker keeps their distance behind them.
#[derive(Clone, Copy)]
struct Leader<S: Set> {
    offset: Vectors<S>,
    /// How far aside they still block the way; zero for one who does not lead.
    width: Floats<S>,
    /// The distance at which the walker stops behind them.
    standoff: Floats<S>,
}

/// One row for each rank of neighbour. It is filled again for each batch of walkers.
pub struct Around<S: Set> {
    simd: Processor<S>,
    others: [[u32; LANES]; NEAREST],
    leaders: [Leader<S>; NEAREST],
    rows: usize,
}

impl<S: Set> Around<S> {
    #[inline(always)]
    pub fn new(simd: Processor<S>) -> Self {
        let zero = simd.float(0.0);
        let nobody = Leader { offset: Vectors::new(zero, zero), width: zero, standoff: zero };
        Self { simd, others: [[0; _]; _], leaders: [nobody; NEAREST], rows: 0 }
    }

    /// Looks at the neighbours of the people from slot `first` on, as far as they are `in_view`.
    #[inline(always)]
    pub fn take_in(
        &mut self,
        walk: &Walk,
        first: usize,
        own: &Outlook<S>,
        in_view: Flags<S>,
    ) -> Impression<S> {
        let (simd, Walk { crowd, stances, rules, .. }) = (self.simd, *walk);
        self.rows = in_view.end().min(NEAREST);
        let (slots, others) = (simd.counting_from(first as u32), &mut self.others[..self.rows]);
        crowd.neighbours.in_lanes(simd, slots.to_array(), stances.len() as u32 - 1, others);
        let (zero, never) = (simd.float(0.0), simd.mask(|_| false));
        let per_area = 1.0 / (rules.feel_radius * rules.feel_radius);
        let focus = own.ahead * simd.float(rules.look_ahead);
        let (mut weight, mut lean, mut dodge) = (zero, zero, zero);
        let (mut owed, mut hindered) = (simd.int(0), simd.int(0));
        let (mut insists, mut meets_anyone) = (never, never);
        for (rank, (others, leader)) in others.iter().zip(&mut self.leaders).enumerate() {
            let (others, is_seen) =
                (per_lane(|lane| &stances[others[lane] as usize]), in_view.at(rank));
            let [x, y, east, north] = simd.records(|lane| others[lane].course);
            let [radius, remaining, claim, presses] = simd.records(|lane| others[lane].state);
            let (offset, theirs) = (Vectors::new(x, y) - own.at, Vectors::new(east, north));
            let bodies = radius + own.radius;
            let opposed = theirs.dot(own.ahead).is_under(OPPOSED) & is_seen;
            // Seen from between their two directions, just one of a pair is in front.
            let is_in_front = offset.dot(theirs + own.ahead).exceeds(0.0);
            let walks = (east.abs() + north.abs()).exceeds(0.0) & is_seen;
            let leads = walks & !opposed & is_in_front & remaining.below(own.follows_below);
            let calm = bodies + (rules.standstill - 2.0 * USUAL_RADIUS);
            *leader = Leader {
                offset,
                width: (bodies * own.lane_width).only(leads),
                standoff: calm + (bodies * CORE - calm) * own.push + own.reserve,
            };

            let reach = bodies + GIVING_GAP;
            let comes_first = claim.is_under(f32::INFINITY) & claim.at_most(own.rank);
            insists =
                insists | (comes_first & offset.length_squared().below(reach * reach) & is_seen);

            let ahead_of_them = -theirs.dot(offset);
            let is_in_path = ahead_of_them.exceeds(0.0)
                & ahead_of_them.below(reach)
                & theirs.perp_dot(offset).abs().below(bodies);
            let is_jostled = presses.exceeds(WALKING)
                & offset.length_squared().below(bodies * bodies * (TOUCH * TOUCH));
            let bit = simd.int(1 << rank).only(is_seen);
            owed = owed | bit.only(comes_first & (is_in_path | is_jostled));
            hindered = hindered | bit.only(is_in_path & presses.exceeds(0.0));

            let (along, aside) = (offset.dot(own.ahead), own.ahead.perp_dot(offset));
            let nearness =
                (1.0 - (offset - focus).length_squared() * per_area).floored_at(0.0).only(is_seen);
            let threat = (1.0 - along * ONCOMING.x.recip()).floored_at(0.0)
                * (1.0 - aside.abs() * ONCOMING.y.recip()).floored_at(0.0);
            // Unless the other is well over to the preferred side, that side is taken.
            let side = aside + bodies * 0.5f32.copysign(rules.keep_right);
            weight = weight + nearness * nearness;
            lean = lean - nearness * aside;
            dodge = dodge - threat.times_sign(side).only(opposed & along.exceeds(0.0));
            meets_anyone = meets_anyone | opposed;
        }
        Impression {
            density: weight * (3.0 / std::f32::consts::PI * per_area),
            veer: lean * rules.spreading + dodge * rules.keep_right.abs(),
            meets_anyone,
            anyone_insists: insists,
            owed,
            hindered,
        }
    }

    /// How far somebody can walk in a direction before they must stop behind a leader.
    #[inline(always)]
    pub fn headway(&self, direction: Vectors<S>) -> Floats<S> {
        let mut least = self.simd.float(f32::INFINITY);
        for &Leader { offset, width, standoff } in &self.leaders[..self.rows] {
            let (along, aside) = (offset.dot(direction), direction.perp_dot(offset));
            // Somebody half out of the lane counts as that much farther ahead.
            let overlap = width * width - aside * aside;
            let gap = along * width * width / overlap - standoff;
            least = along.lowered_to(overlap).exceeds(0.0).pick(least.lowered_to(gap), least);
        }
        least
    }

    /// How far to the left the line of the leaders ahead lies.
    #[inline(always)]
    pub fn file(&self, ahead: Vectors<S>) -> Floats<S> {
        let (mut pull, mut weights) = (self.simd.float(0.0), self.simd.float(0.0));
        for &Leader { offset, width, .. } in &self.leaders[..self.rows] {
            let (along, aside) = (offset.dot(ahead), ahead.perp_dot(offset));
            let in_view = width.exceeds(0.0) & along.above(aside.abs());
            let nearness = (1.0 - along * FILE.x.recip()).floored_at(0.0)
                * (1.0 - aside.abs() * FILE.y.recip()).floored_at(0.0);
            let weight = (nearness * nearness).only(in_view);
            (pull, weights) = (pull + weight * aside, weights + weight);
        }
        pull / weights.floored_at(0.1)
    }
}
