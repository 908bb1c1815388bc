//! The people of one row of one layer, from west to east.

use std::ops::Range;

/// A run this long may come from a crowded stretch, and is worth trimming.
const LONG_RUN: usize = 48;

/// A strip is cut into as many equal stretches as it has people, and each stretch has a *shortcut*:
/// how many people stand in it or west of it. So a look-up needs no search where people are spread
/// evenly, and an empty kilometre takes no memory.
pub(super) struct Strip {
    pub key: u64,
    pub slots: Range<usize>,
    west: u32,
    width: u32,
    /// Stretches to a column, times 2³².
    scale: u64,
}

impl Strip {
    /// Takes the ascending columns of at least one person, and fills in as many shortcuts.
    pub fn new(key: u64, first: usize, columns: &[u32], shortcuts: &mut [u32]) -> Self {
        let (west, people) = (columns[0], columns.len());
        let width = columns[people - 1] - west;
        let strip = Self {
            key,
            slots: first..first + people,
            west,
            width,
            scale: ((people as u64) << 32) / (u64::from(width) + 1),
        };
        shortcuts.fill(0);
        for (person, &column) in columns.iter().enumerate() {
            shortcuts[strip.stretch(column)] = person as u32 + 1;
        }
        let mut so_far = 0;
        for shortcut in shortcuts {
            so_far = so_far.max(*shortcut);
            *shortcut = so_far;
        }
        strip
    }

    /// Slots that hold at least everybody from column `west` to `east`. The tables are by slot.
    #[inline(always)]
    pub fn run(&self, west: u32, east: u32, columns: &[u32], shortcuts: &[u32]) -> Range<usize> {
        let (first, stretch) = (self.slots.start, self.stretch(west));
        let before = if stretch == 0 { 0 } else { shortcuts[first + stretch - 1] };
        let up_to = shortcuts[first + self.stretch(east)].max(before);
        let run = first + before as usize..first + up_to as usize;
        if run.len() < LONG_RUN {
            return run;
        }
        let columns = &columns[run.clone()];
        let start = columns.partition_point(|&column| column < west);
        let end = columns.partition_point(|&column| column <= east).max(start);
        run.start + start..run.start + end
    }

    #[inline(always)]
    fn stretch(&self, column: u32) -> usize {
        let offset = column.saturating_sub(self.west).min(self.width);
        ((u64::from(offset) * self.scale) >> 32) as usize
    }
}
