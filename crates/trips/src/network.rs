//! A town's streets as a graph of short links, with the attraction felt at each node.

use bevy_platform::collections::HashMap;
use glam::DVec2;
use rayon::prelude::*;
use throng_geometry::buckets::Buckets;
use throng_geometry::{Line, path};
use throng_model::town::{Map, point_key};

use super::attraction::Charges;
use super::features::CELL;

pub type NodeId = u32;

/// The streets that trips are searched along.
#[derive(Debug)]
pub struct Network {
    pub(super) nodes: Vec<Node>,
    /// The links that leave each node, node after node.
    links: Vec<Link>,
    /// Of each class, over all nodes.
    pub(super) mean_attraction: [f32; 6],
    squares: Buckets,
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub at: DVec2,
    pub attraction: [f32; 6],
    /// The width of the widest street here.
    width: f32,
    /// The metres of street that can be reached from here.
    connected: f32,
    links: std::ops::Range<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub to: NodeId,
    pub length: f32,
}

impl Network {
    /// The map's streets, less the stretches that `open` refuses.
    pub fn new(map: &Map, open: impl Fn(Line) -> bool) -> Self {
        let mut nodes: Vec<Node> = Vec::new();
        let mut ids = HashMap::new();
        let mut links = Vec::new();
        for street in &map.streets {
            for stretch in
                path::legs(&street.along).flat_map(stretches).filter(|&stretch| open(stretch))
            {
                let [a, b] = [stretch.a, stretch.b].map(|at| {
                    let id = *ids.entry(point_key(at)).or_insert(nodes.len());
                    if id == nodes.len() {
                        nodes.push(Node {
                            at,
                            attraction: [0.0; 6],
                            width: 0.0,
                            connected: 0.0,
                            links: 0..0,
                        });
                    }
                    nodes[id].width = nodes[id].width.max(street.width as f32);
                    id as NodeId
                });
                let length = nodes[a as usize].at.distance(nodes[b as usize].at) as f32;
                if a != b {
                    links.extend([(a, b), (b, a)].map(|(from, to)| (from, Link { to, length })));
                }
            }
        }
        links.sort_by_key(|(from, link)| (*from, link.to));
        links.dedup_by_key(|(from, link)| (*from, link.to));
        let mut start = 0;
        for leaving in links.chunk_by(|a, b| a.0 == b.0) {
            nodes[leaving[0].0 as usize].links = start..start + leaving.len() as u32;
            start += leaving.len() as u32;
        }
        let mut squares = Buckets::new(25.0);
        for (id, node) in nodes.iter().enumerate() {
            squares.insert(id, (node.at, node.at));
        }
        let links = links.into_iter().map(|(_, link)| link).collect();
        let mut network = Self { nodes, links, mean_attraction: [0.0; 6], squares };
        network.measure_parts();
        network.attract(map);
        network
    }

    fn measure_parts(&mut self) {
        let mut seen = vec![false; self.nodes.len()];
        for first in 0..self.nodes.len() {
            if std::mem::replace(&mut seen[first], true) {
                continue;
            }
            let (mut part, mut next, mut length) = (vec![first as NodeId], 0, 0.0);
            while let Some(&id) = part.get(next) {
                next += 1;
                for link in self.links_from(id) {
                    length += f64::from(link.length) / 2.0;
                    if !std::mem::replace(&mut seen[link.to as usize], true) {
                        part.push(link.to);
                    }
                }
            }
            for id in part {
                self.nodes[id as usize].connected = length as f32;
            }
        }
    }

    fn attract(&mut self, map: &Map) {
        let charges = map.places.each_ref().map(|places| Charges::new(places));
        self.nodes.par_iter_mut().for_each(|node| {
            node.attraction = charges.each_ref().map(|charges| charges.at(node.at) as f32);
        });
        self.mean_attraction = std::array::from_fn(|class| {
            let sum: f64 = self.nodes.iter().map(|node| f64::from(node.attraction[class])).sum();
            (sum / self.nodes.len().max(1) as f64) as f32
        });
    }

    #[inline]
    pub(super) fn links_from(&self, id: NodeId) -> &[Link] {
        let links = &self.nodes[id as usize].links;
        &self.links[links.start as usize..links.end as usize]
    }

    #[inline]
    pub fn point(&self, id: NodeId) -> DVec2 {
        self.nodes[id as usize].at
    }

    pub fn width(&self, id: NodeId) -> f32 {
        self.nodes[id as usize].width
    }

    /// The metres of street that can be reached from a node.
    pub fn connected(&self, id: NodeId) -> f64 {
        self.nodes[id as usize].connected.into()
    }

    /// The nodes within `reach` of a point, nearest first.
    pub fn near(&self, point: DVec2, reach: f64) -> Vec<NodeId> {
        let distances = self
            .squares
            .near(point, reach)
            .map(|id| (self.nodes[id].at.distance(point), id as NodeId));
        let mut near: Vec<_> = distances.filter(|found| found.0 <= reach).collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        near.into_iter().map(|found| found.1).collect()
    }

    /// The nodes of the largest connected part.
    pub fn main_part(&self) -> Vec<NodeId> {
        let most = self.nodes.iter().map(|node| node.connected).fold(f32::MIN_POSITIVE, f32::max);
        (0..self.nodes.len() as NodeId)
            .filter(|&id| self.nodes[id as usize].connected == most)
            .collect()
    }
}

/// A leg in equal pieces no longer than a cell.
fn stretches(leg: Line) -> impl Iterator<Item = Line> {
    let count = (leg.length() / CELL).ceil() as usize;
    let at = move |index| {
        if index == count { leg.b } else { leg.at(index as f64 / count as f64) }
    };
    (0..count).map(move |index| Line::new(at(index), at(index + 1)))
}
