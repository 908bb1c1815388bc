//! The choice between plain arithmetic and SIMD, and the types that SIMD code is written in.
//!
//! SIMD code gives each person a lane, and does to it exactly what the scalar reference does, in
//! the same order. Everything that it calls must be `#[inline(always)]`, closures too, because only
//! code inlined into [`Processor::run`] is compiled with the wider instructions.

mod lanes;
mod processor;
mod vectors;

pub(super) use lanes::{Floats, Ints, Mask, Records, per_lane};
pub(super) use processor::{LANES, Processor};
pub(super) use vectors::Vectors;

/// Which code does the arithmetic. Both choices give the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Instructions {
    /// AVX2 or NEON if this processor has them, and otherwise the reference.
    #[default]
    Fastest,
    /// The plain reference, one person at a time.
    Scalar,
}

impl Instructions {
    /// Nothing, if the reference is to run.
    pub(super) fn processor(self) -> Option<Processor> {
        match self {
            Self::Fastest => Processor::detect(),
            Self::Scalar => None,
        }
    }
}

/// The places of a word's set bits, ascending.
#[inline(always)]
pub(super) fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let place = word.trailing_zeros() as usize;
            let any = word != 0;
            word &= word.wrapping_sub(1);
            any.then_some(place)
        },
    )
}

/// People in one piece of parallel work. A crowd no larger runs on the calling thread.
pub(super) const CHUNK: usize = 512;
