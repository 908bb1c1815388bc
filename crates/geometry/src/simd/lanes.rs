//! One number or truth for each lane. Every operation rounds as its scalar twin does.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use bytemuck::cast;

use super::Vectors;
use super::processor::{LANES, Processor, Set, Wide};

#[derive(Clone, Copy)]
pub struct Floats<S: Set = Wide>(pub(super) Processor<S>, pub(super) S::f32s);

#[derive(Clone, Copy)]
pub struct Ints<S: Set = Wide>(pub(super) Processor<S>, pub(super) S::u32s);

#[derive(Clone, Copy)]
pub struct Mask<S: Set = Wide>(Processor<S>, S::m32s);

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
binary!(Ints: Add::add = add_u32s, Sub::sub = sub_u32s);
binary!(Ints: BitAnd::bitand = and_u32s, BitOr::bitor = or_u32s);
binary!(Ints: min = min_u32s -> Ints, max = max_u32s -> Ints);
binary!(Ints: equals = equal_u32s -> Mask);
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
        self.times_sign(self)
    }

    /// Negated where `sign` is negative.
    #[inline(always)]
    pub fn times_sign(self, sign: Self) -> Self {
        let set = self.0.0;
        Self(self.0, set.xor_f32s(self.1, set.and_f32s(sign.1, set.splat_f32s(-0.0))))
    }

    #[inline(always)]
    pub fn negated_unless(self, mask: Mask<S>) -> Self {
        self.times_sign((!mask).to_ints().to_floats())
    }

    /// Zero in the lanes where `mask` does not hold.
    #[inline(always)]
    pub fn only(self, mask: Mask<S>) -> Self {
        self.to_bits().only(mask).to_floats()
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

    /// The sum of all lanes, in an order that differs between processors.
    #[inline(always)]
    pub fn rough_sum(self) -> f32 {
        self.0.0.reduce_sum_f32s(self.1)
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
    /// Both must be under 2³¹.
    #[inline(always)]
    pub fn below(self, other: Self) -> Mask<S> {
        Mask(self.0, self.0.0.less_than_i32s(cast(self.1), cast(other.1)))
    }

    /// Zero in the lanes where `mask` does not hold.
    #[inline(always)]
    pub fn only(self, mask: Mask<S>) -> Self {
        self & mask.to_ints()
    }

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
