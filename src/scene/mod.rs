//! The scene format: its types, and reading, checking and saving it.

pub(crate) mod claim;
pub(crate) mod expect;
pub(crate) mod measure;
pub(crate) mod shipped;
pub(crate) mod text;
pub(crate) mod wkt;
