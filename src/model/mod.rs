//! Plain data that all layers share.

pub(crate) mod files;
