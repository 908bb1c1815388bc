//! The room that a moving body takes.

use glam::Vec2;

/// A box with rounded corners, seen from above. With no length or width it is a disc.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footprint {
    pub centre: Vec2,
    /// The unit vector along its length.
    pub forward: Vec2,
    /// Half the length and half the width, without the rounding.
    pub half: Vec2,
    pub rounding: f32,
}

impl Footprint {
    /// How far outside `point` is, negative within, and the unit vector that leads away soonest.
    #[inline]
    pub fn clearance(&self, point: Vec2) -> (f32, Vec2) {
        let offset = point - self.centre;
        let own = Vec2::new(offset.dot(self.forward), self.forward.perp_dot(offset));
        let beyond = own.abs() - self.half;
        let outside = beyond.max(Vec2::ZERO);
        let (distance, away) = match outside.length() {
            length if length > 1e-6 => (length, outside / length),
            _ if beyond.x > beyond.y => (beyond.x, Vec2::X),
            _ => (beyond.y, Vec2::Y),
        };
        (distance - self.rounding, self.forward.rotate(away * own.signum()))
    }

    /// The corners of the box, grown by `margin`, anticlockwise.
    pub fn corners(&self, margin: f32) -> [Vec2; 4] {
        let half = self.half + self.rounding + margin;
        [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)]
            .map(|signs| self.centre + self.forward.rotate(half * Vec2::from(signs)))
    }

    /// The radius of the circle around it.
    pub fn reach(&self) -> f32 {
        self.half.length() + self.rounding
    }
}
