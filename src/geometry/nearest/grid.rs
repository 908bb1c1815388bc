//! People sorted into strips that run west to east. Only occupied strips are stored.

use std::hint::select_unpredictable;
use std::ops::Range;

use bevy::math::Vec2;
use rayon::prelude::*;

use super::sort::{Entry, Sorter, strip_key};

/// At walking densities, eight people in a row of such a strip stand in a rough square.
const STRIP_METRES: f64 = 2.0;
const COLUMN_METRES: f64 = 0.25;

/// Where somebody stands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spot {
    /// The position in plan.
    pub at: Vec2,
    /// People on different layers never meet.
    pub layer: u32,
}

/// A crowd in spatial order. A person's place in that order is their *slot*.
#[derive(Default)]
pub struct Grid {
    order: Vec<u32>,
    pub(super) points: Vec<Vec2>,
    columns: Vec<u32>,
    pub(super) strips: Vec<Strip>,
    sorter: Sorter,
}

/// The people of one row of one layer, from west to east.
pub(super) struct Strip {
    key: u64,
    pub slots: Range<usize>,
}

impl Grid {
    /// Sorts by layer, strip and column. People who share all three keep their order.
    pub fn sort(&mut self, spots: &[Spot]) {
        self.order.resize(spots.len(), 0);
        self.points.resize(spots.len(), Vec2::ZERO);
        self.columns.resize(spots.len(), 0);
        let mut order = &mut self.order[..];
        let mut points = &mut self.points[..];
        let mut columns = &mut self.columns[..];
        let bands: Vec<_> = (self.sorter.sort(spots))
            .map(|entries| Band {
                entries,
                first: spots.len() - order.len(),
                order: take_front(&mut order, entries.len()),
                points: take_front(&mut points, entries.len()),
                columns: take_front(&mut columns, entries.len()),
            })
            .collect();
        let strips: Vec<_> = bands.into_par_iter().map(|band| band.fill(spots)).collect();
        self.strips.clear();
        self.strips.extend(strips.into_iter().flatten());
    }

    /// For each slot, the index of its person among the spots that were sorted.
    pub fn order(&self) -> &[u32] {
        &self.order
    }

    /// The slots of everybody on the spot's layer and no farther than `radius`, ascending.
    pub fn within(&self, spot: Spot, radius: f32) -> impl Iterator<Item = usize> {
        let [low, high] = cells(spot.at, spot.at, radius);
        let south = strip_key(spot.layer, low[1]);
        let first = self.strips.partition_point(|strip| strip.key < south);
        self.runs(first, strip_key(spot.layer, high[1]), low[0], high[0])
            .flatten()
            .filter(move |&slot| {
                radius >= 0.0 && self.points[slot].distance_squared(spot.at) <= radius * radius
            })
    }

    /// Ascending runs of slots that hold at least everybody within `margin` of a box in a strip.
    #[inline(always)]
    pub(super) fn runs_around(
        &self,
        strip: usize,
        low: Vec2,
        high: Vec2,
        margin: f32,
    ) -> impl Iterator<Item = Range<usize>> {
        let [low, high] = cells(low, high, margin);
        let layer = (self.strips[strip].key >> 32) as u32;
        let south = strip_key(layer, low[1]);
        let before = self.strips[..strip].iter().rev();
        let first = strip - before.take_while(|strip| strip.key >= south).count();
        self.runs(first, strip_key(layer, high[1]), low[0], high[0])
    }

    /// The slots from column `west` to `east`, in each strip from index `first` to key `north`.
    #[inline(always)]
    fn runs(
        &self,
        first: usize,
        north: u64,
        west: u32,
        east: u32,
    ) -> impl Iterator<Item = Range<usize>> {
        let strips = self.strips[first..].iter();
        strips.take_while(move |strip| strip.key <= north).map(
            #[inline(always)]
            move |strip| {
                // Two binary searches in one loop, so that the processor overlaps them.
                let (mut start, mut end) = (strip.slots.start, strip.slots.start);
                let mut left = strip.slots.len();
                while left > 1 {
                    let half = left / 2;
                    start = select_unpredictable(
                        self.columns[start + half] < west,
                        start + half,
                        start,
                    );
                    end = select_unpredictable(self.columns[end + half] <= east, end + half, end);
                    left -= half;
                }
                start += usize::from(self.columns[start] < west);
                end += usize::from(self.columns[end] <= east);
                start..end
            },
        )
    }

    /// The index of the strip that holds a slot.
    pub(super) fn strip_of(&self, slot: usize) -> usize {
        self.strips.partition_point(|strip| strip.slots.end <= slot)
    }
}

/// The part of a grid that one band of the sort fills.
struct Band<'a> {
    entries: &'a [Entry],
    first: usize,
    order: &'a mut [u32],
    points: &'a mut [Vec2],
    columns: &'a mut [u32],
}

impl Band<'_> {
    fn fill(self, spots: &[Spot]) -> Vec<Strip> {
        for (offset, entry) in self.entries.iter().enumerate() {
            self.order[offset] = entry.index;
            self.points[offset] = spots[entry.index as usize].at;
            self.columns[offset] = entry.column();
        }
        let mut end = self.first;
        let strips = self.entries.chunk_by(|a, b| a.strip() == b.strip());
        strips
            .map(|people| {
                end += people.len();
                Strip {
                    key: people[0].strip(),
                    slots: end - people.len()..end,
                }
            })
            .collect()
    }
}

fn take_front<'a, T>(slice: &mut &'a mut [T], count: usize) -> &'a mut [T] {
    let front;
    (front, *slice) = std::mem::take(slice).split_at_mut(count);
    front
}

/// The south-western and north-eastern cells of a box with a margin.
#[inline(always)]
fn cells(low: Vec2, high: Vec2, margin: f32) -> [[u32; 2]; 2] {
    // Rounding must not hide somebody whose computed distance is just in range.
    let margin = margin * 1.001 + 1e-6;
    [column_and_row(low - margin), column_and_row(high + margin)]
}

/// Never decreases as a coordinate grows, which is all that searches rely on.
#[inline(always)]
pub(super) fn column_and_row(at: Vec2) -> [u32; 2] {
    const MIDDLE: f64 = (1u32 << 31) as f64;
    [
        (f64::from(at.x) / COLUMN_METRES + MIDDLE) as u32,
        (f64::from(at.y) / STRIP_METRES + MIDDLE) as u32,
    ]
}
