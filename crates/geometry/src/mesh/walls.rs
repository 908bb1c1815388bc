//! The walls near each cell, listed once so that later steps need not search for them.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use glam::{Vec2, Vec4};
use smallvec::SmallVec;

use super::{CellId, Mesh, PortalId};
use crate::{Segment, Triangle, bounds};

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

/// Up to four walls, laid out to be measured at once.
#[derive(Clone, Debug)]
pub struct Quad {
    start: [Vec4; 2],
    along: [Vec4; 2],
    length_squared: Vec4,
    /// A bit for each that is there, and for each that is a gate.
    pub present: u8,
    pub gates: u8,
}

impl Quad {
    /// Spare places repeat the last.
    pub(super) fn of_segments(segments: &[Segment]) -> Self {
        let each = |number: fn(Segment) -> f32| {
            Vec4::from(std::array::from_fn(|index| number(segments[index.min(segments.len() - 1)])))
        };
        Self {
            start: [each(|wall| wall.a.x), each(|wall| wall.a.y)],
            along: [each(|wall| wall.b.x - wall.a.x), each(|wall| wall.b.y - wall.a.y)],
            length_squared: each(|wall| wall.a.distance_squared(wall.b).max(1e-12)),
            present: (1 << segments.len()) - 1,
            gates: 0,
        }
    }

    fn new(walls: &[Wall]) -> Self {
        let segments: SmallVec<[_; 4]> = walls.iter().map(|wall| wall.segment).collect();
        Self {
            gates: (0..).zip(walls).map(|(bit, wall)| u8::from(wall.gate.is_some()) << bit).sum(),
            ..Self::of_segments(&segments)
        }
    }

    /// With the same bits as from [`Segment::closest`].
    #[inline(always)]
    pub fn distances_squared(&self, point: Vec2) -> Vec4 {
        let ([x, y], [east, north]) = (self.start, self.along);
        let fraction = ((point.x - x) * east + (point.y - y) * north) / self.length_squared;
        let fraction = fraction.clamp(Vec4::ZERO, Vec4::ONE);
        let (east, north) = (x + east * fraction - point.x, y + north * fraction - point.y);
        east * east + north * north
    }
}

/// Which gates are shut makes no difference to them.
#[derive(Debug, Default)]
pub(super) struct Walls {
    /// By cell, those along its sides.
    own: Vec<SmallVec<[Wall; 1]>>,
    /// By surface, the ends of stairs that it has.
    joins: BTreeMap<usize, Vec<PortalId>>,
    nearby: Vec<OnceLock<NearbyWalls>>,
}

/// Every wall and gate within [`WALL_REACH`] of one cell.
#[derive(Debug)]
pub struct NearbyWalls {
    pub walls: Box<[Wall]>,
    /// The same, in fours.
    pub quads: Box<[Quad]>,
    /// If there are none, a distance within which there is none.
    pub clearance: f32,
}

impl Walls {
    pub fn new(mesh: &Mesh, own: Vec<SmallVec<[Wall; 1]>>) -> Self {
        let mut joins = BTreeMap::<usize, Vec<PortalId>>::new();
        for &join in mesh.joins.iter().flatten() {
            for cell in mesh.portal(join).cells {
                joins.entry(mesh.surface_of(cell)).or_default().push(join);
            }
        }
        Self { nearby: own.iter().map(|_| OnceLock::new()).collect(), own, joins }
    }

    /// Gathers over portals, so walls across a join count and those of other storeys do not.
    #[cold]
    fn gather(&self, mesh: &Mesh, id: CellId) -> NearbyWalls {
        let (shape, mut walls) = (&mesh.cell(id).shape, Vec::new());
        let (sides, (low, high)) = (Quad::of_segments(&shape.sides()), shape.bounds());
        let is_near = |segment @ Segment { a, b }: Segment| {
            bounds::overlap((a.min(b), a.max(b)), (low - WALL_REACH, high + WALL_REACH))
                && is_within_reach(shape, &sides, segment)
        };
        for other in mesh.flood_nearby(id, |portal| is_near(portal.segment)) {
            let (own, surface) = (mesh.surface_of(id), mesh.surface_of(other));
            // From a short or tightly wound flight, the flood gets round to the edge of the floor
            // above its foot, or of that below its head.
            let is_overhead = |wall: Segment| {
                let joins = self.joins.get(&own).filter(|_| surface != own).into_iter().flatten();
                let mut others = joins
                    .map(|&join| mesh.portal(join))
                    .filter(|it| it.cells.iter().all(|&cell| mesh.surface_of(cell) != surface));
                others.any(|join| lies_across(wall, join.segment))
            };
            for wall in &self.own[other as usize] {
                if is_near(wall.segment) && !walls.contains(wall) && !is_overhead(wall.segment) {
                    walls.push(*wall);
                }
            }
        }
        NearbyWalls {
            quads: walls.chunks(4).map(Quad::new).collect(),
            clearance: if walls.is_empty() { self.clearance(mesh, id) } else { 0.0 },
            walls: walls.into(),
        }
    }

    fn clearance(&self, mesh: &Mesh, cell: CellId) -> f32 {
        let shape = mesh.cell(cell).shape;
        let around = mesh.flood(cell, |portal| shape.gap(portal.segment) < OPEN_REACH);
        let walls = around.into_iter().flat_map(|other| &self.own[other as usize]);
        walls.map(|wall| shape.gap(wall.segment)).fold(OPEN_REACH, f32::min)
    }
}

/// Whether the gap between a triangle, which has these sides, and a segment is under [`WALL_REACH`].
#[inline]
fn is_within_reach(shape: &Triangle, sides: &Quad, segment: Segment) -> bool {
    let limit = WALL_REACH * WALL_REACH;
    let to_ends = sides.distances_squared(segment.a).min(sides.distances_squared(segment.b));
    to_ends.min_element() < limit
        || shape.0.iter().any(|&corner| segment.closest(corner).distance_squared(corner) < limit)
        || shape.contains(segment.a)
        || shape.sides().iter().any(|side| side.crossing(segment).is_some())
}

fn lies_across(wall: Segment, way: Segment) -> bool {
    wall.gap(Segment::new(way.at(0.3), way.at(0.7))) < way.length() / 4.0
}

impl NearbyWalls {
    /// Each quad, with its walls.
    #[inline]
    pub fn in_fours(&self) -> impl Iterator<Item = (&Quad, &[Wall])> {
        self.quads.iter().zip(self.walls.chunks(4))
    }
}

impl Mesh {
    /// They are found when first asked for.
    #[inline]
    pub fn nearby_walls(&self, cell: CellId) -> &NearbyWalls {
        self.walls.nearby[cell as usize].get_or_init(|| self.walls.gather(self, cell))
    }

    /// Every wall and gate within [`WALL_REACH`] of the cell.
    #[inline]
    pub fn walls_near(&self, cell: CellId) -> &[Wall] {
        &self.nearby_walls(cell).walls
    }
}
