//! Straight segments, in the simulation's and in the plan's precision.

use glam::{DVec2, Vec2};

macro_rules! segment {
    ($(#[$doc:meta])* $name:ident, $vector:ty, $scalar:ty) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct $name {
            pub a: $vector,
            pub b: $vector,
        }

        impl $name {
            #[inline]
            pub fn new(a: $vector, b: $vector) -> Self {
                Self { a, b }
            }

            #[inline]
            pub fn length(self) -> $scalar {
                self.a.distance(self.b)
            }

            /// The point that lies `fraction` of the way from `a` to `b`.
            #[inline]
            pub fn at(self, fraction: $scalar) -> $vector {
                self.a + (self.b - self.a) * fraction
            }

            /// The fraction, from 0 to 1, at which the segment comes closest to `point`.
            #[inline]
            pub fn closest_fraction(self, point: $vector) -> $scalar {
                let along = self.b - self.a;
                ((point - self.a).dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0)
            }

            #[inline]
            pub fn closest(self, point: $vector) -> $vector {
                self.at(self.closest_fraction(point))
            }

            #[inline]
            pub fn distance(self, point: $vector) -> $scalar {
                self.closest(point).distance(point)
            }

            /// Positive if `point` is on the left, looking from `a` to `b`.
            #[inline]
            pub fn side(self, point: $vector) -> $scalar {
                (self.b - self.a).perp_dot(point - self.a)
            }

            /// The fraction along this segment at which `other` crosses or touches it.
            #[inline]
            pub fn crossing(self, other: Self) -> Option<$scalar> {
                let (from, to) = (other.side(self.a), other.side(self.b));
                let meets = from * to <= 0.0 && self.side(other.a) * self.side(other.b) <= 0.0;
                (meets && from != to).then(|| from / (from - to))
            }
        }
    };
}

segment!(
    /// A segment in the simulation's local coordinates.
    Segment, Vec2, f32
);
segment!(
    /// A segment in plan coordinates.
    Line, DVec2, f64
);

impl Segment {
    /// The least distance between two segments.
    pub fn gap(self, other: Self) -> f32 {
        if self.crossing(other).is_some() {
            return 0.0;
        }
        let from_mine = other.distance(self.a).min(other.distance(self.b));
        from_mine.min(self.distance(other.a).min(self.distance(other.b)))
    }
}

impl Line {
    /// The same segment, measured from `origin`.
    pub fn local(self, origin: DVec2) -> Segment {
        Segment::new((self.a - origin).as_vec2(), (self.b - origin).as_vec2())
    }

    /// The lower left and upper right corners of the box around it.
    pub fn bounds(self) -> (DVec2, DVec2) {
        (self.a.min(self.b), self.a.max(self.b))
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    #[test]
    fn segments_cross_where_they_meet_and_parallel_ones_never_do() {
        let along = Segment::new(vec2(0.0, 0.0), vec2(4.0, 0.0));
        let across = Segment::new(vec2(1.0, -1.0), vec2(1.0, 1.0));
        let beside = Segment::new(vec2(0.0, 2.0), vec2(4.0, 2.0));
        assert_eq!(along.crossing(across), Some(0.25));
        assert_eq!(along.crossing(beside), None);
        assert_eq!(along.gap(beside), 2.0);
    }
}
