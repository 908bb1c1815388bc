//! The reference search, one person at a time.

use std::ops::Range;

use super::{Grid, Lists, Reach, Spacing, TIE_BITS};

pub(super) fn search(grid: &Grid, reach: &[Reach], slots: Range<usize>, lists: &mut Lists) {
    let mut spacing = Spacing::USUAL;
    let mut near = Vec::new();
    for slot in slots.filter(|&slot| reach[slot].wanted() > 0) {
        let wanted = reach[slot].wanted();
        let limit = collect_enough(
            grid,
            grid.strip_of(slot),
            slot,
            reach[slot],
            spacing,
            &mut near,
        );
        list_nearest(slot, wanted, &mut near, lists);
        let farthest = near.get(wanted - 1);
        let needed = farthest.map_or(limit, |key| f32::from_bits((key >> 32) as u32));
        spacing = Spacing::seen(needed, wanted);
    }
}

/// Widens a search until it holds enough or covers the range, and returns its squared radius.
#[inline(always)]
pub(super) fn collect_enough(
    grid: &Grid,
    strip: usize,
    slot: usize,
    reach: Reach,
    spacing: Spacing,
    near: &mut Vec<u64>,
) -> f32 {
    let mut limit = reach.limit(spacing.guess(reach.wanted()));
    loop {
        collect(grid, strip, slot, limit, near);
        if near.len() >= reach.wanted() || limit >= reach.range_squared() {
            return limit;
        }
        limit = reach.limit(limit * Spacing::WIDENING);
    }
}

/// Everybody else within a squared distance, as keys that sort by distance and then by slot.
#[inline(always)]
fn collect(grid: &Grid, strip: usize, slot: usize, limit: f32, near: &mut Vec<u64>) {
    let at = grid.points[slot];
    near.clear();
    for run in grid.runs_around(strip, at, at, limit.sqrt()) {
        // Every key is written and only some are kept, as a branch here cannot be predicted.
        let mut kept = near.len();
        near.resize(kept + run.len(), 0);
        let keys = &mut near[..];
        for (other, point) in run.clone().zip(&grid.points[run]) {
            let squared = point.distance_squared(at);
            keys[kept] = u64::from(squared.to_bits() & !TIE_BITS) << 32 | other as u64;
            kept += usize::from((squared <= limit) & (other != slot));
        }
        near.truncate(kept);
    }
}

/// Lists the nearest of those collected, and leaves their keys in order.
pub(super) fn list_nearest(slot: usize, wanted: usize, near: &mut Vec<u64>, lists: &mut Lists) {
    if near.len() > 2 * wanted {
        near.select_nth_unstable(wanted);
        near.truncate(wanted);
    }
    near.sort_unstable();
    lists.set(slot, near.iter().take(wanted).map(|&key| key as u32));
}
