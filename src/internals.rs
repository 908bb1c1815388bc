//! What the benchmarks and tests reach into. None of it is public API, and any version may change it.

pub use throng_analysis::hurst::{fractal_dimension, hurst, shuffled_hurst};
pub use throng_geometry::nearest::{Grid, LayeredPoint, Neighbours, Reach};
pub use throng_geometry::orca::{Crowd, Disc, Preference};
pub use throng_geometry::simd::{CHUNK, Instructions};
pub use throng_model::random::Stream;
pub use throng_scene::town::generate as generate_town;
pub use throng_sim::aesthetic::{Tiles, turns};
pub use throng_trips::{Habits, Landscape, Network, TripRequest};

#[cfg(feature = "stock-drawing")]
pub use crate::viewer::benchmark::Parade;
