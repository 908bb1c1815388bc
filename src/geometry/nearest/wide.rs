//! The search in SIMD lanes, one person to a lane.
//!
//! Candidates become keys, which hold a squared distance above an index, so that integer minima and
//! maxima rank them without a branch. People who stand together share one scan of the grid. Those
//! who want many neighbours, or whom that scan left short, scan alone and share only the ranking.

use std::ops::Range;

use bevy::math::Vec2;

use super::{Grid, Lists, MOST_NEIGHBOURS, Reach, Spacing, TIE_BITS, scalar};
use crate::geometry::simd::{Ints, LANES, Processor, Vectors};

/// As many candidates as a key can tell apart. A search with more falls to the reference.
const MOST_CANDIDATES: usize = TIE_BITS as usize + 1;
/// Somebody who wants more would widen the shared scan too far for the rest.
const MOST_SHARED: usize = 3 * DEPTH;
/// Neighbours ranked in one pass over the keys: as many as fit in registers.
const DEPTH: usize = 10;
/// The key of nobody.
const NOBODY: u32 = u32::MAX;

pub(super) fn search(
    simd: Processor,
    grid: &Grid,
    reach: &[Reach],
    slots: Range<usize>,
    lists: &mut Lists,
) {
    let mut search = Search {
        simd,
        grid,
        reach,
        lists,
        spacing: Spacing::USUAL,
        keys: Vec::new(),
        candidates: Vec::new(),
        ranked: [[NOBODY; LANES]; MOST_NEIGHBOURS.next_multiple_of(DEPTH)],
        loners: Vec::new(),
        near: Vec::new(),
    };
    simd.run(
        #[inline(always)]
        || {
            let strips = grid
                .strips
                .iter()
                .enumerate()
                .skip(grid.strip_of(slots.start));
            for (index, strip) in strips.take_while(|(_, strip)| strip.slots.start < slots.end) {
                let end = strip.slots.end.min(slots.end);
                for first in (strip.slots.start.max(slots.start)..end).step_by(LANES) {
                    search.together(index, first..end.min(first + LANES));
                }
            }
            search
                .loners
                .sort_unstable_by_key(|loner| reach[loner.slot].count);
            for loners in std::mem::take(&mut search.loners).chunks(LANES) {
                search.alone(loners);
            }
        },
    );
}

/// Somebody who scans alone.
#[derive(Clone, Copy)]
struct Loner {
    slot: usize,
    strip: usize,
    spacing: Spacing,
}

struct Search<'a> {
    simd: Processor,
    grid: &'a Grid,
    reach: &'a [Reach],
    lists: &'a mut Lists,
    spacing: Spacing,
    keys: Vec<[u32; LANES]>,
    /// The slot that each index in a key stands for.
    candidates: Vec<u32>,
    /// Each lane's least keys, ascending.
    ranked: [[u32; LANES]; MOST_NEIGHBOURS.next_multiple_of(DEPTH)],
    loners: Vec<Loner>,
    /// What one loner collected.
    near: Vec<u64>,
}

impl Search<'_> {
    /// Searches for people who are next to each other in a strip.
    #[inline(always)]
    fn together(&mut self, strip: usize, slots: Range<usize>) {
        let spacing = self.spacing;
        // A lane that wants nobody has a limit that no squared distance meets.
        let (mut wanted, mut limits) = ([0; LANES], [-1.0; LANES]);
        for (lane, slot) in slots.clone().enumerate() {
            let reach = self.reach[slot];
            if reach.wanted() > MOST_SHARED {
                self.loners.push(Loner {
                    slot,
                    strip,
                    spacing,
                });
            } else if reach.wanted() > 0 {
                wanted[lane] = reach.wanted();
                limits[lane] = reach.limit(spacing.guess(reach.wanted()));
            }
        }
        let most = wanted.into_iter().max().unwrap_or(0);
        if most == 0 {
            return;
        }
        let Some(keys) = self.scan_together(strip, slots.clone(), limits) else {
            let sharing = slots.zip(wanted).filter(|&(_, wanted)| wanted > 0);
            self.loners.extend(sharing.map(|(slot, _)| Loner {
                slot,
                strip,
                spacing,
            }));
            self.spacing = Spacing::seen(0.0, 1);
            return;
        };
        self.rank(keys, most);
        let (mut needed, mut sought) = (0.0, 0);
        for (lane, slot) in slots.enumerate().filter(|&(lane, _)| wanted[lane] > 0) {
            let last = self.ranked[wanted[lane] - 1][lane];
            sought += wanted[lane];
            if last != NOBODY {
                needed += f32::from_bits(last);
                self.list(slot, lane, wanted[lane]);
            } else if limits[lane] < self.reach[slot].range_squared() {
                let wider = limits[lane] * Spacing::WIDENING;
                needed += wider;
                let spacing = Spacing::seen(limits[lane], wanted[lane]);
                self.loners.push(Loner {
                    slot,
                    strip,
                    spacing,
                });
            } else {
                needed += limits[lane];
                self.list(slot, lane, self.found(lane, wanted[lane]));
            }
        }
        self.spacing = Spacing::seen(needed, sought);
    }

    /// Writes a row of keys for everybody within some lane's limit, and says how many.
    #[inline(always)]
    fn scan_together(
        &mut self,
        strip: usize,
        slots: Range<usize>,
        limits: [f32; LANES],
    ) -> Option<usize> {
        let (simd, grid) = (self.simd, self.grid);
        let people = &grid.points[slots.clone()];
        let point = |lane: usize| people[lane.min(people.len() - 1)];
        let at = Vectors::new(
            simd.floats(|lane| point(lane).x),
            simd.floats(|lane| point(lane).y),
        );
        let (mut low, mut high, mut widest) = (Vec2::INFINITY, Vec2::NEG_INFINITY, 0.0);
        for (lane, limit) in limits.into_iter().enumerate() {
            (low, high) = (low.min(point(lane)), high.max(point(lane)));
            widest = if limit > widest { limit } else { widest };
        }
        let limits = simd.floats(|lane| limits[lane]);
        let own_slots = simd.ints(|lane| (slots.start + lane) as u32);
        let mut kept = 0;
        self.candidates.clear();
        for run in grid.runs_around(strip, low, high, widest.sqrt()) {
            let first = self.candidates.len();
            if first + run.len() > MOST_CANDIDATES {
                return None;
            }
            self.candidates.extend(run.start as u32..run.end as u32);
            self.reserve_keys(kept + run.len());
            let keys = &mut self.keys[..];
            let mut index = simd.int(first as u32);
            let own_index = own_slots + simd.int(first.wrapping_sub(run.start) as u32);
            for &other in &grid.points[run] {
                let squared = (simd.vector(other) - at).length_squared();
                let near = squared.at_most(limits) & !index.equals(own_index);
                let key = squared.to_bits() & simd.int(!TIE_BITS) | index;
                keys[kept] = near.pick_ints(key, simd.int(NOBODY)).to_array();
                kept += usize::from(near.any());
                index = index + simd.int(1);
            }
        }
        Some(kept)
    }

    /// Searches for people who may be far apart.
    #[inline(always)]
    fn alone(&mut self, loners: &[Loner]) {
        let (mut counts, mut rows, mut most) = ([0; LANES], 0, 0);
        let mut near = std::mem::take(&mut self.near);
        self.candidates.clear();
        for (lane, &loner) in loners.iter().enumerate() {
            let (slot, reach) = (loner.slot, self.reach[loner.slot]);
            scalar::collect_enough(
                self.grid,
                loner.strip,
                slot,
                reach,
                loner.spacing,
                &mut near,
            );
            if near.len() > MOST_CANDIDATES / LANES {
                scalar::list_nearest(slot, reach.wanted(), &mut near, self.lists);
                continue;
            }
            if near.len() > rows {
                self.reserve_keys(near.len());
                self.keys[rows..near.len()].fill([NOBODY; LANES]);
                rows = near.len();
            }
            for (row, &key) in self.keys.iter_mut().zip(&near) {
                row[lane] = (key >> 32) as u32 | self.candidates.len() as u32;
                self.candidates.push(key as u32);
            }
            counts[lane] = near.len().min(reach.wanted());
            most = most.max(counts[lane]);
        }
        self.near = near;
        self.rank(rows, most);
        for (lane, loner) in loners
            .iter()
            .enumerate()
            .filter(|&(lane, _)| counts[lane] > 0)
        {
            self.list(loner.slot, lane, counts[lane]);
        }
    }

    #[inline(always)]
    fn reserve_keys(&mut self, rows: usize) {
        if self.keys.len() < rows {
            self.keys.resize(rows.next_power_of_two(), [NOBODY; LANES]);
        }
    }

    /// Puts each lane's `count` least keys, of the first `rows`, into `ranked`.
    #[inline(always)]
    fn rank(&mut self, rows: usize, count: usize) {
        let simd = self.simd;
        let mut keys = &mut self.keys[..rows];
        for ranked in self
            .ranked
            .chunks_exact_mut(DEPTH)
            .take(count.div_ceil(DEPTH))
        {
            let mut least: [Ints; DEPTH] = [simd.int(NOBODY); DEPTH];
            for row in keys.iter_mut() {
                let mut key = simd.ints(|lane| row[lane]);
                for kept in &mut least {
                    (*kept, key) = (kept.min(key), kept.max(key));
                }
                *row = key.to_array();
            }
            for (row, least) in ranked.iter_mut().zip(least) {
                *row = least.to_array();
            }
            // What was pushed out is left for the next pass. The first rows pushed out nobody.
            let spent = DEPTH.min(keys.len());
            keys = &mut keys[spent..];
        }
    }

    /// How many a lane found, of the number that it wanted.
    #[inline(always)]
    fn found(&self, lane: usize, wanted: usize) -> usize {
        self.ranked[..wanted]
            .iter()
            .filter(|row| row[lane] != NOBODY)
            .count()
    }

    #[inline(always)]
    fn list(&mut self, slot: usize, lane: usize, count: usize) {
        let candidates = &self.candidates[..];
        let keys = self.ranked[..count].iter().map(|row| row[lane]);
        self.lists
            .set(slot, keys.map(|key| candidates[(key & TIE_BITS) as usize]));
    }
}
