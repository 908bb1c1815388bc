//! The points that fields are solved on.
//!
//! Most are the centres of square cells, joined to the four beside them unless a wall is between.
//! Where cells are too coarse for the plan, further points stand in the mesh's portals, so the grid
//! connects just what the mesh does at any cell size.

use crate::geometry::lattice::{CORNERS, Lattice};
use crate::geometry::mesh::{Mesh, Place, Portal};
use bevy::math::{IVec2, Vec2};

/// An index into [`Grid::places`].
pub type Node = u32;

/// In place of a node, where there is none.
pub const NONE: Node = Node::MAX;

/// East, north, west and south: the order of everything that is kept by side.
pub const SIDES: [Vec2; 4] = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];

/// A straight way from one node to another, other than between the sides of two open cells.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub from: Node,
    pub to: Node,
    pub gate: Option<u32>,
}

/// The cells of one surface.
pub struct Sheet {
    pub lattice: Lattice,
    /// The node of each cell.
    pub nodes: Vec<Node>,
    /// Whether the square between each cell's centre and the three north-east of it is free of walls.
    open: Vec<bool>,
}

pub struct Grid {
    /// The side of a cell.
    pub cell: f32,
    pub sheets: Vec<Sheet>,
    /// Cell centres, then the points in portals.
    pub places: Vec<Place>,
    /// How many of the places are cell centres.
    pub centres: usize,
    pub sides: Vec<[Node; 4]>,
    /// In the order of the nodes that they lead to. Each has a twin that leads back.
    pub links: Vec<Link>,
    /// A node in or beside each portal that a body can pass.
    pub portal_nodes: Vec<Node>,
    link_starts: Vec<u32>,
    /// The narrowest gap that counts as a way.
    width: f32,
}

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

    /// The numbers of the links that lead to `node`.
    #[inline]
    pub fn links_to(&self, node: Node) -> std::ops::Range<usize> {
        self.link_starts[node as usize] as usize..self.link_starts[node as usize + 1] as usize
    }

    #[inline]
    pub fn at(&self, node: Node) -> Vec2 {
        self.places[node as usize].at
    }

    /// The cell centres around a place, whichever side of a wall they are on.
    #[inline]
    pub fn square(&self, mesh: &Mesh, place: Place) -> Square {
        let sheet = &self.sheets[mesh.surface_of(place.cell)];
        let (cell, offset) = sheet.lattice.split(place.at);
        let open = sheet
            .lattice
            .index(cell)
            .is_some_and(|index| sheet.open[index]);
        Square {
            corners: CORNERS.map(|corner| sheet.node(cell + corner)),
            offset,
            open,
        }
    }

    /// The nodes that may be in sight of a place: those around it, and in the portals of its cell.
    pub fn near(&self, mesh: &Mesh, place: Place) -> impl Iterator<Item = Node> {
        let openings = mesh.cell(place.cell).openings.into_iter().flatten();
        let in_portals = openings.map(|opening| self.portal_nodes[opening.portal as usize]);
        self.square(mesh, place)
            .corners
            .into_iter()
            .chain(in_portals)
            .filter(|&node| node != NONE)
    }

    /// The centres, with their positions, of the cells of a surface that may touch a box.
    pub fn nodes_within(
        &self,
        surface: usize,
        bounds: (Vec2, Vec2),
    ) -> impl Iterator<Item = (Node, Vec2)> {
        let nodes = Lattice::covering(bounds, self.cell)
            .cells()
            .map(move |cell| self.sheets[surface].node(cell));
        nodes
            .filter(|&node| node != NONE)
            .map(|node| (node, self.at(node)))
    }

    pub fn fits(&self, portal: &Portal) -> bool {
        portal.gap >= self.width
    }

    /// Where a straight walk ends and the gate on it, unless it meets a wall or two gates.
    pub fn walk(&self, mesh: &Mesh, from: Place, to: Vec2) -> Option<(Place, Option<u32>)> {
        let mut gate = None;
        let trace = mesh.trace(from, to, |crossing| {
            let own = crossing.portal.gate;
            gate = gate.or(own);
            self.fits(crossing.portal) && (own.is_none() || own == gate)
        });
        trace.arrived.then_some((
            Place {
                cell: trace.cell,
                at: to,
            },
            gate,
        ))
    }

    /// The straight way from a place to another, if there is one: the gate on it, if any.
    pub fn way(&self, mesh: &Mesh, from: Place, to: Place) -> Option<Option<u32>> {
        let (end, gate) = self.walk(mesh, from, to.at)?;
        (mesh.surface_of(end.cell) == mesh.surface_of(to.cell)).then_some(gate)
    }

    pub(super) fn add_node(&mut self, place: Place) -> Node {
        self.places.push(place);
        self.sides.push([NONE; 4]);
        self.places.len() as Node - 1
    }

    pub(super) fn add_links(&mut self, one: Node, other: Node, gate: Option<u32>) {
        self.links
            .extend([(one, other), (other, one)].map(|(from, to)| Link { from, to, gate }));
    }

    fn add_sheet(&mut self, mesh: &Mesh, lattice: Lattice) {
        let surface = self.sheets.len();
        let half_width = self.width / 2.0;
        let has_room = |place: &Place| {
            // A centre must be clearly on one side of a gate, but need not keep away from it.
            mesh.walls_near(place.cell).iter().all(|wall| {
                wall.segment.distance(place.at)
                    >= if wall.gate.is_some() {
                        0.01
                    } else {
                        half_width
                    }
            })
        };
        let places = lattice
            .cells()
            .map(|cell| mesh.locate(surface, lattice.centre(cell)).filter(has_room));
        let nodes = places
            .map(|place| place.map_or(NONE, |place| self.add_node(place)))
            .collect();
        self.sheets.push(Sheet {
            lattice,
            nodes,
            open: vec![false; lattice.count()],
        });
    }

    fn join_sides(&mut self, mesh: &Mesh) {
        for node in 0..self.centres {
            let place = self.places[node];
            for (side, step) in SIDES.into_iter().enumerate().take(2) {
                let Some((end, gate)) = self.walk(mesh, place, place.at + step * self.cell) else {
                    continue;
                };
                let sheet = &self.sheets[mesh.surface_of(end.cell)];
                let other = sheet.node(sheet.lattice.split(end.at + self.cell / 2.0).0);
                if other != NONE && gate.is_some() {
                    self.add_links(node as Node, other, gate);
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
            for (corner, _) in cell
                .shape
                .0
                .into_iter()
                .zip(cell.solid)
                .filter(|&(_, solid)| solid)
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

impl Sheet {
    #[inline]
    pub fn node(&self, cell: IVec2) -> Node {
        self.lattice
            .index(cell)
            .map_or(NONE, |index| self.nodes[index])
    }
}

/// The four cell centres around a place.
#[derive(Clone, Copy)]
pub struct Square {
    /// In the order of [`CORNERS`].
    pub corners: [Node; 4],
    /// From the first corner, in cells.
    pub offset: Vec2,
    /// Whether all four are there, with no wall or gate between them.
    pub open: bool,
}

impl Square {
    /// The corner whose cell holds the place.
    #[inline]
    pub fn home(&self) -> Node {
        let (east, north) = (self.offset.x >= 0.5, self.offset.y >= 0.5);
        self.corners[usize::from(east != north) + 2 * usize::from(north)]
    }
}
