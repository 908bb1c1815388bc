//! The half-planes that neighbours and walls allow, in lanes.

use crate::geometry::orca::plane::{PARTING, STILL};
use crate::geometry::orca::{Disc, Wish};
use crate::geometry::simd::{Floats, LANES, Mask, Processor, Vectors};

#[derive(Clone, Copy)]
pub(super) struct Discs {
    at: Vectors,
    velocity: Vectors,
    radius: Floats,
    pub yields: Mask,
}

impl Discs {
    #[inline(always)]
    pub fn of(simd: Processor, discs: [&Disc; LANES]) -> Self {
        let [x, y, east, north] = simd.records(|lane| {
            let Disc { at, velocity, .. } = discs[lane];
            [at.x, at.y, velocity.x, velocity.y]
        });
        Self {
            at: Vectors::new(x, y),
            velocity: Vectors::new(east, north),
            radius: simd.floats(|lane| discs[lane].radius),
            yields: simd.mask(|lane| discs[lane].yields),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Planes {
    pub normal: Vectors,
    pub offset: Floats,
}

impl Planes {
    /// Each lane's wall at `index`, if it has so many.
    #[inline(always)]
    pub fn of_wall(simd: Processor, wishes: [&Wish; LANES], index: usize) -> Self {
        let [x, y, speed, _] = simd.records(|lane| {
            let wall = wishes[lane].walls.get(index).copied().unwrap_or_default();
            [wall.towards.x, wall.towards.y, wall.speed, 0.0]
        });
        let planes = Self {
            normal: -Vectors::new(x, y),
            offset: -speed,
        };
        planes.only(simd, simd.mask(|lane| index < wishes[lane].walls().len()))
    }

    #[inline(always)]
    pub fn between(
        simd: Processor,
        own: Discs,
        other: Discs,
        first: Mask,
        per_horizon: Floats,
        per_step: Floats,
    ) -> Self {
        let (zero, one) = (simd.float(0.0), simd.float(1.0));
        let apart = other.at - own.at;
        let closing = own.velocity - other.velocity;
        let radius = own.radius + other.radius;
        let (apart_squared, radius_squared) = (apart.length_squared(), radius * radius);

        let overlapping = apart_squared.at_most(radius_squared);
        let per_time = overlapping.pick(per_step, per_horizon);
        let mut from_tip = closing - apart * per_time;
        let still = from_tip.length_squared().below(simd.float(STILL));
        if (overlapping & still).any() {
            let parting = first.pick_vectors(simd.vector(-PARTING), simd.vector(PARTING));
            from_tip = (overlapping & still).pick_vectors(parting, from_tip);
        }
        let (along, tip_squared) = (from_tip.dot(apart), from_tip.length_squared());
        let faces_tip =
            along.below(zero) & (radius_squared * tip_squared).below(along * along) & !still;

        // The reference's two branches share one root and one division here.
        let at_tip = overlapping | faces_tip;
        let root = at_tip
            .pick(tip_squared, apart_squared - radius_squared)
            .sqrt();
        let scale = one / at_tip.pick(root, apart_squared);
        let side = apart.perp_dot(from_tip).above(zero).pick(root, -root);
        let normal = at_tip.pick_vectors(from_tip, apart.perp() * side - apart * radius) * scale;
        let escape = at_tip.pick(radius * per_time - root, -normal.dot(closing));
        let share = other.yields.pick(simd.float(0.5), one);
        Self {
            normal,
            offset: normal.dot(own.velocity) + share * escape,
        }
    }

    /// Moves the other lanes' edges infinitely far off, where they limit nothing.
    #[inline(always)]
    pub fn only(self, simd: Processor, lanes: Mask) -> Self {
        Self {
            normal: self.normal,
            offset: lanes.pick(self.offset, simd.float(f32::NEG_INFINITY)),
        }
    }

    #[inline(always)]
    pub fn breach(self, velocity: Vectors) -> Floats {
        self.offset - self.normal.dot(velocity)
    }
}
