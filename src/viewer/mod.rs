//! The window, and pictures taken without one.
//!
//! A `runner` steps the simulation on its own thread and hands over `Moment`s. The `panels` are
//! plain egui over those; the `stage` turns one into a plain `Picture`, which `gpu` draws.

#[cfg(feature = "stock-drawing")]
pub mod benchmark;
mod camera;
mod desk;
mod draw;
mod editor;
mod film;
mod gpu;
mod host;
mod moment;
mod palette;
mod panels;
mod probe;
mod recorded;
mod runner;
mod saving;
mod session;
mod shot;
mod source;
mod stage;
mod story;
mod studio;
mod tools;
mod window;

pub(crate) use draw::colouring::Colouring;
pub(crate) use draw::{Floors, Site};
pub(crate) use moment::Moment;
pub(crate) use palette::Palette;
pub(crate) use panels::Viewer;
pub(crate) use shot::{Shoot, shoot};
pub(crate) use source::{Source, time_named};
pub(crate) use stage::Stage;
pub(crate) use stage::look::Viewpoint;
pub(crate) use window::open;
