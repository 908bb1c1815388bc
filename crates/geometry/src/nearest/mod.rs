//! Who is near whom: a spatial sort, and each person's nearest neighbours.
//!
//! A search tries a radius that the caller expects, or one guessed from the people just before, and
//! widens it until it holds enough. The guess changes the time taken and never the answer.

mod grid;
mod lists;
mod scalar;
mod sort;
mod strip;
#[cfg(test)]
pub(super) mod tests;
mod wide;

pub use grid::{Grid, LayeredPoint};
use lists::Lists;
pub use lists::Neighbours;

/// The most neighbours that one person can have.
pub const MOST_NEIGHBOURS: usize = 63;

/// The low bits of a squared distance, which ranking ignores so that SIMD code can keep an index
/// there. Distances within about one part in 8,000 may tie, and then the lower slot comes first.
const TIE_BITS: u32 = (1 << 11) - 1;

/// How far somebody looks, and for how many.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reach {
    /// Metres, centre to centre.
    pub range: f32,
    /// More than 63 counts as 63.
    pub count: u8,
    /// How far they will probably have to look; zero if that is not known.
    pub expected: f32,
}

impl Reach {
    /// With nothing known from a step ago.
    pub const fn new(range: f32, count: u8) -> Self {
        Self { range, count, expected: 0.0 }
    }

    /// For somebody who needed a radius a step ago. Their last neighbour may have walked off since.
    #[inline(always)]
    pub fn after(self, needed: f32, time_step: f32) -> Self {
        Self {
            expected: if needed > 0.0 { needed + (0.04 + 1.8 * time_step) } else { 0.0 },
            ..self
        }
    }

    /// The squared radius to search first.
    #[inline(always)]
    fn first_limit(self, guess: f32) -> f32 {
        self.limit(if self.expected > 0.0 { self.expected * self.expected } else { guess })
    }

    #[inline(always)]
    fn wanted(self) -> usize {
        if self.range >= 0.0 { usize::from(self.count).min(MOST_NEIGHBOURS) } else { 0 }
    }

    #[inline(always)]
    fn range_squared(self) -> f32 {
        (self.range * self.range).min(f32::MAX)
    }

    /// The squared radius to search for a guess at it. It never parts people who tie.
    #[inline(always)]
    fn limit(self, guess: f32) -> f32 {
        f32::from_bits(guess.min(f32::MAX).to_bits() | TIE_BITS).min(self.range_squared())
    }
}

/// The squared radius that a search expects to need for each neighbour.
#[derive(Clone, Copy)]
struct Spacing(f32);

impl Spacing {
    /// About one person to the square metre.
    const USUAL: Self = Self(0.4);
    /// Tighter than bodies can stand.
    const CRUSHED: Self = Self(0.01);
    /// By how much a squared radius grows after holding too few.
    const WIDENING: f32 = 2.0;

    /// From a search that needed `squared_radius` to find `count` people.
    #[inline(always)]
    fn seen(squared_radius: f32, count: f32) -> Self {
        Self((squared_radius / count).max(Self::CRUSHED.0))
    }

    /// A generous squared radius for `count` people, as a second try costs more than a wide first.
    #[inline(always)]
    fn guess(self, count: usize) -> f32 {
        self.0 * (count as f32 * 1.1 + 2.0)
    }
}
