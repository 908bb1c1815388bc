//! Reading and writing RON.
//!
//! Text is parsed into an outline that keeps places and comments. Bases, variants and `--set`
//! change the outline, and serde then decodes it, so that every error can point at its line.

mod build;
mod complaint;
mod decode;
mod fault;
mod items;
mod mend;
pub mod merge;
mod outline;
pub mod parse;
mod print;
pub mod probe;
#[cfg(test)]
mod tests;
mod values;

pub use complaint::SceneError;
pub use complaint::{Complaint, MAX_COMPLAINTS, closest, suggest};
pub use mend::{complain_at, mend};
pub use outline::{Kind, Node, Spot, same_name};
pub use print::{outline_of, print};

/// Differs between builds of this crate from different sources.
pub const FINGERPRINT: u64 = throng_fingerprint::of_sources!();
