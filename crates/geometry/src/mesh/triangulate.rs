//! The constrained Delaunay triangulation of one surface.

use glam::DVec2;
use spade::handles::{
    DirectedEdgeHandle, FixedDirectedEdgeHandle, FixedFaceHandle, FixedVertexHandle, InnerTag,
};
use spade::{CdtEdge, ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::outline::{Edge, Kind, Outline};
use crate::{Region, Triangle};

type Cdt = ConstrainedDelaunayTriangulation<Point2<f64>, (), Option<Kind>>;
type CdtSide<'a> = DirectedEdgeHandle<'a, Point2<f64>, (), CdtEdge<Option<Kind>>, ()>;

pub struct Face {
    pub shape: Triangle,
    /// Which corners are on a wall, and whether another is on a gate.
    pub walled: [bool; 3],
    pub has_gate_corner: bool,
    pub sides: [Side; 3],
}

pub struct Side {
    pub kind: Option<Kind>,
    /// The face across this side, and the index of the side there.
    pub across: Option<(usize, usize)>,
}

pub fn triangles_of(region: &Region, origin: DVec2) -> Vec<Triangle> {
    let faces = triangulate(&Outline::new(region, origin, &[]).edges, &[]);
    faces.into_iter().map(|face| face.shape).collect()
}

/// The faces inside `edges`, with `open_points` as further corners.
pub fn triangulate(edges: &[Edge], open_points: &[DVec2]) -> Vec<Face> {
    let mut cdt = Cdt::new();
    let ends: Vec<_> = edges
        .iter()
        .map(|edge| [edge.line.a, edge.line.b].map(|end| insert(&mut cdt, end)))
        .collect();
    for &point in open_points {
        insert(&mut cdt, point);
    }
    let mut boundary = Vec::new();
    for (edge, ends) in edges.iter().zip(ends) {
        let [Some(from), Some(to)] = ends else {
            continue;
        };
        if from == to {
            continue;
        }
        for part in cdt.add_constraint_and_split(from, to, |point| point) {
            let kind = cdt.undirected_edge_data_mut(part.as_undirected()).data_mut();
            // A span that grazes a wall must not open it.
            if !edge.kind.has_far_side() || kind.is_none_or(Kind::has_far_side) {
                *kind = Some(edge.kind);
            }
            if !edge.kind.has_far_side() {
                boundary.push(part);
            }
        }
    }
    let inside = fill(&cdt, seeds(&cdt, &boundary), &mut vec![false; cdt.num_all_faces()]);
    describe(&cdt, &inside)
}

fn insert(cdt: &mut Cdt, point: DVec2) -> Option<FixedVertexHandle> {
    cdt.insert(spade::mitigate_underflow(Point2::new(point.x, point.y))).ok()
}

fn kind_of(side: CdtSide) -> Option<Kind> {
    *side.as_undirected().data().data()
}

fn is_open(side: CdtSide) -> bool {
    !side.is_constraint_edge() || kind_of(side).is_some_and(Kind::is_inner)
}

fn has_far_side(side: CdtSide) -> bool {
    !side.is_constraint_edge() || kind_of(side).is_some_and(Kind::has_far_side)
}

/// The faces on the left of the boundary. Rounding can cross the two sides of a needle, which puts
/// the outside on the left of its tip. So each part of the plane goes by most of the boundary round it.
fn seeds(cdt: &Cdt, boundary: &[FixedDirectedEdgeHandle]) -> Vec<FixedFaceHandle<InnerTag>> {
    let mut parts: Vec<usize> = (0..cdt.num_all_faces()).collect();
    let mut is_seen = vec![false; parts.len()];
    for first in cdt.fixed_inner_faces() {
        for face in fill(cdt, vec![first], &mut is_seen) {
            parts[face.index()] = first.index();
        }
    }
    let sides = || boundary.iter().map(|&side| cdt.directed_edge(side));
    let mut votes = vec![0.0; parts.len()];
    for side in sides() {
        votes[parts[side.face().fix().index()]] += side.length_2().sqrt();
        votes[parts[side.rev().face().fix().index()]] -= side.length_2().sqrt();
    }
    let faces = sides().filter_map(|side| Some(side.face().as_inner()?.fix()));
    faces.filter(|face| votes[parts[face.index()]] > 0.0).collect()
}

/// The faces reached from `seeds` without crossing the boundary, neighbours close together.
fn fill(
    cdt: &Cdt,
    mut seeds: Vec<FixedFaceHandle<InnerTag>>,
    seen: &mut [bool],
) -> Vec<FixedFaceHandle<InnerTag>> {
    let mut inside = Vec::new();
    while let Some(face) = seeds.pop() {
        if !std::mem::replace(&mut seen[face.index()], true) {
            inside.push(face);
            let open =
                cdt.face(face).adjacent_edges().into_iter().filter(|&side| has_far_side(side));
            seeds.extend(open.filter_map(|side| Some(side.rev().face().as_inner()?.fix())));
        }
    }
    inside
}

fn describe(cdt: &Cdt, inside: &[FixedFaceHandle<InnerTag>]) -> Vec<Face> {
    let mut owners = vec![None; cdt.num_directed_edges()];
    for (index, &face) in inside.iter().enumerate() {
        for (corner, side) in cdt.face(face).adjacent_edges().iter().enumerate() {
            owners[side.fix().index()] = Some((index, corner));
        }
    }
    let (mut is_walled, mut is_on_line) =
        (vec![false; cdt.num_vertices()], vec![false; cdt.num_vertices()]);
    for side in cdt.directed_edges().filter(|side| side.is_constraint_edge()) {
        is_walled[side.from().index()] |= !is_open(side);
        is_on_line[side.from().index()] = true;
    }
    let describe_face = |&face| {
        let sides: [CdtSide; 3] = cdt.face::<InnerTag>(face).adjacent_edges();
        let corners = sides.map(|side| side.from().position());
        let walled = sides.map(|side| is_walled[side.from().index()]);
        let is_on_gate = |side: CdtSide| is_on_line[side.from().index()];
        Face {
            shape: Triangle(corners.map(|corner| DVec2::new(corner.x, corner.y).as_vec2())),
            walled,
            has_gate_corner: (0..3).any(|corner| !walled[corner] && is_on_gate(sides[corner])),
            sides: sides.map(|side| Side {
                kind: kind_of(side),
                across: owners[side.rev().fix().index()].filter(|_| has_far_side(side)),
            }),
        }
    };
    inside.iter().map(describe_face).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ring;

    #[test]
    fn a_needle_whose_sides_cross_lets_nothing_out() {
        let corners = [
            (0.0, 0.0),
            (4.0, 0.0),
            (4.0, 2.0),
            (8.0, 2.0002),
            (8.0, 2.0),
            (4.0, 2.0002),
            (4.0, 4.0),
            (3.0, 4.0),
            (3.0, 3.0),
            (0.0, 3.0),
        ];
        let ring = corners.map(DVec2::from);
        let edges = ring::edges(&ring).map(|line| Edge { line, kind: Kind::Wall(0) });
        let faces = triangulate(&Vec::from_iter(edges), &[]);
        let area: f32 = faces.iter().map(|face| face.shape.area()).sum();
        assert!((area - 13.0).abs() < 0.01, "{area}");
    }
}
