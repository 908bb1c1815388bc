//! The search in SIMD lanes, one person to a lane.
//!
//! People who stand together share one scan of the grid. Those who want many neighbours, or whom
//! that scan left short, scan alone and share only the ranking.

mod ranking;
mod scan;

use std::ops::Range;

use super::{Grid, Lists, Reach, Spacing, scalar};
use crate::geometry::simd::{LANES, Processor};
use ranking::{DEPTH, Ranking};
use scan::Scanner;

/// Somebody who wants more would widen the shared scan too far for the rest.
const MOST_SHARED: usize = 3 * DEPTH;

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
        let (reach, spacing) = (&self.reach[slots.clone()], self.spacing);
        let loner = |lane: usize, limit| Loner { slot: slots.start + lane, strip, limit };
        let alone = |lane: usize, reach: Reach| {
            loner(lane, reach.first_limit(spacing.guess(reach.wanted())))
        };
        // A lane that takes no part has a limit that no squared distance meets.
        let (mut wanted, mut limits, mut most) = ([0; LANES], [-1.0; LANES], 0);
        for (lane, reach) in reach.iter().enumerate() {
            if reach.wanted() > MOST_SHARED {
                self.loners.push(alone(lane, *reach));
            } else if reach.wanted() > 0 {
                wanted[lane] = reach.wanted();
                limits[lane] = reach.first_limit(spacing.shared_guess(reach.wanted()));
                most = most.max(wanted[lane]);
            }
        }
        if most == 0 {
            return;
        }
        let sharing = (0..LANES).filter(|&lane| wanted[lane] > 0);
        let Some(rows) = self.scanner(strip).together(slots.clone(), limits) else {
            self.loners.extend(sharing.map(|lane| alone(lane, reach[lane])));
            self.spacing = Spacing::CRUSHED;
            return;
        };
        self.ranking.rank(self.simd, rows, most);
        let (mut area, mut people) = (0.0, 0);
        for lane in 0..reach.len() {
            if wanted[lane] == 0 {
                continue;
            }
            let needed = self.ranking.needed(lane, wanted[lane]);
            if needed.is_none() && limits[lane] < reach[lane].range_squared() {
                let wider = limits[lane] * SHORT;
                self.loners.push(loner(lane, reach[lane].limit(wider * SHORT)));
                area += wider;
            } else {
                self.ranking.list(lane, wanted[lane], slots.start + lane, self.lists);
                area += needed.unwrap_or(limits[lane]);
            }
            people += wanted[lane];
        }
        self.spacing = Spacing::seen(area, people);
    }

    /// Searches for people who may be far apart.
    #[inline(always)]
    fn alone(&mut self, loners: &[Loner]) {
        let (mut wanted, mut rows, mut most) = ([0; LANES], 0, 0);
        for (lane, &Loner { slot, strip, mut limit }) in loners.iter().enumerate() {
            let reach = self.reach[slot];
            loop {
                match self.scanner(strip).alone(slot, limit, lane, &mut rows) {
                    Some(found) if found < reach.wanted() && limit < reach.range_squared() => {
                        limit = reach.limit(limit * Spacing::WIDENING);
                    }
                    Some(_) => {
                        wanted[lane] = reach.wanted();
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
                self.ranking.list(lane, wanted[lane], loner.slot, self.lists);
            }
        }
    }

    #[inline(always)]
    fn scanner(&mut self, strip: usize) -> Scanner<'_> {
        Scanner { simd: self.simd, grid: self.grid, strip, ranking: &mut self.ranking }
    }
}
