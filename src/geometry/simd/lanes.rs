//! One number or truth for each lane. Every operation rounds as its scalar twin does.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use bevy::math::Vec2;
use bytemuck::cast;
use pulp::Simd;

use super::Vectors;
use super::processor::{LANES, Processor, Set, record_of_lane};

#[derive(Clone, Copy)]
pub struct Floats(Processor, <Set as Simd>::f32s);

#[derive(Clone, Copy)]
pub struct Ints(Processor, <Set as Simd>::u32s);

#[derive(Clone, Copy)]
pub struct Mask(Processor, <Set as Simd>::m32s);

/// Four numbers for each lane, which are cheap both to write by lane and to read by number.
#[derive(Clone, Copy, Default)]
pub struct Records([[f32; 4]; LANES]);

impl Records {
    #[inline(always)]
    pub fn set(&mut self, lane: usize, record: [f32; 4]) {
        self.0[record_of_lane(lane)] = record;
    }
}

/// As `array::from_fn`, which is not always inlined.
#[inline(always)]
pub fn per_lane<T: Copy>(of_lane: impl Fn(usize) -> T) -> [T; LANES] {
    let mut values = [of_lane(0); LANES];
    for (lane, value) in values.iter_mut().enumerate() {
        *value = of_lane(lane);
    }
    values
}

impl Processor {
    #[inline(always)]
    pub fn float(self, value: f32) -> Floats {
        Floats(self, self.0.splat_f32s(value))
    }

    #[inline(always)]
    pub fn int(self, value: u32) -> Ints {
        Ints(self, self.0.splat_u32s(value))
    }

    #[inline(always)]
    pub fn vector(self, value: Vec2) -> Vectors {
        Vectors::new(self.float(value.x), self.float(value.y))
    }

    #[inline(always)]
    pub fn floats(self, of_lane: impl Fn(usize) -> f32) -> Floats {
        self.ints(
            #[inline(always)]
            |lane| of_lane(lane).to_bits(),
        )
        .to_floats()
    }

    #[inline(always)]
    pub fn ints(self, of_lane: impl Fn(usize) -> u32) -> Ints {
        Ints(self, cast(per_lane(of_lane)))
    }

    #[inline(always)]
    pub fn mask(self, of_lane: impl Fn(usize) -> bool) -> Mask {
        !self.ints(|lane| of_lane(lane).into()).equals(self.int(0))
    }

    #[inline(always)]
    pub fn load(self, lanes: &[u32; LANES]) -> Ints {
        Ints(self, cast(*lanes))
    }

    #[inline(always)]
    pub fn load_floats(self, lanes: &[f32; LANES]) -> Floats {
        Floats(self, cast(*lanes))
    }

    /// The first numbers of all records, then the second, and so on.
    #[inline(always)]
    pub fn load_records(self, records: &Records) -> [Floats; 4] {
        let [a, b, c, d] = self.0.deinterleave_shfl_f32s(cast(records.0));
        [Floats(self, a), Floats(self, b), Floats(self, c), Floats(self, d)]
    }
}

/// Methods that take two of a type to one `pulp` instruction.
macro_rules! binary {
    ($type:ident: $($method:ident = $instruction:ident -> $output:ident),*) => {
        impl $type {$(
            #[inline(always)]
            pub fn $method(self, other: Self) -> $output {
                $output(self.0, self.0.0.$instruction(self.1, other.1))
            }
        )*}
    };
    ($type:ident: $($operator:ident::$method:ident = $instruction:ident),*) => {$(
        impl $operator for $type {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0, self.0.0.$instruction(self.1, other.1))
            }
        }
    )*};
}

binary!(Floats: Add::add = add_f32s, Sub::sub = sub_f32s, Mul::mul = mul_f32s, Div::div = div_f32s);
binary!(Floats: below = less_than_f32s -> Mask, above = greater_than_f32s -> Mask);
binary!(Floats: at_most = less_than_or_equal_f32s -> Mask);
binary!(Ints: Add::add = add_u32s, BitAnd::bitand = and_u32s, BitOr::bitor = or_u32s);
binary!(Ints: min = min_u32s -> Ints, max = max_u32s -> Ints);
binary!(Ints: equals = equal_u32s -> Mask, below = less_than_u32s -> Mask);
binary!(Mask: BitAnd::bitand = and_m32s, BitOr::bitor = or_m32s);

impl Floats {
    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(self.0, self.0.0.sqrt_f32s(self.1))
    }

    /// `other` if it is greater. Unlike `max`, this treats zeros and NaN alike on every processor.
    #[inline(always)]
    pub fn raised_to(self, other: Self) -> Self {
        other.above(self).pick(other, self)
    }

    /// `other` if it is less.
    #[inline(always)]
    pub fn lowered_to(self, other: Self) -> Self {
        other.below(self).pick(other, self)
    }

    /// The least of all lanes.
    #[inline(always)]
    pub fn least(self) -> f32 {
        self.0.0.reduce_min_f32s(self.1)
    }

    /// The greatest of all lanes.
    #[inline(always)]
    pub fn greatest(self) -> f32 {
        self.0.0.reduce_max_f32s(self.1)
    }

    #[inline(always)]
    pub fn to_bits(self) -> Ints {
        Ints(self.0, cast(self.1))
    }

    #[inline(always)]
    pub fn to_array(self) -> [f32; LANES] {
        cast(self.1)
    }
}

impl Neg for Floats {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(self.0, self.0.0.neg_f32s(self.1))
    }
}

impl Ints {
    /// The floats that have these bits.
    #[inline(always)]
    pub fn to_floats(self) -> Floats {
        Floats(self.0, cast(self.1))
    }

    #[inline(always)]
    pub fn to_array(self) -> [u32; LANES] {
        cast(self.1)
    }
}

impl Mask {
    #[inline(always)]
    pub fn any(self) -> bool {
        self.bits() != 0
    }

    /// Bit `n` is lane `n`.
    #[inline(always)]
    pub fn bits(self) -> u32 {
        self.0.bits(self.1)
    }

    /// `yes` in the lanes where this holds, and `no` in the others.
    #[inline(always)]
    pub fn pick(self, yes: Floats, no: Floats) -> Floats {
        Floats(self.0, self.0.0.select_f32s(self.1, yes.1, no.1))
    }

    #[inline(always)]
    pub fn all(self) -> bool {
        self.bits() == (1 << LANES) - 1
    }

    /// All bits set in the lanes where this holds.
    #[inline(always)]
    pub fn to_ints(self) -> Ints {
        Ints(self.0, cast(self.1))
    }

    #[inline(always)]
    pub fn pick_vectors(self, yes: Vectors, no: Vectors) -> Vectors {
        Vectors::new(self.pick(yes.x, no.x), self.pick(yes.y, no.y))
    }
}

impl Not for Mask {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0, self.0.0.not_m32s(self.1))
    }
}
