//! A real-time crowd simulator whose people have personalities and emotions.

mod analysis;
pub mod cli;
mod geometry;
mod import;
#[doc(hidden)]
pub mod internals;
mod model;
mod scene;
mod sim;
#[cfg(feature = "window")]
mod viewer;
pub use scene::text::{LoadOptions, SceneError};
pub use scene::Scene;
