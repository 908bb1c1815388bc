//! The walls near somebody. Locked doors and barriers count as walls.

use glam::{Vec2, Vec4};
use throng_geometry::Segment;
use throng_geometry::mesh::{Place, Quad, WALL_REACH, Wall};
use throng_geometry::simd::set_bits;

use super::Site;

impl Site {
    /// No wall is nearer than this. It is exact up to [`WALL_REACH`].
    #[inline]
    pub fn clearance(&self, place: Place) -> f32 {
        let nearby = self.mesh().nearby_walls(place.cell);
        if nearby.walls.is_empty() {
            return nearby.clearance;
        }
        let mut least = Vec4::splat(WALL_REACH * WALL_REACH);
        for (quad, walls) in nearby.in_fours() {
            let mut squares = quad.distances_squared(place.at);
            if quad.gates != 0 {
                set_bits((self.standing(quad, walls) ^ 0b1111).into())
                    .for_each(|wall| squares[wall] = f32::INFINITY);
            }
            least = least.min(squares);
        }
        least.min_element().sqrt()
    }

    /// Calls `visit` with the direction and distance of each wall nearer than `reach`, which is at
    /// most [`WALL_REACH`].
    #[inline]
    pub fn walls_within(&self, place: Place, reach: f32, mut visit: impl FnMut(Vec2, f32)) {
        for (quad, walls) in self.mesh().nearby_walls(place.cell).in_fours() {
            let near = quad.distances_squared(place.at).cmplt(Vec4::splat(reach * reach)).bitmask();
            for index in set_bits(u64::from(near) & u64::from(self.standing(quad, walls))) {
                let (towards, distance) = self.towards(walls[index].segment, place);
                visit(towards, distance);
            }
        }
    }

    /// A bit for each wall of a quad, but for gates that let people through.
    #[inline]
    fn standing(&self, quad: &Quad, walls: &[Wall]) -> u8 {
        let is_open = |&index: &usize| walls[index].gate.is_some_and(|gate| !self.is_locked(gate));
        set_bits(quad.gates.into())
            .filter(is_open)
            .fold(quad.present, |standing, index| standing ^ 1 << index)
    }

    /// The unit vector from a place to a wall near it, and the distance.
    #[inline]
    fn towards(&self, wall: Segment, place: Place) -> (Vec2, f32) {
        let (towards, distance) = (wall.closest(place.at) - place.at).normalize_and_length();
        if distance > 1e-4 {
            return (towards, distance);
        }
        // For somebody right on the line, as when a door shuts on them, their cell tells the side.
        let inwards = wall.side(self.mesh().cell(place.cell).shape.centre()).signum();
        ((wall.a - wall.b).normalize_or_zero().perp() * inwards, 0.0)
    }
}
