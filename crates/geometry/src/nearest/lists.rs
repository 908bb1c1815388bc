//! Each person's nearest neighbours, stored rank by rank, so that lanes read and write them at once.

use std::ops::Range;

use rayon::prelude::*;

use super::{Grid, Reach, scalar, wide};
use crate::simd::{CHUNK, Instructions, Ints, LANES, Processor, Set, per_lane, prefetch_at};

/// One number for each person of a chunk. A set of lanes can start at any of them, and the odd
/// length keeps one person's numbers out of a single set of the cache.
type Row<T> = [T; CHUNK + 16];

/// Each person's nearest neighbours.
#[derive(Default)]
pub struct Neighbours {
    chunks: Vec<Lists>,
}

impl Neighbours {
    /// Finds everybody's neighbours. `reach` is by slot.
    pub fn search(&mut self, grid: &Grid, reach: &[Reach], instructions: Instructions) {
        assert_eq!(reach.len(), grid.order().len(), "one reach for each slot");
        self.chunks.resize_with(reach.len().div_ceil(CHUNK), Lists::new);
        self.chunks.par_iter_mut().enumerate().with_max_len(1).for_each(|(index, lists)| {
            let slots = index * CHUNK..reach.len().min((index + 1) * CHUNK);
            lists.counts.fill(0);
            lists.needed.fill(0.0);
            match instructions.processor() {
                Some(simd) => wide::search(simd, grid, reach, slots, lists),
                None => scalar::search(grid, reach, slots, lists),
            }
        });
    }

    /// The slots of somebody's neighbours, nearest first.
    #[inline(always)]
    pub fn of(&self, slot: usize) -> impl Iterator<Item = usize> + Clone {
        let rows = &self.chunks[slot / CHUNK].ranks[..self.count(slot)];
        rows.iter().map(move |row| row[slot % CHUNK] as usize)
    }

    /// The slot of a neighbour whom somebody is known to have.
    #[inline(always)]
    pub fn at(&self, slot: usize, rank: usize) -> usize {
        self.chunks[slot / CHUNK].ranks[rank][slot % CHUNK] as usize
    }

    /// How many neighbours somebody has.
    #[inline(always)]
    pub fn count(&self, slot: usize) -> usize {
        self.chunks[slot / CHUNK].counts[slot % CHUNK] as usize
    }

    /// About how far somebody had to look, for [`Reach::after`]; zero for an empty slot.
    #[inline(always)]
    pub fn needed(&self, slot: usize) -> f32 {
        self.chunks.get(slot / CHUNK).map_or(0.0, |lists| lists.needed[slot % CHUNK])
    }

    /// Fills `ranks` with the nearest neighbours of people of one chunk. Past somebody's last
    /// neighbour, their lane holds any slots up to `last_slot`.
    #[inline(always)]
    pub fn in_lanes<S: Set>(
        &self,
        simd: Processor<S>,
        slots: [u32; LANES],
        last_slot: u32,
        ranks: &mut [[u32; LANES]],
    ) {
        let rows = &self.chunks[slots[0] as usize / CHUNK].ranks[..ranks.len()];
        let place = |lane: usize| slots[lane] as usize % CHUNK;
        let in_order = simd.load(&slots).equals(simd.counting_from(slots[0])).all();
        for (rank, row) in ranks.iter_mut().zip(rows) {
            prefetch_at(row, place(0) + 4 * LANES);
            let others = match row[place(0)..].first_chunk() {
                Some(&others) if in_order => others,
                _ => per_lane(|lane| row[place(lane)]),
            };
            *rank = simd.load(&others).min(simd.int(last_slot)).to_array();
        }
    }
}

/// The neighbours of one chunk of people.
pub(super) struct Lists {
    counts: Row<u32>,
    needed: Row<f32>,
    /// Everybody's nearest, then their second nearest, and so on. It never shrinks.
    ranks: Vec<Row<u32>>,
}

impl Lists {
    fn new() -> Self {
        Self { counts: [0; _], needed: [0.0; _], ranks: Vec::new() }
    }

    #[inline(always)]
    fn rows(&mut self, ranks: Range<usize>) -> &mut [Row<u32>] {
        if self.ranks.len() < ranks.end {
            self.ranks.reserve_exact(ranks.end - self.ranks.len());
            self.ranks.resize(ranks.end, [0; _]);
        }
        &mut self.ranks[ranks]
    }

    #[inline(always)]
    pub fn set(&mut self, slot: usize, others: impl ExactSizeIterator<Item = u32>, needed: f32) {
        (self.counts[slot % CHUNK], self.needed[slot % CHUNK]) = (others.len() as u32, needed);
        for (row, other) in self.rows(0..others.len()).iter_mut().zip(others) {
            row[slot % CHUNK] = other;
        }
    }

    /// For a lane each from `slot` on, sets the neighbours from `rank` on.
    #[inline(always)]
    pub fn set_ranks(&mut self, slot: usize, rank: usize, others: &[Ints]) {
        for (row, others) in self.rows(rank..rank + others.len()).iter_mut().zip(others) {
            row[slot % CHUNK..][..LANES].copy_from_slice(&others.to_array());
        }
    }

    #[inline(always)]
    pub fn set_counts(&mut self, slot: usize, counts: [u32; LANES], needed: [f32; LANES]) {
        self.counts[slot % CHUNK..][..LANES].copy_from_slice(&counts);
        self.needed[slot % CHUNK..][..LANES].copy_from_slice(&needed);
    }
}
