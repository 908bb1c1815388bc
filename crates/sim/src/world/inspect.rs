//! What is told of one person who is asked about.

use glam::Vec2;
use throng_geometry::orca::HalfPlane;
use throng_model::emotion::PerEmotion;

/// Points are in the simulation's coordinates.
#[derive(Clone, Debug, Default)]
pub struct Inspection {
    /// Short labelled facts, such as ("Bound for", "north exit").
    pub facts: Vec<(&'static str, String)>,
    /// The way ahead, as surfaces and points, from where they stand.
    pub route: Vec<(u32, Vec2)>,
    /// Their preferred velocity in the last beat, and the limits on it.
    pub preferred: Vec2,
    pub half_planes: Vec<HalfPlane>,
    /// The level at which each emotion shows.
    pub thresholds: PerEmotion<f32>,
    /// Their last decisions and changes of mood, oldest first, each with its time.
    pub reasons: Vec<(f32, String)>,
}
