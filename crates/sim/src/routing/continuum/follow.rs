//! Reading a person's way off a potential.

use glam::Vec2;
use throng_geometry::lattice::blend_weights;
use throng_geometry::mesh::{Crossing, Mesh, Opening, Place};

use super::goal::Seed;
use super::grid::{Grid, NONE, Node, Square};
use super::march::Potential;
use crate::world::site::Spot;

/// What a metre to a nearby node counts for. The potential falls by at least √½ a metre from a node
/// to its best neighbour, so with less than that people always look past the node they stand on.
const NEARBY_COST: f32 = 0.65;
/// A node may lie exactly on the end of a stair. A walk to it gets onto its surface this much later.
const ONTO: f32 = 0.005;

/// A potential with everything needed to walk down it.
pub struct Guide<'a, Passes> {
    pub grid: &'a Grid,
    pub mesh: &'a Mesh,
    pub potential: &'a Potential,
    pub seeds: &'a [Seed],
    /// Whether a portal can be crossed just now.
    pub passes: Passes,
}

impl<Passes: Fn(Crossing) -> bool> Guide<'_, Passes> {
    /// The unit vector to walk along and about the cost that is left; none if the goal is out of reach.
    #[inline]
    pub fn way(&self, place: Place, square: &Square) -> Option<(Vec2, f32)> {
        if square.open
            && let Some(direction) = self.blended(square)
        {
            return Some((direction, self.value(square.home())));
        }
        let (left, aim) = self.aim(place)?;
        Some(((aim - place.at).try_normalize()?, left))
    }

    /// The blend of the four corners' ways down, unless the goal is within a cell or two.
    #[inline]
    fn blended(&self, square: &Square) -> Option<Vec2> {
        let mut sum = Vec2::ZERO;
        for (node, share) in square.corners.into_iter().zip(blend_weights(square.offset)) {
            // Linked corners may all point at a node inside the square, where a blend would stall.
            let is_linked = !self.grid.links_to(node).is_empty();
            if is_linked || !(self.grid.cell..f32::INFINITY).contains(&self.value(node)) {
                return None;
            }
            sum += self.potential.downhill[node as usize].normalize_or_zero() * share;
        }
        sum.try_normalize()
    }

    /// The best point in plain sight: in the goal, a nearby node, or a way out of the mesh cell.
    fn aim(&self, place: Place) -> Option<(f32, Vec2)> {
        let Self { grid, mesh, .. } = *self;
        let mut best: Option<(f32, Vec2)> = None;
        let mut consider = |value: f32, to: Spot| {
            let score = value + NEARBY_COST * to.at.distance(place.at);
            let reaches = |past: f32| {
                let at = to.at + (to.at - place.at).normalize_or_zero() * past;
                grid.reaches(mesh, place, Spot { at, ..to }, &self.passes)
            };
            let is_beyond = to.surface as usize != mesh.surface_of(place.cell);
            if score < best.map_or(f32::INFINITY, |best| best.0)
                && (reaches(0.0) || is_beyond && reaches(ONTO))
            {
                best = Some((score, to.at));
            }
        };
        for near in grid.near(mesh, place) {
            let seeds = &self.seeds[self.seeds.partition_point(|seed| seed.node < near)..];
            for seed in seeds.iter().take_while(|seed| seed.node == near) {
                consider(0.0, seed.aim);
            }
            let linked = grid.links[grid.links_to(near)].iter().map(|link| link.from);
            for node in grid.sides[near as usize]
                .into_iter()
                .chain(linked)
                .chain([near])
                .filter(|&node| node != NONE)
            {
                consider(self.value(node), grid.spot(mesh, node));
            }
        }
        best.or_else(|| self.way_out(place))
    }

    /// The middle of the best portal of the person's cell, for corners from which no node is seen.
    fn way_out(&self, place: Place) -> Option<(f32, Vec2)> {
        let ways = self.mesh.cell(place.cell).openings.into_iter().flatten().filter_map(
            |Opening { portal: id, into }| {
                let (portal, value) = (
                    self.mesh.portal(id),
                    *self.potential.values.get(self.grid.portal_nodes[id as usize] as usize)?,
                );
                let crossing = Crossing { portal, from: place.cell, into, fraction: 1.0 };
                (value.is_finite() && (self.passes)(crossing))
                    .then(|| (value, portal.segment.at(0.5)))
            },
        );
        ways.min_by(|a, b| a.0.total_cmp(&b.0))
    }

    #[inline]
    fn value(&self, node: Node) -> f32 {
        self.potential.values[node as usize]
    }
}
