//! What the benchmarks and tests reach into. None of it is public API, and any version may change it.

pub use crate::analysis::memory::{fractal_dimension, hurst, shuffled_hurst};
pub use crate::geometry::nearest::{Grid, Neighbours, Reach, Spot};
pub use crate::geometry::orca::{Disc, Wish, avoid};
pub use crate::geometry::simd::Instructions;
pub use crate::model::random::Stream;
pub use crate::scene::town::generate as generate_town;
pub use crate::sim::navigation::aesthetic::{Tiles, turns};
pub use crate::sim::navigation::trips::{Habits, Landscape, Network, Wish as TripWish};

/// The edges of each floor's walkable area, straight from its shapes and not from the mesh.
pub fn floor_edges(scene: &crate::Scene) -> Vec<Vec<[bevy::math::DVec2; 2]>> {
    let floors = scene.plan.floors.iter();
    floors.map(|floor| floor.walkable.edges().map(|edge| [edge.a, edge.b]).collect()).collect()
}
#[cfg(feature = "window")]
pub use crate::viewer::benchmark::Parade;

/// The path and the range of every parameter.
pub fn parameter_ranges() -> Vec<(String, std::ops::RangeInclusive<f32>)> {
    let knobs = crate::model::parameters::Parameters::default().list().into_iter();
    knobs.map(|(knob, _)| (knob.path(), knob.range)).collect()
}
