//! Comparing sets of trips, and writing them for other programs.

mod compare;
pub(crate) mod export;
mod warp;
mod wilcoxon;

pub(crate) use compare::Comparison;
