//! What the benchmarks and tests reach into. None of it is public API, and any version may change it.

pub use crate::analysis::memory::{fractal_dimension, hurst, shuffled_hurst};
pub use crate::geometry::nearest::{Grid, Neighbours, Reach, Spot};
pub use crate::geometry::orca::{Crowd, Disc, Wish};
pub use crate::geometry::simd::{CHUNK, Instructions};
pub use crate::model::random::Stream;
pub use crate::scene::town::generate as generate_town;
pub use crate::sim::navigation::aesthetic::{Tiles, turns};
pub use crate::sim::navigation::trips::{Habits, Landscape, Network, Wish as TripWish};

/// The walls of each floor, straight from its shapes: every edge but those where a stair ends.
pub fn floor_edges(scene: &crate::Scene) -> Vec<Vec<[bevy::math::DVec2; 2]>> {
    let ends: Vec<_> = (scene.plan.stairs.iter())
        .flat_map(|stair| stair.floors.into_iter().zip([stair.axis.a, stair.axis.b]))
        .collect();
    let walls = |(index, floor): (usize, &crate::scene::floor::Floor)| {
        let is_wall = |edge: &crate::geometry::Line| {
            ends.iter().all(|&(floor, end)| floor != index || edge.distance(end) > 0.01)
        };
        floor.walkable.edges().filter(is_wall).map(|edge| [edge.a, edge.b]).collect()
    };
    scene.plan.floors.iter().enumerate().map(walls).collect()
}

#[cfg(feature = "window")]
pub use crate::viewer::benchmark::Parade;

/// The path and the range of every parameter.
pub fn parameter_ranges() -> Vec<(String, std::ops::RangeInclusive<f32>)> {
    let knobs = crate::model::parameters::Parameters::default().list().into_iter();
    knobs.map(|(knob, _)| (knob.path(), knob.range)).collect()
}
