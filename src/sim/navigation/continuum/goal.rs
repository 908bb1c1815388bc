//! Where a field starts from.

use super::grid::{Grid, Node};
use crate::geometry::Triangle;
use crate::geometry::mesh::{Mesh, Place};
use bevy::math::Vec2;

/// How far into a goal people aim, in metres, so that they do not stop on its edge.
const DEPTH: f32 = 0.1;

/// A node in a goal or in plain sight of it.
#[derive(Clone, Copy, Debug)]
pub struct Seed {
    pub node: Node,
    /// A point in the goal to walk straight to.
    pub aim: Vec2,
    pub surface: usize,
    pub distance: f32,
    pub gate: Option<u32>,
}

/// The seeds of a goal made of walkable triangles on surfaces, by node and then nearest first.
pub fn seeds(grid: &Grid, mesh: &Mesh, goal: impl Iterator<Item = (usize, Triangle)>) -> Vec<Seed> {
    let mut seeds = Vec::new();
    for (surface, shape) in goal {
        let Some(centre) = mesh.nearest(surface, shape.centre(), DEPTH) else {
            continue;
        };
        let around = grid.nodes_within(surface, shape.bounds());
        let beside = around
            .filter(|&(_, at)| shape.closest(at).distance(at) < grid.cell)
            .map(|(node, _)| node);
        for node in beside.chain(grid.near(mesh, centre)) {
            let from = grid.places[node as usize];
            let nearest = shape.closest(from.at);
            let aim = nearest.move_towards(centre.at, DEPTH);
            if let Some(gate) = grid.way(mesh, from, Place { at: aim, ..centre }) {
                seeds.push(Seed {
                    node,
                    aim,
                    surface,
                    distance: nearest.distance(from.at),
                    gate,
                });
            }
        }
    }
    seeds.sort_by(|a, b| a.node.cmp(&b.node).then(a.distance.total_cmp(&b.distance)));
    seeds.dedup_by_key(|seed| (seed.node, seed.gate));
    seeds
}
