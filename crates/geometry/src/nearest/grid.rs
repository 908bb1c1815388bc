//! People sorted into strips that run west to east. Only occupied strips are stored.

use std::ops::Range;

use glam::{BVec4A, Vec2, Vec4};
use rayon::prelude::*;

use super::sort::{Entry, Sorter, strip_key};
use super::strip::Strip;
use crate::simd::LANES;

/// At walking densities, eight people in a row of such a strip stand in a rough square, and their
/// ten nearest are in it or the next.
const STRIP_METRES: f64 = 2.5;
/// So narrow that few people tie, even in a jam.
const COLUMN_METRES: f64 = 0.0625;

/// Where somebody stands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LayeredPoint {
    /// The position in plan. If it is not finite, searches near it may miss people.
    pub at: Vec2,
    /// People on different layers never meet.
    pub layer: u32,
}

impl LayeredPoint {
    /// Spots in order of this are in the order of a [`Grid`].
    pub fn order(self) -> impl Ord + Send {
        let [column, row] = column_and_row(self.at);
        (self.layer, row, column)
    }
}

/// A crowd in spatial order. A person's place in that order is their *slot*.
#[derive(Default)]
pub struct Grid {
    order: Vec<u32>,
    /// Coordinates by slot, padded so that a full set of lanes can be read from any slot.
    pub(super) xs: Vec<f32>,
    pub(super) ys: Vec<f32>,
    columns: Vec<u32>,
    shortcuts: Vec<u32>,
    pub(super) strips: Vec<Strip>,
    sorter: Sorter,
}

impl Grid {
    /// Sorts by layer, strip and column. People who share all three keep their order.
    pub fn sort(&mut self, spots: &[LayeredPoint]) {
        self.sort_with_ties(spots, |index| index as u64);
    }

    /// As [`sort`](Self::sort), with people who share all three in order of `rank(index)`.
    pub fn sort_with_ties(&mut self, spots: &[LayeredPoint], rank: impl Fn(usize) -> u64 + Sync) {
        self.order.resize(spots.len(), 0);
        self.xs.resize(spots.len() + LANES, 0.0);
        self.ys.resize(spots.len() + LANES, 0.0);
        self.columns.resize(spots.len(), 0);
        self.shortcuts.resize(spots.len(), 0);
        let mut order = &mut self.order[..];
        let (mut xs, mut ys) = (&mut self.xs[..], &mut self.ys[..]);
        let (mut columns, mut shortcuts) = (&mut self.columns[..], &mut self.shortcuts[..]);
        let bands: Vec<_> = (self.sorter.sort(spots, rank))
            .map(|entries| Band {
                entries,
                first: spots.len() - order.len(),
                order: take_front(&mut order, entries.len()),
                xs: take_front(&mut xs, entries.len()),
                ys: take_front(&mut ys, entries.len()),
                columns: take_front(&mut columns, entries.len()),
                shortcuts: take_front(&mut shortcuts, entries.len()),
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

    /// The slots of everybody on a layer.
    pub fn layer(&self, layer: u32) -> Range<usize> {
        let first_of = |layer: u32| {
            let strip = self.strips.partition_point(|strip| strip.key < strip_key(layer, 0));
            self.strips.get(strip).map_or(self.order.len(), |strip| strip.slots.start)
        };
        first_of(layer)..first_of(layer + 1)
    }

    /// The slots of everybody on the spot's layer and no farther than `radius`, ascending.
    pub fn within(&self, spot: LayeredPoint, radius: f32) -> impl Iterator<Item = usize> {
        self.runs_near(spot, radius).flatten().filter(move |&slot| {
            radius >= 0.0 && self.point(slot).distance_squared(spot.at) <= radius * radius
        })
    }

    /// Visits those [`within`](Self::within), four slots at a time: the first slot, which of the four
    /// count, and their squared distances.
    #[inline]
    pub fn visit_within(
        &self,
        spot: LayeredPoint,
        radius: f32,
        mut visit: impl FnMut(usize, BVec4A, Vec4),
    ) {
        for run in self.runs_near(spot, radius) {
            for slot in run.clone().step_by(4) {
                let east = Vec4::from_slice(&self.xs[slot..]) - spot.at.x;
                let north = Vec4::from_slice(&self.ys[slot..]) - spot.at.y;
                let squares = east * east + north * north;
                let is_in_run =
                    Vec4::new(0.0, 1.0, 2.0, 3.0).cmplt(Vec4::splat((run.end - slot) as f32));
                visit(slot, is_in_run & squares.cmple(Vec4::splat(radius * radius)), squares);
            }
        }
    }

    /// Ascending runs of slots that hold at least everybody within `radius` of a spot.
    #[inline]
    fn runs_near(&self, spot: LayeredPoint, radius: f32) -> impl Iterator<Item = Range<usize>> {
        let [low, high] = cells(spot.at, spot.at, radius);
        let south = strip_key(spot.layer, low[1]);
        let first = self.strips.partition_point(|strip| strip.key < south);
        self.runs(first, strip_key(spot.layer, high[1]), low[0], high[0])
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
        let mut first = strip;
        while first > 0 && self.strips[first - 1].key >= south {
            first -= 1;
        }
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
            move |strip| strip.run(west, east, &self.columns, &self.shortcuts),
        )
    }

    /// Where somebody stands.
    #[inline(always)]
    pub fn point(&self, slot: usize) -> Vec2 {
        Vec2::new(self.xs[slot], self.ys[slot])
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
    xs: &'a mut [f32],
    ys: &'a mut [f32],
    columns: &'a mut [u32],
    shortcuts: &'a mut [u32],
}

impl Band<'_> {
    fn fill(self, spots: &[LayeredPoint]) -> Vec<Strip> {
        for (offset, entry) in self.entries.iter().enumerate() {
            self.order[offset] = entry.index;
            (self.xs[offset], self.ys[offset]) = spots[entry.index as usize].at.into();
            self.columns[offset] = entry.column();
        }
        let mut end = 0;
        let strips = self.entries.chunk_by(|a, b| a.strip() == b.strip());
        strips
            .map(|people| {
                let within = end..end + people.len();
                end = within.end;
                Strip::new(
                    people[0].strip(),
                    self.first + within.start,
                    &self.columns[within.clone()],
                    &mut self.shortcuts[within],
                )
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
        (f64::from(at.y) * (1.0 / STRIP_METRES) + MIDDLE) as u32,
    ]
}
