//! The half-plane of velocities that one neighbour or wall allows: the scalar reference.

use glam::Vec2;

use super::{Disc, WallLimit};

/// A squared speed too small to have a direction.
pub(super) const STILL: f32 = 1e-12;
/// The way that two people on one spot part. It is askew so that they slide along most walls.
const PARTING: Vec2 = Vec2::new(0.6e-5, 0.8e-5);

/// The velocities with `normal.dot(velocity) >= offset`. The normal has unit length.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    pub normal: Vec2,
    pub offset: f32,
}

impl Plane {
    pub fn of_wall(wall: &WallLimit) -> Self {
        Self { normal: -wall.towards, offset: -wall.speed }
    }

    /// The relative velocities that collide form a cone with a rounded tip. This finds the nearest
    /// edge of it, and gives `own` a share of the way there. `first` must differ between the two.
    pub fn between(own: &Disc, other: &Disc, first: bool, per_horizon: f32, per_step: f32) -> Self {
        let apart = other.at - own.at;
        let closing = own.velocity - other.velocity;
        let radius = own.radius + other.radius;
        let (apart_squared, radius_squared) = (apart.length_squared(), radius * radius);

        // Two who overlap already have one step to part.
        let overlapping = apart_squared <= radius_squared;
        let per_time = if overlapping { per_step } else { per_horizon };
        let mut from_tip = closing - apart * per_time;
        let still = from_tip.length_squared() < STILL;
        if overlapping && still {
            from_tip = if first { -PARTING } else { PARTING };
        }
        let (along, tip_squared) = (from_tip.dot(apart), from_tip.length_squared());
        let faces_tip = along < 0.0 && radius_squared * tip_squared < along * along && !still;

        let (normal, escape) = if overlapping || faces_tip {
            let length = tip_squared.sqrt();
            (from_tip * (1.0 / length), radius * per_time - length)
        } else {
            let tangent = (apart_squared - radius_squared).sqrt();
            let side = if apart.perp_dot(from_tip) > 0.0 { tangent } else { -tangent };
            let normal = (apart.perp() * side - apart * radius) * (1.0 / apart_squared);
            (normal, -normal.dot(closing))
        };
        Self { normal, offset: normal.dot(own.velocity) + other.leaves * escape }
    }

    /// How far a velocity lies on the forbidden side; negative on the allowed side.
    pub fn breach(self, velocity: Vec2) -> f32 {
        self.offset - self.normal.dot(velocity)
    }
}
