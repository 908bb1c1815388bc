//! Who is near whom: a spatial sort, and each person's nearest neighbours.
//!
//! A search tries a radius that the caller expects, or one guessed from the people just before, and
//! widens it until it holds enough. The guess changes the time taken and never the answer.

mod grid;
mod scalar;
mod sort;
mod strip;
#[cfg(test)]
pub(super) mod tests;
mod wide;

use std::ops::Range;

use rayon::prelude::*;

use super::simd::{CHUNK, Instructions};
pub use grid::{Grid, Spot};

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
    /// About how far away the last of them was a step ago; zero if that is not known.
    pub needed_before: f32,
}

impl Reach {
    /// By how many metres the last neighbour is unlikely to have moved away in a step.
    const DRIFT: f32 = 0.15;

    /// With nothing known from a step ago.
    pub const fn new(range: f32, count: u8) -> Self {
        Self { range, count, needed_before: 0.0 }
    }

    /// The squared radius to search first.
    #[inline(always)]
    fn first_limit(self, guess: f32) -> f32 {
        let expected = self.needed_before + Self::DRIFT;
        self.limit(if self.needed_before > 0.0 { expected * expected } else { guess })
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

/// Each person's nearest neighbours.
#[derive(Default)]
pub struct Neighbours {
    chunks: Vec<Lists>,
}

impl Neighbours {
    /// Finds everybody's neighbours. `reach` is by slot.
    pub fn search(&mut self, grid: &Grid, reach: &[Reach], instructions: Instructions) {
        assert_eq!(reach.len(), grid.order().len(), "one reach for each slot");
        self.chunks.resize_with(reach.len().div_ceil(CHUNK), Lists::default);
        self.chunks.par_iter_mut().enumerate().with_max_len(1).for_each(|(index, lists)| {
            let slots = index * CHUNK..reach.len().min((index + 1) * CHUNK);
            lists.reset(slots.len());
            match instructions.processor() {
                Some(simd) => wide::search(simd, grid, reach, slots, lists),
                None => scalar::search(grid, reach, slots, lists),
            }
        });
    }

    /// The slots of somebody's neighbours, nearest first.
    #[inline]
    pub fn of(&self, slot: usize) -> impl Iterator<Item = usize> + Clone {
        self.list(slot).iter().map(|&other| other as usize)
    }

    /// The same, as a slice.
    #[inline(always)]
    pub fn list(&self, slot: usize) -> &[u32] {
        let lists = &self.chunks[slot / CHUNK];
        let span = &lists.spans[slot % CHUNK];
        &lists.slots[usize::from(span.start)..usize::from(span.end)]
    }
}

/// The neighbours of one chunk of people, end to end.
#[derive(Default)]
struct Lists {
    spans: Vec<Range<u16>>,
    /// Never shrinks, so that it need not be filled again.
    slots: Vec<u32>,
    used: usize,
}

const _: () = assert!(CHUNK * MOST_NEIGHBOURS <= u16::MAX as usize);

impl Lists {
    fn reset(&mut self, people: usize) {
        self.used = 0;
        self.spans.clear();
        self.spans.resize(people, 0..0);
    }

    /// Room for somebody's `count` neighbours, which the caller fills, and spare room after it.
    #[inline(always)]
    fn add(&mut self, slot: usize, count: usize) -> &mut [u32] {
        const ROOM: usize = 2 * MOST_NEIGHBOURS;
        let start = self.used;
        self.used += count;
        if self.slots.len() < start + ROOM {
            self.slots.resize(start + 4 * ROOM, 0);
        }
        self.spans[slot % CHUNK] = start as u16..self.used as u16;
        &mut self.slots[start..start + ROOM]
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
    fn seen(squared_radius: f32, count: usize) -> Self {
        Self((squared_radius / count as f32).max(Self::CRUSHED.0))
    }

    /// Wider than [`Self::guess`], for a shared scan, where width is cheap and falling short is dear.
    #[inline(always)]
    fn shared_guess(self, count: usize) -> f32 {
        self.0 * (count as f32 * 1.2 + 8.0)
    }

    /// A generous squared radius for `count` people, as a second try costs more than a wide first.
    #[inline(always)]
    fn guess(self, count: usize) -> f32 {
        self.0 * (count as f32 * 1.1 + 2.0)
    }
}
