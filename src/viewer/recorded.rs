//! Recordings in the window. They play from their stored frames, whichever version made them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use miette::{IntoDiagnostic, Result, miette};
use throng_analysis::recording::{Act, Recording};
use throng_analysis::timeline::{Action, Branch, Sample};
use throng_document::same_name;
use throng_geometry::Line;
use throng_model::account::Account;
use throng_model::files::FileError;
use throng_model::frame::{Frame, PersonId, Posture};
use throng_model::intervention::Intervention;
use throng_model::summary::{Departure, Summary};
use throng_scene::Scene;
use throng_scene::door::{Door, DoorState};

use super::moment::Moment;

/// Each sample for the plots means reading a frame.
const MOST_SAMPLES: u32 = 240;

/// What it takes to run a recorded run again.
#[derive(Clone)]
pub struct Recorded {
    pub path: PathBuf,
    pub version: String,
    build: Option<String>,
    pub actions: Vec<Action>,
    /// In seconds.
    pub length: f64,
    /// At the end, unless it was cut off.
    pub state_hash: Option<String>,
}

impl Recorded {
    pub fn of(recording: &Recording, path: &Path) -> Self {
        let action = |act: &Act| Some(Action { step: act.step?, what: act.intervention()? });
        let mut actions: Vec<_> = recording.acts.iter().filter_map(action).collect();
        actions.sort_by_key(|action| action.step);
        let hash = recording.results.get(&["state_hash"]).and_then(|hash| hash.as_str());
        let last_frame = f64::from(recording.frames.saturating_sub(1)) / recording.fps;
        Self {
            path: path.into(),
            version: recording.version.clone(),
            build: recording.build.clone(),
            actions,
            length: recording
                .results
                .number(&["time"])
                .filter(|_| recording.finished)
                .unwrap_or(last_frame),
            state_hash: hash.filter(|_| recording.finished).map(String::from),
        }
    }

    /// Only the build that made a run can repeat it.
    pub fn is_repeatable(&self) -> bool {
        self.version == env!("CARGO_PKG_VERSION") && self.build == Some(throng_analysis::build())
    }
}

/// An open recording, which gives any of its moments.
pub struct Reel {
    recording: Recording,
    pub scene: Arc<Scene>,
    pub branch: Arc<Branch>,
    departures: Vec<Departure>,
    accounts: Vec<Account>,
    last_step: u64,
}

impl Reel {
    pub fn open(recorded: &Recorded, scene: Arc<Scene>) -> Result<Self> {
        let recording = Recording::open(&recorded.path).into_diagnostic()?;
        let departures = recording.departures().into_diagnostic()?;
        let accounts = recording.accounts().into_diagnostic()?;
        let reached = (recorded.length / scene.time_step).round() as u64;
        let outcome = Some(Arc::new(recording.results.clone()));
        let mut branch =
            Branch { actions: recorded.actions.clone(), reached, outcome, ..Branch::default() };
        let mut reel = Self {
            recording,
            scene,
            branch: Arc::default(),
            departures,
            accounts,
            last_step: reached,
        };
        let every = (reached / u64::from(MOST_SAMPLES)).max((1.0 / reel.scene.time_step) as u64);
        for step in (0..reached).step_by(every as usize).chain([reached]) {
            let frame = reel.frame(step)?;
            let sample = Sample::of(
                &reel.scene,
                step,
                &frame,
                &reel.summary(step, &frame),
                branch.samples.last(),
            );
            branch.samples.push(Arc::new(sample));
        }
        reel.branch = Arc::new(branch);
        Ok(reel)
    }

    pub fn moment(&self, step: u64, inspected: Option<PersonId>) -> Result<Moment> {
        let (frame, plan) = (self.frame(step)?, &self.scene.plan);
        let (props, fields) =
            self.recording.shown(frame.time as u32, plan.origin).into_diagnostic()?;
        let reasons_of = |id| Ok((id, self.recording.reasons(id, frame.time + 1e-3)?));
        let reasons =
            inspected.map(reasons_of).transpose().map_err(|error: FileError| miette!("{error}"))?;
        let mut moment = Moment {
            reasons,
            step,
            ended: step >= self.branch.reached,
            summary: self.summary(step, &frame),
            props,
            fields: Arc::new(fields),
            doors: plan.doors.clone(),
            shut_exits: plan.exits.iter().map(|exit| exit.shut).collect(),
            branches: vec![self.branch.clone()],
            frame,
            ..Moment::default()
        };
        let past = self
            .recording
            .acts
            .iter()
            .filter(|act| act.time <= step as f64 * self.scene.time_step + 1e-6);
        past.filter_map(Act::intervention).for_each(|what| self.switch(&what, &mut moment));
        Ok(moment)
    }

    fn frame(&self, step: u64) -> Result<Frame> {
        let index = (step as f64 * self.scene.time_step * self.recording.fps + 1e-6) as u32;
        let mut frame = self
            .recording
            .frame(index.min(self.recording.frames.saturating_sub(1)))
            .into_diagnostic()?;
        let (scene, surfaces) = (&self.scene, self.scene.plan.surfaces().count());
        // A damaged file could name what the scene does not have.
        frame.people.retain(|person| {
            (person.surface as usize) < surfaces
                && (person.group as usize) < scene.groups.len()
                && (person.personality as usize) < scene.personalities.len()
        });
        // Some have left since the frame was taken.
        let until = |time: f64| self.departures.partition_point(|left| left.time <= time + 1e-6);
        let gone = self
            .departures
            .get(until(frame.time)..until(step as f64 * scene.time_step))
            .unwrap_or_default();
        frame.people.retain(|person| gone.iter().all(|left| left.id != person.id));
        Ok(frame)
    }

    fn summary(&self, step: u64, frame: &Frame) -> Summary {
        let time = step as f64 * self.scene.time_step;
        let left =
            &self.departures[..self.departures.partition_point(|left| left.time <= time + 1e-6)];
        let down =
            frame.people.iter().filter(|person| person.posture == Posture::Down).count() as u64;
        let mut summary = Summary::default();
        for account in &self.accounts {
            match step >= self.last_step {
                true => summary.count(account),
                false => summary.count(&account.as_of(time + 1e-6)),
            }
        }
        // A recording may have no accounts, or be cut off before they were brought up to date.
        let out = left.len() as u64;
        (summary.safe, summary.overcome) = (summary.safe.max(out), summary.overcome.max(down));
        let mut summary =
            Summary { time, out, down, inside: frame.people.len() as u64 - down, ..summary };
        for (index, exit) in (0..).zip(&self.scene.plan.exits) {
            summary.exits.entry(exit.name.clone()).or_default().count =
                left.iter().filter(|left| left.exit == index).count() as u64;
        }
        summary
    }

    /// Sets the doors, barriers and exits as an intervention left them.
    fn switch(&self, what: &Intervention, moment: &mut Moment) {
        let (name, state) = match what {
            Intervention::Open(name) => (name, DoorState::Open),
            Intervention::Close(name) => (name, DoorState::Closed),
            Intervention::Lock(name) => (name, DoorState::Locked),
            Intervention::AddBarrier { name, from, to, floor } => {
                let line = Line::new((*from).into(), (*to).into());
                return moment.doors.push(Door::barrier(name, self.scene.names.floor(floor), line));
            }
            _ => return,
        };
        moment
            .doors
            .iter_mut()
            .filter(|door| same_name(&door.name, name))
            .for_each(|door| door.state = state);
        let exits = self.scene.plan.exits.iter().zip(&mut moment.shut_exits);
        exits
            .filter(|(exit, _)| same_name(&exit.name, name))
            .for_each(|(_, shut)| *shut = state != DoorState::Open);
    }
}
