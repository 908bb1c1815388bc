//! A real-time crowd simulator whose people have personalities and emotions.

mod analysis;
pub mod cli;
mod geometry;
mod import;
mod model;
mod scene;
mod sim;
#[cfg(feature = "window")]
mod viewer;
