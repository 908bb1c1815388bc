//! The walls near each cell, listed once so that no step has to search for them.

use std::collections::BTreeMap;

use glam::{Vec2, Vec4};
use smallvec::SmallVec;

use super::{CellId, Mesh, Portal};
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
    /// The index of the first among all listed walls.
    first: u32,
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
            first: 0,
            present: (1 << segments.len()) - 1,
            gates: 0,
        }
    }

    fn new(first: usize, walls: &[Wall]) -> Self {
        let segments: SmallVec<[_; 4]> = walls.iter().map(|wall| wall.segment).collect();
        Self {
            first: first as u32,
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

#[derive(Clone, Debug, Default)]
pub(super) struct NearbyWalls {
    /// By cell, its first quad.
    starts: Vec<u32>,
    quads: Vec<Quad>,
    walls: Vec<Wall>,
    /// By cell, the distance to the nearest wall if none is listed, and otherwise zero.
    clearances: Vec<f32>,
}

impl NearbyWalls {
    /// Gathers over portals, so walls across a join count and those of other storeys do not.
    pub fn new(mesh: &Mesh, own_walls: &[Vec<Wall>]) -> Self {
        let mut nearby = Self { starts: vec![0], ..Self::default() };
        let mut joins = BTreeMap::<usize, Vec<&Portal>>::new();
        for join in mesh.portals.iter().filter(|portal| mesh.is_join(portal)) {
            for cell in join.cells {
                joins.entry(mesh.surface_of(cell)).or_default().push(join);
            }
        }
        for (id, cell) in (0..).zip(&mesh.cells) {
            let first = nearby.walls.len();
            let sides = Quad::of_segments(&cell.shape.sides());
            let (low, high) = cell.shape.bounds();
            let is_near = |segment @ Segment { a, b }: Segment| {
                bounds::overlap((a.min(b), a.max(b)), (low - WALL_REACH, high + WALL_REACH))
                    && is_within_reach(&cell.shape, &sides, segment)
            };
            for other in mesh.flood_nearby(id, |portal| is_near(portal.segment)) {
                let (own, surface) = (mesh.surface_of(id), mesh.surface_of(other));
                // From a short or tightly wound flight, the flood gets round to the edge of the floor
                // above its foot, or of that below its head.
                let is_overhead = |wall: Segment| {
                    let joins = joins.get(&own).filter(|_| surface != own).into_iter().flatten();
                    let mut others = joins
                        .filter(|it| it.cells.iter().all(|&cell| mesh.surface_of(cell) != surface));
                    others.any(|join| lies_across(wall, join.segment))
                };
                for wall in &own_walls[other as usize] {
                    if is_near(wall.segment)
                        && !nearby.walls[first..].contains(wall)
                        && !is_overhead(wall.segment)
                    {
                        nearby.walls.push(*wall);
                    }
                }
            }
            let fours = (first..).step_by(4).zip(nearby.walls[first..].chunks(4));
            nearby.quads.extend(fours.map(|(first, walls)| Quad::new(first, walls)));
            nearby.starts.push(nearby.quads.len() as u32);
            let is_open = nearby.walls.len() == first;
            nearby.clearances.push(if is_open { clearance(mesh, id, own_walls) } else { 0.0 });
        }
        nearby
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

fn clearance(mesh: &Mesh, cell: CellId, own_walls: &[Vec<Wall>]) -> f32 {
    let shape = mesh.cell(cell).shape;
    let around = mesh.flood(cell, |portal| shape.gap(portal.segment) < OPEN_REACH);
    let walls = around.into_iter().flat_map(|other| &own_walls[other as usize]);
    walls.map(|wall| shape.gap(wall.segment)).fold(OPEN_REACH, f32::min)
}

impl Mesh {
    /// For a cell with no wall near it, a distance within which there is none.
    #[inline]
    pub fn open_clearance(&self, cell: CellId) -> Option<f32> {
        Some(self.walls.clearances[cell as usize]).filter(|&clearance| clearance > 0.0)
    }

    /// Every wall and gate within [`WALL_REACH`] of the cell.
    #[inline]
    pub fn walls_near(&self, cell: CellId) -> &[Wall] {
        let NearbyWalls { starts, quads, walls, .. } = &self.walls;
        let first = |cell: CellId| {
            quads
                .get(starts[cell as usize] as usize)
                .map_or(walls.len(), |quad| quad.first as usize)
        };
        &walls[first(cell)..first(cell + 1)]
    }

    /// The same walls, in fours.
    #[inline]
    pub fn quads_near(&self, cell: CellId) -> &[Quad] {
        let NearbyWalls { starts, quads, .. } = &self.walls;
        &quads[starts[cell as usize] as usize..starts[cell as usize + 1] as usize]
    }

    #[inline]
    pub fn wall_in(&self, quad: &Quad, index: usize) -> &Wall {
        &self.walls.walls[quad.first as usize + index]
    }
}
