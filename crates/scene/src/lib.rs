//! The scene format: its types, and reading, checking and saving it.

pub mod assistance;
pub mod atrium;
pub mod building;
mod checked;
pub mod checker;
pub mod claim;
pub mod discomfort;
pub mod door;
pub mod drill;
mod emergency;
pub mod event;
pub mod exit;
pub mod expect;
pub mod fabric;
mod fds;
pub mod file;
pub mod fire;
pub mod floor;
pub mod flow;
pub mod goal;
pub mod group;
pub mod level;
pub mod lift;
mod load;
pub mod measure;
pub mod mind;
pub mod names;
pub mod navigation;
pub mod origin;
mod personality;
pub mod picture;
pub mod placement;
pub mod plan;
pub mod probe;
pub mod reach;
#[cfg(test)]
mod reference;
pub mod repeat;
mod response;
pub mod shape;
pub mod shipped;
pub mod sign;
pub mod sprinkler;
pub mod stair;
pub mod terrain;
pub mod text;
pub mod timing;
pub mod town;
pub mod vehicle;
pub mod venue;
pub mod waypoint;
pub mod window;
pub mod wkt;
pub mod zone;

pub use checked::Scene;

/// Differs between builds of this crate from different sources.
pub const FINGERPRINT: u64 = throng_fingerprint::of_sources!();
