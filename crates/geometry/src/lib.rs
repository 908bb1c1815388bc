//! Shapes, walls, triangulation and spatial search: plain functions, no ECS.

pub mod bounds;
pub mod buckets;
pub mod detail;
pub mod earth;
mod footprint;
pub mod lattice;
pub mod mesh;
pub mod nearest;
pub mod orca;
pub mod path;
mod region;
pub mod relief;
pub mod ring;
mod segment;
pub mod simd;
pub mod slips;
pub mod track;
mod triangle;

pub use footprint::Footprint;
pub use region::{Polygon, Region, self_crossing};
pub use ring::Ring;
pub use segment::{Line, Segment};
pub use triangle::Triangle;

/// Differs between builds of this crate from different sources.
pub const FINGERPRINT: u64 = throng_fingerprint::of_sources!();
