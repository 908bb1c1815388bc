//! Random numbers that depend on what they are for, and on nothing drawn before.

use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_pcg::Pcg64Mcg;

/// A hash that is the same on every system and in every version of Rust.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Digest(pub u64);

impl Digest {
    /// Mixes in a number.
    #[must_use]
    #[inline]
    pub fn with(self, value: u64) -> Self {
        // The finaliser of SplitMix64.
        let mut mixed = (self.0.rotate_left(23) ^ value).wrapping_add(0x9e37_79b9_7f4a_7c15);
        mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(mixed ^ mixed >> 31)
    }

    /// Mixes in the bits of some floats.
    #[must_use]
    pub fn with_floats(self, values: impl IntoIterator<Item = f32>) -> Self {
        values.into_iter().fold(self, |digest, value| digest.with(value.to_bits().into()))
    }

    /// Mixes in a word.
    #[must_use]
    #[inline]
    pub fn with_text(self, text: &str) -> Self {
        let word = |bytes: &[u8]| bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
        text.as_bytes().chunks(8).fold(self, |digest, bytes| digest.with(word(bytes)))
    }
}

/// The random numbers of one owner, such as a person, for one purpose.
#[derive(Clone, Debug)]
pub struct Stream(Pcg64Mcg);

impl Stream {
    /// The same `key` and `purpose` always give the same numbers.
    pub fn new(key: u64, purpose: &str) -> Self {
        Self(Pcg64Mcg::seed_from_u64(Digest::default().with(key).with_text(purpose).0))
    }

    /// A number from 0 up to 1.
    pub fn uniform(&mut self) -> f32 {
        self.0.random()
    }

    /// A number from `low` up to `high`.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.uniform()
    }

    /// A whole number below `count`; 0 if that is 0.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.0.random::<u64>()) * count as u128) >> 64) as usize
    }

    /// A standard normal deviate. It goes through `libm`, so it is the same on every system.
    pub fn normal(&mut self) -> f32 {
        let length = (2.0 * self.exponential()).sqrt();
        length * libm::cosf(std::f32::consts::TAU * self.uniform())
    }

    /// An exponential deviate with mean 1.
    pub fn exponential(&mut self) -> f32 {
        -libm::logf(1.0 - self.uniform())
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        items.shuffle(&mut self.0);
    }

    /// For each of `count` people, an index into `shares`: in proportion, and in a random order.
    pub fn deal(&mut self, shares: &[f64], count: usize) -> Vec<u16> {
        let total: f64 = shares.iter().sum();
        let offset = f64::from(self.uniform());
        let mut dealt = Vec::with_capacity(count);
        let mut so_far = 0.0;
        for (index, share) in (0..).zip(shares) {
            so_far += share;
            dealt.resize(((so_far / total * count as f64 + offset) as usize).min(count), index);
        }
        self.shuffle(&mut dealt);
        dealt
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_depends_on_its_key_and_purpose_alone() {
        let first = |key, purpose| Stream::new(key, purpose).uniform();
        assert_eq!(first(1, "speed"), first(1, "speed"));
        assert_ne!(first(1, "speed"), first(2, "speed"));
        assert_ne!(first(1, "speed"), first(1, "place"));
    }

    #[test]
    fn shares_are_dealt_exactly() {
        for key in 0..50 {
            let dealt = Stream::new(key, "test").deal(&[1.0, 0.0, 3.0], 64);
            let counts = [0, 1, 2].map(|kind| dealt.iter().filter(|&&other| other == kind).count());
            assert_eq!(counts, [16, 0, 48]);
        }
    }
}
