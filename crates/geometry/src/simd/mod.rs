//! The choice between plain arithmetic and SIMD, and the types that SIMD code is written in.
//!
//! SIMD code gives each person a lane, and does to it exactly what the scalar reference does, in
//! the same order. Everything that it calls must be `#[inline(always)]`, closures too, because only
//! code inlined into [`Processor::run`] is compiled with the wider instructions. Code that is written
//! for any [`Set`] needs no reference, as [`Processor::PLAIN`] runs it anywhere. A type that is
//! read by [`Processor::records`] is `#[repr(C)]`, to keep those numbers side by side.

mod flags;
mod lanes;
mod loading;
mod processor;
mod vectors;

pub use flags::Flags;
pub use lanes::{Floats, Ints, Mask};
pub use loading::{lanes_of, per_lane};
pub use processor::{LANES, Processor, Set};
pub use vectors::Vectors;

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
    pub fn processor(self) -> Option<Processor> {
        match self {
            Self::Fastest => Processor::detect(),
            Self::Scalar => None,
        }
    }
}

/// Runs code that is written for any [`Set`], with the processor that some [`Instructions`] choose.
#[macro_export]
macro_rules! with_lanes {
    ($instructions:expr, |$simd:ident| $work:expr) => {
        match $instructions.processor() {
            Some($simd) => $simd.run(
                #[inline(always)]
                || $work,
            ),
            None => {
                let $simd = $crate::simd::Processor::PLAIN;
                $work
            }
        }
    };
}
pub use crate::with_lanes;

/// The places of a word's set bits, ascending.
#[inline(always)]
pub fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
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
pub const CHUNK: usize = 256;

/// Asks for a value to be brought into the cache, as it will soon be read.
#[inline(always)]
pub fn prefetch<T>(value: &T) -> &T {
    prefetch_at(std::slice::from_ref(value), 0);
    value
}

/// As [`prefetch`]. An index past the end does no harm.
#[inline(always)]
pub fn prefetch_at<T>(values: &[T], index: usize) {
    cfg_select! {
        target_arch = "x86_64" => {
            if let Some(sse) = pulp::core_arch::x86::Sse::try_new() {
                let address = values.as_ptr().wrapping_add(index).cast();
                sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address);
            }
        }
        _ => { _ = (values, index); }
    }
}
