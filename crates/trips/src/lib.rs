//! Human-like trips through a town, after Zonta et al.
//!
//! A trip has a length but no goal. The search grows a tree along the streets, drawn by the places
//! nearby and, in the feature-based method, rewarded for keeping the shape of real tracks.

mod attraction;
mod circuit;
mod features;
mod habits;
mod landscape;
mod network;
mod queue;
mod search;
#[cfg(test)]
mod tests;

pub use features::{CELL, Features, cells};
pub use habits::Habits;
pub use landscape::Landscape;
pub use network::Network;
pub use network::NodeId;
pub use search::TripRequest;

/// Differs between builds of this crate from different sources.
pub const FINGERPRINT: u64 = throng_fingerprint::of_sources!();
