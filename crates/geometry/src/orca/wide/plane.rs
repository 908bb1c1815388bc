//! The half-planes that neighbours and walls allow, in lanes.

use crate::orca::plane::STILL;
use crate::orca::{Disc, Preference};
use crate::simd::{Floats, LANES, Mask, Processor, Vectors, per_lane};

#[derive(Clone, Copy)]
pub(super) struct Discs {
    at: Vectors,
    velocity: Vectors,
    radius: Floats,
    pub leaves: Floats,
}

impl Discs {
    #[inline(always)]
    pub fn of(simd: Processor, discs: &[Disc], slots: &[u32; LANES]) -> Self {
        let discs = per_lane(|lane| &discs[slots[lane] as usize]);
        let [x, y, east, north] = simd.records(|lane| {
            let Disc { at, velocity, .. } = discs[lane];
            [at.x, at.y, velocity.x, velocity.y]
        });
        let [_, _, radius, leaves] = simd.records(|lane| {
            let Disc { velocity, radius, leaves, .. } = *discs[lane];
            [velocity.x, velocity.y, radius, leaves]
        });
        Self { at: Vectors::new(x, y), velocity: Vectors::new(east, north), radius, leaves }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Planes {
    pub normal: Vectors,
    pub offset: Floats,
}

impl Planes {
    #[inline(always)]
    pub fn zero(simd: Processor) -> Self {
        let zero = simd.float(0.0);
        Self { normal: Vectors::new(zero, zero), offset: zero }
    }

    /// Each lane's wall at `index`, if it has so many.
    #[inline(always)]
    pub fn of_wall(simd: Processor, preferences: [&Preference; LANES], index: usize) -> Self {
        let [x, y, speed, _] = simd.records(|lane| {
            let wall = preferences[lane].walls[index];
            [wall.towards.x, wall.towards.y, wall.speed, 0.0]
        });
        let planes = Self { normal: -Vectors::new(x, y), offset: -speed };
        planes.only(simd, simd.mask(|lane| index < preferences[lane].walls().len()))
    }

    /// The planes, and the lanes where they are wrong: a pair with no direction to part in is so
    /// rare that it is left to the reference.
    #[inline(always)]
    pub fn between(
        own: &Discs,
        other: Discs,
        per_horizon: Floats,
        per_step: Floats,
    ) -> (Self, Mask) {
        let apart = other.at - own.at;
        let closing = own.velocity - other.velocity;
        let radius = own.radius + other.radius;
        let (apart_squared, radius_squared) = (apart.length_squared(), radius * radius);

        let overlapping = apart_squared.at_most(radius_squared);
        let per_time = overlapping.pick(per_step, per_horizon);
        let from_tip = closing - apart * per_time;
        let (along, tip_squared) = (from_tip.dot(apart), from_tip.length_squared());
        let faces_tip = along.is_under(0.0) & (radius_squared * tip_squared).below(along * along);

        // The reference's two branches share one root and one division here.
        let at_tip = overlapping | faces_tip;
        let root = at_tip.pick(tip_squared, apart_squared - radius_squared).sqrt();
        let scale = 1.0 / at_tip.pick(root, apart_squared);
        let side = root.negated_unless(apart.perp_dot(from_tip).exceeds(0.0));
        let normal = at_tip.pick_vectors(from_tip, apart.perp() * side - apart * radius) * scale;
        let escape = at_tip.pick(radius * per_time - root, -normal.dot(closing));
        let offset = normal.dot(own.velocity) + other.leaves * escape;
        (Self { normal, offset }, tip_squared.is_under(STILL))
    }

    /// Moves the other lanes' edges infinitely far off, where they limit nothing.
    #[inline(always)]
    pub fn only(self, simd: Processor, lanes: Mask) -> Self {
        Self { normal: self.normal, offset: lanes.pick(self.offset, simd.float(f32::NEG_INFINITY)) }
    }

    #[inline(always)]
    pub fn breach(self, velocity: Vectors) -> Floats {
        self.offset - self.normal.dot(velocity)
    }
}
