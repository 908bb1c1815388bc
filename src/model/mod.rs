//! Plain data that all layers share.

pub(crate) mod emotion;
mod figures;
pub(crate) mod files;
pub(crate) mod personality;
pub(crate) mod prop;

pub use figures::Figures;
