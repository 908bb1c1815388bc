//! Plain data that all layers share.

pub(crate) mod emotion;
pub(crate) mod files;
pub(crate) mod personality;
pub(crate) mod prop;
