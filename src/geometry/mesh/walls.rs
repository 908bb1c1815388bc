//! The walls near each cell, listed once so that no step has to search for them.

use super::{CellId, Mesh};
use crate::geometry::Segment;

/// Walls this near to any part of a cell are listed for it, in metres.
pub const WALL_REACH: f32 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wall {
    pub segment: Segment,
    /// The gate that this is, which is a wall only while shut.
    pub gate: Option<u32>,
}

impl Wall {
    pub(super) fn fixed(segment: Segment) -> Self {
        Self {
            segment,
            gate: None,
        }
    }

    pub(super) fn gate(segment: Segment, gate: u32) -> Self {
        Self {
            segment,
            gate: Some(gate),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct NearbyWalls {
    starts: Vec<u32>,
    walls: Vec<Wall>,
}

impl NearbyWalls {
    /// Gathers over portals, so walls across a join count and those of other storeys do not.
    pub fn new(mesh: &Mesh, own_walls: &[Vec<Wall>]) -> Self {
        let mut nearby = Self {
            starts: vec![0],
            walls: Vec::new(),
        };
        for (id, cell) in (0..).zip(&mesh.cells) {
            let first = nearby.walls.len();
            let is_near = |segment| cell.shape.gap(segment) < WALL_REACH;
            for other in mesh.flood(id, |portal| is_near(portal.segment)) {
                for wall in &own_walls[other as usize] {
                    if !nearby.walls[first..].contains(wall) && is_near(wall.segment) {
                        nearby.walls.push(*wall);
                    }
                }
            }
            nearby.starts.push(nearby.walls.len() as u32);
        }
        nearby
    }
}

impl Mesh {
    /// Every wall and gate within [`WALL_REACH`] of the cell.
    #[inline]
    pub fn walls_near(&self, cell: CellId) -> &[Wall] {
        let NearbyWalls { starts, walls } = &self.walls;
        &walls[starts[cell as usize] as usize..starts[cell as usize + 1] as usize]
    }
}
