//! Turning people into fields of density and velocity.

use glam::Vec2;
use throng_geometry::mesh::{Crossing, Mesh, Place};

use super::grid::{Grid, NONE, Node};

/// The cell size, in metres, that the thresholds of density are given for.
const BODY_CELL: f32 = 0.5;

/// The share of a person that goes to each corner of their square: the paper's, with λ = 2.
///
/// It is continuous, at least a quarter in their own cell, and at most a quarter in any other.
#[inline]
fn shares(Vec2 { x, y }: Vec2) -> [f32; 4] {
    let nearness = [(1.0 - x).min(1.0 - y), x.min(1.0 - y), x.min(y), (1.0 - x).min(y)];
    nearness.map(|nearness| nearness * nearness)
}

impl Grid {
    /// Hands a person's shares to the nodes around them that no wall or gate hides.
    #[inline]
    pub fn splat(&self, mesh: &Mesh, place: Place, mut add: impl FnMut(usize, f32)) {
        let square = self.square(mesh, place);
        // Larger cells hold more people before they are full.
        let fullness = (BODY_CELL / self.cell).min(1.0);
        let is_plain = |crossing: Crossing| crossing.portal.gate.is_none();
        let in_sight =
            |node: Node| node != NONE && self.reaches(mesh, place, self.spot(mesh, node), is_plain);
        for (node, share) in square.corners.into_iter().zip(shares(square.offset)) {
            if square.open || in_sight(node) {
                add(node as usize, share * fullness * fullness);
            }
        }
    }

    /// Gives each node in a portal the mean value of the cell centres around it.
    pub fn fill_portals<T>(&self, values: &mut [T])
    where
        T: Copy + std::iter::Sum + std::ops::Div<f32, Output = T>,
    {
        for node in self.centres..self.places.len() {
            let linked =
                self.links[self.links_to(node as Node)].iter().map(|link| link.from as usize);
            let centres = linked.filter(|&other| other < self.centres);
            let count = centres.clone().count().max(1) as f32;
            values[node] = centres.map(|other| values[other]).sum::<T>() / count;
        }
    }
}

/// How full each cell is, and how those in it move.
pub struct Splat {
    pub density: Vec<f32>,
    pub velocity: Vec<Vec2>,
}

impl Splat {
    /// From each person's place and velocity, which must come in a fixed order.
    pub fn new(grid: &Grid, mesh: &Mesh, people: impl Iterator<Item = (Place, Vec2)>) -> Self {
        let mut density = vec![0.0; grid.places.len()];
        let mut momentum = vec![Vec2::ZERO; grid.places.len()];
        for (place, velocity) in people {
            grid.splat(mesh, place, |node, share| {
                density[node] += share;
                momentum[node] += velocity * share;
            });
        }
        grid.fill_portals(&mut density);
        grid.fill_portals(&mut momentum);
        let velocity =
            momentum.iter().zip(&density).map(|(&sum, weight)| sum / weight.max(1e-6)).collect();
        Self { density, velocity }
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    #[test]
    fn a_person_adds_at_least_a_quarter_to_their_own_cell_and_at_most_that_to_others() {
        assert_eq!(shares(vec2(0.25, 0.5)), [0.25, 0.0625, 0.0625, 0.25]);
        for step in 0..25 {
            let offset = vec2((step % 5) as f32, (step / 5) as f32) / 8.0;
            let [own, others @ ..] = shares(offset);
            assert!(own >= 0.25 && others.iter().all(|&share| share <= 0.25), "{offset}");
        }
    }
}
