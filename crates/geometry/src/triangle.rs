//! Triangles, the pieces that areas are cut into.

use glam::Vec2;

use super::Segment;
use super::simd::{LANES, Mask, Processor, Set, Vectors};

/// Three corners, anticlockwise. All three may be one point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Triangle(pub [Vec2; 3]);

impl Triangle {
    /// The side from corner `index` to the next.
    #[inline]
    pub fn side(&self, index: usize) -> Segment {
        Segment::new(self.0[index], self.0[(index + 1) % 3])
    }

    #[inline]
    pub fn sides(&self) -> [Segment; 3] {
        [self.side(0), self.side(1), self.side(2)]
    }

    #[inline]
    pub fn area(&self) -> f32 {
        self.side(0).side(self.0[2]) / 2.0
    }

    pub fn centre(&self) -> Vec2 {
        (self.0[0] + self.0[1] + self.0[2]) / 3.0
    }

    /// The lower left and upper right corners of the box around it.
    pub fn bounds(&self) -> (Vec2, Vec2) {
        let [a, b, c] = self.0;
        (a.min(b).min(c), a.max(b).max(c))
    }

    #[inline]
    pub fn contains(&self, point: Vec2) -> bool {
        let [a, b, c] = self.sides();
        let (a, b, c) = (a.side(point), b.side(point), c.side(point));
        a >= 0.0 && b >= 0.0 && c >= 0.0 && a + b + c > 0.0
    }

    /// As [`contains`](Self::contains), with a triangle and a point for each lane.
    #[inline(always)]
    pub fn each_contains<S: Set>(
        simd: Processor<S>,
        triangles: [&Self; LANES],
        points: Vectors<S>,
    ) -> Mask<S> {
        let [ax, ay, bx, by] = simd.records(|lane| {
            let [a, b, _] = triangles[lane].0;
            [a.x, a.y, b.x, b.y]
        });
        let (a, b) = (Vectors::new(ax, ay), Vectors::new(bx, by));
        let c = simd.vectors(|lane| triangles[lane].0[2]);
        let (a, b, c) = (
            (b - a).perp_dot(points - a),
            (c - b).perp_dot(points - b),
            (a - c).perp_dot(points - c),
        );
        simd.float(0.0).at_most(a.lowered_to(b).lowered_to(c)) & (a + b + c).exceeds(0.0)
    }

    /// The point in the triangle that is nearest to `point`.
    #[inline(always)]
    pub fn closest(&self, point: Vec2) -> Vec2 {
        if self.contains(point) {
            return point;
        }
        let nearer = |a: Vec2, b: Vec2| {
            if a.distance_squared(point) <= b.distance_squared(point) { a } else { b }
        };
        let [a, b, c] = self.sides();
        nearer(nearer(a.closest(point), b.closest(point)), c.closest(point))
    }

    /// The least distance to `segment`; zero if they overlap.
    pub fn gap(&self, segment: Segment) -> f32 {
        if self.contains(segment.a) {
            return 0.0;
        }
        let [a, b, c] = self.sides().map(|side| side.gap(segment));
        a.min(b).min(c)
    }

    /// Maps two numbers from 0 to 1 evenly onto the triangle.
    pub fn spread(&self, u: f32, v: f32) -> Vec2 {
        let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
        let [a, b, c] = self.0;
        a + (b - a) * u + (c - a) * v
    }
}
