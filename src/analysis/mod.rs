//! What is learnt from runs: measures, expectations, recordings, studies and reports.

mod digest;
pub(crate) mod expect;
mod hazards;
mod measure;
mod parallel;
pub(crate) mod recording;
pub(crate) mod report;
mod run;
mod sketch;
mod spreadsheet;
mod statistics;
pub(crate) mod study;
pub(crate) mod trajectory;

pub use run::{RunError, RunOptions, run};
