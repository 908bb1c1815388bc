//! Reading and writing RON.
//!
//! Text is parsed into an outline that keeps places and comments. Bases, variants and `--set`
//! change the outline, and serde then decodes it, so that every error can point at its line.

mod build;
mod complaint;
mod decode;
mod document;
mod fault;
#[cfg(test)]
pub(crate) mod fuzz;
mod items;
mod mend;
pub(crate) mod merge;
pub(crate) mod origin;
mod outline;
pub(crate) mod parse;
mod print;
#[cfg(any(feature = "window", test))]
pub(crate) mod probe;
#[cfg(test)]
mod tests;

pub use complaint::SceneError;
pub(crate) use complaint::{Complaint, MAX_COMPLAINTS, suggest};
pub use document::LoadOptions;
pub(crate) use document::SceneText;
pub(crate) use mend::{complain_at, mend};
pub(crate) use origin::{Origin, inline_files};
pub(crate) use outline::{Kind, Node, same_name};
pub(crate) use print::{outline_of, print};
