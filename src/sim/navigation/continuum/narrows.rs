//! Carries the grid through doors and passages that its cells miss.

use super::grid::{Grid, NONE, Node};
use crate::geometry::mesh::{Mesh, Place, Portal};

impl Grid {
    /// Puts a node in every portal of a mesh cell that has a portal outside the open squares.
    /// Mesh cells are convex, so those nodes see each other.
    pub(super) fn bridge_narrows(&mut self, mesh: &Mesh) {
        let mut tight = vec![false; mesh.cells.len()];
        for portal in mesh.portals.iter().filter(|portal| self.fits(portal)) {
            if !self.square(mesh, middle(mesh, portal)).open {
                portal
                    .cells
                    .iter()
                    .for_each(|&cell| tight[cell as usize] = true);
            }
        }
        for (id, portal) in mesh.portals.iter().enumerate() {
            if !self.fits(portal) {
                continue;
            }
            let place = middle(mesh, portal);
            self.portal_nodes[id] = if portal.cells.iter().any(|&cell| tight[cell as usize]) {
                self.add_tied_node(mesh, place)
            } else {
                self.square(mesh, place).home()
            };
        }
        for (id, cell) in (0..).zip(&mesh.cells).filter(|&(id, _)| tight[id as usize]) {
            let openings = cell.openings.iter().flatten();
            let ends = openings.map(|opening| {
                (
                    self.portal_nodes[opening.portal as usize],
                    mesh.portal(opening.portal),
                )
            });
            // A node stands on the left of its portal, so only the cell on the right crosses its gate.
            let ends: Vec<(Node, Option<u32>)> = ends
                .filter(|&(node, _)| node != NONE)
                .map(|(node, portal)| (node, portal.gate.filter(|_| portal.cells[1] == id)))
                .collect();
            for (index, &(one, gate)) in ends.iter().enumerate() {
                for &(other, other_gate) in &ends[..index] {
                    self.join_through(mesh, id, [(one, gate), (other, other_gate)]);
                }
            }
        }
    }

    /// Links two nodes across a mesh cell, by way of its centre if each lies behind a gate of its own.
    fn join_through(&mut self, mesh: &Mesh, cell: u32, ends: [(Node, Option<u32>); 2]) {
        match ends {
            [(_, Some(gate)), (_, Some(other_gate))] if gate != other_gate => {
                let centre = self.add_node(Place {
                    cell,
                    at: mesh.cell(cell).shape.centre(),
                });
                ends.into_iter()
                    .for_each(|(end, gate)| self.add_links(centre, end, gate));
            }
            [(one, gate), (other, other_gate)] => self.add_links(one, other, gate.or(other_gate)),
        }
    }

    /// Adds a node, linked to the cell centres around it that it can see.
    fn add_tied_node(&mut self, mesh: &Mesh, place: Place) -> Node {
        let node = self.add_node(place);
        for corner in self
            .square(mesh, place)
            .corners
            .into_iter()
            .filter(|&corner| corner != NONE)
        {
            if let Some(gate) = self.way(mesh, place, self.places[corner as usize]) {
                self.add_links(node, corner, gate);
            }
        }
        node
    }
}

/// A hair to the left of a portal's middle.
fn middle(mesh: &Mesh, portal: &Portal) -> Place {
    let cell = portal.cells[0];
    Place {
        cell,
        at: portal
            .segment
            .at(0.5)
            .move_towards(mesh.cell(cell).shape.centre(), 0.01),
    }
}
