//! Plain data that all layers share.

pub mod account;
pub mod aid;
pub mod air;
pub mod behaviour;
pub mod distribution;
pub mod emotion;
pub mod emotion_rules;
mod figures;
pub mod files;
pub mod frame;
pub mod fuel;
pub mod intervention;
pub mod keyed;
pub mod parameters;
pub mod personality;
pub mod population;
pub mod prop;
pub mod random;
pub mod shape;
pub mod summary;
pub mod tenability;
pub mod town;

pub use figures::Figures;

/// Differs between builds of this crate from different sources.
pub const FINGERPRINT: u64 = throng_fingerprint::of_sources!();
