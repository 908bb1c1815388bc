//! Editing a scene, with no window: the document and its history, what is drawn in it, and the tools.
//!
//! All of it works on the outline, so comments survive and a new scene field needs no code here.

mod board;
mod document;
mod figures;
mod handles;
mod history;
mod inherit;
mod pointing;
mod review;
mod shelf;
mod snap;
mod storeys;
#[cfg(test)]
mod tests;
pub mod things;
mod tools;
pub mod tracing;
mod values;
mod walls;
mod watch;

pub use board::Board;
pub use document::Document;
pub use figures::{Figure, Outline, Trail};
pub use handles::handles;
pub use pointing::{Grip, Pointer};
pub use review::{Review, culprit};
pub use shelf::{Shelf, Unsaved};
pub use storeys::floor_names;
pub use tools::{Gesture, RULER, TOOLS};
pub use values::{Surroundings, parameters};
pub use watch::Watch;

/// Asks the scene format about one value.
pub type Probe<'a> = throng_document::probe::Probe<'a, throng_scene::file::SceneFile>;
