//! One number or truth for each lane. Every operation rounds as its scalar twin does.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use bevy::math::Vec2;
use bytemuck::cast;

use super::Vectors;
use super::processor::{LANES, Processor, Set, Wide, record_of_lane};

#[derive(Clone, Copy)]
pub struct Floats<S: Set = Wide>(Processor<S>, S::f32s);

#[derive(Clone, Copy)]
pub struct Ints<S: Set = Wide>(Processor<S>, S::u32s);

#[derive(Clone, Copy)]
pub struct Mask<S: Set = Wide>(Processor<S>, S::m32s);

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

impl<S: Set> Processor<S> {
    #[inline(always)]
    pub fn float(self, value: f32) -> Floats<S> {
        Floats(self, self.0.splat_f32s(value))
    }

    #[inline(always)]
    pub fn int(self, value: u32) -> Ints<S> {
        Ints(self, self.0.splat_u32s(value))
    }

    #[inline(always)]
    pub fn vector(self, value: Vec2) -> Vectors<S> {
        Vectors::new(self.float(value.x), self.float(value.y))
    }

    #[inline(always)]
    pub fn floats(self, of_lane: impl Fn(usize) -> f32) -> Floats<S> {
        self.ints(
            #[inline(always)]
            |lane| of_lane(lane).to_bits(),
        )
        .to_floats()
    }

    #[inline(always)]
    pub fn vectors(self, of_lane: impl Fn(usize) -> Vec2) -> Vectors<S> {
        Vectors::new(self.floats(|lane| of_lane(lane).x), self.floats(|lane| of_lane(lane).y))
    }

    #[inline(always)]
    pub fn ints(self, of_lane: impl Fn(usize) -> u32) -> Ints<S> {
        Ints(self, cast(per_lane(of_lane)))
    }

    #[inline(always)]
    pub fn mask(self, of_lane: impl Fn(usize) -> bool) -> Mask<S> {
        !self.ints(|lane| of_lane(lane).into()).equals(self.int(0))
    }

    #[inline(always)]
    pub fn load(self, lanes: &[u32; LANES]) -> Ints<S> {
        Ints(self, cast(*lanes))
    }

    #[inline(always)]
    pub fn load_floats(self, lanes: &[f32; LANES]) -> Floats<S> {
        Floats(self, cast(*lanes))
    }

    /// The first numbers of all records, then the second, and so on.
    #[inline(always)]
    pub fn load_records(self, records: &Records) -> [Floats<S>; 4] {
        let [a, b, c, d] = self.0.transposed(&records.0);
        [Floats(self, a), Floats(self, b), Floats(self, c), Floats(self, d)]
    }
}

/// Methods that take two of a type to one `pulp` instruction.
macro_rules! binary {
    ($type:ident: $($method:ident = $instruction:ident -> $output:ident),*) => {
        impl<S: Set> $type<S> {$(
            #[inline(always)]
            pub fn $method(self, other: Self) -> $output<S> {
                $output(self.0, self.0.0.$instruction(self.1, other.1))
            }
        )*}
    };
    ($type:ident: $($operator:ident::$method:ident = $instruction:ident),*) => {$(
        impl<S: Set> $operator for $type<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0, self.0.0.$instruction(self.1, other.1))
            }
        }
    )*};
}

/// Operators with a number that is the same in every lane, on either side.
macro_rules! with_number {
    ($($operator:ident::$method:ident),*) => {$(
        impl<S: Set> $operator<f32> for Floats<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, number: f32) -> Self {
                self.$method(self.0.float(number))
            }
        }

        impl<S: Set> $operator<Floats<S>> for f32 {
            type Output = Floats<S>;

            #[inline(always)]
            fn $method(self, lanes: Floats<S>) -> Floats<S> {
                lanes.0.float(self).$method(lanes)
            }
        }
    )*};
}

with_number!(Add::add, Sub::sub, Mul::mul, Div::div);
binary!(Floats: Add::add = add_f32s, Sub::sub = sub_f32s, Mul::mul = mul_f32s, Div::div = div_f32s);
binary!(Floats: below = less_than_f32s -> Mask, above = greater_than_f32s -> Mask);
binary!(Floats: at_most = less_than_or_equal_f32s -> Mask);
binary!(Ints: Add::add = add_u32s, BitAnd::bitand = and_u32s, BitOr::bitor = or_u32s);
binary!(Ints: min = min_u32s -> Ints, max = max_u32s -> Ints);
binary!(Ints: equals = equal_u32s -> Mask, below = less_than_u32s -> Mask);
binary!(Mask: BitAnd::bitand = and_m32s, BitOr::bitor = or_m32s);

impl<S: Set> Floats<S> {
    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(self.0, self.0.0.sqrt_f32s(self.1))
    }

    /// `other` if it is greater. Unlike `max`, this treats zeros and NaN alike on every processor.
    #[inline(always)]
    pub fn raised_to(self, other: Self) -> Self {
        Self(self.0, self.0.0.greater(other.1, self.1))
    }

    /// `other` if it is less.
    #[inline(always)]
    pub fn lowered_to(self, other: Self) -> Self {
        Self(self.0, self.0.0.lesser(other.1, self.1))
    }

    /// `least` in place of anything less, and of NaN.
    #[inline(always)]
    pub fn floored_at(self, least: f32) -> Self {
        self.0.float(least).raised_to(self)
    }

    /// `most` in place of anything greater, and of NaN.
    #[inline(always)]
    pub fn capped_at(self, most: f32) -> Self {
        self.0.float(most).lowered_to(self)
    }

    #[inline(always)]
    pub fn exceeds(self, limit: f32) -> Mask<S> {
        self.above(self.0.float(limit))
    }

    #[inline(always)]
    pub fn is_under(self, limit: f32) -> Mask<S> {
        self.below(self.0.float(limit))
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(self.0, self.0.0.abs_f32s(self.1))
    }

    /// Negated where `sign` is negative.
    #[inline(always)]
    pub fn times_sign(self, sign: Self) -> Self {
        let set = self.0.0;
        Self(self.0, set.xor_f32s(self.1, set.and_f32s(sign.1, set.splat_f32s(-0.0))))
    }

    /// Zero in the lanes where `mask` does not hold.
    #[inline(always)]
    pub fn only(self, mask: Mask<S>) -> Self {
        (self.to_bits() & mask.to_ints()).to_floats()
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
    pub fn to_bits(self) -> Ints<S> {
        Ints(self.0, cast(self.1))
    }

    #[inline(always)]
    pub fn to_array(self) -> [f32; LANES] {
        cast(self.1)
    }
}

impl<S: Set> Neg for Floats<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(self.0, self.0.0.neg_f32s(self.1))
    }
}

impl<S: Set> Ints<S> {
    /// The floats that have these bits.
    #[inline(always)]
    pub fn to_floats(self) -> Floats<S> {
        Floats(self.0, cast(self.1))
    }

    #[inline(always)]
    pub fn to_array(self) -> [u32; LANES] {
        cast(self.1)
    }
}

impl<S: Set> Mask<S> {
    #[inline(always)]
    pub fn any(self) -> bool {
        self.bits() != 0
    }

    /// Bit `n` is lane `n`.
    #[inline(always)]
    pub fn bits(self) -> u32 {
        self.0.0.bits(self.1)
    }

    #[inline(always)]
    pub fn holds_in(self, lane: usize) -> bool {
        self.bits() >> lane & 1 == 1
    }

    /// `yes` in the lanes where this holds, and `no` in the others.
    #[inline(always)]
    pub fn pick(self, yes: Floats<S>, no: Floats<S>) -> Floats<S> {
        Floats(self.0, self.0.0.select_f32s(self.1, yes.1, no.1))
    }

    #[inline(always)]
    pub fn all(self) -> bool {
        self.bits() == (1 << LANES) - 1
    }

    /// All bits set in the lanes where this holds.
    #[inline(always)]
    pub fn to_ints(self) -> Ints<S> {
        Ints(self.0, cast(self.1))
    }

    #[inline(always)]
    pub fn pick_vectors(self, yes: Vectors<S>, no: Vectors<S>) -> Vectors<S> {
        Vectors::new(self.pick(yes.x, no.x), self.pick(yes.y, no.y))
    }
}

impl<S: Set> Not for Mask<S> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0, self.0.0.not_m32s(self.1))
    }
}
