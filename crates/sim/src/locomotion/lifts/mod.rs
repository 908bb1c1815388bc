//! Lifts' cars: which calls they answer, how they travel, and how people get in and out.

mod control;
mod report;
mod transfer;

use bevy_ecs::query::QueryData;
use throng_scene::lift::{Lift, OnAlarm};

use super::Moving;
use crate::behaviour::{Alarm, Passenger, Trip, TripStage};
use crate::prelude::*;
use crate::world::people::{
    Aboard, Body, Escort, Gait, Journey, Locomotion, Motion, Person, Reasons,
};
use crate::world::site::{Cars, Service, Site, SwitchedOff, Task};
use crate::world::{ActiveScene, BeatClock, Phase, Step};
use report::Log;

/// A floor's air reaches a shaft from within this many metres.
const SHAFT: f32 = 3.0;

pub(super) fn plugin(app: &mut App) {
    if !app.world().resource::<ActiveScene>().building.lifts.is_empty() {
        let answer_calls = control::travellers.pipe(control::answer_calls);
        let work = (switch, answer_calls, transfer::transfer, travel, air_riders);
        app.add_plugins(report::plugin)
            .add_systems(Step, hold_still.in_set(Moving::Stand))
            .add_systems(Step, work.chain().in_set(Phase::Ride));
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
struct Rider {
    entity: Entity,
    person: &'static Person,
    body: &'static Body,
    escort: Option<&'static Escort>,
    passenger: &'static mut Passenger,
    motion: &'static mut Motion,
    locomotion: &'static mut Locomotion,
    journey: &'static mut Journey,
    reasons: &'static mut Reasons,
}

fn hold_still(mut riders: Query<&mut Locomotion, With<Aboard>>) {
    riders.iter_mut().for_each(|mut locomotion| locomotion.gait = Gait::Scripted);
}

/// Puts cars in and out of service. Those who wait for one that has stopped serving think again.
fn switch(
    (scene, alarm, off): (Res<ActiveScene>, Res<Alarm>, Res<SwitchedOff>),
    mut cars: ResMut<Cars>,
    mut people: Query<&mut Passenger>,
) {
    let is_sounding = alarm.sounding.contains(&true);
    for ((index, lift), car) in scene.building.lifts.iter().enumerate().zip(cars.iter_mut()) {
        let service = match lift.on_alarm {
            OnAlarm::Recall if is_sounding => Service::Recalled,
            _ if off.contains(&lift.name) => Service::Off,
            _ if is_sounding => Service::Evacuating,
            _ => Service::Normal,
        };
        if std::mem::replace(&mut car.service, service) == service {
            continue;
        }
        for mut passenger in &mut people {
            let Passenger { trip, chosen_for, .. } = &mut *passenger;
            match trip.as_mut().filter(|trip| trip.lift == index) {
                Some(trip) if trip.is_riding() && service == Service::Recalled => {
                    trip.to = lift.home
                }
                Some(trip) if !trip.is_riding() => {
                    if matches!(trip.stage, TripStage::Called(_)) {
                        trip.stage = TripStage::Waiting;
                    }
                    *chosen_for = Default::default();
                }
                _ => {}
            }
        }
    }
}

fn travel(
    (scene, clock): (Res<ActiveScene>, Res<BeatClock>),
    (mut cars, mut log): (ResMut<Cars>, ResMut<Log>),
) {
    for ((lift, car), log) in scene.building.lifts.iter().zip(cars.iter_mut()).zip(&mut log.0) {
        match car.task {
            Task::Idle => log.note_rest(),
            Task::Moving { to } => {
                let (goal, step) = (lift.landings[to].elevation, lift.speed * clock.dt());
                car.height = goal.clamp(car.height - step, car.height + step);
                if car.height == goal {
                    car.task = Task::Stopped { at: to, since: clock.time(), transfers: 0 };
                    log.note_stop(to == lift.home, clock.time());
                }
            }
            Task::Stopped { .. } => {}
        }
    }
}

/// A car is not sealed, so riders breathe the air of the floor that is nearest to it, served or not.
fn air_riders(
    (site, cars): (Res<Site>, Res<Cars>),
    mut riders: Query<(&Aboard, &Motion, &mut Journey)>,
) {
    for (&Aboard(lift), motion, mut journey) in &mut riders {
        let floors = site.plan.floors.iter().enumerate().filter_map(|(index, floor)| {
            let place = site.mesh().nearest(index, motion.place.at, SHAFT)?;
            Some(((floor.elevation - cars[lift as usize].height).abs(), site.spot(place)))
        });
        let beside = floors.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, spot)| spot);
        journey.set_lift_at(beside);
    }
}

/// When a stop that began at `since` is over, if nobody holds the doors.
fn due_to_leave(lift: &Lift, since: f64, transfers: u32) -> f64 {
    since + lift.stop_time + lift.transfer_time * f64::from(transfers)
}

impl RiderItem<'_, '_> {
    /// Their trip, if the car of `lift` has called them in or carries them.
    fn trip_in(&self, lift: usize) -> Option<Trip> {
        let is_theirs = |trip: &Trip| {
            trip.lift == lift && matches!(trip.stage, TripStage::Called(_) | TripStage::Riding(_))
        };
        self.passenger.trip.filter(is_theirs)
    }
}
