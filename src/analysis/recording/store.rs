//! An SQLite file in JuPedSim's format, version 2, written so that a killed run leaves it readable.

use std::fs;
use std::path::{Path, PathBuf};

use rusqlite::{Connection, params};

use crate::analysis::sketch::strip;
use crate::geometry::{Region, Ring};
use crate::model::files::{FileError, StagedFile, write_atomically};
use crate::model::frame::Frame;

const TABLES: &str = "
    CREATE TABLE trajectory_data (frame INTEGER NOT NULL, id INTEGER NOT NULL,
        pos_x REAL NOT NULL, pos_y REAL NOT NULL, ori_x REAL NOT NULL, ori_y REAL NOT NULL);
    CREATE INDEX frame_id_idx ON trajectory_data (frame, id);
    CREATE TABLE metadata (key TEXT NOT NULL PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE geometry (hash INTEGER NOT NULL PRIMARY KEY, wkt TEXT NOT NULL);
    CREATE TABLE frame_data (frame INTEGER NOT NULL PRIMARY KEY, geometry_hash INTEGER NOT NULL);";

/// Parts of a plan that do not touch are joined by strips this wide, in metres.
const BRIDGE: f64 = 0.01;

/// A transaction is always open.
pub(super) struct Store {
    pub connection: Connection,
    destination: PathBuf,
    /// The destination itself, unless that holds an earlier file.
    working: PathBuf,
}

/// Removes SQLite's side files, which would otherwise be replayed into a new file of that name.
fn remove_side_files(path: &Path) {
    for ending in ["-wal", "-shm", "-journal"] {
        let mut name = path.as_os_str().to_owned();
        name.push(ending);
        // There is usually none.
        let _ = fs::remove_file(name);
    }
}

impl Store {
    pub(super) fn create(path: &Path, walkable: &Region, fps: f64) -> Result<Self, FileError> {
        // This refuses folders, read-only files and missing folders before the run starts.
        drop(StagedFile::new(path)?);
        let destination = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let working = match fs::metadata(path).is_ok_and(|earlier| earlier.len() > 0) {
            true => destination.with_extension("partial.sqlite"),
            false => destination.clone(),
        };
        write_atomically(&working, [])?;
        remove_side_files(&working);
        let open = || -> rusqlite::Result<_> {
            let connection = Connection::open(super::plain_path(&working))?;
            connection
                .execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; BEGIN")?;
            connection.execute_batch(TABLES)?;
            let (low, high) = walkable.bounds().unwrap_or_default();
            for (key, value) in [
                ("version", 2.0),
                ("fps", fps),
                ("xmin", low.x),
                ("xmax", high.x),
                ("ymin", low.y),
                ("ymax", high.y),
            ] {
                connection
                    .execute("INSERT INTO metadata VALUES (?, ?)", [key, &value.to_string()])?;
            }
            connection.execute("INSERT INTO geometry VALUES (1, ?)", [one_polygon(walkable)])?;
            Ok(connection)
        };
        let connection = open().map_err(|cause| FileError::writing(path, cause))?;
        Ok(Self { connection, destination, working })
    }

    pub(super) fn failed(&self, cause: impl ToString) -> FileError {
        FileError::writing(&self.destination, cause)
    }

    pub(super) fn write(&self, index: u32, frame: &Frame) -> rusqlite::Result<()> {
        let mut insert = self
            .connection
            .prepare_cached("INSERT INTO trajectory_data VALUES (?, ?, ?, ?, ?, ?)")?;
        for person in &frame.people {
            let (at, facing) = (person.position, person.heading);
            insert.execute(params![index, person.id.0, at.x, at.y, facing.x, facing.y])?;
        }
        self.connection
            .prepare_cached("INSERT INTO frame_data VALUES (?, 1)")?
            .execute([index])
            .map(drop)
    }

    /// Makes all that is written so far survive, in the one file. Call it between frames only.
    pub(super) fn commit(&self) -> rusqlite::Result<()> {
        self.connection.execute_batch("COMMIT; PRAGMA wal_checkpoint(PASSIVE); BEGIN")
    }

    pub(super) fn finish(self) -> Result<(), FileError> {
        let Self { connection, destination, working } = self;
        let failed = |cause: &dyn ToString| FileError::writing(&destination, cause.to_string());
        connection.execute_batch("COMMIT").map_err(|cause| failed(&cause))?;
        // Lets it open on read-only media. It fails, harmlessly, while another program is reading.
        let _ = connection.execute_batch("PRAGMA journal_mode = DELETE");
        connection.close().map_err(|(_, cause)| failed(&cause))?;
        if working != destination {
            fs::rename(&working, &destination).map_err(|cause| failed(&cause))?;
            remove_side_files(&destination);
        }
        Ok(())
    }
}

/// The well-known text of one connected polygon, which is all that PedPy takes.
fn one_polygon(walkable: &Region) -> String {
    let outlines: Vec<_> = walkable.polygons().iter().map(|polygon| &polygon[0]).collect();
    let bridges = (1..outlines.len()).filter_map(|index| {
        let from = outlines[index][0];
        let earlier = walkable.polygons()[..index].iter().flatten().flatten();
        let to =
            earlier.min_by(|a, b| a.distance_squared(from).total_cmp(&b.distance_squared(from)))?;
        Some(vec![strip(from, *to, BRIDGE)])
    });
    let joined = Region::new(walkable.polygons().iter().cloned().chain(bridges));
    let size = |polygon: &&Vec<Ring>| {
        ordered_float::OrderedFloat(Region::from_ring(polygon[0].clone()).area())
    };
    let ring = |ring: &Ring| {
        let corners: Vec<_> =
            ring.iter().chain(ring.first()).map(|at| format!("{} {}", at.x, at.y)).collect();
        format!("({})", corners.join(", "))
    };
    let rings: Vec<_> =
        joined.polygons().iter().max_by_key(size).into_iter().flatten().map(ring).collect();
    format!("POLYGON ({})", rings.join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::wkt;

    #[test]
    fn rooms_that_do_not_touch_become_one_polygon_of_nearly_their_area() {
        let rooms = [0.0, 5.0, 20.0].map(|x| Region::rect(x, 0.0, x + 4.0, 4.0));
        let polygons = wkt::read(&one_polygon(&Region::union(&rooms))).unwrap().polygons;
        assert_eq!(polygons.len(), 1);
        assert!((Region::new(polygons).area() - 48.0).abs() < 0.2);
    }
}
