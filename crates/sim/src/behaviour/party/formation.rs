//! How a party walks: abreast in the open, in file where it is narrow or crowded, and at the pace of its slowest.

use super::Part;
use super::member::{Meeting, MemberItem};
use crate::prelude::*;
use crate::world::site::Spot;

/// The distance between those who walk abreast, between rows, and between those in file.
const ABREAST: f32 = 0.7;
const ROW: f32 = 1.0;
const FILE: f32 = 0.8;
/// Up to this many walk in one row. A larger party walks in rows of one fewer.
const WIDEST_ROW: usize = 4;
/// How far ahead of their place people aim, and the room that they want beside it.
const AIM_AHEAD: f32 = 2.0;
const ELBOW: f32 = 0.3;
/// This many metres ahead of the others, somebody walks at the party's pace.
const EASE: f32 = 0.2;
/// The least share of the party's pace to which they slow, and of their own where they would be in the way.
const DAWDLE: f32 = 0.6;
const PRESS_ON: f32 = 0.75;
/// Those who wait go on once the others are within this many metres.
const CAUGHT_UP: f32 = 1.0;

struct Walker {
    index: usize,
    /// The metres that they are behind the leader, and that their place is.
    behind: f32,
    place: f32,
    /// Whether they are on another way than the leader.
    is_astray: bool,
}

impl Meeting<'_> {
    pub fn form_up(
        &self,
        party: &mut [MemberItem],
        leader: usize,
        others: &[usize],
        former: &[Part],
    ) {
        let straggle = self.parameters.company.straggle;
        let mut walkers = vec![Walker { index: leader, behind: 0.0, place: 0.0, is_astray: false }];
        for &index in others {
            let (own, lead) = (&party[index], &party[leader]);
            let by_way = own.companion.to_go.unwrap_or(0.0) - lead.companion.to_go.unwrap_or(0.0);
            let is_near = self.is_within(2.0 * straggle, own, lead);
            // The leader may be on a detour, so what is in sight counts before the shortest way.
            let behind = match is_near {
                true => (lead.motion.place.at - own.motion.place.at).dot(lead.companion.onward),
                false => by_way,
            };
            // One who has turned to join the others keeps to that, or would turn back and forth.
            let is_astray = !is_near
                && (matches!(former[index], Part::Joins(_))
                    || self.distance(own, lead) > by_way.abs() + straggle);
            if is_astray && own.companion.waited > self.parameters.company.patience {
                continue;
            }
            let may_join = is_astray && !self.is_crowded(own, party) && !own.is_alarmed();
            let (spot, id) = (self.spot(lead), lead.person.id);
            let part = match may_join && self.bears_with(&mut party[index]) {
                true => Part::Joins(spot),
                false => Part::Follows { leader: id, is_behind: behind > -CAUGHT_UP },
            };
            party[index].play(part);
            walkers.push(Walker { index, behind, place: 0.0, is_astray });
        }
        party[leader].play(Part::Leads);
        walkers[1..].sort_by(|a, b| a.behind.total_cmp(&b.behind));
        self.give_places(party, &mut walkers);
        self.set_paces(party, &walkers, former);
    }

    fn give_places(&self, party: &mut [MemberItem], walkers: &mut [Walker]) {
        let width = if walkers.len() > WIDEST_ROW { WIDEST_ROW - 1 } else { WIDEST_ROW };
        let mut place = 0.0;
        for row in walkers.chunks_mut(width) {
            let (front, anchor) = (place, row[0].index);
            let (at, left) = (party[anchor].motion.place.at, party[anchor].companion.onward.perp());
            // Each keeps the side that they are on, so no paths cross.
            let asides: Vec<f32> =
                row.iter().map(|one| (party[one.index].motion.place.at - at).dot(left)).collect();
            row[0].place = front;
            for (walker, &aside) in row.iter_mut().zip(&asides).skip(1) {
                let between = asides[1..]
                    .iter()
                    .filter(|&&other| other * aside > 0.0 && other.abs() < aside.abs());
                let aside = ((between.count() + 1) as f32 * ABREAST).copysign(aside);
                let abreast = self.way_abreast(party, walker.index, anchor, aside);
                party[walker.index].companion.abreast = abreast;
                place += if abreast.is_none() { FILE } else { 0.0 };
                walker.place = if abreast.is_none() { place } else { front };
            }
            place += ROW;
        }
    }

    /// The direction to a place beside another, if there is room to walk there.
    fn way_abreast(
        &self,
        party: &[MemberItem],
        index: usize,
        anchor: usize,
        aside: f32,
    ) -> Option<Vec2> {
        let (own, anchor) = (&party[index], &party[anchor]);
        let (from, onward) = (self.spot(anchor), anchor.companion.onward);
        let level = (own.motion.place.at - from.at).dot(onward).max(0.0);
        let beside = |aside: f32| Spot {
            at: from.at + onward.rotate(Vec2::new(level + AIM_AHEAD, aside)),
            ..from
        };
        let fits = matches!(own.companion.part, Part::Follows { .. })
            && anchor.intent.effort > 0.0
            && own.companion.to_go > Some(AIM_AHEAD + ROW)
            && level < ROW
            && self.is_within(2.0 * self.parameters.company.straggle, own, anchor)
            && self.site.is_clear(anchor.motion.place, beside(aside + ELBOW.copysign(aside)))
            && self.site.is_clear(own.motion.place, beside(aside))
            && !self.site.ground.bottlenecks.any_within(beside(0.0), AIM_AHEAD / 2.0)
            && !self.is_crowded(own, party);
        fits.then(|| (beside(aside).at - own.motion.place.at).try_normalize()).flatten()
    }

    /// Each heeds only those whose places are behind theirs, and the leader.
    fn set_paces(&self, party: &mut [MemberItem], walkers: &[Walker], former: &[Part]) {
        let pace =
            walkers.iter().map(|one| party[one.index].steering.speed).fold(f32::INFINITY, f32::min);
        let mut worst_lag = f32::NEG_INFINITY;
        for (rank, &Walker { index, behind, place, is_astray }) in walkers.iter().enumerate().rev()
        {
            let past_leader = if rank == 0 { f32::NEG_INFINITY } else { place.min(FILE) - behind };
            let ahead = (worst_lag - (behind - place)).max(past_leader);
            worst_lag = worst_lag.max(behind - place);
            if matches!(party[index].companion.part, Part::Joins(_)) {
                continue;
            }
            let own = &party[index];
            let limit = if former[index] == Part::Waits {
                CAUGHT_UP
            } else {
                self.parameters.company.straggle
            };
            let is_there = own.companion.to_go < Some(EASE)
                && !own.is_leaving()
                && own.proposals.leading().destination != own.companion.bound;
            let waits = is_there
                || ahead > limit
                    && self.may_stand(own, party, former[index] == Part::Waits)
                    && !own.is_alarmed();
            let least = match self.has_room(own, party) {
                true => DAWDLE * pace,
                false if self.is_crowded(own, party) => pace.max(PRESS_ON * own.steering.speed),
                false => pace,
            };
            let own = &mut party[index];
            if ahead <= self.parameters.company.straggle
                && !waits
                && !is_astray
                && behind.abs() < place + 2.0 * ROW
            {
                own.companion.waited = 0.0;
            }
            if waits && self.bears_with(own) {
                own.play(Part::Waits);
            } else if own.companion.waited <= self.parameters.company.patience {
                own.companion.speed =
                    Some((pace * (1.0 + EASE - ahead)).clamp(least, own.steering.speed.max(least)));
            }
        }
    }
}
