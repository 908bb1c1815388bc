//! A convex piece of empty ground about each cell. Two who stand in one need no line of sight.

use glam::{UVec4, Vec2, Vec4};
use smallvec::SmallVec;

use super::{CellId, Mesh};
use crate::{Segment, Triangle};

/// In metres from the cell.
const RANGE: f32 = 3.0;
const MOST_SIDES: usize = 8;
/// Walls may stand this far inside a side, and points must lie this far inside.
const ROUNDING: f32 = 0.002;
const MARGIN: f32 = 0.01;

/// No wall, gate or furniture stands within its sides and its range.
#[derive(Clone, Debug)]
pub struct Clearing {
    /// In fours, each side's inward normal and offset. Spare ones are far away.
    sides: [[Vec4; 3]; MOST_SIDES / 4],
    count: usize,
    range: f32,
    /// That of the cell, and those that it reaches over the ends of stairs.
    surfaces: UVec4,
}

impl Clearing {
    /// Whether a point on a surface is in plain view from `from`, which is in the cell. It may be even if not.
    #[inline(always)]
    pub fn holds(&self, from: Vec2, surface: u32, to: Vec2) -> bool {
        let [first, second] = self.depths(to);
        first.min(second).cmpgt(Vec4::splat(MARGIN)).all()
            & self.surfaces.cmpeq(UVec4::splat(surface)).any()
            & (from.distance_squared(to) < self.range * self.range)
    }

    /// How far inside each side a point is.
    #[inline(always)]
    fn depths(&self, point: Vec2) -> [Vec4; MOST_SIDES / 4] {
        self.sides.map(|[east, north, offset]| east * point.x + north * point.y - offset)
    }

    fn leaves_out(&self, segment: Segment) -> bool {
        let mut ends = self.depths(segment.a).into_iter().zip(self.depths(segment.b));
        ends.any(|(a, b)| a.max(b).cmple(Vec4::splat(ROUNDING)).any())
    }

    /// Adds a side between the cell and a wall, or else stops short of the wall.
    fn keep_off(&mut self, shape: &Triangle, wall: Segment) {
        let lines = [wall, Segment::new(wall.b, wall.a)].into_iter().chain(shape.sides());
        let sides = lines.filter_map(|line| {
            let normal = (line.b - line.a).perp().try_normalize()?;
            let depth = |point: Vec2| normal.dot(point - line.a);
            let parts = shape.0.iter().all(|&corner| depth(corner) >= -ROUNDING)
                && depth(wall.a).max(depth(wall.b)) <= ROUNDING;
            parts.then(|| [normal.x, normal.y, normal.dot(line.a)])
        });
        match sides.take(MOST_SIDES - self.count).next() {
            Some(side) => {
                for (numbers, number) in self.sides[self.count / 4].iter_mut().zip(side) {
                    numbers[self.count % 4] = number;
                }
                self.count += 1;
            }
            None => self.range = shape.gap(wall),
        }
    }

    /// Notes that it reaches another surface, if there is room to.
    fn extend_to(&mut self, surface: u32) -> bool {
        let own = self.surfaces.x;
        let spare = (1..4).find(|&index| [own, surface].contains(&self.surfaces[index]));
        spare.inspect(|&index| self.surfaces[index] = surface).is_some()
    }

    fn about(mesh: &Mesh, id: CellId) -> Self {
        let (shape, own) = (&mesh.cell(id).shape, mesh.cell(id).surface);
        let far_away = [Vec4::ZERO, Vec4::ZERO, Vec4::NEG_ONE];
        let mut clearing =
            Self { sides: [far_away; _], count: 0, range: RANGE, surfaces: UVec4::splat(own) };
        let (mut cells, mut next) = (SmallVec::<[CellId; 32]>::from_slice(&[id]), 0);
        while let Some(cell) = cells.get(next).map(|&cell| mesh.cell(cell)) {
            next += 1;
            for (side, opening) in cell.shape.sides().into_iter().zip(cell.openings) {
                let opening = opening.filter(|it| mesh.portal(it.portal).gate.is_none());
                let beyond = opening.map(|opening| opening.into);
                if beyond.is_some_and(|beyond| cells.contains(&beyond))
                    || clearing.leaves_out(side)
                    || shape.gap(side) >= clearing.range
                {
                    continue;
                }
                let surface = |beyond: CellId| mesh.cell(beyond).surface;
                match beyond {
                    Some(beyond) if surface(beyond) == cell.surface => cells.push(beyond),
                    Some(beyond) if cell.surface == own && clearing.extend_to(surface(beyond)) => {
                        cells.push(beyond)
                    }
                    _ => clearing.keep_off(shape, side),
                }
            }
        }
        clearing
    }
}

impl Mesh {
    /// It is found when first asked for.
    #[inline]
    pub fn clearing(&self, cell: CellId) -> &Clearing {
        self.clearings[cell as usize].get_or_init(|| Clearing::about(self, cell))
    }
}
