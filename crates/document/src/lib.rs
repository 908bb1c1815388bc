//! Reading and writing RON.
//!
//! Text is parsed into a syntax tree that keeps places and comments. Bases, variants and `--set`
//! change the syntax tree, and serde then decodes it, so that every error can point at its line.

mod build;
mod decode;
mod diagnostic;
mod fault;
mod items;
pub mod merge;
pub mod parse;
mod print;
pub mod probe;
mod recovery;
mod syntax;
#[cfg(test)]
mod tests;
mod values;

pub use diagnostic::SceneError;
pub use diagnostic::{Diagnostic, MAX_DIAGNOSTICS, closest, suggest};
pub use print::{print, tree_of};
pub use recovery::{diagnose_at, recover};
pub use syntax::{Kind, Node, Span, same_name};

/// Differs between builds of this crate from different sources.
pub const FINGERPRINT: u64 = throng_fingerprint::of_sources!();
