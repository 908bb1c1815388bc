//! Turning the people near somebody into keys.
//!
//! Neither scan branches on a distance, as the processor could not predict it.

use std::ops::Range;

use glam::Vec2;

use super::ranking::{MOST_CANDIDATES, NOBODY, Ranking};
use crate::nearest::{Grid, TIE_BITS};
use crate::simd::{Floats, LANES, Processor, Vectors, set_bits};

const WORD: usize = u64::BITS as usize;

/// Scans for people who stand in one strip.
pub(super) struct Scanner<'a> {
    pub simd: Processor,
    pub grid: &'a Grid,
    pub strip: usize,
    pub ranking: &'a mut Ranking,
}

impl Scanner<'_> {
    /// Writes a row of keys for everybody within some lane's squared limit, and says how many.
    /// Gives up if keys cannot tell them all apart.
    #[inline(always)]
    pub fn together(self, slots: Range<usize>, limits: Floats) -> Option<usize> {
        let Self { simd, grid, strip, ranking } = self;
        let own_slots = simd.counting_from(slots.start as u32);
        let present = own_slots.below(simd.int(slots.end as u32));
        let first = simd.vector(grid.point(slots.start));
        let at = present.pick_vectors(points(simd, grid, slots.start), first);
        let low = Vec2::new(at.x.least(), at.y.least());
        let high = Vec2::new(at.x.greatest(), at.y.greatest());

        let (mut scanned, mut rows) = (0, 0);
        ranking.runs.clear();
        for run in grid.runs_around(strip, low, high, limits.greatest().sqrt()) {
            if scanned + run.len() > MOST_CANDIDATES {
                return None;
            } else if run.is_empty() {
                continue;
            }
            ranking.runs.push(run.start as u32..run.end as u32);
            ranking.reserve(rows + run.len());
            let keys = &mut ranking.keys[..];
            let (xs, ys) = (&grid.xs[run.clone()], &grid.ys[run.clone()]);
            let mut index = simd.int(scanned as u32);
            let own_index = own_slots + simd.int(scanned.wrapping_sub(run.start) as u32);
            for (&x, &y) in xs.iter().zip(ys) {
                let squared = (at - simd.vector(Vec2::new(x, y))).length_squared();
                let far = !squared.at_most(limits);
                let nobody = (far | index.equals(own_index)).to_ints();
                keys[rows] = (squared.to_bits() & simd.int(!TIE_BITS) | index | nobody).to_array();
                rows += usize::from(!far.all());
                index = index + simd.int(1);
            }
            scanned += xs.len();
        }
        Some(rows)
    }

    /// Writes one lane's keys for everybody within a squared limit, and says how many. `rows`
    /// counts the rows that this and earlier lanes use. Gives up past the lane's share of indices.
    #[inline(always)]
    pub fn alone(self, slot: usize, limit: f32, lane: usize, rows: &mut usize) -> Option<usize> {
        const SHARE: usize = MOST_CANDIDATES / LANES;
        let Self { simd, grid, strip, ranking } = self;
        let at = grid.point(slot);
        let mut found = 0;
        for run in grid.runs_around(strip, at, at, limit.sqrt()) {
            let mut first = run.start;
            while first < run.end {
                let count = WORD.min(run.end - first);
                let mut near = 0;
                for group in 0..count.div_ceil(LANES) {
                    let others = points(simd, grid, first + group * LANES);
                    let squared = (others - simd.vector(at)).length_squared();
                    near |= u64::from(squared.at_most(simd.float(limit)).bits()) << (group * LANES);
                }
                near &= u64::MAX >> (WORD - count);
                let own = slot.wrapping_sub(first);
                near &= !(u64::from(own < WORD) << (own % WORD));
                let total = found + near.count_ones() as usize;
                if total > SHARE {
                    return None;
                }
                ranking.reserve(total);
                while *rows < total {
                    ranking.keys[*rows] = [NOBODY; LANES];
                    *rows += 1;
                }
                for offset in set_bits(near) {
                    let (other, index) = (first + offset, lane * SHARE + found);
                    let squared = grid.point(other).distance_squared(at);
                    ranking.keys[found][lane] = squared.to_bits() & !TIE_BITS | index as u32;
                    ranking.slots[index] = other as u32;
                    found += 1;
                }
                first += count;
            }
        }
        Some(found)
    }
}

/// The points of the slots from `first` on.
#[inline(always)]
fn points(simd: Processor, grid: &Grid, first: usize) -> Vectors {
    let xs = grid.xs[first..].first_chunk().expect("the grid is padded");
    let ys = grid.ys[first..].first_chunk().expect("the grid is padded");
    Vectors::new(simd.load_floats(xs), simd.load_floats(ys))
}
