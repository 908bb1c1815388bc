//! Going by lift. Routing finds when that is the quickest way, and locomotion works the cars.

use rayon::prelude::*;
use throng_geometry::mesh::Place;
use throng_model::aid::Aid;
use throng_model::parameters::Lifts;
use throng_scene::lift::Lift;

use super::{OwnBehaviourApp, Priority, Proposal, Proposals};
use crate::perception::Crowd;
use crate::prelude::*;
use crate::world::columns::{IN_TABLES, across_tables, column, in_parallel};
use crate::world::people::{Body, Destination, Motion, Person, ServedAt, Target};
use crate::world::site::{Site, Spot};
use crate::world::{ActiveScene, BeatClock, StateApp};

/// People wait this many metres short of a landing, and this many from whoever is before them.
const STAND_OFF: f32 = 0.9;
const QUEUE_GAP: f32 = 0.25;
/// The queue for a lift reaches no farther than this from its landing.
const LONGEST_QUEUE: f32 = 20.0;

pub(super) fn plugin(app: &mut App) {
    if !app.world().resource::<ActiveScene>().building.lifts.is_empty() {
        app.register_required_components::<Person, Passenger>()
            .add_state::<Passenger>()
            .add_own_behaviour(Priority::LIFT, find_place.pipe(propose));
    }
}

/// Everyone has this where there are lifts.
#[derive(Component, Clone, Copy, Debug, Default, Serialize)]
pub struct Passenger {
    /// Where they are going, by lift or not.
    pub bound: Destination,
    /// What they last chose a way to, and the seconds of queuing that they then saw on foot.
    pub chosen_for: Destination,
    pub wait_on_foot: f32,
    pub trip: Option<Trip>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Trip {
    /// Until a car calls them in, any of this lift's bank will do.
    pub lift: usize,
    /// Indices into its landings.
    pub from: usize,
    pub to: usize,
    /// The room that they take in a car, with their helpers.
    pub places: u32,
    /// Whether they cannot take the stairs, or are with somebody who cannot.
    pub is_in_need: bool,
    pub stage: TripStage,
    /// When they chose it, or once they are at the landing, when they got there.
    pub since: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum TripStage {
    Approaching,
    Waiting,
    /// A car has kept room for them since this time.
    Called(f64),
    /// They got in at this time.
    Riding(f64),
}

impl Trip {
    pub fn is_up(&self) -> bool {
        self.to > self.from
    }

    pub fn is_riding(&self) -> bool {
        matches!(self.stage, TripStage::Riding(_))
    }

    /// Whether a car will take it, even one too small. Only a bed can be too large for an empty car.
    pub fn suits(&self, lift: &Lift, body: &Body) -> bool {
        self.places <= lift.capacity || body.aid != Some(Aid::Bed)
    }

    /// The nearest spot of the landing that they leave from, if they are on its floor.
    pub fn threshold(&self, scene: &ActiveScene, site: &Site, place: Place) -> Option<Spot> {
        let zone = scene.building.lifts[self.lift].landings[self.from].zone;
        let (landing, here) = (&site.ground.zones[zone as usize], site.spot(place));
        let at = landing.aim.closest(here.at).filter(|_| landing.surface == here.surface)?;
        Some(Spot { at, ..here })
    }
}

impl Body {
    pub fn places_in_a_lift(&self, rules: &Lifts) -> u32 {
        match self.aid {
            Some(Aid::Bed) => rules.bed_places as u32,
            Some(Aid::EvacuationChair) => rules.wheelchair_places as u32,
            _ if self.wheelchair => rules.wheelchair_places as u32,
            _ => 1,
        }
    }
}

/// Those who are at a landing, or at the back of its queue.
fn find_place(
    (scene, site, crowd): (Res<ActiveScene>, Res<Site>, Res<Crowd>),
    people: Query<(Entity, &Passenger, &Body, &Motion)>,
) -> Vec<Entity> {
    let bank = |trip: &Trip| (scene.building.lifts[trip.lift].bank, trip.from);
    let to_go = |trip: &Trip, motion: &Motion| {
        let threshold = trip.threshold(&scene, &site, motion.place)?;
        Some((threshold, threshold.at.distance(motion.place.at)))
    };
    let is_in_place =
        |(&entity, passenger, body, motion): (&Entity, &Passenger, &Body, &Motion)| {
            let trip = passenger.trip.filter(|trip| !trip.is_riding())?;
            let (threshold, distance) = to_go(&trip, motion).filter(|it| it.1 < LONGEST_QUEUE)?;
            let is_before = |slot: usize| {
                let (_, theirs, their_body, their_motion) =
                    people.get(crowd.members[slot].entity).ok()?;
                let theirs = theirs.trip.filter(|theirs| theirs.stage == TripStage::Waiting)?;
                let gap = their_motion.place.at.distance(motion.place.at);
                let is_next = gap < body.radius + their_body.radius + QUEUE_GAP;
                (is_next
                    && bank(&theirs) == bank(&trip)
                    && to_go(&theirs, their_motion)?.1 < distance)
                    .then_some(())
            };
            let is_there =
                distance < body.radius + STAND_OFF && site.is_clear(motion.place, threshold);
            (is_there || crowd.near(crowd.slot_of(entity)).any(|slot| is_before(slot).is_some()))
                .then_some(entity)
        };
    let mut in_place: Vec<_> =
        across_tables(people.contiguous_iter()).filter_map(is_in_place).collect();
    in_place.sort_unstable();
    in_place
}

fn propose(
    In(in_place): In<Vec<Entity>>,
    (scene, site, clock): (Res<ActiveScene>, Res<Site>, Res<BeatClock>),
    mut people: Query<(Entity, &Motion, &mut Passenger, &mut Proposals, &mut ServedAt)>,
) {
    type Parts<'a> =
        (&'a Entity, &'a Motion, &'a mut Passenger, &'a mut Proposals, &'a mut ServedAt);
    let propose = |(&entity, motion, passenger, proposals, served): Parts| {
        let own = *proposals.leading();
        passenger.bound = own.destination;
        let stays = matches!(own.destination, Destination::Nowhere | Destination::Steer(_));
        passenger.trip.take_if(|trip| stays && !trip.is_riding());
        let Some(trip) = &mut passenger.trip else { return };
        let is_in_place = in_place.binary_search(&entity).is_ok();
        if is_in_place && trip.stage == TripStage::Approaching {
            (trip.stage, trip.since) = (TripStage::Waiting, clock.time());
        }
        let zone = scene.building.lifts[trip.lift].landings[trip.from].zone;
        let threshold = trip.threshold(&scene, &site, motion.place);
        let (destination, reason) = match (trip.stage, threshold) {
            (TripStage::Riding(_), _) => (Destination::Nowhere, "riding the lift"),
            (TripStage::Called(_), Some(spot)) => (Destination::Through(spot), "boarding the lift"),
            (TripStage::Waiting, _) if is_in_place => {
                (Destination::Nowhere, "waiting for the lift")
            }
            (TripStage::Waiting, Some(spot)) => (Destination::Stop(spot), "waiting for the lift"),
            _ => (Destination::Target(Target::Zone(zone)), "making for the lift"),
        };
        if trip.stage != TripStage::Approaching {
            served.0 = clock.time() as f32;
        }
        let proposal = Proposal::new(Priority::LIFT, destination, reason).at_pace(own.pace);
        proposals.offer(proposal.staying_in(own.stays_in || trip.is_riding()));
    };
    for (entities, motions, passengers, proposals, served) in
        people.contiguous_iter_mut().expect(IN_TABLES)
    {
        in_parallel((entities, motions, column(passengers), column(proposals), column(served)))
            .for_each(propose);
    }
}
