//! Stepping out of a car, and then into it.

use std::f32::consts::TAU;

use throng_geometry::mesh::Place;
use throng_model::frame::Posture;
use throng_model::population::CORE;
use throng_scene::lift::Lift;

use super::{Log, Rider, RiderItem};
use crate::behaviour::{Trip, TripStage};
use crate::prelude::*;
use crate::world::people::{Aboard, Escort, Gait, Taken};
use crate::world::site::{Cars, Overlay, Site, Task};
use crate::world::{ActiveScene, BeatClock};

/// The doors are open from this share of a stop's time on.
const OPENING: f64 = 0.4;
/// People are in once their body is this many metres from the car.
const THRESHOLD: f32 = 0.15;
/// Helpers get in with somebody from no farther than this.
const WITH_THEM: f32 = 3.5;
/// How many places somebody tries, and how many metres from a packed landing they may end up.
const PLACES_TRIED: usize = 30;
const SPILL: f32 = 2.0;

/// A car that stands open.
struct Stop<'a> {
    site: &'a Site,
    index: usize,
    lift: &'a Lift,
    at: usize,
    landing: &'a Overlay,
    time: f64,
}

pub(super) fn transfer(
    mut commands: Commands,
    (scene, site, clock, parameters): (Res<ActiveScene>, Res<Site>, Res<BeatClock>, Res<Tuning>),
    (mut cars, mut log): (ResMut<Cars>, ResMut<Log>),
    mut people: Query<Rider>,
) {
    let time = clock.time();
    for ((index, lift), car) in scene.building.lifts.iter().enumerate().zip(cars.iter_mut()) {
        let Task::Stopped { at, since, transfers } = &mut car.task else { continue };
        if time < *since + OPENING * lift.stop_time + lift.transfer_time * f64::from(*transfers) {
            continue;
        }
        let landing = &site.ground.zones[lift.landings[*at].zone as usize];
        let stop = Stop { site: &site, index, lift, at: *at, landing, time };
        let is_concerned = |one: &RiderItem| {
            site.spot(one.motion.place).surface == landing.surface || one.trip_in(index).is_some()
        };
        let mut here: Vec<_> = people.iter_mut().filter(is_concerned).collect();
        here.sort_unstable_by_key(|one| (one.escort.is_some(), one.person.id));
        let gets_out = |one: &RiderItem| one.trip_in(index).is_some_and(|trip| trip.to == stop.at);
        if let Some(first) = here.iter().position(gets_out) {
            if stop.alight(&mut here, first) {
                commands.entity(here[first].entity).remove::<Aboard>();
                log.0[index].carried += 1;
                *transfers += 1;
            }
            continue;
        }
        for called in 0..here.len() {
            let Some(trip) = here[called].trip_in(index) else { continue };
            let TripStage::Called(when) = trip.stage else { continue };
            let (own, place) = (&mut here[called], |one: &RiderItem| one.motion.place);
            let is_in = trip.threshold(&scene, &site, place(own)).is_some_and(|spot| {
                spot.at.distance(place(own).at) < own.body.radius + THRESHOLD
                    && site.is_clear(place(own), spot)
            });
            if is_in {
                for rider in stop.board(&mut here, called, trip) {
                    commands.entity(rider).insert(Aboard(index as u32));
                    log.0[index].note_boarding(when - trip.since);
                    *transfers += 1;
                }
                break;
            }
            if time > when + lift.stop_time.max(parameters.lifts.doors_held.into()) {
                own.passenger.trip = Some(Trip { stage: TripStage::Approaching, ..trip });
            }
        }
    }
}

impl Stop<'_> {
    fn places_in_car(&self, own: &RiderItem) -> impl Iterator<Item = Place> {
        let (mut stream, core) =
            (own.person.stream_on("lift", self.time.to_bits()), own.body.core());
        (0..PLACES_TRIED)
            .filter_map(move |_| self.landing.random_place(&mut stream))
            .filter(move |&place| self.site.clearance(place) >= core)
    }

    /// Puts somebody and their helpers in the car, and gives them all.
    fn board(&self, here: &mut [RiderItem], first: usize, trip: Trip) -> Vec<Entity> {
        let (id, at) = (here[first].person.id, here[first].motion.place.at);
        let is_helper = |one: &RiderItem| {
            matches!(one.escort, Some(&Escort(leader)) if leader == id)
                && one.motion.place.at.distance(at) < WITH_THEM
                && one.passenger.trip.is_none_or(|trip| !trip.is_riding())
        };
        let helpers: Vec<_> = (0..here.len()).filter(|&one| is_helper(&here[one])).collect();
        let own_places = trip.places.saturating_sub(helpers.len() as u32).max(1);
        let all = [(first, own_places)].into_iter().chain(helpers.into_iter().map(|one| (one, 1)));
        all.map(|(one, places)| {
            let riders =
                here.iter().filter(|one| one.trip_in(self.index).is_some_and(|it| it.is_riding()));
            let room = |place: &Place| {
                let gaps = riders.clone().map(|one| one.motion.place.at.distance(place.at));
                gaps.fold(f32::INFINITY, f32::min)
            };
            let roomiest =
                self.places_in_car(&here[one]).max_by(|a, b| room(a).total_cmp(&room(b)));
            let own = &mut here[one];
            own.motion.place = roomiest.unwrap_or(own.motion.place);
            (own.motion.velocity, own.locomotion.gait) = (Vec2::ZERO, Gait::Scripted);
            own.passenger.trip = Some(Trip { places, stage: TripStage::Riding(self.time), ..trip });
            own.reasons.note(self.time, format!("{} has come: getting in", self.lift.name));
            own.entity
        })
        .collect()
    }

    /// Gives whether there was room for them on the landing.
    fn alight(&self, here: &mut [RiderItem], rider: usize) -> bool {
        let (site, own) = (self.site, &here[rider]);
        let mut taken = Taken::default();
        for other in here.iter().filter(|one| one.passenger.trip.is_none_or(|it| !it.is_riding())) {
            if other.locomotion.posture != Posture::Down {
                taken.add(site.spot(other.motion.place), other.body.radius);
            }
        }
        let straight_out = site.mesh().locate(self.landing.surface as usize, own.motion.place.at);
        let mut stream = own.person.stream_on("landing", self.time.to_bits());
        let beside = (0..PLACES_TRIED).filter_map(|_| {
            let from = self.landing.random_place(&mut stream)?;
            let (sine, cosine) = libm::sincosf(stream.between(0.0, TAU));
            site.walk(from, Vec2::new(cosine, sine) * stream.between(0.0, SPILL))
        });
        let is_free = |&place: &Place| {
            site.clearance(place) >= own.body.core()
                && taken.is_free(site.spot(place), own.body.radius, CORE + 0.02)
        };
        let in_car = straight_out.filter(|&place| self.landing.inside.contains(place));
        let Some(place) =
            in_car.into_iter().chain(self.places_in_car(own)).chain(beside).find(is_free)
        else {
            return false;
        };
        let own = &mut here[rider];
        if let Some(TripStage::Riding(boarded)) = own.passenger.trip.map(|trip| trip.stage) {
            own.journey.reach(site.spot(place).surface, boarded);
        }
        (own.motion.place, own.locomotion.gait) = (place, Gait::Avoiding);
        *own.passenger = Default::default();
        own.journey.set_lift_at(None);
        true
    }
}
