//! Comparing sets of trips, and writing them for other programs.

mod compare;
pub mod export;
mod warp;
mod wilcoxon;

pub use compare::Comparison;
