//! Trajectory files: writing text and CSV, and reading them for measuring.

mod cells;
mod columns;
mod foreign;
mod layout;
mod read;
mod remarks;
#[cfg(test)]
mod tests;
mod timing;
mod tracks;
mod write;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use throng_model::files::{FileError, read_text};

use super::recording::{self, is_sqlite};
pub(super) use tracks::Row;
pub use tracks::{Tracks, Unit};
pub(super) use write::TrajectoryWriter;

/// Reads trajectory text, CSV, or SQLite in JuPedSim's format.
pub fn read(path: &Path) -> Result<Tracks, FileError> {
    let failed = |cause| FileError::reading(path, cause);
    let tracks = match is_sqlite(path) {
        true => recording::read_tracks(path).map_err(failed),
        false => read_text(path).and_then(|text| read::parse(&text).map_err(failed)),
    };
    let tracks = tracks.map_err(|error| foreign_format(path).map_or(error, failed))?;
    tracks.checked().map_err(failed)
}

fn foreign_format(path: &Path) -> Option<String> {
    // Opening a pipe again would wait for a writer.
    let file = path.is_file().then(|| File::open(path))?.ok()?;
    let mut start = Vec::new();
    file.take(4096).read_to_end(&mut start).ok()?;
    foreign::refusal(&start)
}
