//! The half-planes that neighbours and walls allow, in lanes.

use crate::geometry::orca::plane::{PARTING, STILL};
use crate::geometry::orca::{Disc, Wish};
use crate::geometry::simd::{Floats, Ints, LANES, Mask, Processor, Records, Vectors};

/// A disc for each lane, laid out so that it is cheap both to write one lane and to read all.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Row {
    motion: Records,
    radius: [f32; LANES],
    yields: [u32; LANES],
    slot: [u32; LANES],
}

impl Row {
    #[inline(always)]
    pub fn set(&mut self, lane: usize, slot: u32, discs: &[Disc]) {
        let disc = &discs[slot as usize];
        let Disc { at, velocity, .. } = disc;
        self.motion.set(lane, [at.x, at.y, velocity.x, velocity.y]);
        self.radius[lane] = disc.radius;
        self.yields[lane] = disc.yields.into();
        self.slot[lane] = slot;
    }

    #[inline(always)]
    pub fn discs(&self, simd: Processor) -> Discs {
        let [x, y, east, north] = simd.load_records(&self.motion);
        Discs {
            at: Vectors::new(x, y),
            velocity: Vectors::new(east, north),
            radius: simd.load_floats(&self.radius),
            yields: simd.load(&self.yields).equals(simd.int(1)),
            slot: simd.load(&self.slot),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Discs {
    at: Vectors,
    velocity: Vectors,
    radius: Floats,
    pub yields: Mask,
    pub slot: Ints,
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
        let mut walls = Records::default();
        for (lane, wish) in wishes.iter().enumerate() {
            let wall = wish.walls[index];
            walls.set(lane, [wall.towards.x, wall.towards.y, wall.speed, 0.0]);
        }
        let [x, y, speed, _] = simd.load_records(&walls);
        let planes = Self { normal: -Vectors::new(x, y), offset: -speed };
        planes.only(simd, simd.mask(|lane| index < wishes[lane].walls().len()))
    }

    #[inline(always)]
    pub fn between(
        simd: Processor,
        own: Discs,
        other: Discs,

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
            let first = own.slot.below(other.slot);
            let parting = first.pick_vectors(simd.vector(-PARTING), simd.vector(PARTING));
            from_tip = (overlapping & still).pick_vectors(parting, from_tip);
        }
        let (along, tip_squared) = (from_tip.dot(apart), from_tip.length_squared());
        let faces_tip =
            along.below(zero) & (radius_squared * tip_squared).below(along * along) & !still;

        // The reference's two branches share one root and one division here.
        let at_tip = overlapping | faces_tip;
        let root = at_tip.pick(tip_squared, apart_squared - radius_squared).sqrt();
        let scale = one / at_tip.pick(root, apart_squared);
        let side = apart.perp_dot(from_tip).above(zero).pick(root, -root);
        let normal = at_tip.pick_vectors(from_tip, apart.perp() * side - apart * radius) * scale;
        let escape = at_tip.pick(radius * per_time - root, -normal.dot(closing));
        let share = other.yields.pick(simd.float(0.5), one);
        Self { normal, offset: normal.dot(own.velocity) + share * escape }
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
