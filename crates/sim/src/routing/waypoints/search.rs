//! A bounded A* for somebody bound for a spot of their own.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bevy_platform::collections::HashMap;
use throng_geometry::Segment;
use throng_geometry::mesh::Place;

use super::guide::Guide;
use super::passage::BLOCKED;
use crate::world::people::Destination;
use crate::world::site::Spot;

/// The search gives up after this many waypoints.
const BUDGET: usize = 30_000;
/// A way from waypoint to waypoint zigzags, and is about this much longer than the straight line.
const GREED: f32 = 1.15;
/// Most searches reach no more than this many.
const USUAL: usize = 200;
/// How many waypoints of the way are tried for the farthest in view.
const LOOK_AHEAD: usize = 16;
/// Stands for the start, and for the end, among the waypoints.
const END: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Node {
    cost: f32,
    /// Just past the waypoint.
    place: Place,
    before: u32,
}

/// The spot to walk to first, and the cost of the whole way; none if no way is found.
pub fn first_stretch(guide: &Guide, from: Place, to: Place) -> Option<(Spot, f32)> {
    let (way, cost) = search(guide, from, to)?;
    let mut spots = way.iter().take(LOOK_AHEAD).map(|&place| guide.site.spot(place));
    let next =
        spots.clone().find(|spot| spot.at.distance(from.at) > 0.3).unwrap_or(guide.site.spot(to));
    Some((
        spots
            .rfind(|&spot| spot.at.distance(from.at) > 0.3 && guide.is_straight(from, spot))
            .unwrap_or(next),
        cost,
    ))
}

/// The metres to a destination; none if no open way is known.
pub fn cost(guide: &Guide, from: Place, to: Destination) -> Option<f32> {
    let cost = match to {
        Destination::Stop(spot) | Destination::Through(spot) => match guide.is_straight(from, spot)
        {
            true => spot.at.distance(from.at),
            false => search(guide, from, guide.site.locate(spot)?)?.1,
        },
        _ => guide.first_leg(from)?.cost,
    };
    (cost < BLOCKED).then_some(cost)
}

/// The places along the way, from its start, and its cost.
pub fn search(guide: &Guide, from: Place, to: Place) -> Option<(Vec<Place>, f32)> {
    let Guide { site, graph, field, .. } = *guide;
    let mut nodes: HashMap<u32, Node> = HashMap::with_capacity(USUAL);
    let mut open = BinaryHeap::with_capacity(USUAL);
    let (mut id, mut node) = (END, Node { cost: 0.0, place: from, before: END });
    let estimate = |node: &Node| (node.cost + GREED * node.place.at.distance(to.at)).to_bits();
    for _ in 0..BUDGET {
        let (cell, before) = (node.place.cell, id);
        let onward = graph.around(site.mesh(), cell).filter_map(|waypoint| {
            let into = graph.across(site.mesh(), waypoint, cell);
            let toll =
                field.passage.toll(site, site.mesh().portal(graph.get(waypoint).portal), into)?;
            Some((waypoint, graph.place(waypoint, into), toll))
        });
        for (next, place, toll) in onward.chain((cell == to.cell).then_some((END, to, 0.0))) {
            let cost = node.cost
                + toll
                + field.passage.cost_within(site, cell, Segment::new(node.place.at, place.at));
            if nodes.get(&next).is_none_or(|known| cost < known.cost - 1e-3) {
                let found = Node { cost, place, before };
                open.push(Reverse((estimate(&found), next)));
                nodes.insert(next, found);
            }
        }
        let mut best = std::iter::from_fn(|| open.pop());
        Reverse((_, id)) = best.find(|Reverse((bits, id))| *bits == estimate(&nodes[id]))?;
        node = nodes[&id];
        if id == END {
            let back = std::iter::successors(Some(node), |node| {
                (node.before != END).then(|| nodes[&node.before])
            });
            let mut way: Vec<Place> = back.map(|node| node.place).collect();
            way.reverse();
            return Some((way, node.cost));
        }
    }
    None
}
