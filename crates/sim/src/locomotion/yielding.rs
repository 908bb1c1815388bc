//! The right of way, which is one strict order: whoever was cornered last, and then whoever has
//! least far to go.
//!
//! Somebody who is held up claims it. Those in their way who come later in the order make way, and
//! pass the claim on to those in theirs, so that a whole file backs out of a passage. One who
//! should make way and cannot is cornered, and then the others make way for them.

use glam::Vec2;
use throng_geometry::simd::set_bits;
use throng_model::frame::PersonId;
use throng_model::parameters::Walking;

use super::around::OPPOSED;
use super::stall::{LONGEST_HELD, LONGEST_THWARTED};
use super::walkers::Walker;
use super::walking::{Felt, GIVING_SPEED, Walk};
use crate::world::people::Claim;

/// The gap at which people start to make way.
pub const GIVING_GAP: f32 = 0.45;
/// Bodies touch at this share of their radii.
pub const TOUCH: f32 = 0.9;
/// Those with a higher cosine between their directions are in one queue.
const SAME_WAY: f32 = 0.6;
/// After pressing in vain for this many seconds, somebody is wedged.
pub const WEDGED_AFTER: f32 = 0.4;
/// A claim is dropped after this many hands, so that none goes round in a ring for ever.
const MOST_HANDS: u8 = 60;

/// A neighbour, as one person sees them.
struct Other<'a> {
    offset: Vec2,
    /// The sum of the two radii.
    bodies: f32,
    walker: &'a Walker,
    claim: Option<Claim>,
}

/// What somebody does about one who comes first.
#[derive(Clone, Copy)]
enum Answer {
    /// They are ahead in the same queue, and so press the claim on those ahead of them.
    GoOn,
    MakeWay(Vec2),
}

impl Walker {
    /// Their own place in the order. Those who make no effort come last.
    #[inline]
    pub(super) fn rank(&self) -> f32 {
        match self.timers.claim {
            _ if self.intent.effort == 0.0 => f32::INFINITY,
            Some(Claim { rank, hands: 0, .. }) => rank,
            _ => self.intent.remaining,
        }
    }

    /// The claim that they now press, if any.
    #[inline]
    pub(super) fn claim(&self, owner: PersonId, rules: &Walking) -> Option<Claim> {
        let insists = self.timers.held > rules.give_way_after || self.is_wedged();
        self.timers
            .claim
            .or_else(|| (insists && self.intent.effort > 0.0).then(|| self.own_claim(owner)))
    }

    fn own_claim(&self, owner: PersonId) -> Claim {
        Claim { rank: self.rank(), owner, hands: 0, yields: false }
    }

    #[inline]
    pub(super) fn is_wedged(&self) -> bool {
        self.timers.thwarted > WEDGED_AFTER
    }
}

impl Walk<'_> {
    /// Settles somebody's claim. Gives the velocity with which they make way, if they must.
    /// They look only at the neighbours who may be `owed` the way, or whom they have `hindered`.
    #[inline(never)]
    pub fn give_way(&self, slot: usize, owed: u32, hindered: u32, felt: &mut Felt) -> Option<Vec2> {
        let (walker, id) = (&self.walkers[slot], self.crowd.members[slot].id);
        let own = walker.own_claim(id);
        // Having been cornered counts until they walk freely again.
        felt.claim = (own.rank < 0.0 && walker.timers.held > 0.0).then_some(own);
        let owed = self.others(slot, owed).filter_map(|other| {
            let claim = other.claim.filter(|claim| claim.owner != id && *claim < own)?;
            Some((claim, other.answer(walker, claim)?))
        });
        let Some((claim, answer)) =
            owed.reduce(|best, next| if next.0 < best.0 { next } else { best })
        else {
            let stands_about = walker.intent.direction == Vec2::ZERO;
            return self
                .others(slot, if stands_about { hindered } else { 0 })
                .find_map(|other| other.let_past());
        };
        let velocity = if let Answer::MakeWay(velocity) = answer { Some(velocity) } else { None };
        let was_yielding =
            walker.timers.claim.is_some_and(|own| own.yields && own.owner == claim.owner);
        let is_cornered = was_yielding
            && walker.timers.thwarted >= LONGEST_THWARTED
            && walker.intent.effort > 0.0;
        felt.tries_anew = velocity.is_some() && (is_cornered || !was_yielding);
        if is_cornered && velocity.is_some() {
            felt.claim = Some(Claim { rank: -self.time, ..own });
            return None;
        }
        felt.claim = (claim.hands < MOST_HANDS).then(|| Claim {
            hands: claim.hands + 1,
            yields: velocity.is_some(),
            ..claim
        });
        velocity
    }

    #[inline]
    fn others(&self, slot: usize, ranks: u32) -> impl Iterator<Item = Other<'_>> {
        let own = &self.crowd.members[slot];
        set_bits(ranks.into()).map(move |rank| {
            let other = self.crowd.neighbours.at(slot, rank);
            let (member, walker) = (&self.crowd.members[other], &self.walkers[other]);
            Other {
                offset: member.place.at - own.place.at,
                bodies: own.radius + member.radius,
                walker,
                claim: walker.claim(member.id, self.rules),
            }
        })
    }
}

impl Other<'_> {
    /// What somebody does about their claim; nothing, if not in their way.
    fn answer(&self, own: &Walker, claim: Claim) -> Option<Answer> {
        let (away, distance) = (-self.offset).normalize_and_length();
        let touches = distance < TOUCH * self.bodies;
        let pressing = self.walker.timers.pressing.normalize_or_zero();
        if claim.yields {
            let velocity = (away + pressing).normalize_or_zero() * GIVING_SPEED;
            return (touches && pressing.dot(away) > 0.2).then_some(Answer::MakeWay(velocity));
        }
        let theirs = self.walker.intent.direction;
        let alike = own.intent.direction.dot(theirs);
        // People step aside first, and back off only for one who is still held up after that.
        let back =
            if self.walker.timers.held < LONGEST_HELD && claim.rank >= 0.0 { 0.0 } else { 0.6 };
        let aside = self.way_aside().map(|aside| (aside * 0.8 + theirs * back) * GIVING_SPEED);
        if alike > SAME_WAY && aside.is_some() && theirs.dot(away) > 0.7 {
            Some(Answer::GoOn)
        } else if self.walker.is_wedged() && touches && pressing.dot(away) > 0.0 {
            Some(Answer::MakeWay((away - own.intent.direction * 0.7) * 0.5 * GIVING_SPEED))
        } else {
            // Streams that cross or merge sort themselves out, until they are pressed together.
            let crosses = alike < SAME_WAY && (touches || own.intent.effort == 0.0);
            aside.filter(|_| alike < OPPOSED || crosses).map(Answer::MakeWay)
        }
    }

    /// The velocity with which somebody who stands about steps out of their way.
    fn let_past(&self) -> Option<Vec2> {
        let aside = self.way_aside().filter(|_| self.walker.intent.effort > 0.0)?;
        Some((aside * 0.8 + self.walker.intent.direction * 0.1) * GIVING_SPEED)
    }

    /// The nearer way out of their path, for somebody who is in it.
    fn way_aside(&self) -> Option<Vec2> {
        let theirs = self.walker.intent.direction;
        let (along, aside) = (-theirs.dot(self.offset), -theirs.perp_dot(self.offset));
        (along > 0.0 && along < self.bodies + GIVING_GAP && aside.abs() < self.bodies)
            .then(|| theirs.perp() * 1f32.copysign(aside))
    }
}
