//! One step at one service: people pick a queue, join it, move up, and are served.

mod choice;

use throng_model::parameters::Venue;
use throng_model::random::Stream;
use throng_scene::checker::LATEST;
use throng_scene::venue::service::Service;

use super::{Counter, Progress, Ticket};
use crate::prelude::*;
use crate::world::BeatClock;
use crate::world::people::{Motion, Person};
use crate::world::site::{Site, Spot};

/// Somebody this near the end of a queue has joined it.
const JOINING: f32 = 1.5;
/// Those slower than this, at the edge of a bunch, are part of it.
const HALTED: f32 = 0.35;
/// Service starts this near the desk. For one who cannot get there it grows, each second, up to a limit.
const REACH: f32 = 0.35;
const REACH_GROWTH: f32 = 0.05;
const LONGEST_REACH: f32 = 1.2;
/// Somebody who has not come this many seconds after their call loses their turn.
const TURN_KEPT: f32 = 60.0;
/// The most seconds spent in clearing a lane.
const CLEARING: f32 = 15.0;

pub struct Customer {
    pub entity: Entity,
    pub person: Person,
    pub motion: Motion,
    pub ticket: Ticket,
    /// How many services they went to before this one.
    pub visit: u16,
    /// The share of their patience that they have spent.
    pub impatience: f32,
    /// How many wait ahead of them.
    pub rank: usize,
    /// What they decided in this beat.
    pub news: Option<&'static str>,
}

impl Customer {
    pub fn stream(&self, purpose: &str) -> Stream {
        self.person.stream_on(purpose, self.visit.into())
    }

    pub fn distance(&self, to: Vec2) -> f32 {
        self.motion.place.at.distance(to)
    }
}

/// One queue in this beat.
#[derive(Clone, Default)]
struct Standing {
    /// Indices into the customers, from the head: first those in line, then the bunch.
    order: Vec<usize>,
    filed: usize,
    /// Everyone who has picked it and is not yet done.
    picked: usize,
    open_lanes: usize,
}

pub struct Round<'a> {
    service: &'a Service,
    counter: &'a mut Counter,
    site: &'a Site,
    clock: &'a BeatClock,
    rules: &'a Venue,
    /// In order of id.
    customers: &'a mut [Customer],
    queues: Vec<Standing>,
    now: f32,
}

impl<'a> Round<'a> {
    pub fn new(
        service: &'a Service,
        counter: &'a mut Counter,
        site: &'a Site,
        clock: &'a BeatClock,
        rules: &'a Venue,
        customers: &'a mut [Customer],
    ) -> Self {
        Self {
            service,
            counter,
            site,
            clock,
            rules,
            customers,
            queues: Vec::new(),
            now: clock.time() as f32,
        }
    }

    /// Gives where each queue now ends.
    pub fn play(mut self) -> Vec<Vec2> {
        self.line_up();
        for index in 0..self.customers.len() {
            self.pick_queue(index);
            self.advance(index);
        }
        self.line_up();
        for queue in 0..self.queues.len() {
            self.close_ranks(queue);
            self.fill_gaps(queue);
        }
        self.call();
        let lengths = self.queues.iter().map(|queue| queue.order.len());
        self.counter.lengths = lengths.collect();
        let busy =
            self.customers.iter().filter(|customer| customer.ticket.lane().is_some()).count();
        self.counter.tally.pass_time(self.clock.beat, self.counter.lengths.iter().sum(), busy);
        for queue in &self.queues {
            queue
                .order
                .iter()
                .enumerate()
                .for_each(|(rank, &index)| self.customers[index].rank = rank);
        }
        (0..self.queues.len()).map(|queue| self.tail(queue)).collect()
    }

    fn tail(&self, queue: usize) -> Vec2 {
        self.service.queues[queue].tail(self.queues[queue].filed)
    }

    fn can_walk(&self, customer: &Customer, at: Vec2) -> bool {
        self.site.is_clear(customer.motion.place, Spot { surface: self.service.floor, at })
    }

    fn line_up(&mut self) {
        self.queues = vec![Standing::default(); self.service.queues.len()];
        for (lane, &open) in self.service.lanes.iter().zip(&self.counter.open) {
            self.queues[lane.queue].open_lanes += usize::from(open);
        }
        for (index, Customer { ticket, .. }) in self.customers.iter().enumerate() {
            if let Some(queue) = ticket.queue.map(|queue| &mut self.queues[usize::from(queue)]) {
                queue.picked += 1;
                queue.filed += usize::from(matches!(ticket.progress, Progress::Filed(_)));
                queue.order.extend(ticket.is_waiting().then_some(index));
            }
        }
        for (queue, layout) in self.queues.iter_mut().zip(&self.service.queues) {
            let tail = layout.tail(queue.filed);
            // Distances are not negative, so their bits sort as they do.
            queue.order.sort_by_cached_key(|&index| match self.customers[index].ticket.progress {
                Progress::Filed(number) => (0, number),
                _ => (1, self.customers[index].distance(tail).to_bits()),
            });
            queue
                .order
                .iter()
                .enumerate()
                .for_each(|(rank, &index)| self.customers[index].rank = rank);
        }
    }

    fn has_reached(&self, customer: &Customer, queue: usize) -> bool {
        let (standing, tail) = (&self.queues[queue], self.tail(queue));
        let distance = customer.distance(tail);
        let last_of_bunch =
            standing.order[standing.filed..].last().map(|&last| &self.customers[last]);
        let is_level = self.site.spot(customer.motion.place).surface == self.service.floor;
        let is_in_bunch = last_of_bunch.is_some_and(|last| {
            is_level
                && customer.motion.velocity.length() < HALTED
                && distance < last.distance(tail) + JOINING
        });
        // One who passes the head of a line on the way to its tail has not joined it.
        let behind = self.service.queues[queue].places.get(standing.filed + 1);
        let is_behind = behind.is_none_or(|&next| {
            (customer.motion.place.at - tail).dot(next - tail) > 0.0
                || standing.filed > 0 && distance < REACH
        });
        is_in_bunch || distance < JOINING && is_behind && self.can_walk(customer, tail)
    }

    fn advance(&mut self, index: usize) {
        let (customer, now) = (&self.customers[index], self.now);
        let (mut ticket, mut news) = (customer.ticket, customer.news);
        match ticket.progress {
            Progress::Approaching
                if ticket.queue.is_some_and(|queue| self.has_reached(customer, queue.into())) =>
            {
                ticket.joined.get_or_insert(now);
                ticket.progress = Progress::Bunched;
            }
            Progress::Bunched | Progress::Filed(_)
                if self.service.patience.is_some() && customer.impatience >= 1.0 =>
            {
                self.counter.tally.gave_up += 1;
                (ticket.progress, news) = (Progress::GaveUp, Some("out of patience, giving up"));
            }
            Progress::Called { lane, at } => {
                let reach = (REACH + REACH_GROWTH * (now - at)).min(LONGEST_REACH);
                if customer.distance(self.service.lanes[usize::from(lane)].desk) < reach {
                    let time = self
                        .service
                        .time
                        .draw(&mut customer.stream("service"), 0.0..=LATEST as f32);
                    self.counter.tally.start(at - ticket.joined.unwrap_or(at), now - at, time);
                    ticket.progress = Progress::Served { lane, until: now + time };
                } else if now - at > TURN_KEPT {
                    ticket.progress = Progress::Approaching;
                }
            }
            Progress::Served { lane, until } if now >= until - self.clock.dt() / 2.0 => {
                self.counter.tally.served += 1;
                let out = self.service.lanes[usize::from(lane)].out;
                ticket.progress = out
                    .map_or(Progress::Done, |to| Progress::Departing { to, until: now + CLEARING });
                ticket.queue = None;
            }
            Progress::Departing { to, until }
                if now >= until || customer.distance(to) < 2.0 * REACH =>
            {
                ticket.progress = Progress::Done
            }
            _ => {}
        }
        (self.customers[index].ticket, self.customers[index].news) = (ticket, news);
    }

    /// Gives free places to the nearest of the bunch, and lets two who stand out of order keep their ground.
    fn close_ranks(&mut self, queue: usize) {
        let (Standing { order, filed, .. }, places) =
            (&mut self.queues[queue], &self.service.queues[queue].places);
        if let Some(&next) = order.get(*filed).filter(|_| *filed < places.len()) {
            self.counter.number += 1;
            self.customers[next].ticket.progress = Progress::Filed(self.counter.number);
            *filed += 1;
        }
        for rank in 1..*filed {
            let [front, back] = self
                .customers
                .get_disjoint_mut([order[rank - 1], order[rank]])
                .expect("nobody stands in line twice");
            let (apart, forward) = (
                back.motion.place.at - front.motion.place.at,
                (places[rank - 1] - places[rank]).normalize_or_zero(),
            );
            if apart.dot(forward) > 0.2
                && back.distance(places[rank - 1]) + 0.2 < front.distance(places[rank - 1])
            {
                std::mem::swap(&mut front.ticket.progress, &mut back.ticket.progress);
                order.swap(rank - 1, rank);
            }
        }
    }

    /// A bunch may close round the end of a line. One who is held in it loses their place to whoever
    /// of the bunch is nearest to that place, or the line would run dry behind them.
    fn fill_gaps(&mut self, queue: usize) {
        let (filed, places) = (self.queues[queue].filed, &self.service.queues[queue].places);
        for (rank, &place) in places.iter().enumerate().take(filed) {
            let order = &self.queues[queue].order;
            let customer = |rank: usize| &self.customers[order[rank]];
            let distance = |rank: usize| customer(rank).distance(place);
            if distance(rank) < JOINING || customer(rank).motion.velocity.length() >= HALTED {
                continue;
            }
            let nearest = (filed..order.len())
                .filter(|&other| distance(other) + REACH < distance(rank))
                .min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
            if let Some(other) = nearest.filter(|&other| self.can_walk(customer(other), place)) {
                let [held, free] = [order[rank], order[other]];
                self.customers[free].ticket.progress = self.customers[held].ticket.progress;
                self.customers[held].ticket.progress = Progress::Bunched;
                self.queues[queue].order.swap(rank, other);
            }
        }
    }

    fn call(&mut self) {
        let mut free = self.counter.open.clone();
        self.customers
            .iter()
            .filter_map(|customer| customer.ticket.lane())
            .for_each(|lane| free[lane] = false);
        for (index, lane) in self.service.lanes.iter().enumerate() {
            let queue = &mut self.queues[lane.queue];
            if free[index] && !queue.order.is_empty() {
                queue.filed = queue.filed.saturating_sub(1);
                self.customers[queue.order.remove(0)].ticket.progress =
                    Progress::Called { lane: index as u8, at: self.now };
            }
        }
    }
}
