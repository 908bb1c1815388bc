//! Making way for somebody who has the right of way.

use glam::Vec2;

use super::around::OPPOSED;
use super::stall::{STALLED_AFTER, WEDGED_AFTER};
use super::walkers::Walker;
use super::walking::{GIVING_SPEED, Walk};
use crate::perception::Member;

/// The gap at which people start to make way.
pub const GIVING_GAP: f32 = 0.45;
/// Those with a higher cosine between their directions queue, and owe each other no way.
const SAME_WAY: f32 = 0.9;
/// After this many seconds with no headway, those who are wedged together are in a knot.
pub const KNOTTED_AFTER: f32 = 30.0;
/// Within this many metres of a knot, people loosen it and press on by turns of this many seconds.
const KNOT: f32 = 1.0;
const TURN: f32 = 3.0;

/// A neighbour, as one person sees them.
struct Other<'a> {
    offset: Vec2,
    /// The sum of the two radii.
    bodies: f32,
    walker: &'a Walker,
    member: &'a Member,
}

impl Walk<'_> {
    /// The velocity with which somebody makes way, if they are in the way of one who comes first.
    #[inline(never)]
    pub fn give_way(&self, slot: usize) -> Option<Vec2> {
        if let Some(velocity) = self.loosen(slot) {
            return Some(velocity);
        }
        let own = self.walkers[slot].intent;
        let stands_about = own.direction == Vec2::ZERO;
        let mut close = self.others(slot).take_while(|other| other.offset.length_squared() < 1.5);
        close.find_map(|other| {
            let (theirs, timers) = (other.walker.intent.direction, other.walker.timers);
            let is_due_way = stands_about || self.comes_first(&other, slot);
            if other.walker.intent.effort == 0.0 || !is_due_way {
                return None;
            }
            let touches = other.offset.length_squared() < (other.bodies * 0.9).powi(2);
            if timers.thwarted > WEDGED_AFTER && touches && timers.pressing.dot(other.offset) < 0.0
            {
                return Some(
                    (-other.offset.normalize_or_zero() - own.direction * 0.7) * 0.5 * GIVING_SPEED,
                );
            }
            let alike = own.direction.dot(theirs);
            let stalled = timers.stalled.min(self.walkers[slot].timers.stalled);
            let is_stuck = alike < OPPOSED && timers.held > self.rules.give_way_after
                || alike < SAME_WAY && stalled > STALLED_AFTER;
            let (along, aside) = (-theirs.dot(other.offset), -theirs.perp_dot(other.offset));
            let is_in_way =
                along > 0.0 && along < other.bodies + GIVING_GAP && aside.abs() < other.bodies;
            let sideways = theirs.perp() * 1f32.copysign(aside);
            (is_in_way && (stands_about || is_stuck)).then(|| {
                (sideways * 0.8 + theirs * if stands_about { 0.1 } else { 0.6 }) * GIVING_SPEED
            })
        })
    }

    #[inline]
    pub fn is_time_to_loosen(&self) -> bool {
        ((self.time / TURN) as u32).is_multiple_of(2)
    }

    /// One who should make way can be pinned by others who come first. So around a knot, everybody
    /// steps apart for a while, whoever comes first.
    fn loosen(&self, slot: usize) -> Option<Vec2> {
        let own = &self.walkers[slot];
        if own.timers.stalled <= KNOTTED_AFTER || !self.is_time_to_loosen() {
            return None;
        }
        let is_knotted = |Walker { timers, .. }: &Walker| {
            timers.stalled > KNOTTED_AFTER && timers.thwarted > 0.5 * WEDGED_AFTER
        };
        let (mut is_near_knot, mut away) = (is_knotted(own), Vec2::ZERO);
        for other in self.others(slot) {
            let (towards, distance) = other.offset.normalize_and_length();
            if distance >= KNOT {
                break;
            }
            let pressing = (KNOT - distance) / distance.max(0.1);
            let weight = if is_knotted(other.walker) { 4.0 } else { 1.0 };
            is_near_knot |= is_knotted(other.walker);
            away -= towards * (weight * pressing * pressing);
        }
        is_near_knot.then(|| away.normalize_or_zero() * GIVING_SPEED)
    }

    /// This orders everyone, so among people who block each other one always goes first.
    #[inline]
    fn comes_first(&self, other: &Other, slot: usize) -> bool {
        let own = (self.walkers[slot].intent.remaining, self.crowd.members[slot].id);
        (other.walker.intent.remaining, other.member.id) < own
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
}
