//! Trajectory files: writing text and CSV, and reading them for measuring.

mod cells;
mod read;
mod remarks;
mod tracks;
mod write;

use std::path::Path;

use super::recording::{self, is_sqlite};
use crate::model::files::{FileError, read_text};
pub(super) use tracks::Row;
pub(crate) use tracks::{Tracks, Unit};
pub(super) use write::TrajectoryWriter;

/// Reads trajectory text, CSV, or SQLite in JuPedSim's format.
pub(crate) fn read(path: &Path) -> Result<Tracks, FileError> {
    let tracks = match is_sqlite(path) {
        true => recording::read_tracks(path),
        false => read::parse(&read_text(path)?),
    };
    tracks.and_then(Tracks::checked).map_err(|cause| FileError::reading(path, cause))
}
