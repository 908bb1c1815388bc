//! What the benchmarks reach into. None of it is public API, and any version may change it.

pub use crate::geometry::nearest::{Grid, Neighbours, Reach, Spot};
pub use crate::geometry::orca::{Disc, Wish, avoid};
pub use crate::geometry::simd::Instructions;
