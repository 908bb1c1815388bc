//! What becomes of somebody who needs help: they wait, are got ready, are moved, and are left in safety.

use throng_model::aid::Aid;
use throng_model::frame::Posture;
use throng_scene::assistance::Haven;

use super::shift::{ChargeItem, Setting, Shift, StaffItem};
use super::{Dependant, Setback, Stage};
use crate::behaviour::{Priority, Proposal, Shelter};
use crate::prelude::*;
use crate::world::people::{Body, Destination, Gait, Itinerary, StallTimers, Target};

/// They slow as a helper falls this many metres off station, and stop at this many.
const SLACK: (f32, f32) = (0.8, 1.5);
/// They are left this near their spot, or wherever they are after this many seconds.
const PARKED: f32 = 0.4;
const LONGEST_PARKING: f32 = 30.0;
/// Somebody who is held up against them for this many seconds pushes them aside, for this many.
const IN_THE_WAY: (f32, f32) = (0.7, 3.0);

/// A wheelchair user counts as cut off until they have had a way for this many seconds.
const CUT_OFF: f32 = 1.0;

impl Shift<'_, '_, '_> {
    /// Takes one of `charges` through this step, with their crew.
    pub fn tend(&mut self, index: usize, crew: &[usize], timers: &Query<&StallTimers>) {
        let (at, id) = (self.at, self.charges[index].who.person.id);
        let holds = |&one: &usize| self.staff[one].escort.is_some_and(|escort| escort.0 == id);
        let is_held =
            crew.len() as u32 == self.charges[index].state.helpers && crew.iter().all(holds);
        let charge = &mut self.charges[index];
        match charge.state.stage {
            _ if charge.who.is_aboard => {}
            Stage::Parking(..) if !is_held || !charge.who.shelter.is_done() => {
                self.part(index, crew)
            }
            _ if crew.is_empty() => charge.state.stage = Stage::Waiting,
            _ if !is_held => {}
            Stage::Waiting | Stage::Preparing => self.prepare(index, crew),
            Stage::Moving(target) => self.go_on(index, crew, target),
            Stage::Parking(spot, until) => {
                if spot.at.distance(charge.who.motion.place.at) < PARKED || at.now() > until {
                    self.part(index, crew);
                }
            }
        }
        let pace = self.pace(index, crew);
        let charge = &mut self.charges[index];
        let destination = match charge.state.stage {
            Stage::Moving(target) if is_held => Destination::Target(target),
            Stage::Parking(spot, _) if is_held => Destination::Through(spot),
            // Until a team comes, a casualty's party may carry them, and a wheelchair user goes on.
            Stage::Waiting if charge.who.body.aid.is_none() => return charge.let_go(&at),
            _ => return charge.wait(&at, timers),
        };
        let is_in = |zone| at.holds(zone, charge.who.motion.place);
        if !charge.who.shelter.is_done()
            || charge.who.shelter.refuge().is_some_and(|it| !is_in(it))
                && matches!(charge.state.stage, Stage::Moving(_))
        {
            *charge.who.shelter = Shelter::None;
        }
        charge.locomotion.gait = if charge.is_down() { Gait::Carried } else { Gait::Avoiding };
        if charge.locomotion.posture == Posture::Sitting {
            charge.locomotion.posture = Posture::Upright;
        }
        *charge.itinerary = Itinerary::Leaving(match destination {
            Destination::Target(exit @ Target::Exit(_)) => exit,
            _ => Target::AnyExit,
        });
        let proposal = Proposal::new(Priority::ASSIST, destination, "being moved to safety");
        charge.who.proposals.offer(proposal.at_pace(pace));
    }

    fn prepare(&mut self, index: usize, crew: &[usize]) {
        if self.charges[index].rolls_alone() {
            return self.charges[index].take_chair(&self.at);
        }
        let charge = &mut self.charges[index];
        // Somebody who fell from their own wheelchair is carried without it.
        charge.who.body.wheelchair &= charge.who.body.aid.is_some();
        let state = &mut charge.state;
        (state.stage, state.preparation) =
            (Stage::Preparing, (state.preparation - self.at.clock.dt()).max(0.0));
        if state.preparation == 0.0 {
            state.ruled_out.clear();
            // The helpers have just come that way, and know it best.
            self.charges[index].who.known.forget_what_may_clear();
            let seen: Vec<_> =
                crew.iter().flat_map(|&one| self.staff[one].who.known.blockages()).collect();
            seen.into_iter()
                .for_each(|&blockage| _ = self.charges[index].who.known.learn(blockage));
            self.set_off(index, crew);
        }
    }

    fn set_off(&mut self, index: usize, crew: &[usize]) {
        let (at, lead, charge) = (self.at, &self.staff[crew[0]], &self.charges[index]);
        let (team, group) = (at.team(lead), lead.who.person.group);
        let target = self.haven_for(team, charge);
        let is_kept_in = charge.state.ruled_out.contains(&Target::AnyExit)
            && !target.is_some_and(|target| at.is_outside(target));
        let takes_chair = is_kept_in
            && (target.is_none() || team.to == Haven::Outside)
            && charge.who.body.aid == Some(Aid::Wheelchair)
            && !at.scene.plan.stairs.is_empty()
            && self.have_chair_for(charge);
        let is_sheltered = charge.is_sheltered(at.scene);
        let charge = &mut self.charges[index];
        if takes_chair {
            return charge.take_chair(&at);
        }
        if is_kept_in && !charge.state.settled_by.contains(&group) {
            charge.state.settled_by.push(group);
        }
        match target {
            Some(target) => {
                charge.state.stage = Stage::Moving(target);
                let note = format!("ready: trying the way to {}", at.name_of(target));
                charge.who.reasons.note(at.clock.time(), note);
            }
            None if is_sheltered => {
                charge.state.called = None;
                charge.who.reasons.note(at.clock.time(), "no way to a better place: staying");
                self.part(index, crew);
            }
            None => crew.iter().for_each(|&one| self.give_up(one, index, Setback::NoWayOut)),
        }
    }

    fn have_chair_for(&self, charge: &ChargeItem) -> bool {
        let has_one = |one: &&StaffItem| self.at.team(one).has_chairs && self.wants(one, charge);
        self.staff.iter().filter(has_one).count() as u32 >= Aid::EvacuationChair.preset().helpers
    }

    fn go_on(&mut self, index: usize, crew: &[usize], target: Target) {
        let (at, is_open) = (self.at, self.is_open(target, &self.charges[index]));
        let charge = &mut self.charges[index];
        if at.is_stranded(&charge.who, &mut charge.state.stranded_for) || !is_open {
            charge.state.ruled_out.push(target);
            return self.set_off(index, crew);
        }
        let Target::Zone(zone) = target else { return };
        if at.holds(zone, charge.who.motion.place) {
            let (spot, time) = (self.parking_spot(zone, &self.charges[index]), at.clock.time());
            let charge = &mut self.charges[index];
            let arrive = if at.is_outside(target) { Shelter::Assembled } else { Shelter::InRefuge };
            *charge.who.shelter = arrive(zone, spot, time);
            *charge.state = Dependant {
                stage: Stage::Parking(spot, at.now() + LONGEST_PARKING),
                helpers: charge.state.helpers,
                settled_by: std::mem::take(&mut charge.state.settled_by),
                ..Default::default()
            };
            self.tallies.of(&self.staff[crew[0]]).moved += 1;
        }
    }

    /// The crew leaves somebody in their shelter.
    fn part(&mut self, index: usize, crew: &[usize]) {
        self.charges[index].state.stage = Stage::Waiting;
        crew.iter().for_each(|&one| self.staff[one].state.hand_over(&self.at));
    }

    /// The share of their own free speed at which they are moved.
    fn pace(&self, index: usize, crew: &[usize]) -> f32 {
        let charge = &self.charges[index];
        let own = match charge.who.body.aid {
            Some(aid) if aid.posture() != Posture::Upright || !charge.is_down() => {
                charge.who.body.speed
            }
            _ => self.at.parameters.company.carrying_speed,
        };
        let allowed = crew.iter().enumerate().map(|(rank, &one)| {
            let helper = &self.staff[one].who;
            let off = helper.motion.place.at.distance(charge.who.motion.place.at)
                - charge.station(rank).length();
            let share = ((SLACK.1 - off) / (SLACK.1 - SLACK.0)).clamp(0.0, 1.0);
            if helper.is_aboard { 0.0 } else { own.min(helper.body.speed) * share }
        });
        allowed.fold(own, f32::min) / charge.who.steering.speed
    }
}

impl ChargeItem<'_, '_> {
    /// They go from a wheelchair into an evacuation chair, which has to be got ready anew.
    fn take_chair(&mut self, at: &Setting) {
        let preset = Aid::EvacuationChair.preset();
        let chair = preset.body.expect("a chair has a size and speeds");
        *self.who.body = Body {
            radius: chair.radius.typical().min(self.who.body.radius),
            speed: chair.speed.typical(),
            downstairs: chair.downstairs,
            upstairs: chair.upstairs,
            wheelchair: false,
            aid: Some(Aid::EvacuationChair),
            ..*self.who.body
        };
        let state = &mut *self.state;
        (state.stage, state.preparation) = (Stage::Preparing, preset.preparation.typical());
        state.helpers = state.helpers.max(preset.helpers);
        self.who
            .reasons
            .note(at.clock.time(), "no way out on wheels: going into an evacuation chair");
    }

    /// For somebody with no aid, whom no team has in hand.
    fn let_go(&mut self, at: &Setting) {
        // One with no way tries each goal in turn, and seems to have a way while they do.
        let is_cut_off = self.who.route.stranded && self.who.pre_movement.gone;
        if is_cut_off {
            self.state.cut_off_until = at.now() + CUT_OFF;
        }
        if self.locomotion.gait == Gait::Carried && self.companion.is_none() {
            self.locomotion.gait = Gait::Avoiding;
        }
    }

    fn wait(&mut self, at: &Setting, timers: &Query<&StallTimers>) {
        if !self.who.shelter.is_done() {
            *self.who.shelter = Shelter::None;
        }
        let (place, here) = (self.who.motion.place, at.spot(&self.who));
        let is_aware = self.who.pre_movement.alerted.is_some() && !self.is_down();
        if is_aware
            && *self.who.shelter == Shelter::None
            && let Some(zone) = at.safe_compartment_at(place)
        {
            *self.who.shelter = Shelter::InRefuge(zone, here, at.clock.time());
        }
        let near =
            at.crowd.near(at.crowd.slot_of(self.who.entity)).map(|slot| &at.crowd.members[slot]);
        let mut touching = near.filter(|other| {
            other.place.at.distance(here.at) < self.who.body.radius + other.radius + 0.2
        });
        if touching.any(|other| timers.get(other.entity).is_ok_and(|its| its.held > IN_THE_WAY.0)) {
            self.state.yields_until = at.now() + IN_THE_WAY.1;
        }
        let yields =
            at.now() < self.state.yields_until && self.locomotion.posture != Posture::Sitting;
        self.locomotion.gait = if yields { Gait::Avoiding } else { Gait::Scripted };
        if !yields {
            self.who.motion.velocity = Vec2::ZERO;
        }
        *self.itinerary = Itinerary::Staying(here);
        let reason = match self.state.stage {
            Stage::Preparing => "being got ready",
            _ if self.is_sheltered(at.scene) => "waiting in a place of safety",
            _ => "waiting for help",
        };
        self.who.proposals.offer(Proposal::new(Priority::ASSIST, Destination::Nowhere, reason));
    }

    /// Where the helper of some rank walks, from their own middle.
    pub fn station(&self, rank: usize) -> Vec2 {
        let (forward, [length, width]) = match self.long {
            Some(long) => (long.axis, long.half.to_array()),
            None => (self.who.motion.heading, [self.who.body.radius; 2]),
        };
        let (end, side) = (length + 0.22, width + 0.2);
        let places = match (self.long, self.locomotion.posture) {
            (Some(_), _) => {
                [(-end, 0.0), (end, 0.0), (0.4, side), (0.4, -side), (-0.4, side), (-0.4, -side)]
            }
            (_, Posture::Upright) => [
                (-0.15, side),
                (-0.15, -side),
                (-end, 0.0),
                (-end, side),
                (-end, -side),
                (end, 0.0),
            ],
            _ => [(-end, 0.0), (end, 0.0), (0.0, side), (0.0, -side), (-end, side), (-end, -side)],
        };
        forward.rotate(places[rank].into())
    }
}
