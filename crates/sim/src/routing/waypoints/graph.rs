//! The waypoints of a mesh.

use std::ops::Range;

use glam::Vec2;
use throng_geometry::mesh::{CellId, Mesh, Place, PortalId};

/// How far a waypoint stands from a corner.
const INSET: f32 = 0.3;

#[derive(Clone, Copy, Debug)]
pub struct Waypoint {
    pub at: Vec2,
    pub portal: PortalId,
}

/// Each portal has a waypoint in its middle, and one beside each wall that it ends on.
#[derive(Default)]
pub struct Graph {
    pub waypoints: Vec<Waypoint>,
    /// By portal, the index of its first waypoint.
    starts: Vec<u32>,
}

impl Graph {
    pub fn new(mesh: &Mesh) -> Self {
        let mut graph = Self { waypoints: Vec::new(), starts: vec![0] };
        for (id, portal) in (0..).zip(&mesh.portals) {
            let inset = INSET / portal.segment.length();
            let ends = [inset, 1.0 - inset].into_iter().zip(portal.solid);
            let beside_walls =
                ends.filter(|&(_, solid)| solid && inset < 0.35).map(|(fraction, _)| fraction);
            let on_portal = |fraction| Waypoint { at: portal.segment.at(fraction), portal: id };
            graph.waypoints.extend(beside_walls.chain([0.5]).map(on_portal));
            graph.starts.push(graph.waypoints.len() as u32);
        }
        graph
    }

    #[inline]
    pub fn get(&self, waypoint: u32) -> Waypoint {
        self.waypoints[waypoint as usize]
    }

    #[inline]
    pub fn on(&self, portal: PortalId) -> Range<u32> {
        self.starts[portal as usize]..self.starts[portal as usize + 1]
    }

    /// The waypoints on the sides of a cell.
    #[inline]
    pub fn around(&self, mesh: &Mesh, cell: CellId) -> impl Iterator<Item = u32> {
        mesh.cell(cell).openings.iter().flatten().flat_map(|opening| self.on(opening.portal))
    }

    /// A waypoint as a place in one of its two cells.
    #[inline]
    pub fn place(&self, waypoint: u32, cell: CellId) -> Place {
        Place { cell, at: self.get(waypoint).at }
    }

    /// The cell on the other side of a waypoint.
    #[inline]
    pub fn across(&self, mesh: &Mesh, waypoint: u32, cell: CellId) -> CellId {
        let cells = mesh.portal(self.get(waypoint).portal).cells;
        cells[usize::from(cells[0] == cell)]
    }
}
