//! What is learnt from runs: measures, expectations, recordings, studies and reports.

pub(crate) mod expect;
pub(crate) mod measure;
mod parallel;
mod spreadsheet;
mod statistics;
pub(crate) mod trajectory;
