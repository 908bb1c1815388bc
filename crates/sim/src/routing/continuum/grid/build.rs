//! Laying the grid over a mesh.

use glam::Vec2;
use throng_geometry::lattice::{CORNERS, Lattice};
use throng_geometry::mesh::{Mesh, Place};

use super::{Grid, Link, NONE, Node, SIDES, Sheet};

impl Grid {
    /// Cells of side `cell` for bodies of `width`, over the box of each surface.
    pub fn new(mesh: &Mesh, boxes: &[(Vec2, Vec2)], cell: f32, width: f32) -> Self {
        let mut grid = Self {
            cell,
            sheets: Vec::new(),
            places: Vec::new(),
            centres: 0,
            sides: Vec::new(),
            links: Vec::new(),
            portal_nodes: vec![NONE; mesh.portals.len()],
            link_starts: Vec::new(),
            width,
        };
        for &bounds in boxes {
            grid.add_sheet(mesh, Lattice::covering(bounds, cell));
        }
        grid.centres = grid.places.len();
        grid.join_sides(mesh);
        grid.mark_open_squares(mesh);
        grid.bridge_narrows(mesh);
        grid.index_links();
        grid
    }

    pub(super) fn add_node(&mut self, place: Place) -> Node {
        self.places.push(place);
        self.sides.push([NONE; 4]);
        self.places.len() as Node - 1
    }

    pub(super) fn add_links(&mut self, one: Node, other: Node) {
        self.links.extend([(one, other), (other, one)].map(|(from, to)| Link { from, to }));
    }

    fn add_sheet(&mut self, mesh: &Mesh, lattice: Lattice) {
        let surface = self.sheets.len();
        let half_width = self.width / 2.0;
        let has_room = |place: &Place| {
            // A centre must be clearly on one side of a gate, but need not keep away from it.
            mesh.walls_near(place.cell).iter().all(|wall| {
                wall.segment.distance(place.at)
                    >= if wall.gate.is_some() { 0.01 } else { half_width }
            })
        };
        let places =
            lattice.cells().map(|cell| mesh.locate(surface, lattice.centre(cell)).filter(has_room));
        let nodes = places.map(|place| place.map_or(NONE, |place| self.add_node(place))).collect();
        self.sheets.push(Sheet { lattice, nodes, open: vec![false; lattice.count()] });
    }

    fn join_sides(&mut self, mesh: &Mesh) {
        for node in 0..self.centres {
            let place = self.places[node];
            for (side, step) in SIDES.into_iter().enumerate().take(2) {
                let Some((end, guarded)) = self.walk(mesh, place, place.at + step * self.cell)
                else {
                    continue;
                };
                let sheet = &self.sheets[mesh.surface_of(end.cell)];
                let other = sheet.node(sheet.lattice.split(end.at + self.cell / 2.0).0);
                if other != NONE && guarded {
                    self.add_links(node as Node, other);
                } else if other != NONE {
                    self.sides[node][side] = other;
                    self.sides[other as usize][side + 2] = node as Node;
                }
            }
        }
    }

    fn mark_open_squares(&mut self, mesh: &Mesh) {
        for sheet in &mut self.sheets {
            for (index, cell) in sheet.lattice.cells().enumerate() {
                let corners = CORNERS.map(|corner| sheet.node(cell + corner));
                let is_joined = |side: usize| {
                    self.sides[corners[side] as usize][side] == corners[(side + 1) % 4]
                };
                sheet.open[index] = !corners.contains(&NONE) && (0..4).all(is_joined);
            }
        }
        // A pillar can stand within a square without cutting any of its sides.
        for cell in &mesh.cells {
            let sheet = &mut self.sheets[cell.surface as usize];
            for (corner, _) in cell.shape.0.into_iter().zip(cell.solid).filter(|&(_, solid)| solid)
            {
                if let Some(index) = sheet.lattice.index(sheet.lattice.split(corner).0) {
                    sheet.open[index] = false;
                }
            }
        }
    }

    fn index_links(&mut self) {
        self.links.sort_by_key(|link| (link.to, link.from));
        self.links.dedup_by_key(|link| (link.to, link.from));
        let before = |node| self.links.partition_point(|link| (link.to as usize) < node) as u32;
        self.link_starts = (0..=self.places.len()).map(before).collect();
    }
}
