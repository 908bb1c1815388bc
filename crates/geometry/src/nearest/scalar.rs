//! The reference search, one person at a time.

use std::ops::Range;

use super::{Grid, Lists, Reach, Spacing, TIE_BITS};

pub(super) fn search(grid: &Grid, reach: &[Reach], slots: Range<usize>, lists: &mut Lists) {
    let mut spacing = Spacing::USUAL;
    let mut found = Vec::new();
    for slot in slots.filter(|&slot| reach[slot].wanted() > 0) {
        spacing = search_one(grid, slot, reach[slot], spacing, &mut found, lists);
    }
}

/// Lists one person's neighbours, and returns the spacing that they stood at.
pub(super) fn search_one(
    grid: &Grid,
    slot: usize,
    reach: Reach,
    spacing: Spacing,
    found: &mut Vec<u64>,
    lists: &mut Lists,
) -> Spacing {
    let wanted = reach.wanted();
    let mut limit = reach.limit(spacing.guess(wanted));
    collect(grid, slot, limit, found);
    while found.len() < wanted && limit < reach.range_squared() {
        limit = reach.limit(limit * Spacing::WIDENING);
        collect(grid, slot, limit, found);
    }
    if found.len() > 2 * wanted {
        found.select_nth_unstable(wanted);
        found.truncate(wanted);
    }
    found.sort_unstable();
    let needed = found.get(wanted - 1).map_or(limit, |key| f32::from_bits((key >> 32) as u32));
    lists.set(slot, found.iter().take(wanted).map(|&key| key as u32), needed.sqrt());
    Spacing::seen(needed, wanted as f32)
}

/// Everybody else within a squared distance, as keys that sort by distance and then by slot.
fn collect(grid: &Grid, slot: usize, limit: f32, found: &mut Vec<u64>) {
    let at = grid.point(slot);

    found.clear();
    for run in grid.runs_around(grid.strip_of(slot), at, at, limit.sqrt()) {
        for other in run {
            let squared = grid.point(other).distance_squared(at);
            if squared <= limit && other != slot {
                found.push(u64::from(squared.to_bits() & !TIE_BITS) << 32 | other as u64);
            }
        }
    }
}
