//! The trips by lift that would get one person where they are going.

use throng_geometry::mesh::Place;
use throng_model::parameters::Parameters;
use throng_scene::lift::{Lift, OnAlarm};

use super::TravellerItem;
use super::wait::Demand;
use crate::behaviour::{Part, Trip, TripStage};
use crate::routing::waypoints::cache::{FieldCache, Key};
use crate::routing::waypoints::search::cost;
use crate::world::people::{Destination, Target};
use crate::world::site::{Cars, Service, Site};

pub struct Enquiry<'a, 'w, 's> {
    pub site: &'a Site,
    pub lifts: &'a [Lift],
    pub cars: &'a Cars,
    pub demand: &'a Demand<'a>,
    pub parameters: &'a Parameters,
    pub cache: &'a mut FieldCache,
    pub who: &'a TravellerItem<'w, 's>,
    pub places: u32,
    pub time: f64,
}

/// A bank, by the lift of it that they would walk to.
struct Offer {
    lift: usize,
    /// By landing, the seconds from stepping out there to their destination.
    onward: Vec<f32>,
}

impl Enquiry<'_, '_, '_> {
    /// None if they go on foot.
    pub fn quickest(&mut self) -> Option<Trip> {
        let (who, site) = (self.who, self.site);
        let is_aided = who.body.aid.is_some();
        let may_need = is_aided
            || who.route.stranded
            || who.passenger.trip.is_some()
            || who.passenger.has_new_destination();
        let is_near = match who.passenger.bound {
            Destination::Stop(spot) | Destination::Through(spot) => {
                site.plan.storey_of(spot.surface as usize) == who.storey(site)
            }
            _ => false,
        };
        if is_near && !who.route.stranded && who.passenger.trip.is_none()
            || !may_need && self.usable(false).is_empty()
        {
            return None;
        }
        let on_foot = self.walk(who.motion.place, who.passenger.bound) + who.passenger.wait_on_foot;
        let is_in_need = is_aided || on_foot.is_infinite();
        let mut usable = self.usable(is_in_need);
        usable.retain(|&lift| self.lifts[lift].stop_time < on_foot.into());
        let mut offers: Vec<_> = usable.into_iter().map(|lift| self.offer(lift)).collect();
        let best = self.best(&offers, on_foot, Some(who.storey(site)));
        // With no other way, they think of lifts on other floors, and of changing from one to another.
        let best = best.or_else(|| {
            on_foot.is_infinite().then(|| {
                (1..offers.len()).for_each(|_| self.add_changes(&mut offers));
                self.best(&offers, on_foot, None)
            })?
        });
        best.map(|trip| Trip { is_in_need, ..trip })
    }

    /// The trip of one who keeps with a party, given that of the one who chose for it.
    pub fn go_with(&mut self, theirs: Option<Trip>) -> Option<Trip> {
        let who = self.who;
        let Some(theirs) = theirs else {
            let is_stranded = self.walk(who.motion.place, who.passenger.bound).is_infinite();
            return is_stranded.then(|| self.quickest())?;
        };
        let is_helping = who.companion.is_some_and(|own| matches!(own.part, Part::Helps(_)));
        let leads_on = is_helping || self.onward(theirs.lift, theirs.to).is_finite();
        match leads_on && self.walk_to(who.motion.place, theirs.lift, theirs.from).is_finite() {
            true => Some(Trip {
                is_in_need: theirs.is_in_need,
                ..self.trip(theirs.lift, theirs.from, theirs.to)
            }),
            false => self.quickest(),
        }
    }

    fn trip(&self, lift: usize, from: usize, to: usize) -> Trip {
        let (places, stage, since) = (self.places, TripStage::Approaching, self.time);
        Trip { lift, from, to, places, is_in_need: false, stage, since }
    }

    /// Of each bank that would take them, the lift that they have chosen, or else the nearest.
    fn usable(&self, is_in_need: bool) -> Vec<usize> {
        let who = self.who;
        // Those who know of an emergency keep out of lifts, even before the alarm.
        let is_alerted = who.pre_movement.is_some_and(|own| own.alerted.is_some());
        let admits = |&index: &usize| {
            let (lift, car) = (&self.lifts[index], &self.cars[index]);
            let is_for_all = lift.on_alarm == OnAlarm::EvacuateAll
                || car.service == Service::Normal && !is_alerted;
            car.answers_calls()
                && (is_in_need || is_for_all)
                && self.trip(index, 0, 0).suits(lift, who.body)
        };
        let mut usable: Vec<_> = (0..self.lifts.len()).filter(admits).collect();
        usable.sort_by_cached_key(|&lift| {
            let is_chosen = who.passenger.trip.is_some_and(|trip| trip.lift == lift);
            let distance = self.landing(lift, 0).map(|it| it.at.distance(who.motion.place.at));
            (self.lifts[lift].bank, !is_chosen, distance.map(f32::to_bits))
        });
        usable.dedup_by_key(|lift| self.lifts[*lift].bank);
        usable
    }

    fn offer(&mut self, lift: usize) -> Offer {
        let landings = 0..self.lifts[lift].landings.len();
        Offer { lift, onward: landings.map(|landing| self.onward(lift, landing)).collect() }
    }

    fn onward(&mut self, lift: usize, landing: usize) -> f32 {
        let (own, bound) = (&self.lifts[lift].landings, self.who.passenger.bound);
        // A spot is searched for, so only the landing nearest to it is tried.
        if let Destination::Stop(spot) | Destination::Through(spot) = bound {
            let level = self.site.plan.level(spot.surface as usize, spot.at);
            let rise = |landing: usize| (own[landing].elevation - level).abs();
            if (0..own.len()).any(|other| rise(other) < rise(landing)) {
                return f32::INFINITY;
            }
        }
        self.landing(lift, landing).map_or(f32::INFINITY, |place| self.walk(place, bound))
    }

    /// The quickest trip that beats `on_foot`, from landings on one storey or on any.
    fn best(&mut self, offers: &[Offer], on_foot: f32, storey: Option<usize>) -> Option<Trip> {
        let (who, mut best, mut to_beat) = (self.who, None, on_foot);
        for offer in offers {
            let lift = &self.lifts[offer.lift];
            let own = who.passenger.trip.filter(|trip| self.lifts[trip.lift].bank == lift.bank);
            let ahead = self.demand.ahead(offer.lift, who.person.id, own);
            for (from, landing) in lift.landings.iter().enumerate() {
                let is_chosen = own.is_some_and(|trip| trip.from == from);
                if !is_chosen && storey.is_some_and(|storey| storey != landing.floor) {
                    continue;
                }
                let Some((to, [queue, rest])) = self.ride(offer, from, ahead) else { continue };
                let walk = self.walk_to(who.motion.place, offer.lift, from);
                // A queue shortens while they walk to it.
                let seconds = walk.max(queue) + self.demand.call(offer.lift, from) + rest;
                let loyalty = if is_chosen { self.parameters.lifts.loyalty } else { 0.0 };
                if seconds * (1.0 - loyalty) < to_beat {
                    (best, to_beat) =
                        (Some(self.trip(offer.lift, from, to)), seconds * (1.0 - loyalty));
                }
            }
        }
        best
    }

    /// The best landing to ride to, with the seconds of queuing and those of all that follows.
    fn ride(&self, offer: &Offer, from: usize, ahead: u32) -> Option<(usize, [f32; 2])> {
        let leads_on = |&to: &usize| to != from && offer.onward[to] < offer.onward[from];
        let seconds = |to: usize| {
            let [queue, ride] = self.demand.queue_and_ride(offer.lift, (from, to), ahead);
            (to, [queue, ride + offer.onward[to]])
        };
        let rides = (0..offer.onward.len()).filter(leads_on).map(seconds);
        rides.min_by(|a, b| a.1[1].total_cmp(&b.1[1]))
    }

    /// Lets each landing from which there is no way on foot lead on by another bank on its floor.
    fn add_changes(&mut self, offers: &mut [Offer]) {
        let banks = offers.len();
        for (first, second) in (0..banks).flat_map(|a| (0..banks).map(move |b| (a, b))) {
            let [lift, other] = [first, second].map(|offer| offers[offer].lift);
            for (at, landing) in self.lifts[lift].landings.iter().enumerate() {
                let from =
                    self.lifts[other].landings.iter().position(|it| it.floor == landing.floor);
                if first != second
                    && offers[first].onward[at].is_infinite()
                    && let Some((from, place)) = from.zip(self.landing(lift, at))
                    && let Some((_, [_, rest])) = self.ride(&offers[second], from, 0)
                {
                    offers[first].onward[at] = self.walk_to(place, other, from) + rest;
                }
            }
        }
    }

    fn landing(&self, lift: usize, landing: usize) -> Option<Place> {
        let zone = self.lifts[lift].landings[landing].zone;
        self.site.ground.zones[zone as usize].aim.spread([0.5; 3])
    }

    fn walk_to(&mut self, from: Place, lift: usize, landing: usize) -> f32 {
        let zone = self.lifts[lift].landings[landing].zone;
        self.walk(from, Destination::Target(Target::Zone(zone)))
    }

    /// In seconds; infinite if they know of no open way.
    fn walk(&mut self, from: Place, to: Destination) -> f32 {
        let who = self.who;
        let guide =
            self.cache.prepared(self.site, Key::new(to, who.body, who.known, self.parameters));
        cost(&guide, from, to).map_or(f32::INFINITY, |metres| metres / who.body.speed)
    }
}
