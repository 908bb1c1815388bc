//! Collective control. A car with riders goes on their way, and stops for others who go that way too.
//! An empty car answers the oldest call that no other car of its bank has room for.

use bevy_ecs::entity::EntityHashSet;
use rayon::prelude::*;
use throng_scene::lift::{Lift, OnAlarm};

use super::{Rider, RiderItem, due_to_leave};
use crate::behaviour::{Passenger, Trip, TripStage};
use crate::prelude::*;
use crate::world::columns::across_tables;
use crate::world::site::{Car, Cars, Service, Task};
use crate::world::{ActiveScene, BeatClock};

/// Somebody at a landing for whom no car is on its way yet.
struct Call<'w, 's> {
    trip: Trip,
    rider: RiderItem<'w, 's>,
}

/// One car, as its bank plans for it in one beat.
struct Run<'a> {
    index: usize,
    lift: &'a Lift,
    car: &'a mut Car,
    /// The trips of those who are in it, or on their way in.
    load: Vec<Trip>,
    time: f64,
}

pub(super) fn travellers(people: Query<(Entity, &Passenger)>) -> EntityHashSet {
    let everyone = across_tables(people.contiguous_iter());
    let found = everyone.filter_map(|(&entity, passenger)| passenger.trip.map(|_| entity));
    found.collect::<Vec<_>>().into_iter().collect()
}

pub(super) fn answer_calls(
    In(travellers): In<EntityHashSet>,
    (scene, clock, mut cars): (Res<ActiveScene>, Res<BeatClock>, ResMut<Cars>),
    mut people: Query<Rider>,
) {
    let (lifts, time) = (&scene.building.lifts, clock.time());
    let run = |((index, lift), car)| Run { index, lift, car, load: Vec::new(), time };
    let mut runs: Vec<Run> = lifts.iter().enumerate().zip(cars.iter_mut()).map(run).collect();
    let mut calls = Vec::new();
    for rider in people.iter_many_unique_mut(travellers) {
        match rider.passenger.trip {
            Some(trip) if trip.stage == TripStage::Waiting => calls.push(Call { trip, rider }),
            Some(trip) if trip.stage != TripStage::Approaching => runs[trip.lift].load.push(trip),
            _ => {}
        }
    }
    let order = |call: &Call| {
        let is_urgent =
            call.trip.is_in_need && runs[call.trip.lift].car.service == Service::Evacuating;
        (!is_urgent, call.trip.since.to_bits(), call.rider.person.id)
    };
    calls.sort_by_cached_key(order);
    // Cars that stand open come first, or another would be sent for those whom they take.
    runs.sort_by_key(|run| (!matches!(run.car.task, Task::Stopped { .. }), run.index));
    let mut empty = Vec::new();
    for mut run in runs {
        let mut stops: Vec<_> = run.load.iter().map(|trip| trip.to).collect();
        stops.sort_unstable();
        stops.dedup();
        run.car.stops_due = stops.len() as u32;
        match run.way() {
            Some(is_up) => run.go_on(is_up, &mut calls, lifts),
            None => empty.push(run),
        }
    }
    while let Some((oldest, nearest)) = calls.iter().find_map(|call| {
        let fitting = empty.iter().enumerate().filter(|(_, run)| run.takes(call, lifts));
        let seconds = |run: &Run| run.seconds_to(call.trip.from);
        let (nearest, _) = fitting.min_by(|a, b| seconds(a.1).total_cmp(&seconds(b.1)))?;
        Some((call.trip, nearest))
    }) {
        empty.remove(nearest).answer(oldest, &mut calls, lifts);
    }
    empty.into_iter().for_each(|mut run| run.rest());
}

impl Run<'_> {
    /// The landing that it stands at, until it is due to leave and everyone is in or out.
    fn stop(&self) -> Option<usize> {
        let Task::Stopped { at, .. } = self.car.task else { return None };
        let is_busy = self.load.iter().any(|trip| !trip.is_riding() || trip.to == at);
        (is_busy || self.seconds_left() > 0.0).then_some(at)
    }

    fn seconds_left(&self) -> f64 {
        let Task::Stopped { since, transfers, .. } = self.car.task else { return 0.0 };
        (due_to_leave(self.lift, since, transfers) - self.time).max(0.0)
    }

    /// The trips that go on from where it is.
    fn onward(&self) -> impl Iterator<Item = &Trip> {
        let stop = self.stop();
        self.load.iter().filter(move |trip| Some(trip.to) != stop)
    }

    /// Whether its riders go up; none if it has none, or they all get out here.
    fn way(&self) -> Option<bool> {
        // They all go one way, and after a recall to one floor.
        self.onward().next().map(|trip| match self.rise_to(trip.to) {
            0.0 => trip.is_up(),
            rise => rise > 0.0,
        })
    }

    fn rise_to(&self, landing: usize) -> f32 {
        self.lift.landings[landing].elevation - self.car.height
    }

    fn seconds_to(&self, landing: usize) -> f32 {
        match self.stop() == Some(landing) {
            true => -1.0,
            false => self.rise_to(landing).abs() / self.lift.speed + self.seconds_left() as f32,
        }
    }

    fn takes(&self, call: &Call, lifts: &[Lift]) -> bool {
        let is_admitted = match (self.car.service, self.lift.on_alarm) {
            (Service::Evacuating, OnAlarm::Evacuate) => call.trip.is_in_need,
            _ => self.car.answers_calls(),
        };
        is_admitted
            && lifts[call.trip.lift].bank == self.lift.bank
            && call.trip.suits(self.lift, call.rider.body)
    }

    /// The places that are taken when it leaves a landing.
    fn taken_from(&self, landing: usize) -> u32 {
        self.onward().filter(|trip| trip.to != landing).map(|trip| trip.places).sum()
    }

    /// Takes from `calls` those whom it has room for at a landing.
    fn claim<'w, 's>(
        &self,
        (landing, is_up): (usize, bool),
        calls: &mut Vec<Call<'w, 's>>,
        lifts: &[Lift],
    ) -> Vec<Call<'w, 's>> {
        let mut taken = self.taken_from(landing);
        let gets_in = |call: &mut Call| {
            let gets_in = (call.trip.from, call.trip.is_up()) == (landing, is_up)
                && self.takes(call, lifts)
                && self.has_room(taken, &call.trip);
            taken += if gets_in { call.trip.places } else { 0 };
            gets_in
        };
        calls.extract_if(.., gets_in).collect()
    }

    fn has_room(&self, taken: u32, trip: &Trip) -> bool {
        taken == 0 || taken + trip.places <= self.lift.capacity
    }

    fn call_in(&self, stop: (usize, bool), calls: &mut Vec<Call>, lifts: &[Lift]) {
        for Call { trip, mut rider } in self.claim(stop, calls, lifts) {
            let stage = TripStage::Called(self.time);
            rider.passenger.trip = Some(Trip { lift: self.index, stage, ..trip });
        }
    }

    fn go_on(&mut self, is_up: bool, calls: &mut Vec<Call>, lifts: &[Lift]) {
        if let Some(at) = self.stop() {
            if self.seconds_left() > 0.0 {
                self.call_in((at, is_up), calls, lifts);
            }
            return;
        }
        let is_ahead = |landing| self.rise_to(landing) * if is_up { 1.0 } else { -1.0 } > 0.0;
        let is_on_the_way = |call: &&Call| {
            call.trip.is_up() == is_up
                && is_ahead(call.trip.from)
                && self.takes(call, lifts)
                && self.has_room(self.taken_from(call.trip.from), &call.trip)
        };
        let hails = calls.iter().filter(is_on_the_way).map(|call| call.trip.from);
        let stops = self.load.iter().map(|trip| trip.to).chain(hails);
        let nearest = stops.min_by_key(|&landing| (self.rise_to(landing).abs().to_bits(), landing));
        let to = nearest.expect("it has riders");
        self.car.task = Task::Moving { to };
        self.claim((to, is_up), calls, lifts);
    }

    /// Sends an empty car for a call. On its way out of a stop it takes those who go towards that.
    fn answer(&mut self, oldest: Trip, calls: &mut Vec<Call>, lifts: &[Lift]) {
        let hail = (oldest.from, oldest.is_up());
        match self.stop() {
            Some(at) if at == oldest.from => return self.call_in(hail, calls, lifts),
            Some(at) => self.call_in((at, oldest.from > at), calls, lifts),
            None => self.car.task = Task::Moving { to: oldest.from },
        }
        self.claim(hail, calls, lifts);
    }

    /// With nobody to fetch, it goes home if it is recalled, and otherwise to the nearest landing.
    fn rest(&mut self) {
        if self.stop().is_some() {
            return;
        }
        let nearest =
            (0..self.lift.landings.len()).min_by_key(|&it| self.rise_to(it).abs().to_bits());
        let to =
            nearest.filter(|_| self.car.service != Service::Recalled).unwrap_or(self.lift.home);
        self.car.task = if self.rise_to(to) == 0.0 { Task::Idle } else { Task::Moving { to } };
    }
}
