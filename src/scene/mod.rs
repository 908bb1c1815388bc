//! The scene format: its types, and reading, checking and saving it.

pub(crate) mod building;
mod checked;
pub(crate) mod checker;
pub(crate) mod claim;
pub(crate) mod discomfort;
pub(crate) mod door;
pub(crate) mod drill;
#[cfg(any(feature = "window", test))]
pub(crate) mod edit;
mod emergency;
pub(crate) mod event;
pub(crate) mod exit;
pub(crate) mod expect;
mod fds;
pub(crate) mod file;
pub(crate) mod fire;
pub(crate) mod floor;
pub(crate) mod goal;
pub(crate) mod group;
mod load;
pub(crate) mod measure;
pub(crate) mod mind;
pub(crate) mod names;
pub(crate) mod navigation;
mod personality;
pub(crate) mod picture;
pub(crate) mod placement;
pub(crate) mod plan;
mod reach;
#[cfg(test)]
mod reference;
pub(crate) mod repeat;
mod response;
pub(crate) mod shape;
pub(crate) mod shipped;
pub(crate) mod sign;
pub(crate) mod stair;
pub(crate) mod terrain;
pub(crate) mod text;
pub(crate) mod timing;
pub(crate) mod town;
pub(crate) mod vehicle;
pub(crate) mod venue;
pub(crate) mod waypoint;
pub(crate) mod wkt;
pub(crate) mod zone;

pub use checked::Scene;
