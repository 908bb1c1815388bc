//! Sixty-four truths for each lane, such as one for each of a person's neighbours.

use super::processor::Wide;
use super::{Ints, LANES, Mask, Processor, Set};

#[derive(Clone, Copy)]
pub struct Flags<S: Set = Wide> {
    simd: Processor<S>,
    halves: [Ints<S>; 2],
    in_any_lane: u64,
}

impl<S: Set> Flags<S> {
    #[inline(always)]
    pub fn new(simd: Processor<S>, words: [u64; LANES]) -> Self {
        let halves =
            [simd.ints(|lane| words[lane] as u32), simd.ints(|lane| (words[lane] >> 32) as u32)];
        Self { simd, halves, in_any_lane: words.into_iter().fold(0, |any, word| any | word) }
    }

    /// From this place on, no lane has a bit set.
    #[inline(always)]
    pub fn end(&self) -> usize {
        (u64::BITS - self.in_any_lane.leading_zeros()) as usize
    }

    /// The lanes whose bit is set at a place.
    #[inline(always)]
    pub fn at(&self, place: usize) -> Mask<S> {
        let bit = self.simd.int(1 << (place % 32));
        (self.halves[place / 32 % 2] & bit).equals(bit)
    }
}
