//! A real-time crowd simulator whose people have personalities and emotions.
//!
//! Load a [`Scene`], and play it with a [`Simulation`] or, for its results alone, with [`run`].
//!
//! | to | use |
//! |---|---|
//! | load a scene, or a variant of it | [`Scene::load`] with [`LoadOptions`], or [`Scene::from_ron`] |
//! | get what `throng run --json` prints | [`run`] with [`RunOptions`], which gives [`Figures`] |
//! | step, watch and interfere | [`Simulation`], its [`Frame`] and [`Summary`], and [`Intervention`] |
//! | see what became of each person | [`Simulation::accounts`], which gives each one's [`Account`] |
//! | rewind | [`Simulation::snapshot`] and [`Simulation::restore`] |
//! | add a behaviour | [`Simulation::with_plugins`] and [`BehaviourApp`], with [`People::propose`], a [`Goal`] and a [`Priority`] |
//! | add other rules | systems in a [`Stage`] of [`Step`], which use [`People`] and [`Clock`], and keep state through [`SnapshotApp`] |
//!
//! Lengths are in metres and times in seconds, with x east and y north. Vectors and plugins are
//! those of Bevy 0.19. The same scene, seed and interventions give the same results within one
//! version. A new version may change them, and may add fields and variants to the types here.
//!
//! The `window` feature is on by default. Without it, no graphics crate is built.

#![warn(missing_docs)]

pub mod cli;
#[doc(hidden)]
pub mod internals;
mod shipped;
#[cfg(feature = "window")]
mod viewer;

pub use throng_analysis::{RunError, RunOptions, run};
pub use throng_document::SceneError;
pub use throng_model::Figures;
pub use throng_model::account::{Account, Cause, Exposure, Rset, Safety};
pub use throng_model::air::Air;
pub use throng_model::emotion::{Emotion, Emotions};
pub use throng_model::frame::{Frame, PersonId, PersonView, Posture};
pub use throng_model::intervention::Intervention;
pub use throng_model::random::{Digest, Stream};
pub use throng_model::shape::{Point, Shape};
pub use throng_model::summary::{Departure, ExitTally, Summary, Tally};
pub use throng_model::tenability::{Criteria, Criterion, Margin, MarginMap, Unknown};
pub use throng_scene::Scene;
pub use throng_scene::text::LoadOptions;
pub use throng_sim::{
    Applied, BehaviourApp, Clock, Goal, Inspection, People, Priority, Refusal, Simulation,
    Snapshot, SnapshotApp, Somebody, Stage, Step,
};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/architecture.md")]
struct Architecture;
