//! A lower bound on the cost from any lattice point to the goal.
//!
//! It is the cheapest way for a point with no heading, among fixed things only. That search runs
//! back from the goal towards the actor, and goes on only as far as it is asked to.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bevy_platform::collections::HashMap;
use glam::{IVec2, Vec2};
use throng_geometry::mesh::{Crossing, Place};

use super::moves::{PITCH, STEPS, stepwise};
use super::obstacles::Barrier;
use super::request::Request;

/// A surface, and a lattice point counted from the actor's start.
pub type Point = (u32, IVec2);

struct Entry {
    cost: u32,
    place: Place,
    settled: bool,
}

pub struct Estimate<'a> {
    request: &'a Request<'a>,
    /// The least extra cost of passing each gate; none if it cannot be passed.
    tolls: Vec<Option<u32>>,
    entries: HashMap<Point, Entry>,
    queue: BinaryHeap<Reverse<(u32, u32, [i32; 2])>>,
    /// How many more points may be settled.
    budget: usize,
}

impl<'a> Estimate<'a> {
    pub fn new(request: &'a Request, budget: usize) -> Self {
        let tolls =
            request.obstacles.barriers.iter().map(|&barrier| toll(request, barrier)).collect();
        let mut estimate =
            Self { request, tolls, entries: HashMap::new(), queue: BinaryHeap::new(), budget };
        for &(surface, shape) in request.goal {
            let (low, high) = shape.bounds();
            let [low, high] = [low - request.reach, high + request.reach]
                .map(|corner| (corner - request.from.at) / PITCH);
            let (low, high) = (low.floor().as_ivec2(), high.ceil().as_ivec2());
            for point in
                (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y)))
            {
                if let Some(place) =
                    estimate.in_goal(surface, shape.closest(request.at(point)), request.at(point))
                {
                    estimate.offer(point, place, 0);
                }
            }
        }
        estimate
    }

    /// The bound: zero just in the goal, and none if the goal cannot be reached from there.
    #[inline]
    pub fn from(&mut self, spot: Point) -> Option<u32> {
        loop {
            if let Some(entry) =
                self.entries.get(&spot).filter(|entry| entry.settled || entry.cost == 0)
            {
                return Some(entry.cost);
            }
            let &Reverse((least_total, ..)) = self.queue.peek()?;
            if self.budget == 0 {
                return Some(
                    least_total
                        .saturating_sub(stepwise(spot.1, self.request.moves.rate))
                        .max(self.as_the_crow_flies(spot.1))
                        .max(1),
                );
            }
            self.settle_next();
        }
    }

    fn as_the_crow_flies(&self, point: IVec2) -> u32 {
        let at = self.request.at(point);
        let distances = self.request.goal.iter().map(|(_, shape)| shape.closest(at).distance(at));
        let metres = distances.fold(f32::INFINITY, f32::min) - self.request.reach;
        (metres / PITCH * self.request.moves.rate[0] as f32) as u32
    }

    /// The place at `at`, if it is within reach of a point of the goal with nothing between.
    fn in_goal(&self, surface: usize, nearest: Vec2, at: Vec2) -> Option<Place> {
        if nearest.distance(at) > self.request.reach {
            return None;
        }
        let start = self.request.obstacles.mesh.locate(surface, nearest)?;
        let trace = self
            .request
            .obstacles
            .mesh
            .trace(start, at, |crossing| self.toll_at(crossing).is_some());
        trace.arrived.then_some(Place { cell: trace.cell, at })
    }

    fn settle_next(&mut self) {
        let Some(Reverse((_, surface, point))) = self.queue.pop() else {
            return;
        };
        let point = IVec2::from(point);
        let Some(entry) = self.entries.get_mut(&(surface, point)).filter(|entry| !entry.settled)
        else {
            return;
        };
        entry.settled = true;
        self.budget -= 1;
        let (cost, place) = (entry.cost, entry.place);
        for (heading, step) in STEPS.into_iter().enumerate() {
            let at = self.request.at(point + step);
            let mut total = cost.saturating_add(self.request.moves.rate[heading % 2].max(1));
            let trace = self.request.obstacles.mesh.trace(place, at, |crossing| {
                self.toll_at(crossing).inspect(|&toll| total = total.saturating_add(toll)).is_some()
            });
            let place = Place { cell: trace.cell, at };
            if trace.arrived && self.request.obstacles.is_safe([place; 2], 0.0) {
                self.offer(point + step, place, total);
            }
        }
    }

    /// Lines are followed away from the goal, so the actor would cross the other way.
    #[inline]
    fn toll_at(&self, Crossing { portal, from, .. }: Crossing) -> Option<u32> {
        let toll = portal.gate.map_or(Some(0), |gate| self.tolls[gate as usize]);
        toll.filter(|_| {
            portal.gap >= 2.0 * self.request.radius
                && !(self.request.obstacles.forbids)(portal, from)
        })
    }

    #[inline]
    fn offer(&mut self, point: IVec2, place: Place, cost: u32) {
        let surface = self.request.obstacles.mesh.cell(place.cell).surface;
        let entry = self.entries.entry((surface, point)).or_insert(Entry {
            cost: u32::MAX,
            place,
            settled: false,
        });
        if cost < entry.cost {
            entry.cost = cost;
            self.queue.push(Reverse((
                cost.saturating_add(stepwise(point, self.request.moves.rate)),
                surface,
                point.to_array(),
            )));
        }
    }
}

/// The least surcharge of a behaviour that passes a barrier.
fn toll(Request { obstacles, moves, .. }: &Request, barrier: Barrier) -> Option<u32> {
    let passing =
        moves.spans.iter().zip(&moves.surcharges).filter(|&(&span, _)| !barrier.stops(span));
    let least = passing.filter_map(|(_, &surcharge)| surcharge).min()?;
    // One clip may pass several hurdles that stand close together, and then they share its cost.
    let is_close = |other: &&Barrier| match (barrier, **other) {
        (Barrier::Hurdle(own, _), Barrier::Hurdle(other, _)) => own.gap(other) <= moves.longest,
        _ => false,
    };
    Some(least / obstacles.barriers.iter().filter(is_close).count().max(1) as u32)
}
