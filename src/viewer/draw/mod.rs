//! From the state of a simulation to the plain data of a picture.

mod ceilings;
pub mod clusters;
pub mod colouring;
pub mod crowd;
pub mod doors;
mod drape;
pub mod fields;
mod fixtures;
mod furnishing;
mod levels;
pub mod marks;
pub mod place;
pub mod props;
mod section;
pub mod shapes;
mod site;
pub mod smoke;
mod stairs;
mod walls;

use bevy::math::Vec3;
pub use levels::{Floors, Levels};
pub use site::Site;
use throng_model::prop::Rgb;

/// How far paint lies above the floor, so that the two do not flicker.
pub const PAINT: f32 = 0.02;

/// A few words over a point in space.
#[derive(Clone)]
pub struct Label {
    pub at: Vec3,
    pub text: String,
    pub colour: Rgb,
}
