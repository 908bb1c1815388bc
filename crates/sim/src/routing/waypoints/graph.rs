//! The waypoints of a mesh.

use std::ops::Range;

use glam::Vec2;
use throng_geometry::mesh::{CellId, Mesh, Place, Portal, PortalId};

use super::pockets::{self, Pocket};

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
    /// By portal. Those outside all pockets come first, and then those of each pocket.
    on_portals: Vec<Range<u32>>,
    /// Each with its mouth, and its waypoints.
    pub pockets: Vec<(PortalId, Range<u32>)>,
    /// By cell.
    cell_pockets: Vec<Option<u32>>,
}

impl Graph {
    pub fn new(mesh: &Mesh) -> Self {
        let mut graph = Self {
            on_portals: vec![0..0; mesh.portals.len()],
            cell_pockets: vec![None; mesh.cells.len()],
            ..Default::default()
        };
        for (index, Pocket { mouth, cells }) in (0..).zip(pockets::find(mesh)) {
            cells.into_iter().for_each(|cell| graph.cell_pockets[cell as usize] = Some(index));
            graph.pockets.push((mouth, 0..0));
        }
        let pocket =
            |portal: &Portal| portal.cells.map(|cell| graph.pocket_of(cell)).into_iter().min()?;
        let mut portals: Vec<_> = mesh.portals.iter().map(pocket).zip(0..).collect();
        portals.sort_unstable();
        for own in portals.chunk_by(|a, b| a.0 == b.0) {
            let first = graph.waypoints.len() as u32;
            own.iter().for_each(|&(_, id)| graph.add_waypoints(id, mesh.portal(id)));
            if let Some(pocket) = own[0].0 {
                graph.pockets[pocket as usize].1 = first..graph.waypoints.len() as u32;
            }
        }
        graph
    }

    fn add_waypoints(&mut self, id: PortalId, portal: &Portal) {
        let (first, inset) = (self.waypoints.len() as u32, INSET / portal.segment.length());
        let ends = [inset, 1.0 - inset].into_iter().zip(portal.solid);
        let beside_walls =
            ends.filter(|&(_, solid)| solid && inset < 0.35).map(|(fraction, _)| fraction);
        let on_portal = |fraction| Waypoint { at: portal.segment.at(fraction), portal: id };
        self.waypoints.extend(beside_walls.chain([0.5]).map(on_portal));
        self.on_portals[id as usize] = first..self.waypoints.len() as u32;
    }

    /// How many waypoints lie outside all pockets.
    pub fn through_count(&self) -> usize {
        self.pockets.first().map_or(self.waypoints.len(), |(_, own)| own.start as usize)
    }

    #[inline]
    pub fn pocket_of(&self, cell: CellId) -> Option<u32> {
        self.cell_pockets[cell as usize]
    }

    #[inline]
    pub fn get(&self, waypoint: u32) -> Waypoint {
        self.waypoints[waypoint as usize]
    }

    #[inline]
    pub fn on(&self, portal: PortalId) -> Range<u32> {
        self.on_portals[portal as usize].clone()
    }

    #[inline]
    pub fn middle_of(&self, portal: PortalId) -> u32 {
        self.on(portal).end - 1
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
