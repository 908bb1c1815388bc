//! Carries the grid through doors and passages that its cells miss.

use throng_geometry::mesh::{Mesh, Place, Portal};

use super::{Grid, NONE, Node};

impl Grid {
    /// Puts a node in every portal of a mesh cell that has a portal outside the open squares.
    /// Mesh cells are convex, so those nodes see each other.
    pub(super) fn bridge_narrows(&mut self, mesh: &Mesh) {
        let mut tight = vec![false; mesh.cells.len()];
        for portal in mesh.portals.iter().filter(|portal| self.fits(portal)) {
            if !self.square(mesh, middle(mesh, portal)).open {
                portal.cells.iter().for_each(|&cell| tight[cell as usize] = true);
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
        for (cell, _) in mesh.cells.iter().zip(tight).filter(|&(_, tight)| tight) {
            let ends = cell
                .openings
                .iter()
                .flatten()
                .map(|opening| self.portal_nodes[opening.portal as usize]);
            let ends: Vec<Node> = ends.filter(|&node| node != NONE).collect();
            for (index, &one) in ends.iter().enumerate() {
                ends[..index].iter().for_each(|&other| self.add_links(one, other));
            }
        }
    }

    /// Adds a node, linked to the cell centres around it that it can see.
    fn add_tied_node(&mut self, mesh: &Mesh, place: Place) -> Node {
        let node = self.add_node(place);
        for corner in self.square(mesh, place).corners.into_iter().filter(|&corner| corner != NONE)
        {
            if self.reaches(mesh, place, self.spot(mesh, corner), |_| true) {
                self.add_links(node, corner);
            }
        }
        node
    }
}

/// A hair to the left of a portal's middle.
fn middle(mesh: &Mesh, portal: &Portal) -> Place {
    let cell = portal.cells[0];
    Place { cell, at: portal.segment.at(0.5).move_towards(mesh.cell(cell).shape.centre(), 0.01) }
}
