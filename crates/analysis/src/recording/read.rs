//! Opening a recording: its frames, its scene and what was done in it.

use std::io::Read;
use std::path::{Path, PathBuf};

use flate2::read::ZlibDecoder;
use glam::Vec2;
use rusqlite::{Connection, OptionalExtension, Params, Row};
use throng_model::Figures;
use throng_model::account::Account;
use throng_model::emotion::{Emotions, Pair};
use throng_model::files::FileError;
use throng_model::frame::{Frame, PersonId, PersonView, Posture};
use throng_model::summary::Departure;
use throng_scene::checker::LATEST;

use super::{Act, FORMAT, Fallible, connect, frame_rate, position};
use crate::format_1;
use crate::hazards::Hazards;
use crate::sketch::Sketch;
use crate::standing::Standing;

const MAX_UNPACKED_BYTES: u64 = 256 << 20;

/// A recording made by this version or an earlier one. Frames are read as they are asked for.
pub struct Recording {
    path: PathBuf,
    connection: Connection,
    frame_query: String,
    pub(super) format: u32,
    /// Of the program that made it.
    pub version: String,
    /// Only this build is sure to repeat the run from its scene.
    pub build: Option<String>,
    /// The scene's text, with its seed, variant and changes applied.
    pub scene: String,
    pub sketch: Sketch,
    pub fps: f64,
    /// Frames count from 0 up to this.
    pub frames: u32,
    /// False if the run was killed, or is still going.
    pub finished: bool,
    /// As `run --json` printed them.
    pub results: Figures,
    pub acts: Vec<Act>,
}

fn all<T>(
    connection: &Connection,
    query: &str,
    with: impl Params,
    read: impl FnMut(&Row) -> rusqlite::Result<T>,
) -> Fallible<Vec<T>> {
    Ok(connection.prepare_cached(query)?.query_map(with, read)?.collect::<Result<_, _>>()?)
}

/// Selects everybody in one frame. A pair that was added after the recording was made reads as 0.
fn frame_query(connection: &Connection) -> Fallible<String> {
    let mut pairs = Vec::new();
    for pair in Pair::ALL {
        // A recording without one of the first three is damaged, and the query must fail.
        let is_expected = matches!(pair, Pair::Happiness | Pair::Stress | Pair::Anger)
            || connection.column_exists(None, "throng_states", pair.name())?;
        pairs.push(if is_expected { pair.name() } else { "0.0" });
    }
    let of_format_2 = match connection.column_exists(None, "throng_states", "load")? {
        true => "load, held_up, in_lift, escorts, catches_from, catches",
        false => "0.0, 0, 0, NULL, NULL, NULL",
    };
    Ok(format!(
        "SELECT id, group_index, personality_index, stature, pos_x, pos_y, ori_x, ori_y, surface, pos_z,
            vel_x, vel_y, radius, emotions, dose, posture, {of_format_2}, {}
        FROM trajectory_data JOIN throng_states USING (frame, id) JOIN throng_people USING (id)
        WHERE frame = ? ORDER BY id",
        pairs.join(", ")
    ))
}

impl Recording {
    pub fn open(path: &Path) -> Result<Self, FileError> {
        Self::read(path).map_err(|cause| FileError::reading(path, cause))
    }

    fn read(path: &Path) -> Fallible<Self> {
        let connection = connect(path)?;
        if !connection.table_exists(None, "throng_metadata")? {
            return Err("it is not a recording made by Throng".into());
        }
        let optional = |key: &str| -> rusqlite::Result<Option<String>> {
            connection
                .query_row("SELECT value FROM throng_metadata WHERE key = ?", [key], |row| {
                    row.get(0)
                })
                .optional()
        };
        let text = |key: &str| -> Fallible<String> {
            Ok(optional(key)?.ok_or(format!("its `{key}` is missing"))?)
        };
        let format = text("format")?;
        let Some(format) = format.parse().ok().filter(|format| (1..=FORMAT).contains(format))
        else {
            return Err(format!("it has format {format}, and this program reads format {FORMAT}; a newer Throng is needed").into());
        };
        let act = |row: &Row| {
            let step = row.get::<_, Option<i64>>(1)?.map(|step| step as u64);
            Ok(Act { time: row.get(0)?, step, written: row.get(2)?, description: row.get(3)? })
        };
        let query = "SELECT count(*), coalesce(max(frame) + 1, 0) FROM frame_data";
        let (frames, numbered): (u32, u32) =
            connection.query_row(query, [], |row| row.try_into())?;
        if frames != numbered {
            return Err(format!("it has {frames} of its {numbered} frames").into());
        }
        let mut results: Figures = serde_json::from_str(&text("results")?)?;
        results.number(&["people"]).ok_or("its results have no head count")?;
        if format == 1 {
            format_1::add_counts(&mut results);
        }
        let recording = Self {
            format,
            path: path.into(),
            frame_query: frame_query(&connection)?,
            version: text("version")?,
            build: optional("build")?,
            scene: text("scene")?,
            sketch: serde_json::from_str(&text("sketch")?)?,
            fps: frame_rate(&connection)?,
            frames,
            finished: optional("finished")?.is_some(),
            results,
            acts: all(&connection, "SELECT * FROM throng_interventions ORDER BY rowid", [], act)?,
            connection,
        };
        match f64::from(recording.frames.saturating_sub(1)) / recording.fps <= LATEST {
            true => Ok(recording),
            false => Err(format!("it lasts longer than {LATEST} s").into()),
        }
    }

    fn failed(&self, cause: impl ToString) -> FileError {
        FileError::reading(&self.path, cause)
    }

    pub fn frame(&self, index: u32) -> Result<Frame, FileError> {
        let person = |row: &Row| {
            let posture =
                row.get::<_, Option<String>>(15)?.and_then(|word| ron::from_str(&word).ok());
            let caught =
                row.get::<_, Option<String>>(21)?.and_then(|word| ron::from_str(&word).ok());
            let mut values = [0.0; Pair::COUNT];
            for (column, value) in (22..).zip(&mut values) {
                *value = row.get(column)?;
            }
            Ok(PersonView {
                id: PersonId(row.get(0)?),
                group: row.get(1)?,
                personality: row.get(2)?,
                stature: row.get(3)?,
                position: position(row, 4)?,
                heading: Vec2::new(row.get(6)?, row.get(7)?),
                surface: row.get(8)?,
                height: row.get(9)?,
                velocity: Vec2::new(row.get(10)?, row.get(11)?),
                radius: row.get(12)?,
                emotions: Emotions::from_parts(values, row.get(13)?),
                dose: row.get(14)?,
                posture: posture.unwrap_or(Posture::Upright),
                load: row.get(16)?,
                is_held_up: row.get(17)?,
                is_in_lift: row.get(18)?,
                escorts: row.get::<_, Option<u32>>(19)?.map(PersonId),
                catching: row.get::<_, Option<u32>>(20)?.map(PersonId).zip(caught),
            })
        };
        let people = all(&self.connection, &self.frame_query, [index], person)
            .map_err(|cause| self.failed(cause))?;
        Ok(Frame { time: f64::from(index) / self.fps, people })
    }

    /// In order of time.
    pub fn departures(&self) -> Result<Vec<Departure>, FileError> {
        let query = "
            SELECT id, coalesce(group_index, 0), coalesce(personality_index, 0), exit_index, time, pos_x, pos_y
            FROM throng_departures LEFT JOIN throng_people USING (id) ORDER BY time, id";
        let departure = |row: &Row| {
            Ok(Departure {
                id: PersonId(row.get(0)?),
                group: row.get(1)?,
                personality: row.get(2)?,
                exit: row.get(3)?,
                time: row.get(4)?,
                position: position(row, 5)?,
            })
        };
        all(&self.connection, query, [], departure).map_err(|cause| self.failed(cause))
    }

    /// Somebody's decisions and changes of mood up to a time, oldest first. Format 1 has none.
    pub fn reasons(&self, id: PersonId, until: f64) -> Result<Vec<(f32, String)>, FileError> {
        if self.format == 1 {
            return Ok(Vec::new());
        }
        let query =
            "SELECT time, reason FROM throng_reasons WHERE id = ? AND time <= ? ORDER BY rowid";
        all(&self.connection, query, (id.0, until), |row| row.try_into())
            .map_err(|cause| self.failed(cause))
    }

    /// In order of id. Format 1 has none.
    pub fn accounts(&self) -> Result<Vec<Account>, FileError> {
        let read = || -> Fallible<_> {
            let query = "SELECT account FROM throng_accounts ORDER BY id";
            let texts = all(&self.connection, query, [], |row| row.get::<_, String>(0))?;
            Ok(texts.iter().map(|text| serde_json::from_str(text)).collect::<Result<_, _>>()?)
        };
        if self.format == 1 { Ok(Vec::new()) } else { read().map_err(|cause| self.failed(cause)) }
    }

    pub(super) fn standing(&self) -> Result<Standing, FileError> {
        let read = || -> Fallible<_> {
            let query = "SELECT value FROM throng_metadata WHERE key = 'margins'";
            let text = all(&self.connection, query, [], |row| row.get::<_, String>(0))?.pop();
            Ok(serde_json::from_str(text.as_deref().unwrap_or("[]"))?)
        };
        Ok(Standing {
            results: self.results.clone(),
            departures: self.departures()?,
            accounts: self.accounts()?,
            margins: read().map_err(|cause| self.failed(cause))?,
            acts: self.acts.clone(),
        })
    }

    /// The flames and smoke at a second, to draw. `origin` is that of the simulation's coordinates.
    pub fn shown(
        &self,
        second: u32,
        origin: glam::DVec2,
    ) -> Result<crate::hazards::Shown, FileError> {
        Ok(self.hazards(second)?.shown(origin))
    }

    pub fn hazards(&self, second: u32) -> Result<Hazards, FileError> {
        let read = || -> Fallible<_> {
            let query = "SELECT hazards FROM throng_hazards WHERE second = ?";
            let Some(packed) =
                all(&self.connection, query, [second], |row| row.get::<_, Vec<u8>>(0))?.pop()
            else {
                return Ok(Hazards::default());
            };
            let mut json = Vec::new();
            ZlibDecoder::new(&packed[..]).take(MAX_UNPACKED_BYTES).read_to_end(&mut json)?;
            Ok(serde_json::from_slice(&json)?)
        };
        read().map_err(|cause| self.failed(cause))
    }
}
