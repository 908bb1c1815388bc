//! Every surface of a place, cut into triangular cells a few metres across.
//!
//! Cells meet at portals. A gate (a door or barrier) lies along portals, and a join (the foot or
//! head of a stair) is a portal between cells of two surfaces. Every gap that could be too narrow
//! for a body is spanned by a portal, so the portal's width says who can pass. A new mesh has every
//! gate open.
//!
//! Furniture has cells of its own. No portal leads to them, so to feet it is a wall, but sight and
//! smoke pass over its rim.

mod build;
mod clearing;
mod fitting;
mod gaps;
mod outline;
mod patch;
mod ray;
#[cfg(test)]
mod tests;
mod triangulate;
mod walls;

pub use build::{Gate, Join, Layout};
pub use fitting::Pose;
pub use patch::{Patch, overlap};
pub use ray::Crossing;
pub(super) use triangulate::triangles_of;
pub use walls::{NearbyWalls, Quad, WALL_REACH, Wall};

use std::sync::{Arc, OnceLock};

use bevy_platform::collections::HashSet;
use glam::Vec2;

use super::buckets::Buckets;
use super::{Segment, Triangle};

/// Gaps up to this wide have their exact width in the mesh; no body may be wider.
pub const WIDEST_BODY: f64 = 1.2;

/// The narrowest gap that a hard core of this radius is sent through, rounded up to 5 cm so that
/// like bodies share their routes.
pub fn passable_gap(core: f32) -> f32 {
    ((2.0 * core + 0.01) * 20.0).ceil() / 20.0 - 0.001
}

/// An index into [`Mesh::cells`].
pub type CellId = u32;

/// An index into [`Mesh::portals`].
pub type PortalId = u32;

/// A point, and the cell that says which surface it is on.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Place {
    pub cell: CellId,
    pub at: Vec2,
}

#[derive(Clone, Debug)]
pub struct Cell {
    pub shape: Triangle,
    /// What lies across each side of the shape; nothing, at a wall.
    pub openings: [Option<Opening>; 3],
    /// Which corners are on a wall or a shut gate, rather than in the open.
    pub solid: [bool; 3],
    pub surface: u32,
    /// Whether furniture stands on it.
    pub is_furnished: bool,
}

/// A way out of a cell.
#[derive(Clone, Copy, Debug)]
pub struct Opening {
    pub portal: PortalId,
    pub into: CellId,
}

/// The side that two cells share.
#[derive(Clone, Debug)]
pub struct Portal {
    pub segment: Segment,
    /// The cells on the left and on the right of the segment.
    pub cells: [CellId; 2],
    /// Whether each end of the segment is on a wall or a shut gate.
    pub solid: [bool; 2],
    /// The width along the segment from one solid thing to the next; infinite in the open.
    pub gap: f32,
    /// An index into the layout's gates.
    pub gate: Option<u32>,
}

/// A side that a piece of furniture shares with the ground beside it.
#[derive(Clone, Copy, Debug)]
pub struct Rim {
    pub segment: Segment,
    /// The cells on the left and on the right of the segment.
    pub cells: [CellId; 2],
}

#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub cells: Vec<Cell>,
    pub portals: Vec<Portal>,
    /// The portal of each of the layout's joins; none if the surfaces do not meet there.
    pub joins: Vec<Option<PortalId>>,
    pub rims: Vec<Rim>,
    /// By cell, what lies over the rim on each side.
    over_rims: Vec<[Option<CellId>; 3]>,
    walls: Arc<walls::Walls>,
    clearings: Vec<OnceLock<clearing::Clearing>>,
    gated_cells: Vec<gaps::GatedCell>,
    cells_by_surface: Vec<Buckets>,
}

impl Mesh {
    #[inline]
    pub fn cell(&self, id: CellId) -> &Cell {
        &self.cells[id as usize]
    }

    #[inline]
    pub fn portal(&self, id: PortalId) -> &Portal {
        &self.portals[id as usize]
    }

    #[inline]
    pub fn surface_of(&self, cell: CellId) -> usize {
        self.cell(cell).surface as usize
    }

    /// Whether a portal leads from one surface to another.
    #[inline]
    pub fn is_join(&self, portal: &Portal) -> bool {
        self.cell(portal.cells[0]).surface != self.cell(portal.cells[1]).surface
    }

    /// The place at `at` on `surface`, if that is walkable.
    pub fn locate(&self, surface: usize, at: Vec2) -> Option<Place> {
        let mut cells = self.cells_by_surface.get(surface)?.near(at.as_dvec2(), 1e-3);
        let inside = cells.find(|&cell| self.cells[cell].shape.contains(at));
        let cell = inside
            .map(|cell| cell as CellId)
            .or_else(|| Some(self.nearest(surface, at, 1e-3)?.cell))?;
        Some(Place { cell, at })
    }

    /// The walkable place on `surface` nearest to `at`, if there is one within `reach`.
    pub fn nearest(&self, surface: usize, at: Vec2, reach: f32) -> Option<Place> {
        let cells = self.cells_by_surface.get(surface)?.near(at.as_dvec2(), reach.into());
        let distance = |place: &Place| place.at.distance(at);
        cells
            .map(|cell| Place { cell: cell as CellId, at: self.cells[cell].shape.closest(at) })
            .filter(|place| distance(place) <= reach)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// As [`flood`](Self::flood), on the surface of `start` and those joined to it. A stairwell
    /// winds within a small circle of the plan, so a plain flood of that circle would climb it all.
    pub fn flood_nearby(&self, start: CellId, passes: impl Fn(&Portal) -> bool) -> Vec<CellId> {
        let is_own = |&cell: &CellId| self.surface_of(cell) == self.surface_of(start);
        self.flood(start, |portal| {
            (self.joins.is_empty() || !self.is_join(portal) || portal.cells.iter().any(is_own))
                && passes(portal)
        })
    }

    /// The cells reached from `start`, itself first, through the portals that `passes` accepts.
    pub fn flood(&self, start: CellId, mut passes: impl FnMut(&Portal) -> bool) -> Vec<CellId> {
        const USUAL_FLOOD: usize = 100;
        let mut seen = HashSet::with_capacity(USUAL_FLOOD);
        let mut cells = Vec::with_capacity(USUAL_FLOOD);
        seen.insert(start);
        cells.push(start);
        let mut next = 0;
        while let Some(&cell) = cells.get(next) {
            next += 1;
            for opening in self.cell(cell).openings.iter().flatten() {
                if !seen.contains(&opening.into) && passes(self.portal(opening.portal)) {
                    seen.insert(opening.into);
                    cells.push(opening.into);
                }
            }
        }
        cells
    }
}
