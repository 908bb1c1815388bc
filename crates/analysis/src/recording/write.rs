//! Recording a run: Throng's own tables, beside JuPedSim's.

use std::path::Path;

use bevy_platform::collections::{HashMap, HashSet};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use rusqlite::{ToSql, params, params_from_iter};
use throng_geometry::Region;
use throng_model::emotion::Pair;
use throng_model::files::FileError;
use throng_model::frame::{Frame, PersonId, Posture};
use throng_scene::Scene;
use throng_sim::Simulation;

use super::store::Store;
use super::{FORMAT, Fallible};
use crate::hazards::Hazards;
use crate::run::reasons_since;
use crate::sketch::Sketch;
use crate::standing::Standing;

fn tables() -> String {
    let pairs = Pair::ALL.map(|pair| format!("{} REAL", pair.name())).join(", ");
    format!("
    CREATE TABLE throng_metadata (key TEXT NOT NULL PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE throng_people (id INTEGER PRIMARY KEY, group_index INTEGER, personality_index INTEGER, stature REAL);
    CREATE TABLE throng_states (frame INTEGER, id INTEGER, surface INTEGER, pos_z REAL, vel_x REAL, vel_y REAL,
        radius REAL, {pairs}, emotions INTEGER, dose REAL, posture TEXT,
        load REAL, held_up INTEGER, in_lift INTEGER, escorts INTEGER, catches_from INTEGER, catches TEXT,
        PRIMARY KEY (frame, id)) WITHOUT ROWID;
    CREATE TABLE throng_departures (id INTEGER, time REAL, exit_index INTEGER, pos_x REAL, pos_y REAL);
    CREATE TABLE throng_accounts (id INTEGER PRIMARY KEY, account TEXT);
    CREATE TABLE throng_interventions (time REAL, step INTEGER, intervention TEXT, description TEXT);
    CREATE TABLE throng_reasons (id INTEGER, time REAL, reason TEXT);
    CREATE INDEX throng_reasons_by_id ON throng_reasons (id);
    CREATE TABLE throng_hazards (second INTEGER PRIMARY KEY, hazards BLOB);")
}

pub struct Recorder {
    store: Store,
    known: HashSet<PersonId>,
    departures_written: usize,
    /// The last reason that was written of each person.
    reasons: HashMap<PersonId, (f32, String)>,
    /// What was news of each person when their account was last written.
    written: HashMap<PersonId, ([bool; 4], u32)>,
}

impl Recorder {
    pub fn create(
        path: &Path,
        scene: &Scene,
        sketch: &Sketch,
        fps: f64,
    ) -> Result<Self, FileError> {
        let store = Store::create(path, &Region::union(scene.plan.surfaces()), fps, true)?;
        let mut recorder = Self {
            store,
            known: HashSet::default(),
            departures_written: 0,
            reasons: HashMap::default(),
            written: HashMap::default(),
        };
        recorder.attempt(|this| {
            this.store.connection.execute_batch(&tables())?;
            this.set("format", &FORMAT.to_string())?;
            this.set("version", env!("CARGO_PKG_VERSION"))?;
            this.set("build", &crate::build())?;
            this.set("scene", &scene.to_ron()?)?;
            this.set("sketch", &serde_json::to_string(sketch)?)
        })?;
        Ok(recorder)
    }

    fn attempt(&mut self, write: impl FnOnce(&mut Self) -> Fallible<()>) -> Result<(), FileError> {
        write(self).map_err(|cause| self.store.failed(cause))
    }

    fn set(&self, key: &str, value: &str) -> Fallible<()> {
        self.store
            .connection
            .execute("REPLACE INTO throng_metadata VALUES (?, ?)", [key, value])?;
        Ok(())
    }

    /// Names a build that no program has.
    pub fn mark_unrepeatable(&mut self) -> Result<(), FileError> {
        self.attempt(|this| this.set("build", &format!("{} with a plugin", crate::build())))
    }

    pub fn write(&mut self, index: u32, frame: &Frame) -> Result<(), FileError> {
        self.attempt(|Self { store, known, .. }| {
            store.write(index, frame)?;
            let mut introduce =
                store.connection.prepare_cached("INSERT INTO throng_people VALUES (?, ?, ?, ?)")?;
            let pairs = "?, ".repeat(Pair::COUNT);
            let mut insert = store.connection.prepare_cached(&format!(
                "INSERT INTO throng_states VALUES (?, ?, ?, ?, ?, ?, ?, {pairs}?, ?, ?, ?, ?, ?, ?, ?, ?)"
            ))?;
            for person in &frame.people {
                if known.insert(person.id) {
                    introduce.execute(params![
                        person.id.0,
                        person.group,
                        person.personality,
                        person.stature
                    ])?;
                }
                let (id, velocity, felt) = (person.id.0, person.velocity, person.emotions);
                let posture =
                    (person.posture != Posture::Upright).then(|| format!("{:?}", person.posture));
                let motion = params![
                    index,
                    id,
                    person.surface,
                    person.height,
                    velocity.x,
                    velocity.y,
                    person.radius
                ];
                let values = Pair::ALL.map(|pair| &felt[pair] as &dyn ToSql);
                let (source, caught) = person.catching.unzip();
                let state = params![
                    felt.bits(),
                    person.dose,
                    posture,
                    person.load,
                    person.is_held_up,
                    person.is_in_lift,
                    person.escorts.map(|id| id.0),
                    source.map(|id| id.0),
                    caught.map(|emotion| format!("{emotion:?}"))
                ];
                insert.execute(params_from_iter(motion.iter().chain(&values).chain(state)))?;
            }
            Ok(())
        })
    }

    /// People keep only their last few reasons, so these are written as they come.
    pub fn write_reasons(
        &mut self,
        simulation: &Simulation,
        frame: &Frame,
    ) -> Result<(), FileError> {
        self.attempt(|Self { store, reasons, .. }| {
            let mut insert =
                store.connection.prepare_cached("INSERT INTO throng_reasons VALUES (?, ?, ?)")?;
            for id in frame.people.iter().map(|person| person.id) {
                for (time, reason) in reasons_since(simulation, id, reasons.get(&id)) {
                    insert.execute(params![id.0, time, reason])?;
                    reasons.insert(id, (time, reason));
                }
            }
            Ok(())
        })
    }

    pub fn write_hazards(&mut self, second: u32, hazards: &Hazards) -> Result<(), FileError> {
        self.attempt(|this| {
            if !hazards.is_empty() {
                let mut packer = ZlibEncoder::new(Vec::new(), Compression::fast());
                std::io::Write::write_all(&mut packer, &serde_json::to_vec(hazards)?)?;
                this.store.connection.execute(
                    "INSERT INTO throng_hazards VALUES (?, ?)",
                    params![second, packer.finish()?],
                )?;
            }
            Ok(())
        })
    }

    /// Saves the run so far.
    pub fn commit(&mut self, standing: &Standing) -> Result<(), FileError> {
        self.attempt(|this| {
            this.write_standing(standing)?;
            Ok(this.store.commit()?)
        })
    }

    pub fn finish(mut self, standing: &Standing) -> Result<(), FileError> {
        self.attempt(|this| {
            this.written.clear();
            this.write_standing(standing)?;
            this.set("finished", "true")
        })?;
        self.store.finish()
    }

    fn write_standing(&mut self, standing: &Standing) -> Fallible<()> {
        let Standing { results, departures, accounts, margins, acts } = standing;
        let connection = &self.store.connection;
        // Writing everyone's every second would slow a large run, so only news is written.
        let mut replace =
            connection.prepare_cached("REPLACE INTO throng_accounts VALUES (?, ?)")?;
        for one in accounts {
            let fate =
                [one.safe.is_some(), one.overcome.is_some(), one.stuck.is_some(), one.is_stranded];
            let fate = (fate, one.exposure.seconds.ceil() as u32);
            if self.written.insert(one.id, fate) != Some(fate) {
                replace.execute(params![one.id.0, serde_json::to_string(one)?])?;
            }
        }
        let mut insert =
            connection.prepare_cached("INSERT INTO throng_departures VALUES (?, ?, ?, ?, ?)")?;
        for left in &departures[std::mem::replace(&mut self.departures_written, departures.len())..]
        {
            insert.execute(params![
                left.id.0,
                left.time,
                left.exit,
                left.position.x,
                left.position.y
            ])?;
        }
        connection.execute("DELETE FROM throng_interventions", [])?;
        for act in acts {
            let row =
                params![act.time, act.step.map(|step| step as i64), act.written, act.description];
            connection.execute("INSERT INTO throng_interventions VALUES (?, ?, ?, ?)", row)?;
        }
        self.set("margins", &serde_json::to_string(margins)?)?;
        self.set("results", &serde_json::to_string(results)?)
    }
}
