//! Plain data that all layers share.

pub(crate) mod air;
pub(crate) mod behaviour;
pub(crate) mod distribution;
pub(crate) mod emotion;
mod figures;
pub(crate) mod files;
pub(crate) mod frame;
pub(crate) mod fuel;
pub(crate) mod intervention;
pub(crate) mod parameters;
pub(crate) mod personality;
pub(crate) mod population;
pub(crate) mod prop;
pub(crate) mod random;
pub(crate) mod shape;
pub(crate) mod summary;
pub(crate) mod town;

pub use figures::Figures;
