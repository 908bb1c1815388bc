//! The spatial sort. A large crowd is dealt into bands of whole strips, which are sorted in
//! parallel and each within the cache. Where the bands meet has no effect on the order.

use rayon::prelude::*;

use super::grid::{LayeredPoint, column_and_row};

/// The fewest people worth a band of their own, and the most that the cache holds.
const BAND: (usize, usize) = (1_024, 16_384);
/// How many people are sampled for each band, to make the bands even.
const SAMPLES: usize = 16;

const COLUMN: usize = 0;
const ROW: usize = 1;
const LAYER: usize = 2;

/// One person in the sort.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    cell: [u32; 3],
    pub index: u32,
}

impl Entry {
    #[inline(always)]
    fn new(index: usize, spot: LayeredPoint) -> Self {
        let [column, row] = column_and_row(spot.at);
        Self { cell: [column, row, spot.layer], index: index as u32 }
    }

    #[inline(always)]
    pub fn column(self) -> u32 {
        self.cell[COLUMN]
    }

    #[inline(always)]
    pub fn strip(self) -> u64 {
        strip_key(self.cell[LAYER], self.cell[ROW])
    }
}

/// Orders strips by layer, then from south to north.
#[inline(always)]
pub(super) fn strip_key(layer: u32, row: u32) -> u64 {
    u64::from(layer) << 32 | u64::from(row)
}

#[derive(Default)]
pub(super) struct Sorter {
    /// For each part of the input, its people in each band.
    piles: Vec<Vec<Vec<Entry>>>,
    bands: Vec<Vec<Entry>>,
}

impl Sorter {
    /// The bands in order, each sorted by strip, column and the rank of the index.
    pub fn sort<Rank: Fn(usize) -> u64 + Sync>(
        &mut self,
        spots: &[LayeredPoint],
        rank: Rank,
    ) -> impl Iterator<Item = &[Entry]> + use<'_, Rank> {
        let threads = rayon::current_num_threads();
        let size = spots.len().div_ceil(threads).clamp(BAND.0, BAND.1);
        let borders = borders(spots, spots.len().div_ceil(size));
        self.piles.resize_with(spots.len().div_ceil(size), Vec::new);
        let parts = self.piles.par_iter_mut().zip(spots.par_chunks(size));
        parts.enumerate().for_each(|(part, (piles, spots))| {
            deal(part * size, spots, &borders, piles);
        });
        self.bands.resize_with(borders.len() + 1, Vec::new);
        let bands = self.bands.par_iter_mut().enumerate();
        bands.for_each_init(Radix::default, |radix, (index, band)| {
            band.clear();
            for piles in &self.piles {
                band.extend_from_slice(&piles[index]);
            }
            radix.sort(band);
            for tied in band.chunk_by_mut(|a, b| a.cell == b.cell) {
                tied.sort_unstable_by_key(|entry| rank(entry.index as usize));
            }
        });
        self.bands.iter().map(|band| &band[..])
    }
}

/// The first strip of each band but the first.
fn borders(spots: &[LayeredPoint], bands: usize) -> Vec<u64> {
    let samples = bands * SAMPLES;
    let mut strips: Vec<_> = (0..samples)
        .map(|sample| Entry::new(0, spots[spots.len() * sample / samples]).strip())
        .collect();
    strips.sort_unstable();
    strips.into_iter().step_by(SAMPLES).skip(1).collect()
}

fn deal(first: usize, spots: &[LayeredPoint], borders: &[u64], piles: &mut Vec<Vec<Entry>>) {
    piles.resize_with(borders.len() + 1, Vec::new);
    piles.iter_mut().for_each(Vec::clear);
    let entries = (first..).zip(spots).map(|(index, &spot)| Entry::new(index, spot));
    if let [only] = &mut piles[..] {
        return only.extend(entries);
    }
    for entry in entries {
        piles[borders.partition_point(|&border| border <= entry.strip())].push(entry);
    }
    // As a crowd moves on, every pile could otherwise grow to the size of a whole part.
    for pile in piles {
        pile.shrink_to(4 * pile.len() + 64);
    }
}

/// A radix sort whose digits are sized to the crowd, so that its tables are too.
#[derive(Default)]
struct Radix {
    spare: Vec<Entry>,
    starts: Vec<u32>,
}

impl Radix {
    fn sort(&mut self, entries: &mut Vec<Entry>) {
        let (mut least, mut most) = ([u32::MAX; 3], [0; 3]);
        for entry in &*entries {
            for axis in [COLUMN, ROW, LAYER] {
                least[axis] = least[axis].min(entry.cell[axis]);
                most[axis] = most[axis].max(entry.cell[axis]);
            }
        }
        self.spare.resize(entries.len(), Entry::default());
        self.sort_along::<COLUMN>(entries, least[COLUMN], most[COLUMN]);
        self.sort_along::<ROW>(entries, least[ROW], most[ROW]);
        self.sort_along::<LAYER>(entries, least[LAYER], most[LAYER]);
    }

    fn sort_along<const AXIS: usize>(&mut self, entries: &mut Vec<Entry>, least: u32, most: u32) {
        let spread = most.saturating_sub(least);
        let digit_bits = entries.len().clamp(1 << 4, 1 << 15).ilog2() + 1;
        let mask = (1 << digit_bits) - 1;
        for shift in (0..u32::BITS - spread.leading_zeros()).step_by(digit_bits as usize) {
            let digits = (spread >> shift).min(mask) as usize + 1;
            self.count_and_place(entries, digits, |entry| {
                ((entry.cell[AXIS] - least) >> shift & mask) as usize
            });
        }
    }

    /// One stable counting sort.
    fn count_and_place(
        &mut self,
        entries: &mut Vec<Entry>,
        digits: usize,
        digit: impl Fn(&Entry) -> usize,
    ) {
        self.starts.clear();
        self.starts.resize(digits, 0);
        let (starts, sorted) = (&mut self.starts[..], &mut self.spare[..]);
        for entry in &*entries {
            starts[digit(entry)] += 1;
        }
        let mut total = 0;
        for start in starts.iter_mut() {
            total += std::mem::replace(start, total);
        }
        for entry in &*entries {
            let next = &mut starts[digit(entry)];
            sorted[*next as usize] = *entry;
            *next += 1;
        }
        std::mem::swap(entries, &mut self.spare);
    }
}
