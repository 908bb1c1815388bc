//! A real-time crowd simulator whose people have personalities and emotions.
//!
//! Load a [`Scene`], and play it with a [`Simulation`] or, for its results alone, with [`run`].
//!
//! | to | use |
//! |---|---|
//! | load a scene, or a variant of it | [`Scene::load`] with [`LoadOptions`], or [`Scene::from_ron`] |
//! | get what `throng run --json` prints | [`run`] with [`RunOptions`], which gives [`Figures`] |
//! | step, watch and interfere | [`Simulation`], its [`Frame`] and [`Summary`], and [`Intervention`] |
//! | rewind | [`Simulation::snapshot`] and [`Simulation::restore`] |
//! | add rules of your own | [`Simulation::with_plugins`]: systems in a [`Stage`] of [`Step`] use [`People`] and [`Clock`], and keep state through [`SnapshotApp`] |
//!
//! Lengths are in metres and times in seconds, with x east and y north. Vectors and plugins are
//! those of Bevy 0.19. The same scene, seed and interventions give the same results within one
//! version, and a new version may change them.
//!
//! The `window` feature is on by default. Without it, no graphics crate is built.

#![cfg_attr(
    not(feature = "window"),
    allow(
        dead_code,
        unused_imports,
        reason = "the full build finds what not even the window uses"
    )
)]

mod analysis;
pub mod cli;
mod geometry;
mod import;
#[doc(hidden)]
pub mod internals;
mod model;
mod scene;
mod sim;
#[cfg(test)]
mod testing;
#[cfg(feature = "window")]
mod viewer;

pub use analysis::{RunError, RunOptions, run};
pub use model::Figures;
pub use model::air::Air;
pub use model::emotion::{Emotion, Emotions};
pub use model::frame::{Frame, PersonId, PersonView, Posture};
pub use model::intervention::Intervention;
pub use model::random::{Digest, Stream};
pub use model::shape::{Point, Shape};
pub use model::summary::{ExitTally, Summary, Tally};
pub use scene::Scene;
pub use scene::text::{LoadOptions, SceneError};
pub use sim::{Clock, People, Refusal, Simulation, Snapshot, SnapshotApp, Somebody, Stage, Step};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
