//! Attraction-based and feature-based A*.

use glam::DVec2;
use throng_geometry::path;
use throng_model::random::Stream;
use throng_model::town::Tastes;

use super::features::Tally;
use super::queue::Queue;
use super::{Landscape, Network, NodeId};

// The paper leaves the scales of its terms open. These are ours.

/// The best appeal is worth this many times the trip's length.
const PULL: f32 = 15.0;

/// The pull of the end, of like size with an ordinary street's appeal.
const FINISHING: f32 = 0.4;

/// At full variety, the appeal gained a metre in the direction that a trip favours.
const LEAN: f64 = 3e-4;

/// Between junctions there is no choice to make, so the reward is looked up only every few steps.
const REWARD_EVERY: u32 = 8;

/// What a trip should be like.
#[derive(Clone, Copy, Debug)]
pub struct TripRequest<'a> {
    /// In metres.
    pub length: f64,
    /// The share of the trip, at its end, over which attraction gives way to finishing.
    pub alpha: f64,
    /// The multiplier of each class of place.
    pub tastes: Tastes,
    /// From 0 to 1: how much one trip's tastes, and the direction that it favours, differ from another's.
    pub variety: f64,
    /// With a landscape, the search is feature-based.
    pub landscape: Option<&'a Landscape>,
}

/// A trip, and the work of finding it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trip {
    pub nodes: Vec<NodeId>,
    /// How many searches it took. Only a later one can repeat a street.
    pub legs: u32,
    /// Nodes put in the queue.
    pub opened: usize,
    /// Nodes taken from it.
    pub closed: usize,
}

/// A node of the search tree.
#[derive(Clone, Copy)]
struct Reached {
    node: NodeId,
    parent: u32,
    walked: f64,
}

/// One trip's own likings, and how far it has come.
struct Search<'a> {
    network: &'a Network,
    request: &'a TripRequest<'a>,
    start: DVec2,
    /// Scaled so that the mean attraction over the network is 1.
    tastes: [f32; 6],
    /// Appeal a metre, in the direction that this trip favours.
    lean: DVec2,
    tree: Vec<Reached>,
    /// Beside `tree`, in a feature-based search: the features so far, and what they last earned.
    tallies: Vec<(Tally, f32)>,
    trip: Trip,
}

impl Network {
    /// A trip from `start`, at most one link longer than requested, or shorter if no street leads anywhere.
    pub fn trip(&self, start: NodeId, request: &TripRequest, random: &mut Stream) -> Trip {
        self.trip_by(start, request, random, |_, _| true)
    }

    /// A trip that takes only the steps, from one node to the next, that are `allowed`.
    pub fn trip_by(
        &self,
        start: NodeId,
        request: &TripRequest,
        random: &mut Stream,
        allowed: impl Fn(NodeId, NodeId) -> bool,
    ) -> Trip {
        let tastes = request
            .tastes
            .map(|taste| (taste * libm::exp(request.variety * f64::from(random.normal()))) as f32);
        let mean = dot(&tastes, &self.mean_attraction).max(1e-20);
        let mut search = Search {
            network: self,
            request,
            start: self.point(start),
            tastes: tastes.map(|taste| taste / mean),
            lean: DVec2::from(libm::sincos(random.between(0.0, std::f32::consts::TAU).into()))
                * request.variety
                * LEAN,
            tree: vec![Reached { node: start, parent: 0, walked: 0.0 }],
            tallies: vec![(Tally::default(), 1.0)],
            trip: Trip { nodes: vec![start], ..Trip::default() },
        };
        // A tree that runs out of streets is grown afresh from its deepest node.
        while search.tree[0].walked < request.length
            && let Some(end) = search.grow(&allowed)
        {
            search.continue_from(end);
        }
        search.trip
    }

    /// The way that a trip takes, cut to `metres`.
    pub fn path(&self, trip: &Trip, metres: f64) -> Vec<DVec2> {
        let points: Vec<_> = trip.nodes.iter().map(|&id| self.point(id)).collect();
        path::between(&points, 0.0, metres)
    }
}

impl Search<'_> {
    /// Expands the highest score first, and queues each node once. Gives the deepest in the tree,
    /// unless it got nowhere.
    fn grow(&mut self, allowed: impl Fn(NodeId, NodeId) -> bool) -> Option<usize> {
        let mut queued = vec![0u64; self.network.nodes.len().div_ceil(64)];
        let mut first_time = |id: NodeId| {
            let (word, bit) = (&mut queued[id as usize / 64], 1 << (id % 64));
            std::mem::replace(word, *word | bit) & bit == 0
        };
        first_time(self.tree[0].node);
        let mut queue = Queue::default();
        queue.push(0.0, 0);
        let mut deepest = 0;
        while let Some(parent) = queue.pop(|index| self.tree[index as usize].walked) {
            let here = self.tree[parent as usize];
            self.trip.closed += 1;
            if here.walked > self.tree[deepest].walked {
                deepest = parent as usize;
            }
            if here.walked >= self.request.length {
                break;
            }
            let links = self.network.links_from(here.node);
            for link in
                links.iter().filter(|link| allowed(here.node, link.to) && first_time(link.to))
            {
                let next =
                    Reached { node: link.to, parent, walked: here.walked + f64::from(link.length) };
                let appeal = self.attraction(link.to) * self.likeness(here, next, links.len() > 2)
                    + self.leaning(link.to);
                queue.push(self.score(here.walked, appeal), self.tree.len() as u32);
                self.tree.push(next);
            }
        }
        self.trip.opened += self.tree.len();
        let end = self.tree[deepest].walked;
        (end >= self.request.length.min(self.tree[0].walked + 1.0)).then_some(deepest)
    }

    /// The paper's Q, brought between 0 and 1. The root makes far places count, as well as near ones.
    #[inline]
    fn attraction(&self, node: NodeId) -> f32 {
        let root = dot(&self.tastes, &self.network.nodes[node as usize].attraction).sqrt();
        (root + 0.01) / (root + 1.0)
    }

    #[inline]
    fn leaning(&self, node: NodeId) -> f32 {
        (self.network.point(node) - self.start).dot(self.lean) as f32
    }

    /// The paper's R, as a share of the best. It costs the same however long the path is.
    #[inline]
    fn likeness(&mut self, from: Reached, to: Reached, at_junction: bool) -> f32 {
        let Some(landscape) = self.request.landscape else {
            return 1.0;
        };
        let (mut tally, mut share) = self.tallies[to.parent as usize];
        let offset = |reached: Reached| self.network.point(reached.node) - self.start;
        tally.extend(offset(from), offset(to), from.walked, to.walked);
        if at_junction || tally.features.steps % REWARD_EVERY == 0 {
            share = landscape.reward(tally.features) * (1.0 / Landscape::BEST);
        }
        self.tallies.push((tally, share));
        share
    }

    /// g + (1 − Δ) · Q · R + Δ · the pull of the end. The ways on from a node share its g, or
    /// the longest link would win.
    #[inline]
    fn score(&self, walked: f64, appeal: f32) -> f32 {
        let (length, left) = (self.request.length as f32, (self.request.length - walked) as f32);
        let alpha = self.request.alpha as f32 * length;
        let delta = ((alpha - left) / (alpha + 1e-3)).clamp(0.0, 1.0);
        walked as f32 + PULL * length * ((1.0 - delta) * appeal + delta * FINISHING)
    }

    fn continue_from(&mut self, end: usize) {
        let done = self.trip.nodes.len();
        let back =
            std::iter::successors(Some(end), |&index| Some(self.tree[index].parent as usize));
        self.trip
            .nodes
            .extend(back.take_while(|&index| index > 0).map(|index| self.tree[index].node));
        self.trip.nodes[done..].reverse();
        self.trip.legs += 1;
        self.tree = vec![self.tree[end]];
        self.tallies = self.tallies.get(end).into_iter().copied().collect();
    }
}

#[inline]
fn dot(a: &[f32; 6], b: &[f32; 6]) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3] + a[4] * b[4] + a[5] * b[5]
}
