//! Ranking without a branch. A key holds a squared distance above an index, so integer minima and
//! maxima put each lane's candidates in order.

use std::ops::Range;

use crate::nearest::{Lists, MOST_NEIGHBOURS, TIE_BITS};
use crate::simd::{Floats, Ints, LANES, Processor};

/// As many candidates as a key can tell apart.
pub(super) const MOST_CANDIDATES: usize = TIE_BITS as usize + 1;
/// Neighbours ranked in one pass over the keys: as many as fit in registers.
pub(super) const DEPTH: usize = 10;
/// The key of nobody.
pub(super) const NOBODY: u32 = u32::MAX;

pub(super) struct Ranking {
    /// After a shared scan, indices count through these slots, which ascend.
    pub runs: Vec<Range<u32>>,
    /// After lone scans, the slot that each index stands for.
    pub slots: [u32; MOST_CANDIDATES],
    /// Rows of one key for each lane.
    pub keys: Vec<[u32; LANES]>,
    /// Each lane's least keys, ascending.
    ranked: [[u32; LANES]; MOST_NEIGHBOURS.next_multiple_of(DEPTH)],
}

impl Ranking {
    pub fn new() -> Self {
        Self { runs: Vec::new(), slots: [0; _], keys: Vec::new(), ranked: [[NOBODY; LANES]; _] }
    }

    /// Makes sure that there are so many rows of keys.
    #[inline(always)]
    pub fn reserve(&mut self, rows: usize) {
        if self.keys.len() < rows {
            self.keys.resize(rows.next_power_of_two(), [NOBODY; LANES]);
        }
    }

    /// Finds each lane's `count` least keys in the first `rows`.
    #[inline(always)]
    pub fn rank(&mut self, simd: Processor, rows: usize, count: usize) {
        let mut keys = &mut self.keys[..rows];
        for pass in 0..count.div_ceil(DEPTH) {
            let mut least = [simd.int(NOBODY); DEPTH];
            // No pass follows the last, so it need not keep the keys that it pushes out.
            let in_fours = if (pass + 1) * DEPTH >= count { keys.len() / 4 * 4 } else { 0 };
            let (fours, singles) = keys.split_at_mut(in_fours);
            for [a, b, c, d] in fours.as_chunks().0 {
                merge(&mut least, [simd.load(a), simd.load(b), simd.load(c), simd.load(d)]);
            }
            for row in singles {
                let mut key = simd.load(row);
                for kept in &mut least {
                    (*kept, key) = (kept.min(key), kept.max(key));
                }
                *row = key.to_array();
            }
            for (rank, least) in least.iter().enumerate() {
                self.ranked[pass * DEPTH + rank] = least.to_array();
            }
            // What was pushed out is left for the next pass. The first rows pushed out nobody.
            let spent = DEPTH.min(keys.len());
            keys = &mut keys[spent..];
        }
    }

    /// Lists each lane's `wanted` nearest of a shared scan, for the slots from `first` on. Gives how
    /// many each lane found, and its last key, which is [`NOBODY`] if it found too few.
    #[inline(always)]
    pub fn list_all(
        &self,
        simd: Processor,
        (wanted, most): (Floats, usize),
        first: usize,
        lists: &mut Lists,
    ) -> (Ints, Ints) {
        let (mut counts, mut last) = (simd.int(0), simd.int(0));
        let passes = self.ranked.as_chunks::<DEPTH>().0.iter().take(most.div_ceil(DEPTH));
        for (pass, ranked) in passes.enumerate() {
            let still_wanted = wanted - (pass * DEPTH) as f32;
            let mut slots = [simd.int(self.runs.first().map_or(0, |run| run.start)); DEPTH];
            for rank in 0..DEPTH {
                let (key, is_wanted) =
                    (simd.load(&ranked[rank]), still_wanted.exceeds(rank as f32));
                // A mask that holds is -1.
                counts = counts - (is_wanted & !key.equals(simd.int(NOBODY))).to_ints();
                last = last.max(key.only(is_wanted));
                slots[rank] = slots[rank] + (key & simd.int(TIE_BITS));
            }
            for [run, next] in self.runs.array_windows() {
                let (end, gap) = (simd.int(run.end - 1), simd.int(next.start - run.end));
                for slot in &mut slots {
                    *slot = *slot + gap.only(end.below(*slot));
                }
            }
            lists.set_ranks(first, pass * DEPTH, &slots);
        }
        (counts, last)
    }

    /// Gives the person in `slot` the `wanted` nearest that a lane's lone scan found within `limit`.
    #[inline(always)]
    pub fn list(&self, lane: usize, (wanted, limit): (usize, f32), slot: usize, lists: &mut Lists) {
        let found = self.ranked[..wanted].partition_point(|keys| keys[lane] != NOBODY);
        let needed =
            if found < wanted { limit } else { f32::from_bits(self.ranked[found - 1][lane]) };
        let others =
            self.ranked[..found].iter().map(|keys| self.slots[(keys[lane] & TIE_BITS) as usize]);
        lists.set(slot, others, needed.sqrt());
    }
}

/// Keeps the least of some ascending keys and four more, in half the steps of inserting each.
#[inline(always)]
fn merge(least: &mut [Ints; DEPTH], mut new: [Ints; 4]) {
    macro_rules! order {
        ($keys:ident: $(($low:literal, $high:literal)),*) => {$(
            ($keys[$low], $keys[$high]) = ($keys[$low].min($keys[$high]), $keys[$low].max($keys[$high]));
        )*};
    }
    order!(new: (0, 1), (2, 3), (0, 2), (1, 3), (1, 2));
    for (kept, new) in least.iter_mut().rev().zip(new) {
        *kept = kept.min(new);
    }
    // They now rise and then fall, which Batcher's network sorts.
    order!(least: (0, 8), (1, 9), (2, 6), (3, 7), (4, 8), (5, 9), (2, 4), (3, 5), (6, 8), (7, 9));
    order!(least: (0, 1), (2, 3), (4, 5), (6, 7), (8, 9));
}
