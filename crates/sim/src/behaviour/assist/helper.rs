//! What one of a team does: fetch somebody, keep station on them, stand by, or give up.

use throng_geometry::mesh::Place;
use throng_model::frame::PersonId;

use super::shift::{ChargeItem, Setting, Shift, StaffItem};
use super::{Failure, Helper, Setback, Stage};
use crate::behaviour::evacuation::{ALARMING, UNBEARABLE};
use crate::behaviour::{Priority, Proposal, Shelter};
use crate::prelude::*;
use crate::world::people::{Destination, Escort, Intent, Target};

/// A helper takes hold from this many metres beyond touching, and has lost hold at this many.
const REACH: f32 = 0.7;
const LOST: f32 = 3.0;
/// They close on their station at this many metres a second for each metre that they are off it.
const CLOSING: f32 = 2.0;
/// After finding no way this often, they give somebody up.
const MOST_TRIES: u32 = 10;
/// They have seen an empty place from this many metres.
const LOOKED: f32 = 1.0;

type Duty = (Destination, &'static str);

impl Helper {
    pub fn retry_at(&self, id: PersonId) -> f32 {
        self.failures.iter().find(|failure| failure.of == id).map_or(0.0, |it| it.retry_at)
    }

    pub fn hand_over(&mut self, at: &Setting) {
        self.is_considered = false;
        (self.charge, self.busy_until) = (None, at.now() + at.parameters.assistance.handover);
    }

    fn note_failure(&mut self, of: PersonId, is_final: bool, at: &Setting) {
        let before = self.failures.extract_if(.., |failure| failure.of == of).next();
        let count = before.map_or(0, |before| before.count) + 1;
        let is_final = is_final || count >= MOST_TRIES;
        let wait = if is_final { f32::INFINITY } else { at.parameters.assistance.retry_after };
        self.failures.push(Failure { of, count, retry_at: at.now() + wait, is_retried: false });
    }
}

impl Shift<'_, '_, '_> {
    /// Frees those whose charge has gone out by an exit.
    pub fn see_off(&mut self) {
        let mut gone = Vec::new();
        for index in 0..self.staff.len() {
            if let Some(id) = self.staff[index].state.charge.filter(|&id| self.find(id).is_none()) {
                self.tallies.of(&self.staff[index]).moved += u32::from(!gone.contains(&id));
                self.staff[index].state.hand_over(&self.at);
                gone.push(id);
            }
        }
    }

    pub fn give_up(&mut self, helper: usize, charge: usize, setback: Setback) {
        let (helper, charge) = (&mut self.staff[helper], &mut self.charges[charge]);
        let id = charge.who.person.id;
        helper.state.note_failure(id, setback == Setback::Danger, &self.at);
        (helper.state.charge, charge.state.setback) = (None, Some(setback));
        helper.state.is_considered = false;
        self.tallies.of(helper).driven_off += u32::from(setback == Setback::Danger);
        let (time, cause) = (self.at.clock.time(), setback.words());
        helper.who.reasons.note(time, format!("{cause}: leaving person {id}"));
        charge.who.reasons.note(time, format!("{cause}: left behind"));
    }

    /// `more_come` is whether anybody who needs help has yet to enter.
    pub fn direct_staff(&mut self, commands: &mut Commands, more_come: bool) {
        let (at, crews) = (self.at, self.crews());
        for index in 0..self.staff.len() {
            let charge = self.staff[index].state.charge.and_then(|id| self.find(id));
            let charge = charge.filter(|&charge| self.keeps_on(index, charge));
            let hold =
                charge.filter(|&charge| self.staff[index].has_hold(&self.charges[charge], &at));
            let rank = charge.and_then(|it| crews[it].iter().position(|&one| one == index));
            let duty = match charge.map(|charge| &self.charges[charge]).zip(rank) {
                Some((charge, rank)) if hold.is_some() => {
                    Some(self.staff[index].attend(charge, rank, &at))
                }
                Some((charge, _)) => {
                    Some((Destination::Through(at.spot(&charge.who)), "going to fetch somebody"))
                }
                None => self.between_trips(index, more_come),
            };
            let (helper, hold) =
                (&mut self.staff[index], hold.map(|it| self.charges[it].who.person.id));
            match hold {
                _ if hold == helper.escort.map(|escort| escort.0) => {}
                Some(id) => _ = commands.entity(helper.who.entity).insert(Escort(id)),
                None => _ = commands.entity(helper.who.entity).remove::<Escort>(),
            }
            let was_at_work = std::mem::replace(&mut helper.state.is_at_work, duty.is_some());
            if let Some((destination, reason)) = duty {
                if charge.is_some() || helper.who.shelter.refuge().is_none() {
                    *helper.who.shelter = Shelter::None;
                }
                let proposal = Proposal::new(Priority::ASSIST, destination, reason);
                helper.who.proposals.offer(proposal.staying_in(true));
            } else if was_at_work {
                let group = &at.scene.groups[helper.who.person.group as usize];
                *helper.who.shelter = Shelter::of(group, &at.scene.building);
            }
        }
    }

    /// Whether a helper goes on with their charge. Once under way, the way out is theirs too.
    fn keeps_on(&mut self, index: usize, charge: usize) -> bool {
        let (helper, at) = (&mut self.staff[index], &self.at);
        let has_set_off =
            matches!(self.charges[charge].state.stage, Stage::Moving(_) | Stage::Parking(..));
        if helper.escort.is_some() && has_set_off {
            return true;
        }
        let dose = helper.exposure.map_or(0.0, |exposure| exposure.record.least_dose());
        helper.state.is_withdrawn |= dose >= at.parameters.tenability.dose;
        let setback = if helper.state.is_withdrawn || helper.menace() >= UNBEARABLE {
            Setback::Danger
        } else if at.is_stranded(&helper.who, &mut helper.state.stranded_for) {
            Setback::NoWayThere
        } else {
            return true;
        };
        self.give_up(index, charge, setback);
        false
    }

    /// With none, they leave as anybody does.
    fn between_trips(&mut self, index: usize, more_come: bool) -> Option<Duty> {
        let (helper, at) = (&mut self.staff[index], self.at);
        let stands_at = helper.state.stands_at.take();
        if !helper.is_on_duty() {
            return None;
        }
        if helper.state.busy_until > at.now() {
            return Some((Destination::Nowhere, "settling somebody"));
        }
        if !helper.state.is_considered && helper.state.errand.is_none() {
            return Some((Destination::Nowhere, "standing by"));
        }
        let (here, is_stranded) =
            (at.spot(&helper.who), at.is_stranded(&helper.who, &mut helper.state.stranded_for));
        let is_beset = helper.menace() >= UNBEARABLE;
        if let Some(spot) = helper.state.errand {
            if !is_stranded && !is_beset && at.site.remoteness(here, spot) > LOOKED {
                return Some((Destination::Through(spot), "going where they were sent"));
            }
            helper.state.errand = None;
            let cause =
                if is_stranded || is_beset { "cannot get there" } else { "nobody here needs help" };
            helper.who.reasons.note(at.clock.time(), format!("{cause}: moving on"));
        }
        let helper = &self.staff[index];
        if let Some((id, zone)) = self.to_watch_over(helper) {
            let helper = &mut self.staff[index];
            if is_stranded {
                helper.state.note_failure(id, false, &at);
            }
            if helper.who.shelter.refuge() != Some(zone) {
                *helper.who.shelter = Shelter::ToRefuge(zone);
            }
            let destination = match *helper.who.shelter {
                Shelter::InRefuge(_, spot, _) => Destination::Stop(spot),
                _ => Destination::Target(Target::Zone(zone)),
            };
            return Some((destination, "staying with those in their care"));
        }
        let is_left = |charge: &ChargeItem| {
            self.wants(helper, charge) && self.are_enough(charge, |one| self.wants(one, charge))
        };
        if helper.menace() >= ALARMING || !more_come && !self.charges.iter().any(is_left) {
            return None;
        }
        let spot = stands_at.unwrap_or_else(|| self.standby_spot(helper));
        self.staff[index].state.stands_at = Some(spot);
        Some((Destination::Stop(spot), "standing by"))
    }

    /// Somebody who is in a compartment or bound for one, and so may have to be moved again, with its zone.
    fn to_watch_over(&self, helper: &StaffItem) -> Option<(PersonId, u32)> {
        let (at, here) = (&self.at, self.at.spot(&helper.who));
        let watched = self.charges.iter().filter_map(|charge| {
            let zone = match charge.state.stage {
                Stage::Moving(Target::Zone(zone)) => zone,
                _ => charge.who.shelter.refuge()?,
            };
            let is_theirs = at.team(helper).may_fetch(charge.who.person.group)
                && helper.state.retry_at(charge.who.person.id) <= at.now()
                && at.scene.building.compartment_of(zone).is_some();
            is_theirs.then_some((charge, zone))
        });
        let nearest = watched.min_by_key(|&(charge, zone)| {
            (
                helper.who.shelter.refuge() != Some(zone),
                at.site.remoteness(here, at.spot(&charge.who)).to_bits(),
            )
        });
        nearest.map(|(charge, zone)| (charge.who.person.id, zone))
    }
}

impl StaffItem<'_, '_> {
    /// One who tries again goes to see whether what stopped them still does.
    pub fn take_on(&mut self, id: PersonId) {
        (self.state.charge, self.state.stands_at) = (Some(id), None);
        let failure = self.state.failures.iter_mut().find(|failure| failure.of == id);
        if failure.is_some_and(|failure| !std::mem::replace(&mut failure.is_retried, true)) {
            self.who.known.forget_what_may_clear();
        }
    }

    fn has_hold(&self, charge: &ChargeItem, at: &Setting) -> bool {
        let had_hold = self.escort.is_some_and(|escort| escort.0 == charge.who.person.id);
        if self.who.is_aboard || charge.who.is_aboard {
            return had_hold && self.who.is_aboard;
        }
        let (own, theirs) = (self.who.motion.place, charge.who.motion.place);
        let (gap, rise) = (own.at.distance(theirs.at), at.site.level(own) - at.site.level(theirs));
        match had_hold {
            true => gap < LOST && rise.abs() < LOST,
            false => {
                gap < self.who.body.radius + charge.who.body.radius + REACH
                    && at.site.is_clear(own, at.spot(&charge.who))
            }
        }
    }

    fn attend(&self, charge: &ChargeItem, rank: usize, at: &Setting) -> Duty {
        let (site, own, theirs) = (at.site, self.who.motion.place, *charge.who.motion);
        match charge.state.stage {
            Stage::Waiting => return (Destination::Nowhere, "waiting for more helpers"),
            Stage::Preparing => return (Destination::Nowhere, "getting somebody ready"),
            Stage::Moving(_) | Stage::Parking(..) => {}
        }
        // In a door or at a corner there is no room at their station, and they close in.
        let station = charge.station(rank);
        let behind = -theirs.heading * station.length().min(0.6);
        let has_room = |place: &Place| {
            site.clearance(*place) > self.who.body.radius && site.is_clear(own, site.spot(*place))
        };
        let mut stations = [station, station * 0.7, behind]
            .into_iter()
            .filter_map(|to| site.walk(theirs.place, to));
        let Some(place) = stations.find(has_room) else {
            return (Destination::Stop(at.spot(&charge.who)), "moving somebody");
        };
        let velocity = theirs.velocity + (place.at - own.at) * CLOSING;
        let (direction, speed) = velocity.normalize_and_length();
        let intent = Intent {
            direction,
            effort: (speed / self.who.steering.speed).min(1.0),
            remaining: charge.intent.remaining,
        };
        (
            if speed > 0.15 { Destination::Steer(intent) } else { Destination::Nowhere },
            "moving somebody",
        )
    }
}
