//! Where a field starts from.

use throng_geometry::Triangle;
use throng_geometry::mesh::Mesh;

use super::grid::{Grid, Node};
use crate::world::site::Spot;

/// How far into a goal people aim, in metres, so that they do not stop on its edge.
const DEPTH: f32 = 0.1;

/// A node in a goal or in plain sight of it.
#[derive(Clone, Copy, Debug)]
pub struct Seed {
    pub node: Node,
    /// A point in the goal to walk straight to.
    pub aim: Spot,
    pub distance: f32,
}

/// The seeds of a goal made of walkable triangles on surfaces, in order of node.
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
            let aim = Spot { surface: surface as u32, at: nearest.move_towards(centre.at, DEPTH) };
            if grid.reaches(mesh, from, aim, |_| true) {
                seeds.push(Seed { node, aim, distance: nearest.distance(from.at) });
            }
        }
    }
    seeds.sort_by_key(|seed| seed.node);
    seeds
}
