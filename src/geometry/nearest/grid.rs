//! People sorted into strips that run west to east. Only occupied strips are stored.

use std::ops::Range;

use bevy::math::Vec2;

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
    pub layer: u32,
    row: u32,
    pub slots: Range<usize>,
}

impl Grid {
    /// Sorts by layer, strip and column. People who share all three keep their order.
    pub fn sort(&mut self, spots: &[Spot]) {
        let entries = self.sorter.sort(spots);
        self.order.clear();
        self.order.extend(entries.iter().map(|entry| entry.index));
        self.columns.clear();
        self.columns
            .extend(entries.iter().map(|entry| entry.cell[COLUMN]));
        self.points.clear();
        self.points
            .extend(self.order.iter().map(|&index| spots[index as usize].at));
        self.strips.clear();
        let mut start = 0;
        for people in entries.chunk_by(|a, b| a.cell[ROW..] == b.cell[ROW..]) {
            let [_, row, layer] = people[0].cell;
            let slots = start..start + people.len();
            start = slots.end;
            self.strips.push(Strip { layer, row, slots });
        }
    }

    /// For each slot, the index of its person among the spots that were sorted.
    pub fn order(&self) -> &[u32] {
        &self.order
    }

    /// The slots of everybody on the spot's layer and no farther than `radius`, ascending.
    pub fn within(&self, spot: Spot, radius: f32) -> impl Iterator<Item = usize> {
        self.runs(spot.layer, spot.at, spot.at, radius)
            .flatten()
            .filter(move |&slot| {
                radius >= 0.0 && self.points[slot].distance_squared(spot.at) <= radius * radius
            })
    }

    /// Ascending runs of slots that hold at least everybody within `margin` of a box.
    #[inline(always)]
    pub(super) fn runs(
        &self,
        layer: u32,
        low: Vec2,
        high: Vec2,
        margin: f32,
    ) -> impl Iterator<Item = Range<usize>> {
        // Rounding must not hide somebody whose computed distance is just in range.
        let margin = margin * 1.001 + 1e-6;
        let [west, south] = column_and_row(low - margin);
        let [east, north] = column_and_row(high + margin);
        let first = self
            .strips
            .partition_point(|strip| (strip.layer, strip.row) < (layer, south));
        self.strips[first..]
            .iter()
            .take_while(move |strip| (strip.layer, strip.row) <= (layer, north))
            .map(move |strip| {
                let columns = &self.columns[strip.slots.clone()];
                let start = columns.partition_point(|&column| column < west);
                let end = columns.partition_point(|&column| column <= east);
                strip.slots.start + start..strip.slots.start + end
            })
    }

    /// The index of the strip that holds a slot.
    pub(super) fn strip_of(&self, slot: usize) -> usize {
        self.strips.partition_point(|strip| strip.slots.end <= slot)
    }
}

/// Never decreases as a coordinate grows, which is all that searches rely on.
#[inline(always)]
fn column_and_row(at: Vec2) -> [u32; 2] {
    const MIDDLE: f64 = (1u32 << 31) as f64;
    [
        (f64::from(at.x) / COLUMN_METRES + MIDDLE) as u32,
        (f64::from(at.y) / STRIP_METRES + MIDDLE) as u32,
    ]
}

const COLUMN: usize = 0;
const ROW: usize = 1;
const LAYER: usize = 2;

#[derive(Clone, Copy, Default)]
struct Entry {
    cell: [u32; 3],
    index: u32,
}

/// A radix sort whose digits are sized to the crowd, so that its tables are too.
#[derive(Default)]
struct Sorter {
    entries: Vec<Entry>,
    spare: Vec<Entry>,
    starts: Vec<u32>,
}

impl Sorter {
    fn sort(&mut self, spots: &[Spot]) -> &[Entry] {
        let (mut least, mut most) = ([u32::MAX; 3], [0; 3]);
        self.entries.clear();
        self.entries
            .extend(spots.iter().enumerate().map(|(index, spot)| {
                let [column, row] = column_and_row(spot.at);
                let cell = [column, row, spot.layer];
                least = std::array::from_fn(|axis| least[axis].min(cell[axis]));
                most = std::array::from_fn(|axis| most[axis].max(cell[axis]));
                Entry {
                    cell,
                    index: index as u32,
                }
            }));
        self.spare.resize(spots.len(), Entry::default());
        self.sort_along::<COLUMN>(least[COLUMN], most[COLUMN]);
        self.sort_along::<ROW>(least[ROW], most[ROW]);
        self.sort_along::<LAYER>(least[LAYER], most[LAYER]);
        &self.entries
    }

    fn sort_along<const AXIS: usize>(&mut self, least: u32, most: u32) {
        let spread = most.saturating_sub(least);
        let digit_bits = self.entries.len().clamp(1 << 4, 1 << 15).ilog2() + 1;
        let mask = (1 << digit_bits) - 1;
        for shift in (0..u32::BITS - spread.leading_zeros()).step_by(digit_bits as usize) {
            let digits = (spread >> shift).min(mask) as usize + 1;
            self.count_and_place(digits, |entry| {
                ((entry.cell[AXIS] - least) >> shift & mask) as usize
            });
        }
    }

    /// One stable counting sort.
    fn count_and_place(&mut self, digits: usize, digit: impl Fn(&Entry) -> usize) {
        self.starts.clear();
        self.starts.resize(digits, 0);
        let (starts, sorted) = (&mut self.starts[..], &mut self.spare[..]);
        for entry in &self.entries {
            starts[digit(entry)] += 1;
        }
        let mut total = 0;
        for start in starts.iter_mut() {
            total += std::mem::replace(start, total);
        }
        for entry in &self.entries {
            let next = &mut starts[digit(entry)];
            sorted[*next as usize] = *entry;
            *next += 1;
        }
        std::mem::swap(&mut self.entries, &mut self.spare);
    }
}
