//! Reading a person's way off a potential.

use super::goal::Seed;
use super::grid::{Grid, NONE, Node, Square};
use super::march::Potential;
use crate::geometry::lattice::blend_weights;
use crate::geometry::mesh::{Mesh, Place};
use bevy::math::Vec2;

/// What a metre to a nearby node counts for. The potential falls by at least √½ a metre from a node
/// to its best neighbour, so with less than that people always look past the node they stand on.
const NEARBY_COST: f32 = 0.65;

/// A potential with everything needed to walk down it.
pub struct Guide<'a, Shut> {
    pub grid: &'a Grid,
    pub mesh: &'a Mesh,
    pub potential: &'a Potential,
    pub seeds: &'a [Seed],
    pub is_shut: Shut,
}

impl<Shut: Fn(u32) -> bool> Guide<'_, Shut> {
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
            if !(self.grid.cell..f32::INFINITY).contains(&self.value(node)) {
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
        let mut consider = |value: f32, at: Vec2, surface: usize| {
            let score = value + NEARBY_COST * at.distance(place.at);
            let is_clear = |(end, gate): (Place, Option<u32>)| {
                mesh.surface_of(end.cell) == surface && !gate.is_some_and(&self.is_shut)
            };
            if score < best.map_or(f32::INFINITY, |best| best.0)
                && grid.walk(mesh, place, at).is_some_and(is_clear)
            {
                best = Some((score, at));
            }
        };
        for near in grid.near(mesh, place) {
            let seeds = &self.seeds[self.seeds.partition_point(|seed| seed.node < near)..];
            for seed in seeds.iter().take_while(|seed| seed.node == near) {
                consider(0.0, seed.aim, seed.surface);
            }
            let linked = grid.links[grid.links_to(near)].iter().map(|link| link.from);
            for node in grid.sides[near as usize]
                .into_iter()
                .chain(linked)
                .chain([near])
                .filter(|&node| node != NONE)
            {
                let Place { cell, at } = grid.places[node as usize];
                consider(self.value(node), at, mesh.surface_of(cell));
            }
        }
        best.or_else(|| self.way_out(place))
    }

    /// The middle of the best portal of the person's cell, for corners from which no node is seen.
    fn way_out(&self, place: Place) -> Option<(f32, Vec2)> {
        let portals = self
            .mesh
            .cell(place.cell)
            .openings
            .into_iter()
            .flatten()
            .map(|opening| opening.portal);
        portals
            .map(|portal| {
                (
                    self.grid.portal_nodes[portal as usize],
                    self.mesh.portal(portal),
                )
            })
            .filter(|&(node, portal)| {
                node != NONE
                    && self.value(node).is_finite()
                    && !portal.gate.is_some_and(&self.is_shut)
            })
            .min_by(|a, b| self.value(a.0).total_cmp(&self.value(b.0)))
            .map(|(node, portal)| (self.value(node), portal.segment.at(0.5)))
    }

    #[inline]
    fn value(&self, node: Node) -> f32 {
        self.potential.values[node as usize]
    }
}
