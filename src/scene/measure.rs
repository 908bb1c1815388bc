//! Measures: lines and areas at which a run gives flow, density, speed and travel time.

use crate::geometry::{Line, Region};

/// A checked measure. Others are referred to by their place in the list.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Measure {
    pub name: String,
    pub kind: MeasureKind,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum MeasureKind {
    Line {
        floor: usize,
        line: Line,
    },
    Area {
        floor: usize,
        region: Region,
        period: Period,
    },
    Travel {
        from: usize,
        to: usize,
    },
}

/// The time over which an area is averaged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Period {
    /// From the first person's coming to the last one's going.
    InUse,
    /// While the flow over a line is steady.
    Steady(usize),
    Seconds(f64, f64),
}
