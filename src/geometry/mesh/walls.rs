//! The walls near each cell, listed once so that no step has to search for them.

use super::{CellId, Mesh};
use crate::geometry::Segment;

/// Walls this near to any part of a cell are listed for it, in metres.
pub const WALL_REACH: f32 = 1.0;
/// Open ground is measured up to this far from a cell.
const OPEN_REACH: f32 = 2.6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wall {
    pub segment: Segment,
    /// The gate that this is, which is a wall only while shut.
    pub gate: Option<u32>,
}

impl Wall {
    pub(super) fn fixed(segment: Segment) -> Self {
        Self { segment, gate: None }
    }

    pub(super) fn gate(segment: Segment, gate: u32) -> Self {
        Self { segment, gate: Some(gate) }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct NearbyWalls {
    starts: Vec<u32>,
    walls: Vec<Wall>,
    /// By cell, the distance to the nearest wall if none is listed, and otherwise zero.
    clearances: Vec<f32>,
}

impl NearbyWalls {
    /// Gathers over portals, so walls across a join count and those of other storeys do not.
    pub fn new(mesh: &Mesh, own_walls: &[Vec<Wall>]) -> Self {
        let mut nearby = Self { starts: vec![0], ..Self::default() };
        for (id, cell) in (0..).zip(&mesh.cells) {
            let first = nearby.walls.len();
            let is_near = |segment| cell.shape.gap(segment) < WALL_REACH;
            for other in mesh.flood_nearby(id, |portal| is_near(portal.segment)) {
                for wall in &own_walls[other as usize] {
                    if !nearby.walls[first..].contains(wall) && is_near(wall.segment) {
                        nearby.walls.push(*wall);
                    }
                }
            }
            nearby.starts.push(nearby.walls.len() as u32);
            let is_open = nearby.walls.len() == first;
            nearby.clearances.push(if is_open { clearance(mesh, id, own_walls) } else { 0.0 });
        }
        nearby
    }
}

fn clearance(mesh: &Mesh, cell: CellId, own_walls: &[Vec<Wall>]) -> f32 {
    let shape = mesh.cell(cell).shape;
    let around = mesh.flood(cell, |portal| shape.gap(portal.segment) < OPEN_REACH);
    let walls = around.into_iter().flat_map(|other| &own_walls[other as usize]);
    walls.map(|wall| shape.gap(wall.segment)).fold(OPEN_REACH, f32::min)
}

impl Mesh {
    /// For a cell with no wall near it, a distance within which there is none.
    #[inline]
    pub fn open_clearance(&self, cell: CellId) -> Option<f32> {
        Some(self.walls.clearances[cell as usize]).filter(|&clearance| clearance > 0.0)
    }

    /// Every wall and gate within [`WALL_REACH`] of the cell.
    #[inline]
    pub fn walls_near(&self, cell: CellId) -> &[Wall] {
        let NearbyWalls { starts, walls, .. } = &self.walls;
        &walls[starts[cell as usize] as usize..starts[cell as usize + 1] as usize]
    }
}
