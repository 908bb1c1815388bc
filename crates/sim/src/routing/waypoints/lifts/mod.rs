//! Choosing between a lift and going on foot, by the one rule: the least expected time.

mod offers;
mod wait;

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::query::QueryData;
use rayon::prelude::*;
use throng_model::frame::PersonId;
use throng_model::parameters::Parameters;

use super::cache::FieldCache;
use crate::behaviour::{Companion, Part, Passenger, PreMovement, Trip, TripStage};
use crate::perception::KnownBlockages;
use crate::prelude::*;
use crate::routing::{Router, Subgoal};
use crate::world::people::{
    Aboard, Body, Destination, Escort, Locomotion, Motion, Person, Reasons, Route,
};
use crate::world::rows::everyone;
use crate::world::site::{Cars, Site};
use crate::world::{ActiveScene, BeatClock, Step};
use offers::Enquiry;
use wait::Demand;

pub(super) fn plugin(app: &mut App) {
    if !app.world().resource::<ActiveScene>().building.lifts.is_empty() {
        app.add_systems(Step, concerned.pipe(choose).in_set(Router::Lifts));
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
struct Traveller {
    person: &'static Person,
    body: &'static Body,
    motion: &'static Motion,
    locomotion: &'static Locomotion,
    route: &'static Route,
    known: &'static KnownBlockages,
    companion: Option<&'static Companion>,
    pre_movement: Option<&'static PreMovement>,
    escort: Option<&'static Escort>,
    is_aboard: Has<Aboard>,
    passenger: &'static mut Passenger,
    subgoal: &'static mut Subgoal,
    reasons: &'static mut Reasons,
}

impl TravellerItem<'_, '_> {
    fn storey(&self, site: &Site) -> usize {
        site.plan.storey_of(site.spot(self.motion.place).surface as usize)
    }

    fn rank(&self) -> impl Ord + use<> {
        let is_carried = self.companion.is_some_and(|own| own.part == Part::IsCarried);
        (self.companion.map(|own| own.party), !is_carried, !self.body.wheelchair, self.person.id)
    }
}

impl Passenger {
    fn has_new_destination(&self) -> bool {
        match (self.chosen_for, self.bound) {
            (
                Destination::Stop(old) | Destination::Through(old),
                Destination::Stop(new) | Destination::Through(new),
            ) => old.surface != new.surface,
            (old, new) => old != new,
        }
    }
}

/// A party chooses at one time, and those who have the least choice choose for it.
fn is_due(
    (person, passenger, route, companion): (&Person, &Passenger, &Route, Option<&Companion>),
    (clock, parameters): (&BeatClock, &Parameters),
) -> bool {
    let stage = passenger.trip.map(|trip| trip.stage);
    let turn = companion.map_or(person.id, |own| PersonId(own.party.1));
    let is_newly_stranded = route.stranded && route.next_look <= clock.tick as u32;
    !matches!(passenger.bound, Destination::Nowhere | Destination::Steer(_))
        && !matches!(stage, Some(TripStage::Called(_) | TripStage::Riding(_)))
        && (passenger.has_new_destination()
            || is_newly_stranded
            || turn.is_turn(clock.tick, clock.beats_in(parameters.routing.choice_interval)))
}

type Candidate<'a> = (Entity, &'a Passenger, &'a Route, Option<&'a Companion>, Option<&'a Escort>);

/// The few who choose in this beat, and those whose trips and help bear on that.
fn concerned(
    (clock, parameters): (Res<BeatClock>, Res<Tuning>),
    people: Query<(&Person, Candidate)>,
) -> EntityHashSet {
    let found = everyone(people.contiguous_iter()).filter_map(|(person, parts)| {
        let (&entity, passenger, route, companion, escort) = parts;
        let chooses = is_due((person, passenger, route, companion), (&clock, &parameters));
        (chooses || passenger.trip.is_some() || escort.is_some()).then_some(entity)
    });
    found.collect::<Vec<_>>().into_iter().collect()
}

fn choose(
    In(concerned): In<EntityHashSet>,
    (scene, site, cars): (Res<ActiveScene>, Res<Site>, Res<Cars>),
    (clock, parameters): (Res<BeatClock>, Res<Tuning>),
    mut cache: ResMut<FieldCache>,
    mut people: Query<Traveller>,
) {
    let lifts = &scene.building.lifts;
    let (mut due, mut helped, mut demand) = (Vec::new(), Vec::new(), Demand::new(lifts, &cars));
    for mut one in people.iter_many_unique_mut(concerned) {
        helped.extend(one.escort.map(|escort| escort.0));
        // Helpers go as the one whom they move does.
        if !one.is_aboard && (one.escort.is_some() || one.locomotion.is_lying()) {
            one.passenger.trip = None;
            continue;
        }
        one.passenger.trip.iter().for_each(|trip| demand.add(one.person.id, trip));
        if is_due((one.person, &one.passenger, one.route, one.companion), (&clock, &parameters)) {
            due.push(one);
        }
    }
    due.sort_by_cached_key(TravellerItem::rank);
    let mut lead = None;
    for mut one in due {
        let before = one.passenger.trip;
        if before.is_none() {
            one.passenger.wait_on_foot = one.route.wait;
        }
        let helpers = helped.iter().filter(|&&id| id == one.person.id).count() as u32;
        let mut enquiry = Enquiry {
            site: &site,
            lifts,
            cars: &cars,
            demand: &demand,
            parameters: &parameters,
            cache: &mut cache,
            who: &one,
            places: one.body.places_in_a_lift(&parameters.lifts) + helpers,
            time: clock.time(),
        };
        let party = one.companion.map(|own| (own.party, one.storey(&site)));
        let trip = match lead.filter(|(theirs, _)| Some(*theirs) == party) {
            Some((_, theirs)) => enquiry.go_with(theirs),
            None => enquiry.quickest(),
        };
        if lead.is_none_or(|(theirs, _)| Some(theirs) != party) {
            lead = party.map(|party| (party, trip));
        }
        let is_same = |(old, new): (Trip, Trip)| {
            (lifts[old.lift].bank, old.from) == (lifts[new.lift].bank, new.from)
        };
        one.passenger.chosen_for = one.passenger.bound;
        one.passenger.trip = match (before, trip) {
            (Some(old), Some(new)) if is_same((old, new)) => {
                Some(Trip { stage: old.stage, since: old.since, ..new })
            }
            (None, None) => None,
            _ => {
                trip.iter().for_each(|trip| demand.add(one.person.id, trip));
                one.note_change(&scene, &cars, (before, trip), clock.time());
                // What they were doing no longer holds, and they must not seem stranded meanwhile.
                one.subgoal.0 = Some(Destination::Nowhere);
                trip
            }
        };
    }
}

impl TravellerItem<'_, '_> {
    fn note_change(
        &mut self,
        scene: &ActiveScene,
        cars: &Cars,
        trips: (Option<Trip>, Option<Trip>),
        time: f64,
    ) {
        let name = |trip: Trip| &scene.building.lifts[trip.lift].name;
        let note = match trips {
            (_, Some(new)) if new.is_in_need => format!("no way on foot: taking {}", name(new)),
            (_, Some(new)) => format!("quicker than walking: taking {}", name(new)),
            (Some(old), None) if !cars[old.lift].answers_calls() => {
                format!("{} is out of service: going another way", name(old))
            }
            _ => "no use waiting for the lift: going on foot".into(),
        };
        self.reasons.note(time, note);
    }
}
