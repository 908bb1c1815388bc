//! Recordings: SQLite that PedPy and JuPedSim read, with Throng's own tables beside theirs.

mod read;
mod replay;
mod store;
mod write;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use glam::DVec2;
use rusqlite::types::Type;
use rusqlite::{Connection, OpenFlags};
use throng_model::intervention::Intervention;
use throng_scene::shape::FARTHEST;

use super::trajectory::{Row, Tracks, Unit};
pub use read::Recording;
pub(super) use write::Recorder;

/// The version of Throng's own tables. Every earlier one must go on opening.
const FORMAT: u32 = 2;

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

/// An intervention that took place.
#[derive(Clone, Debug, PartialEq)]
pub struct Act {
    pub time: f64,
    /// The number of steps taken before it; none if it was one of the scene's own events.
    pub step: Option<u64>,
    /// As RON, which another version may not understand.
    pub written: String,
    pub description: String,
}

impl Act {
    /// None if it is of another version, and means nothing to this one.
    pub fn intervention(&self) -> Option<Intervention> {
        ron::from_str(&self.written).ok()
    }
}

/// Whether a file has Throng's own tables, and not only JuPedSim's.
pub fn is_recording(path: &Path) -> bool {
    connect(path)
        .is_ok_and(|connection| connection.table_exists(None, "throng_metadata") == Ok(true))
}

pub(super) fn is_sqlite(path: &Path) -> bool {
    let mut start = [0; 16];
    // Reading from a pipe would use up its start.
    let read =
        path.is_file() && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
    read && start == *b"SQLite format 3\0"
}

/// Keeps SQLite from taking a name such as `:memory:` or `file:a` for anything but a file's.
fn plain_path(path: &Path) -> PathBuf {
    Path::new(".").join(path)
}

/// Opens a file for reading, which sees it as it is now even if a run is still writing it.
fn connect(path: &Path) -> Fallible<Connection> {
    File::open(path)?;
    if !is_sqlite(path) {
        return Err("it is not a recording".into());
    }
    let connection =
        Connection::open_with_flags(plain_path(path), OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    // A view could run without end, and no recording has one.
    connection.set_db_config(rusqlite::config::DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
    connection.execute_batch("BEGIN")?;
    Ok(connection)
}

fn frame_rate(connection: &Connection) -> Fallible<f64> {
    let query = "SELECT CAST(value AS REAL) FROM metadata WHERE key = 'fps'";
    match connection.query_row(query, [], |row| row.get::<_, f64>(0))? {
        fps if fps.is_finite() && fps > 0.0 => Ok(fps),
        fps => Err(format!("its frame rate is {fps}").into()),
    }
}

/// The point whose x is in this column, and whose y is in the next.
fn position(row: &rusqlite::Row, column: usize) -> rusqlite::Result<DVec2> {
    let at = DVec2::new(row.get(column)?, row.get(column + 1)?);
    if at.abs().max_element() > 2.0 * FARTHEST {
        let cause = format!("({:e}, {:e}) is not a position", at.x, at.y);
        return Err(rusqlite::Error::FromSqlConversionFailure(column, Type::Real, cause.into()));
    }
    Ok(at)
}

/// The trajectories of any file in JuPedSim's format, whichever program wrote it.
pub(super) fn read_tracks(path: &Path) -> Result<Tracks, String> {
    let read = || -> Fallible<_> {
        let connection = connect(path)?;
        let mut query =
            connection.prepare("SELECT id, frame, pos_x, pos_y FROM trajectory_data")?;
        let row = |row: &rusqlite::Row| {
            Ok(Row { id: row.get(0)?, frame: row.get(1)?, at: position(row, 2)?, z: 0.0 })
        };
        let rows = query.query_map([], row)?.collect::<Result<_, _>>()?;
        Ok(Tracks {
            fps: Some(frame_rate(&connection)?),
            unit: Some(Unit::Metres),
            rows,
            ..Tracks::default()
        })
    };
    read().map_err(|cause| cause.to_string())
}
