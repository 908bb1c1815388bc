//! An SQLite file in JuPedSim's format, version 2, written so that a killed run leaves it readable.

use std::fs;
use std::path::{Path, PathBuf};

use rusqlite::{Connection, params};
use throng_geometry::{Line, Region, Ring, ring};
use throng_model::files::{FileError, StagedFile, write_atomically};
use throng_model::frame::Frame;
use throng_scene::wkt;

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
    working: Working,
}

/// The file that is being written. It is removed unless something has been saved in it.
struct Working {
    path: PathBuf,
    saved: bool,
}

impl Drop for Working {
    fn drop(&mut self) {
        if !self.saved {
            // The error that led here is the one to report.
            let _ = fs::remove_file(&self.path);
            remove_side_files(&self.path);
        }
    }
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

/// A free name beside `destination`. A taken one holds what an earlier run had when it was killed.
fn partial_name(destination: &Path) -> PathBuf {
    let mut name = destination.with_extension("partial.sqlite");
    let mut number = 1;
    while name.exists() {
        number += 1;
        name = destination.with_extension(format!("partial-{number}.sqlite"));
    }
    name
}

impl Store {
    /// If `in_place`, it is written under its own name from the start, unless an earlier file has that.
    pub(super) fn create(
        path: &Path,
        walkable: &Region,
        fps: f64,
        in_place: bool,
    ) -> Result<Self, FileError> {
        // This refuses folders, read-only files and missing folders before the run starts.
        drop(StagedFile::new(path)?);
        let destination = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let is_taken = fs::metadata(path).is_ok_and(|earlier| earlier.len() > 0);
        let name =
            if in_place && !is_taken { destination.clone() } else { partial_name(&destination) };
        write_atomically(&name, [])?;
        remove_side_files(&name);
        let working = Working { path: name, saved: false };
        let open = || -> rusqlite::Result<_> {
            let connection = Connection::open(super::plain_path(&working.path))?;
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
    pub(super) fn commit(&mut self) -> rusqlite::Result<()> {
        self.connection.execute_batch("COMMIT; PRAGMA wal_checkpoint(PASSIVE); BEGIN")?;
        self.working.saved = true;
        Ok(())
    }

    pub(super) fn finish(self) -> Result<(), FileError> {
        // Bound last, so that the connection closes before its file can be removed.
        let Self { mut working, destination, connection } = self;
        let failed = |cause: &dyn ToString| FileError::writing(&destination, cause.to_string());
        connection.execute_batch("COMMIT").map_err(|cause| failed(&cause))?;
        // Closing would keep quiet about a full disk, and leave the last frames in a side file.
        let all_moved = |row: &rusqlite::Row| Ok(row.get::<_, i64>(1)? == row.get::<_, i64>(2)?);
        let is_whole = connection
            .query_row("PRAGMA wal_checkpoint(PASSIVE)", [], all_moved)
            .map_err(|cause| failed(&cause))?;
        // Lets it open on read-only media. It fails, harmlessly, while another program is reading.
        let _ = connection.execute_batch("PRAGMA journal_mode = DELETE");
        connection.close().map_err(|(_, cause)| failed(&cause))?;
        working.saved = true;
        if working.path == destination {
            return Ok(());
        }
        if !is_whole {
            let kept = working.path.display();
            return Err(failed(&format!(
                "another program is reading {kept}, so it keeps that name"
            )));
        }
        fs::rename(&working.path, &destination).map_err(|cause| failed(&cause))?;
        remove_side_files(&destination);
        remove_side_files(&working.path);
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
        Some(vec![ring::around(Line::new(from, *to), BRIDGE)])
    });
    let joined = Region::new(walkable.polygons().iter().cloned().chain(bridges));
    let size = |polygon: &&Vec<Ring>| {
        ordered_float::OrderedFloat(Region::from_ring(polygon[0].clone()).area())
    };
    wkt::write(joined.polygons().iter().max_by_key(size).unwrap_or(&Vec::new()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rooms_that_do_not_touch_become_one_polygon_of_nearly_their_area() {
        let rooms = [0.0, 5.0, 20.0].map(|x| Region::rect(x, 0.0, x + 4.0, 4.0));
        let polygons = wkt::read(&one_polygon(&Region::union(&rooms))).unwrap().polygons;
        assert_eq!(polygons.len(), 1);
        assert!((Region::new(polygons).area() - 48.0).abs() < 0.2);
    }

    #[test]
    fn frames_that_a_reader_holds_back_do_not_replace_an_earlier_file() {
        let folder = tempfile::tempdir().unwrap();
        let [path, partial] = ["a.sqlite", "a.partial.sqlite"].map(|name| folder.path().join(name));
        fs::write(&path, "earlier").unwrap();
        let mut store =
            Store::create(&path, &Region::rect(0.0, 0.0, 1.0, 1.0), 10.0, true).unwrap();
        store.commit().unwrap();
        let reader = super::super::connect(&partial).unwrap();
        assert_eq!(super::super::frame_rate(&reader).unwrap(), 10.0);
        store.write(0, &Frame::default()).unwrap();
        assert!(store.finish().unwrap_err().to_string().contains("another program is reading"));
        assert_eq!(fs::read(&path).unwrap(), b"earlier");
    }
}
