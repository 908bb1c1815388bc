//! The window, and pictures taken without one.
//!
//! A `runner` steps the simulation on its own thread and hands over `Moment`s. The `panels` are
//! plain egui over those; the `scene_view` turns one into a plain `Picture`, which `gpu` draws.

#[cfg(feature = "stock-drawing")]
pub mod benchmark;
mod beside;
mod camera;
mod debrief;
mod draw;
mod editor;
mod film;
mod gpu;
mod host;
mod lesson;
mod loader;
mod moment;
mod offscreen;
mod palette;
mod panels;
mod probe;
mod radio;
mod recorded;
mod runner;
mod saving;
mod scene_view;
mod session;
mod shot;
mod source;
mod story;
mod tools;
mod window;

pub(crate) use draw::colouring::Colouring;
pub(crate) use draw::{Floors, Site};
pub(crate) use lesson::export::publish;
pub(crate) use moment::Moment;
pub(crate) use palette::Palette;
pub(crate) use panels::Viewer;
pub(crate) use scene_view::SceneView;
pub(crate) use scene_view::look::{Quality, Viewpoint};
pub(crate) use shot::{Shoot, shoot};
pub(crate) use source::{Source, time_named};
pub(crate) use window::open;
