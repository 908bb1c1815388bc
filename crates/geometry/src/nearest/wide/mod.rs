//! The search in SIMD lanes, one person to a lane.
//!
//! People who stand together share one scan of the grid. Those who want many neighbours, or whom
//! that scan left short, scan alone and share only the ranking.

mod ranking;
mod reaches;
mod scan;

use std::ops::Range;

use super::{Grid, Lists, Reach, Spacing, scalar};
use crate::simd::{LANES, Mask, Processor, set_bits};
use ranking::{DEPTH, NOBODY, Ranking};
use reaches::Reaches;
use scan::Scanner;

/// How much more area somebody is taken to need, whom the shared scan left short.
const SHORT: f32 = 1.3;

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
        ranking: Ranking::new(),
        spacing: Spacing::USUAL,
        loners: Vec::new(),
    };
    simd.run(
        #[inline(always)]
        || {
            let (mut first, mut strip) = (slots.start, grid.strip_of(slots.start));
            while first < slots.end {
                let strip_end = grid.strips[strip].slots.end;
                let end = (first + LANES).min(strip_end).min(slots.end);
                search.together(strip, first..end);
                strip += usize::from(end == strip_end);
                first = end;
            }
        },
    );
    let mut loners = std::mem::take(&mut search.loners);
    loners.sort_by_key(|loner| reach[loner.slot].wanted().div_ceil(DEPTH));
    for loners in loners.chunks(LANES) {
        simd.run(
            #[inline(always)]
            || search.alone(loners),
        );
    }
}

/// Somebody who scans alone.
#[derive(Clone, Copy)]
struct Loner {
    slot: usize,
    strip: usize,
    /// The squared radius to try first.
    limit: f32,
}

struct Search<'a> {
    simd: Processor,
    grid: &'a Grid,
    reach: &'a [Reach],
    lists: &'a mut Lists,
    ranking: Ranking,
    /// As the last batch found it.
    spacing: Spacing,
    loners: Vec<Loner>,
}

impl Search<'_> {
    /// Searches for people who are next to each other in a strip.
    #[inline(always)]
    fn together(&mut self, strip: usize, slots: Range<usize>) {
        let simd = self.simd;
        let reaches = Reaches::new(simd, &self.reach[slots.start..], slots.len(), self.spacing);
        self.leave_alone(reaches.too_many, strip, slots.start);
        let most = reaches.wanted.greatest() as usize;
        if most == 0 {
            return;
        }
        let sharing = reaches.wanted.exceeds(0.0);
        let Some(rows) = self.scanner(strip).together(slots.clone(), reaches.limits) else {
            self.leave_alone(sharing, strip, slots.start);
            self.spacing = Spacing::CRUSHED;
            return;
        };
        self.ranking.rank(simd, rows, most);
        let (counts, last) =
            self.ranking.list_all(simd, (reaches.wanted, most), slots.start, self.lists);
        let found_too_few = last.equals(simd.int(NOBODY));
        let needed = found_too_few.pick(reaches.limits, last.to_floats()).only(sharing);
        self.lists.set_counts(slots.start, counts.to_array(), needed.sqrt().to_array());

        let is_short = found_too_few & reaches.limits.below(reaches.range_squared);
        for lane in set_bits(is_short.bits().into()) {
            let slot = slots.start + lane;
            let limit = self.reach[slot].limit(needed.to_array()[lane] * SHORT * SHORT);
            self.loners.push(Loner { slot, strip, limit });
        }
        if reaches.any_guessed {
            let area = is_short.pick(needed * SHORT, needed);
            self.spacing = Spacing::seen(area.rough_sum(), reaches.wanted.rough_sum());
        }
    }

    /// Puts off some of the people from slot `first` on, to scan alone.
    #[inline(always)]
    fn leave_alone(&mut self, lanes: Mask, strip: usize, first: usize) {
        for slot in set_bits(lanes.bits().into()).map(|lane| first + lane) {
            let reach = self.reach[slot];
            let limit = reach.first_limit(self.spacing.guess(reach.wanted()));
            self.loners.push(Loner { slot, strip, limit });
        }
    }

    /// Searches for people who may be far apart.
    #[inline(always)]
    fn alone(&mut self, loners: &[Loner]) {
        let (mut wanted, mut limits, mut rows, mut most) = ([0; LANES], [0.0; LANES], 0, 0);
        for (lane, &Loner { slot, strip, mut limit }) in loners.iter().enumerate() {
            let reach = self.reach[slot];
            loop {
                match self.scanner(strip).alone(slot, limit, lane, &mut rows) {
                    Some(found) if found < reach.wanted() && limit < reach.range_squared() => {
                        limit = reach.limit(limit * Spacing::WIDENING);
                    }
                    Some(_) => {
                        (wanted[lane], limits[lane]) = (reach.wanted(), limit);
                        break;
                    }
                    None => {
                        scalar::search_one(
                            self.grid,
                            slot,
                            reach,
                            Spacing::CRUSHED,
                            &mut Vec::new(),
                            self.lists,
                        );
                        break;
                    }
                }
            }
            most = most.max(wanted[lane]);
        }
        self.ranking.rank(self.simd, rows, most);
        for (lane, loner) in loners.iter().enumerate() {
            if wanted[lane] > 0 {
                self.ranking.list(lane, (wanted[lane], limits[lane]), loner.slot, self.lists);
            }
        }
    }

    #[inline(always)]
    fn scanner(&mut self, strip: usize) -> Scanner<'_> {
        Scanner { simd: self.simd, grid: self.grid, strip, ranking: &mut self.ranking }
    }
}
