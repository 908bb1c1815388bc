//! A* over behaviour, position, heading and time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bevy_platform::collections::HashMap;

use super::estimate::{Estimate, Point};
use super::moves::{BEAT, COST_UNITS, TICK};
use super::plan::{Leg, Outcome, Plan};
use super::request::{Request, State};
use crate::world::site::Spot;

/// The budget is spent in equal parts, with the estimate weighted by these quarters in turn. The
/// first part looks for the cheapest plan, and the others ever more greedily for any.
const WEIGHTS: [u64; 4] = [4, 6, 12, 40];

/// How many lattice points the estimate may settle for each node of the budget.
const ESTIMATES_A_NODE: usize = 10;

#[derive(Clone, Copy)]
struct Node {
    state: State,
    estimate: u32,
    parent: u32,
}

/// What makes two states the same: the point, heading, behaviour and beat.
type Key = (Point, u8, u8, u32);

struct Search<'a> {
    request: &'a Request<'a>,
    estimate: Estimate<'a>,
    nodes: Vec<Node>,
    /// The nodes that have been expanded, in order.
    expanded: Vec<u32>,
    /// The least cost at which each state has been expanded.
    closed: HashMap<Key, u32>,
    /// The weighted total, then the estimate, then the node.
    queue: BinaryHeap<Reverse<(u64, u32, u32)>>,
    weight: u64,
    /// From this beat nothing moves, so time no longer tells states apart.
    settled_beat: u32,
}

/// The cheapest sequence of clips to the goal, or the best that the budget allows.
pub fn search(request: &Request) -> Plan {
    let settles_at = request
        .obstacles
        .movers
        .iter()
        .map(|mover| mover.settles_at())
        .fold(request.time, f32::max);
    let mut search = Search {
        request,
        estimate: Estimate::new(request, request.budget.saturating_mul(ESTIMATES_A_NODE)),
        nodes: Vec::new(),
        expanded: Vec::new(),
        closed: HashMap::new(),
        queue: BinaryHeap::new(),
        weight: WEIGHTS[0],
        settled_beat: ((settles_at - request.time) / (BEAT as f32 * TICK)).ceil() as u32,
    };
    search.offer(request.start(), 0);
    for spent in 0..request.budget {
        search.set_weight(WEIGHTS[spent * WEIGHTS.len() / request.budget]);
        let Some(node) = search.pop() else {
            return search.plan_to(None, Outcome::NoWay);
        };
        let Node { state, estimate, .. } = search.nodes[node as usize];
        if estimate == 0 && request.can_rest(&state) {
            let outcome = if search.is_exact() { Outcome::Cheapest } else { Outcome::Complete };
            return search.plan_to(Some(node), outcome);
        }
        for step in request.moves.after(state.behaviour, state.heading) {
            if let Some(next) = request.advance(&state, step) {
                search.offer(next, node);
            }
        }
    }
    search.plan_to(search.nearest_rest(), Outcome::Partial)
}

impl Search<'_> {
    fn is_exact(&self) -> bool {
        self.weight == WEIGHTS[0]
    }

    #[inline]
    fn key(&self, state: &State) -> Key {
        let spot = (self.request.obstacles.mesh.cell(state.place.cell).surface, state.point);
        (spot, state.heading, state.behaviour, (state.tick / BEAT).min(self.settled_beat))
    }

    /// A greedy search would reopen the same states over and over for little gain, so it never does.
    #[inline]
    fn is_closed(&self, state: &State) -> bool {
        self.closed
            .get(&self.key(state))
            .is_some_and(|&cost| cost <= state.cost || !self.is_exact())
    }

    fn offer(&mut self, state: State, parent: u32) {
        if let Some(estimate) = self.estimate.from(self.key(&state).0) {
            self.nodes.push(Node { state, estimate, parent });
            self.queue.push(self.ranked(self.nodes.len() as u32 - 1));
        }
    }

    /// The next node to expand. Most nodes never come up, so they are tested for collisions only here.
    fn pop(&mut self) -> Option<u32> {
        loop {
            let Reverse((.., node)) = self.queue.pop()?;
            let Node { state, parent, .. } = self.nodes[node as usize];
            if node == 0
                || (!self.is_closed(&state)
                    && self.request.is_clear(&self.nodes[parent as usize].state, &state))
            {
                self.closed.insert(self.key(&state), state.cost);
                self.expanded.push(node);
                return Some(node);
            }
        }
    }

    #[inline]
    fn ranked(&self, node: u32) -> Reverse<(u64, u32, u32)> {
        let Node { state, estimate, .. } = self.nodes[node as usize];
        Reverse((
            WEIGHTS[0] * u64::from(state.cost) + self.weight * u64::from(estimate),
            estimate,
            node,
        ))
    }

    fn set_weight(&mut self, weight: u64) {
        if std::mem::replace(&mut self.weight, weight) != weight {
            self.queue = self.queue.iter().map(|&Reverse((.., node))| self.ranked(node)).collect();
        }
    }

    /// The expanded node nearest the goal at which the actor can stop.
    fn nearest_rest(&self) -> Option<u32> {
        let mut nodes = self.expanded.clone();
        nodes.sort_by_key(|&node| {
            (self.nodes[node as usize].estimate, self.nodes[node as usize].state.cost)
        });
        nodes.into_iter().find(|&node| self.request.can_rest(&self.nodes[node as usize].state))
    }

    /// The plan that ends at a node; with none, that of staying put.
    fn plan_to(&self, last: Option<u32>, outcome: Outcome) -> Plan {
        let back = std::iter::successors(last, |&node| Some(self.nodes[node as usize].parent));
        let states = back.take_while(|&node| node != 0).map(|node| self.nodes[node as usize].state);
        let states: Vec<State> = states.chain([self.request.start()]).collect();
        let leg = |state: &State| Leg {
            behaviour: state.behaviour,
            until: self.request.time_of(state),
            to: Spot { surface: self.key(state).0.0, at: state.place.at },
            heading: state.heading,
        };
        Plan {
            legs: states.iter().rev().map(leg).collect(),
            cost: states[0].cost as f32 / COST_UNITS,
            outcome,
            expanded: self.expanded.len(),
        }
    }
}
