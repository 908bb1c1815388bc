//! Builds the mesh from a layout, one surface at a time, and sews the surfaces together.

use glam::{DVec2, dvec2};
use smallvec::SmallVec;

use super::gaps::GatedCell;
use super::outline::{Edge, Kind, Outline, TOUCHING};
use super::triangulate::{Face, triangulate};
use super::walls::{Wall, Walls};
use super::{Cell, CellId, Mesh, Opening, Portal, PortalId, Rim};
use crate::buckets::Buckets;
use crate::{Line, Region, bounds};

/// The usual size of a cell, in metres.
const SPACING: f64 = 3.0;

/// Cells grow on surfaces that would otherwise need more lattice points than this.
const MOST_LATTICE_POINTS: f64 = 20_000.0;

/// What a mesh is made from, in plan coordinates.
pub struct Layout<'a> {
    pub origin: DVec2,
    pub surfaces: Vec<&'a Region>,
    /// What stands on each of the first surfaces, within its outline.
    pub furniture: Vec<&'a Region>,
    pub gates: Vec<Gate>,
    pub joins: Vec<Join>,
}

/// A line across a surface that can be shut.
pub struct Gate {
    pub surface: usize,
    pub line: Line,
}

/// A line on the boundary of two surfaces, across which one continues into the other.
pub struct Join {
    pub surfaces: [usize; 2],
    pub line: Line,
}

type CellSide = (CellId, usize);

impl Mesh {
    pub fn new(layout: &Layout) -> Self {
        let mut mesh = Self::default();
        let mut join_sides = vec![Vec::new(); layout.joins.len()];
        let mut cell_walls = Vec::new();
        for surface in 0..layout.surfaces.len() {
            let spacing = spacing_for(layout.surfaces[surface]);
            let outline = layout.outline(surface, spacing);
            let faces = triangulate(&outline.edges, &lattice(&outline, spacing));
            let is_furnished = |face: &Face| {
                let at = face.shape.centre().as_dvec2() + layout.origin;
                layout.furniture.get(surface).is_some_and(|furniture| furniture.contains(at))
            };
            let first = mesh.add_surface(&faces, spacing, is_furnished);
            for (cell, face) in (first..).zip(&faces) {
                let mut walls = SmallVec::new();
                for (index, side) in face.sides.iter().enumerate() {
                    let own_side = face.shape.side(index);
                    match side.kind {
                        Some(Kind::Join(join)) => join_sides[join as usize].push((cell, index)),
                        Some(Kind::Wall(wall)) => {
                            walls.push(Wall::fixed(outline.walls[wall as usize].local(DVec2::ZERO)))
                        }
                        Some(Kind::Gate(gate)) => walls.push(Wall::gate(own_side, gate)),
                        Some(Kind::Rim) => walls.push(Wall::fixed(own_side)),
                        None if side.across.is_none() => walls.push(Wall::fixed(own_side)),
                        Some(Kind::Span) | None => {}
                    }
                }
                cell_walls.push(walls);
            }
        }
        for (join, sides) in layout.joins.iter().zip(join_sides) {
            let portal = mesh.sew(join, &sides);
            mesh.joins.push(portal);
        }
        mesh.walls = Walls::new(&mesh, cell_walls).into();
        mesh.clearings.resize_with(mesh.cells.len(), Default::default);
        mesh.measure_gaps(|_| false);
        mesh
    }

    /// Adds the cells and portals of a surface, and gives the id of its first cell.
    fn add_surface(
        &mut self,
        faces: &[Face],
        spacing: f64,
        is_furnished: impl Fn(&Face) -> bool,
    ) -> CellId {
        let first = self.cells.len() as CellId;
        let surface = self.cells_by_surface.len() as u32;
        let mut buckets = Buckets::new(spacing);
        for (id, face @ &Face { shape, walled, has_gate_corner, .. }) in (first..).zip(faces) {
            self.gated_cells.extend(has_gate_corner.then_some(GatedCell { id, walled }));
            let (low, high) = shape.bounds();
            let is_furnished = is_furnished(face);
            if !is_furnished {
                buckets.insert(self.cells.len(), (low.as_dvec2(), high.as_dvec2()));
            }
            self.cells.push(Cell {
                shape,
                openings: [None; 3],
                solid: walled,
                surface,
                is_furnished,
            });
            self.over_rims.push([None; 3]);
        }
        self.cells_by_surface.push(buckets);
        for (cell, face) in (first..).zip(faces) {
            for (index, side) in face.sides.iter().enumerate() {
                let Some((other, other_index)) = side.across else {
                    continue;
                };
                let other = first + other as CellId;
                if side.kind == Some(Kind::Rim) {
                    self.over_rims[cell as usize][index] = Some(other);
                    let rim = Rim { segment: face.shape.side(index), cells: [cell, other] };
                    self.rims.extend((other > cell).then_some(rim));
                } else if other > cell {
                    let gate =
                        if let Some(Kind::Gate(gate)) = side.kind { Some(gate) } else { None };
                    self.connect([(cell, index), (other, other_index)], gate);
                }
            }
        }
        first
    }

    fn sew(&mut self, join: &Join, sides: &[CellSide]) -> Option<PortalId> {
        let &[one, other] = sides else { return None };
        let [here, there] = [one, other].map(|(cell, index)| self.cell(cell).shape.side(index));
        let mismatch = here.a.distance(there.b).max(here.b.distance(there.a));
        let shortfall = join.line.length() - f64::from(here.length());
        (f64::from(mismatch).max(shortfall) < 4.0 * TOUCHING)
            .then(|| self.connect([one, other], None))
    }

    fn connect(&mut self, sides: [CellSide; 2], gate: Option<u32>) -> PortalId {
        let portal = self.portals.len() as PortalId;
        let cells = sides.map(|(cell, _)| cell);
        let (left, index) = (self.cell(cells[0]), sides[0].1);
        let segment = left.shape.side(index);
        let solid = [left.solid[index], left.solid[(index + 1) % 3]];
        let gap = if solid == [true; 2] { segment.length() } else { f32::INFINITY };
        self.portals.push(Portal { segment, cells, solid, gap, gate });
        for ((cell, index), into) in sides.into_iter().zip([cells[1], cells[0]]) {
            self.cells[cell as usize].openings[index] = Some(Opening { portal, into });
        }
        portal
    }
}

impl Layout<'_> {
    fn outline(&self, surface: usize, spacing: f64) -> Outline {
        let region = self.surfaces[surface];
        let local = |line: Line| Line::new(line.a - self.origin, line.b - self.origin);
        let joins = (0..).zip(&self.joins).filter(|(_, join)| join.surfaces.contains(&surface));
        let joins: Vec<_> = joins.map(|(index, join)| (index, local(join.line))).collect();
        let mut outline = Outline::new(region, self.origin, &joins);
        let furniture = self.furniture.get(surface).filter(|furniture| !furniture.is_empty());
        let rims = furniture.iter().flat_map(|furniture| furniture.edges());
        let rims =
            rims.map(|edge| Edge { line: local(Line::new(edge.b, edge.a)), kind: Kind::Rim });
        outline
            .add_inner(&rims.collect::<Vec<_>>(), spacing, |at| region.contains(at + self.origin));
        let free = furniture.map(|furniture| region.difference(furniture));
        let region = free.as_ref().unwrap_or(region);

        let gates = (0..).zip(&self.gates).filter(|(_, gate)| gate.surface == surface);
        let gates =
            gates.map(|(index, gate)| Edge { line: local(gate.line), kind: Kind::Gate(index) });
        let is_walkable = |at| region.contains(at + self.origin);
        outline.add_inner(&gates.collect::<Vec<_>>(), spacing, is_walkable);
        let jutting: Vec<DVec2> = jutting_corners(region).map(|at| at - self.origin).collect();
        let posts =
            outline.edges.iter().filter(|edge| !matches!(edge.kind, Kind::Wall(_) | Kind::Rim));
        let mut corners = jutting.clone();
        corners.extend(posts.flat_map(|edge| [edge.line.a, edge.line.b]));
        outline.subdivide(spacing);
        outline.mark_narrow_gaps(&corners, spacing);
        if self.gates.iter().any(|gate| gate.surface == surface) {
            outline.add_inner(&outline.spans_past_gates(&jutting, spacing), spacing, is_walkable);
        }
        outline
    }
}

/// The corners that stick out into the walkable area.
fn jutting_corners(region: &Region) -> impl Iterator<Item = DVec2> {
    region.rings().flat_map(|ring| {
        let corner = move |index: usize| ring[index % ring.len()];
        (0..ring.len())
            .filter(move |&index| {
                Line::new(corner(index), corner(index + 1)).side(corner(index + 2)) < 0.0
            })
            .map(move |index| corner(index + 1))
    })
}

fn spacing_for(region: &Region) -> f64 {
    let area = region.bounds().map_or(0.0, |(low, high)| (high - low).element_product());
    (area / MOST_LATTICE_POINTS).sqrt().max(SPACING)
}

/// Points that break open ground into cells, kept clear of every narrow gap.
fn lattice(outline: &Outline, spacing: f64) -> Vec<DVec2> {
    let boxes = outline.edges.iter().map(|edge| edge.line.bounds());
    let Some((low, high)) = bounds::of_boxes(boxes) else {
        return Vec::new();
    };
    let buckets = outline.buckets(spacing);
    let clearance = 0.4 * spacing;
    let is_clear = |&point: &DVec2| {
        buckets
            .near(point, clearance)
            .all(|edge| outline.edges[edge].line.distance(point) > clearance)
    };
    let counts = ((high - low) / spacing).round().max(DVec2::ONE);
    let step = (high - low) / counts;
    let row = |y: u32| (1..counts.x as u32).map(move |x| low + step * dvec2(x.into(), y.into()));
    (1..counts.y as u32).flat_map(row).filter(is_clear).collect()
}
