//! What is learnt from runs: measures, expectations, recordings, studies and reports.

mod digest;
pub(crate) mod expect;
mod hazards;
mod measure;
pub(crate) mod memory;
mod parallel;
pub(crate) mod paths;
pub(crate) mod recording;
pub(crate) mod report;
mod run;
mod sketch;
mod spreadsheet;
mod statistics;
pub(crate) mod study;
pub(crate) mod timeline;
pub(crate) mod trajectory;
pub(crate) mod trips;

pub use run::{RunError, RunOptions, run};

/// Differs between builds from different sources, even if their version is the same.
pub(crate) const BUILD: &str = env!("THRONG_BUILD");
