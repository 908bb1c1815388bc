//! A best-first search over the poses of a rectangle, led by a distance field.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f32::consts::PI;

use bevy_platform::collections::HashSet;
use glam::{IVec2, Vec2};
use throng_geometry::mesh::{Place, Pose};

use crate::routing::waypoints::guide::Guide;
use crate::routing::waypoints::passage::BLOCKED;
use crate::world::site::Spot;

/// Poses count as one within a square of this side, and within one of this many parts of a half turn.
const SQUARE: f32 = 0.15;
const HEADINGS: f32 = 16.0;
/// The moves along and across it, in metres, each with its cost.
const SLIDES: [(Vec2, f32); 4] = [
    (Vec2::new(0.25, 0.0), 0.25),
    (Vec2::new(-0.25, 0.0), 0.25),
    (Vec2::new(0.0, 0.16), 0.5),
    (Vec2::new(0.0, -0.16), 0.5),
];
const TURN_COST: f32 = 0.08;
/// How much more the way that is left counts than the way so far.
const GREED: f32 = 1.6;
/// It backs off at most this many metres to try again.
const BACKING: f32 = 4.0;
const BUDGET: usize = 60_000;
/// What holds it up is sought this many metres on from the farthest that it got.
const AHEAD: f32 = 2.0;

pub enum Outcome {
    /// Each with its axis, and the metres from there on.
    Fits(Vec<(Spot, Vec2, f32)>),
    /// The middle of the portal that it cannot be got through.
    TooTight(Spot),
    /// Not even its width has a way.
    NoWay,
}

struct Node {
    pose: Pose,
    cost: f32,
    left: f32,
    before: Option<usize>,
}

struct Search<'a> {
    guide: &'a Guide<'a>,
    half: Vec2,
    nodes: Vec<Node>,
    seen: HashSet<(u32, IVec2, i32)>,
    open: BinaryHeap<Reverse<(u32, usize)>>,
}

pub fn search(guide: &Guide, from: Pose, half: Vec2) -> Outcome {
    if guide.first_leg(from.place).is_none_or(|leg| leg.cost >= BLOCKED) {
        return Outcome::NoWay;
    }
    let mut search =
        Search { guide, half, nodes: Vec::new(), seen: HashSet::new(), open: BinaryHeap::new() };
    search.start(from);
    let mut farthest = (from.place, f32::INFINITY);
    while let Some(Reverse((_, index))) = search.open.pop().filter(|_| search.nodes.len() < BUDGET)
    {
        let Node { pose, left, .. } = search.nodes[index];
        if search.is_there(pose) {
            return Outcome::Fits(search.way_to(index));
        }
        if left < farthest.1 {
            farthest = (pose.place, left);
        }
        if left < farthest.1 + BACKING {
            search.expand(index);
        }
    }
    // With no portal left to pass, it is as near as it can get.
    tightest_ahead(guide, farthest.0).map_or(Outcome::NoWay, Outcome::TooTight)
}

impl Search<'_> {
    /// A scene may put a bed anywhere, so if it does not fit as it stands, it is first set straight.
    fn start(&mut self, from: Pose) {
        self.offer(None, from, Vec2::ZERO, 0.0);
        if self.nodes.is_empty() {
            for (turn, side) in (0..16).flat_map(|turn| (0..8).map(move |side| (turn, side))) {
                let pose = Pose { axis: turned(from.axis, turn as f32), ..from };
                self.offer(None, pose, turned(Vec2::X, 4.0 * side as f32) * 0.4, 0.0);
            }
        }
    }

    fn expand(&mut self, index: usize) {
        let pose = self.nodes[index].pose;
        for (slide, cost) in SLIDES {
            self.offer(Some(index), pose, pose.axis.rotate(slide), cost);
        }
        for turn in [-1.0, 1.0] {
            let pose = Pose { axis: turned(pose.axis, turn), ..pose };
            self.offer(Some(index), pose, Vec2::ZERO, TURN_COST);
        }
    }

    fn offer(&mut self, before: Option<usize>, pose: Pose, slide: Vec2, cost: f32) -> Option<()> {
        let Guide { site, field, .. } = *self.guide;
        let place = site.walk(pose.place, slide)?;
        let fitted = site.mesh().fit(Pose { place, ..pose }, self.half)?;
        let trace = site.mesh().trace(pose.place, fitted.place.at, |crossing| {
            field.passage.toll(site, crossing.portal, crossing.into) == Some(0.0)
        });
        let heading = (libm::atan2f(fitted.axis.y, fitted.axis.x) / PI * HEADINGS).round() as i32;
        let square = (fitted.place.at / SQUARE).round().as_ivec2();
        let key = (site.spot(fitted.place).surface, square, heading.rem_euclid(HEADINGS as i32));
        if !trace.arrived || !self.seen.insert(key) {
            return None;
        }
        let first = self.guide.first_leg(fitted.place).filter(|leg| leg.cost < BLOCKED)?;
        // In plain metres: the tolls for smoke are too uneven to tell progress by.
        let left: f32 = self.guide.legs(first).map(|leg| leg.from.at.distance(leg.to)).sum();
        // Scraping along a wall is a last resort.
        let nudge = fitted.place.at.distance(place.at);
        let cost = before.map_or(0.0, |before| self.nodes[before].cost) + cost + 2.0 * nudge;
        self.open.push(Reverse(((cost + GREED * left).to_bits(), self.nodes.len())));
        self.nodes.push(Node { pose: fitted, cost, left, before });
        Some(())
    }

    /// Whether an end of it is in the goal. The ground often stops just beyond an exit.
    fn is_there(&self, Pose { place, axis }: Pose) -> bool {
        let Guide { site, field, .. } = *self.guide;
        let reach = axis * (self.half.x - 0.1);
        let parts = [Vec2::ZERO, reach, -reach].into_iter().filter_map(|to| site.walk(place, to));
        parts.into_iter().any(|part| {
            (0..field.goals.len() as u16).any(|goal| {
                field.goals[usize::from(goal)].1 == 0.0
                    && field.overlay(site, goal).inside.contains(part)
            })
        })
    }

    fn way_to(&self, last: usize) -> Vec<(Spot, Vec2, f32)> {
        let back = std::iter::successors(Some(last), |&index| self.nodes[index].before);
        let step = |index: usize| {
            let Node { pose, left, .. } = self.nodes[index];
            (self.guide.site.spot(pose.place), pose.axis, left)
        };
        let mut way: Vec<_> = back.map(step).collect();
        way.reverse();
        way
    }
}

fn turned(axis: Vec2, parts: f32) -> Vec2 {
    let (sine, cosine) = libm::sincosf(parts * PI / HEADINGS);
    axis.rotate(Vec2::new(cosine, sine))
}

/// The narrowest portal on the next stretch of the way from a place, or else the first.
fn tightest_ahead(guide: &Guide, from: Place) -> Option<Spot> {
    let (mesh, mut walked, mut tightest) = (guide.site.mesh(), 0.0, None::<(f32, Spot)>);
    for leg in guide.legs(guide.first_leg(from)?) {
        let (direction, length) = (leg.to - leg.from.at).normalize_and_length();
        mesh.trace(leg.from, leg.to + direction * 0.01, |crossing| {
            let (portal, is_near) = (crossing.portal, walked + crossing.fraction * length < AHEAD);
            if tightest.is_none_or(|(gap, _)| is_near && portal.gap < gap) {
                let middle = Place { cell: portal.cells[0], at: portal.segment.at(0.5) };
                tightest = Some((portal.gap, guide.site.spot(middle)));
            }
            true
        });
        walked += length;
    }
    tightest.map(|(_, spot)| spot)
}
