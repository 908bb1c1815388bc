//! An area laid over the mesh.

use glam::{DVec2, Vec2};
use smallvec::SmallVec;

use super::{CellId, Mesh, Place, Quad};
use crate::{Region, Segment, Triangle, bounds};

/// The walkable part of an area on one surface.
#[derive(Clone, Debug, Default)]
pub struct Patch {
    /// The area in few triangles, whatever the cells.
    pub triangles: Vec<Triangle>,
    /// The area in triangles that each lie in one cell, in order of cell.
    pub pieces: Vec<Piece>,
    outline: Vec<Segment>,
    /// The same edges, in fours.
    quads: Vec<Quad>,
}

#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub cell: CellId,
    pub shape: Triangle,
}

impl Patch {
    pub fn new(mesh: &Mesh, surface: usize, area: &Region, origin: DVec2) -> Self {
        let triangles = area.triangles(origin);
        let mut pieces = Vec::new();
        for triangle in &triangles {
            let (low, high) = triangle.bounds();
            let buckets = mesh.cells_by_surface.get(surface).into_iter();
            let mut cells: Vec<usize> = buckets
                .flat_map(|buckets| buckets.within(low.as_dvec2(), high.as_dvec2()))
                .collect();
            cells.retain(|&cell| bounds::overlap(mesh.cells[cell].shape.bounds(), (low, high)));
            cells.sort_unstable();
            cells.dedup();
            for cell in cells {
                let shapes = overlap(triangle, &mesh.cells[cell].shape);
                pieces.extend(shapes.map(|shape| Piece { cell: cell as CellId, shape }));
            }
        }
        pieces.sort_by_key(|piece| piece.cell);
        let outline: Vec<_> = area.edges().map(|edge| edge.local(origin)).collect();
        let quads = outline.chunks(4).map(Quad::of_segments).collect();
        Self { triangles, pieces, outline, quads }
    }

    /// The pieces in a cell, each with its index.
    pub fn pieces_in(&self, cell: CellId) -> impl Iterator<Item = (usize, &Piece)> {
        let first = self.pieces.partition_point(|piece| piece.cell < cell);
        (first..).zip(self.pieces[first..].iter().take_while(move |piece| piece.cell == cell))
    }

    pub fn contains(&self, place: Place) -> bool {
        self.pieces_in(place.cell).any(|(_, piece)| piece.shape.contains(place.at))
    }

    /// The nearest point of the area, walls aside.
    pub fn closest(&self, at: Vec2) -> Option<Vec2> {
        let (mut least, mut nearest) = (f32::INFINITY, None);
        for (index, quad) in self.quads.iter().enumerate() {
            let squares = quad.distances_squared(at);
            if squares.min_element() < least {
                (least, nearest) = (squares.min_element(), Some((index, squares)));
            }
        }
        let (index, squares) = nearest?;
        let edge = self.outline[4 * index + squares.min_position()];
        // From inside, the nearest edge has the point on its left, or ends in a corner that has.
        let (fraction, side) = (edge.closest_fraction(at), edge.side(at));
        let may_be_inside = side >= 0.0 || fraction == 0.0 || fraction == 1.0;
        let is_inside =
            may_be_inside && self.triangles.iter().any(|triangle| triangle.contains(at));
        Some(if is_inside { at } else { edge.at(fraction) })
    }

    /// Maps three numbers from 0 to 1 evenly onto the area.
    pub fn spread(&self, [pick, u, v]: [f32; 3]) -> Option<Place> {
        let mut left = pick * self.pieces.iter().map(|piece| piece.shape.area()).sum::<f32>();
        let picked = self.pieces.iter().find(|piece| {
            left -= piece.shape.area();
            left <= 0.0
        });
        picked
            .or(self.pieces.last())
            .map(|piece| Place { cell: piece.cell, at: piece.shape.spread(u, v) })
    }
}

/// What two triangles have in common, as a fan.
pub fn overlap(one: &Triangle, other: &Triangle) -> impl Iterator<Item = Triangle> + use<> {
    let mut corners = SmallVec::<[Vec2; 8]>::from_slice(&one.0);
    for side in other.sides() {
        let mut kept = SmallVec::new();
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let (start, end) = (side.side(from), side.side(to));
            if start >= 0.0 {
                kept.push(from);
            }
            if start * end < 0.0 {
                kept.push(from + (to - from) * (start / (start - end)));
            }
        }
        corners = kept;
    }
    let fan = (2..corners.len())
        .map(move |index| Triangle([corners[0], corners[index - 1], corners[index]]));
    fan.filter(|triangle| triangle.area() > 1e-6)
}
