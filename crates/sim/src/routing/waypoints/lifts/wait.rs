//! How long somebody expects a bank of lifts to take.

use throng_model::frame::PersonId;
use throng_scene::lift::Lift;

use crate::behaviour::{Trip, TripStage};
use crate::world::site::{Car, Cars, Task};

/// Who wants each bank.
pub struct Demand<'a> {
    lifts: &'a [Lift],
    cars: &'a Cars,
    /// By bank.
    trips: Vec<Vec<(PersonId, Trip)>>,
}

impl<'a> Demand<'a> {
    pub fn new(lifts: &'a [Lift], cars: &'a Cars) -> Self {
        Self { lifts, cars, trips: vec![Vec::new(); lifts.len()] }
    }

    pub fn add(&mut self, id: PersonId, trip: &Trip) {
        if !trip.is_riding() {
            self.trips[self.lifts[trip.lift].bank].push((id, *trip));
        }
    }

    fn working(&self, lift: usize) -> impl Iterator<Item = (&Lift, &Car)> + Clone {
        let bank = self.lifts[lift].bank;
        let all = self.lifts.iter().zip(self.cars.iter());
        all.filter(move |(other, car)| other.bank == bank && car.answers_calls())
    }

    /// The places that those who come before somebody take. `own` is their trip, if it is by this bank.
    pub fn ahead(&self, lift: usize, id: PersonId, own: Option<Trip>) -> u32 {
        let order =
            |id, trip: &Trip| (trip.stage == TripStage::Approaching, trip.since.to_bits(), id);
        let others = self.trips[self.lifts[lift].bank].iter().filter(|(other, theirs)| {
            *other != id && own.is_none_or(|own| order(*other, theirs) < order(id, &own))
        });
        others.map(|(_, trip)| trip.places).sum()
    }

    /// The seconds until the nearest car could be at a landing.
    pub fn call(&self, lift: usize, from: usize) -> f32 {
        let seconds = |(lift, car): (&Lift, &Car)| {
            let stops = car.stops_due + u32::from(car.task != Task::Idle);
            (car.height - lift.landings[from].elevation).abs() / lift.speed
                + stops as f32 * lift.stop_time as f32
        };
        self.working(lift).map(seconds).fold(f32::INFINITY, f32::min)
    }

    /// The seconds that it takes to carry off those who are `ahead`, and then those of the ride itself.
    pub fn queue_and_ride(&self, lift: usize, (from, to): (usize, usize), ahead: u32) -> [f32; 2] {
        let room: u32 = self.working(lift).map(|(lift, _)| lift.capacity).sum();
        let own = &self.lifts[lift];
        let (others, floors) = (ahead.min(own.capacity - 1) as f32, from.abs_diff(to) as f32 - 1.0);
        // Each of the others may want one of the floors between.
        let stops = 1.5 + (others / 2.0).min(floors);
        let ride = own.flight(from, to)
            + stops * own.stop_time as f32
            + (1.0 + 1.5 * others) * own.transfer_time as f32;
        let round_trip = ride + own.flight(from, to) + own.stop_time as f32 / 2.0;
        [(ahead / room.max(1)) as f32 * round_trip, ride]
    }
}
