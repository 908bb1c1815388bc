//! Trajectory files: writing text and CSV, and reading them for measuring.

mod cells;
mod read;
mod remarks;
mod tracks;
mod write;

use std::path::Path;

use throng_model::files::{FileError, read_text};

use super::recording::{self, is_sqlite};
pub(super) use tracks::Row;
pub use tracks::{Tracks, Unit};
pub(super) use write::TrajectoryWriter;

/// Reads trajectory text, CSV, or SQLite in JuPedSim's format.
pub fn read(path: &Path) -> Result<Tracks, FileError> {
    let tracks = match is_sqlite(path) {
        true => recording::read_tracks(path),
        false => read::parse(&read_text(path)?),
    };
    tracks.and_then(Tracks::checked).map_err(|cause| FileError::reading(path, cause))
}
