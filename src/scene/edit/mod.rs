//! Editing a scene, with no window: the document and its history, what is drawn in it, and the tools.
//!
//! All of it works on the outline, so comments survive and a new scene field needs no code here.

mod board;
mod document;
mod figures;
mod handles;
mod history;
mod inherit;
mod nodes;
mod pointing;
mod review;
mod shelf;
mod snap;
mod storeys;
#[cfg(test)]
mod tests;
pub(crate) mod things;
mod tools;
pub(crate) mod tracing;
mod values;
mod walls;
mod watch;

pub(crate) use board::Board;
pub(crate) use document::Document;
pub(crate) use figures::{Figure, Outline, Trail};
pub(crate) use handles::handles;
pub(crate) use pointing::{Grip, Pointer};
pub(crate) use review::{Review, culprit};
pub(crate) use shelf::{Shelf, Unsaved};
pub(crate) use storeys::floor_names;
pub(crate) use tools::{Gesture, RULER, TOOLS};
pub(crate) use values::{Surroundings, parameters};
pub(crate) use watch::Watch;

/// Asks the scene format about one value.
pub(crate) type Probe<'a> = super::text::probe::Probe<'a, super::file::SceneFile>;
