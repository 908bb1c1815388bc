//! The points that fields are solved on.
//!
//! Most are the centres of square cells, joined to the four beside them unless a wall is between.
//! Where cells are too coarse for the plan, further points stand in the mesh's portals, so the grid
//! connects just what the mesh does at any cell size.

mod build;
mod narrows;

use glam::{IVec2, Vec2};
use throng_geometry::lattice::{CORNERS, Lattice};
use throng_geometry::mesh::{Crossing, Mesh, Place, Portal};

use crate::world::site::Spot;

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
        let open = sheet.lattice.index(cell).is_some_and(|index| sheet.open[index]);
        Square { corners: CORNERS.map(|corner| sheet.node(cell + corner)), offset, open }
    }

    /// The nodes that may be in sight of a place: those around it, and in the portals of its cell.
    pub fn near(&self, mesh: &Mesh, place: Place) -> impl Iterator<Item = Node> {
        let openings = mesh.cell(place.cell).openings.into_iter().flatten();
        let in_portals = openings.map(|opening| self.portal_nodes[opening.portal as usize]);
        self.square(mesh, place).corners.into_iter().chain(in_portals).filter(|&node| node != NONE)
    }

    /// The centres, with their positions, of the cells of a surface that may touch a box.
    pub fn nodes_within(
        &self,
        surface: usize,
        bounds: (Vec2, Vec2),
    ) -> impl Iterator<Item = (Node, Vec2)> {
        let [low, high] =
            [bounds.0, bounds.1].map(|corner| self.sheets[surface].lattice.clamp(corner));
        let nodes = Lattice::covering((low, high), self.cell)
            .cells()
            .map(move |cell| self.sheets[surface].node(cell));
        nodes.filter(|&node| node != NONE).map(|node| (node, self.at(node)))
    }

    pub fn fits(&self, portal: &Portal) -> bool {
        portal.gap >= self.width
    }

    /// Where a straight walk ends, unless it meets a wall, and whether it crosses a gate or a stair's end.
    pub fn walk(&self, mesh: &Mesh, from: Place, to: Vec2) -> Option<(Place, bool)> {
        let mut guarded = false;
        let trace = mesh.trace(from, to, |Crossing { portal, .. }| {
            guarded |= portal.gate.is_some() || mesh.is_join(portal);
            self.fits(portal)
        });
        trace.arrived.then_some((Place { cell: trace.cell, at: to }, guarded))
    }

    /// Whether there is a straight walk to a point on a surface, through portals that `passes` accepts.
    #[inline]
    pub fn reaches(
        &self,
        mesh: &Mesh,
        from: Place,
        to: Spot,
        passes: impl Fn(Crossing) -> bool,
    ) -> bool {
        mesh.reaches(from, to.surface, to.at, |crossing| {
            self.fits(crossing.portal) && passes(crossing)
        })
    }

    #[inline]
    pub fn spot(&self, mesh: &Mesh, node: Node) -> Spot {
        let Place { cell, at } = self.places[node as usize];
        Spot { surface: mesh.cell(cell).surface, at }
    }

    /// Whether a link crosses a portal that `passes` refuses.
    pub fn is_barred(&self, mesh: &Mesh, link: &Link, passes: impl Fn(Crossing) -> bool) -> bool {
        let mut barred = false;
        mesh.trace(self.places[link.from as usize], self.at(link.to), |crossing| {
            barred |= !passes(crossing);
            true
        });
        barred
    }
}

impl Sheet {
    #[inline]
    pub fn node(&self, cell: IVec2) -> Node {
        self.lattice.index(cell).map_or(NONE, |index| self.nodes[index])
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
