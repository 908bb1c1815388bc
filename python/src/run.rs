//! A simulation that Python steps, with all that has been seen of it and done to it.

use std::cell::LazyCell;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use throng_analysis::report::Report;
use throng_analysis::sketch::Sketch;
use throng_analysis::{Meter, RunOptions, Told, follow};
use throng_model::Figures;
use throng_model::files::write_atomically;
use throng_model::frame::PersonId;
use throng_scene::Scene;
use throng_sim::{Applied, Simulation, Snapshot};

use crate::failure::{Failure, Fallible};
use crate::steering::{Order, Standing, Steering, describe};
use crate::tracks::Tracks;
use crate::trails::Trails;

/// A script may give orders in every step, and a report lists no more than these.
const MOST_REPORTED: usize = 200;

/// The orders of one call.
#[derive(Clone)]
struct Given {
    /// The number of steps taken before.
    step: u64,
    time: f64,
    /// The number of interventions before.
    after: usize,
    orders: Arc<[(PersonId, Order)]>,
}

impl Given {
    fn told(&self) -> Told {
        Told { after: self.after, time: self.time, description: describe(&self.orders) }
    }
}

/// What is kept beside the simulation, and rewound with it.
#[derive(Clone, Default)]
struct Notes {
    meter: Option<Meter>,
    tracks: Option<Tracks>,
    trails: Trails,
    orders: Vec<Given>,
    stepping: Duration,
}

pub struct Run {
    pub simulation: Simulation,
    steering: Steering,
    notes: Notes,
}

pub struct Saved {
    state: Snapshot,
    standing: Standing,
    notes: Notes,
}

impl Run {
    /// With `fps`, it keeps trajectories as it goes.
    pub fn new(scene: Arc<Scene>, fps: Option<f64>) -> Self {
        let is_measured = !scene.measures.is_empty();
        let notes = Notes {
            meter: is_measured.then(|| Meter::new(&scene.measures, &Sketch::of(&scene))),
            tracks: fps.map(|fps| Tracks::new(fps, scene.time_step)),
            ..Notes::default()
        };
        let steering = Steering::default();
        let simulation = Simulation::with_plugins(scene, steering.plugin());
        let mut run = Self { simulation, steering, notes };
        run.look();
        run
    }

    pub fn step(&mut self) {
        let start = Instant::now();
        self.simulation.step();
        self.notes.stepping += start.elapsed();
        self.look();
    }

    fn look(&mut self) {
        let (simulation, notes) = (&self.simulation, &mut self.notes);
        let frame = LazyCell::new(|| simulation.frame());
        if let Some(meter) = &mut notes.meter {
            meter.observe(&frame, simulation.departures());
        }
        if let Some(tracks) = notes.tracks.as_mut().filter(|kept| kept.wants(simulation.time())) {
            tracks.take(&frame);
        }
        notes.trails.look(simulation);
    }

    /// Gives all the orders, or none.
    pub fn order(&mut self, orders: Vec<(PersonId, Order)>) -> Fallible<()> {
        let mut binding = orders.iter().filter(|(_, order)| *order != Order::Release);
        if let Some((id, _)) = binding.find(|(id, _)| self.simulation.notes(*id).is_none()) {
            return Err(Failure::Refused(format!("person {id} is not in the place")));
        }
        if !orders.is_empty() {
            self.steering.give(&orders);
            let (step, time) = (self.simulation.steps(), self.simulation.time());
            let after = self.simulation.interventions().len();
            self.notes.orders.push(Given { step, time, after, orders: orders.into() });
        }
        Ok(())
    }

    pub fn orders(&self) -> Vec<Told> {
        self.notes.orders.iter().map(Given::told).collect()
    }

    pub fn steered(&self) -> Vec<PersonId> {
        self.steering.standing().keys().copied().collect()
    }

    /// What `throng run --json` prints.
    pub fn results(&self) -> Figures {
        let mut results = self.simulation.figures();
        results.set(&["step_wall_seconds"], self.notes.stepping.as_secs_f64());
        self.notes.meter.iter().for_each(|meter| meter.report(&mut results));
        results
    }

    pub fn trails(&self) -> &Trails {
        &self.notes.trails
    }

    /// Those that were kept, if they have this rate.
    pub fn tracks(&self, fps: f64) -> Option<Tracks> {
        self.notes.tracks.as_ref().filter(|tracks| tracks.fps == fps).cloned()
    }

    /// The plan, with what has been shut. Windows and barriers are left to the layers.
    pub fn sketch(&self) -> Sketch {
        let done = self.simulation.interventions().iter();
        let mut sketch = Sketch::of(self.simulation.scene())
            .after(done.map(|applied| (applied.time, &applied.intervention)));
        let plan = &self.simulation.scene().plan;
        sketch.exits.truncate(plan.ordinary_exits().len());
        let doors = sketch.doors.into_iter().zip(&plan.doors);
        sketch.doors = doors.filter(|(_, door)| !door.low).map(|(part, _)| part).collect();
        // A report marks what was ever shut, and this only what is shut now.
        for part in sketch.exits.iter_mut().chain(&mut sketch.doors) {
            part.switched.truncate(part.switched.len() % 2);
        }
        sketch
    }

    pub fn save(&self) -> Saved {
        let standing = self.steering.standing().clone();
        Saved { state: self.simulation.snapshot(), standing, notes: self.notes.clone() }
    }

    pub fn restore(&mut self, saved: &Saved) {
        self.simulation.restore(&saved.state);
        *self.steering.standing() = saved.standing.clone();
        self.notes = saved.notes.clone();
    }

    pub fn replay(&self) -> Replay {
        let by_python = self.simulation.interventions().iter().filter(|applied| !applied.scripted);
        Replay {
            scene: self.simulation.scene().clone(),
            interventions: by_python.cloned().collect(),
            orders: self.notes.orders.clone(),
            steps: self.simulation.steps(),
        }
    }
}

/// What it takes to make a run again, for whatever was not kept of it.
pub struct Replay {
    scene: Arc<Scene>,
    interventions: Vec<Applied>,
    orders: Vec<Given>,
    steps: u64,
}

impl Replay {
    /// Does what was done before the coming step, and says whether there was such a step.
    fn prepare(
        &self,
        simulation: &mut Simulation,
        steering: &Steering,
        stop: &AtomicBool,
    ) -> Fallible<bool> {
        if stop.load(Ordering::Relaxed) {
            return Err(Failure::Refused("the run was stopped".into()));
        }
        let now = simulation.steps();
        for applied in at_step(&self.interventions, now, |applied| applied.step) {
            simulation.intervene(applied.intervention.clone())?;
        }
        at_step(&self.orders, now, |given| given.step)
            .iter()
            .for_each(|given| steering.give(&given.orders));
        Ok(now < self.steps)
    }

    pub fn tracks(&self, fps: f64, stop: &AtomicBool) -> Fallible<Tracks> {
        let mut run = Run::new(self.scene.clone(), Some(fps));
        run.notes.meter = None;
        while self.prepare(&mut run.simulation, &run.steering, stop)? {
            run.step();
        }
        Ok(run.notes.tracks.expect("the run was begun with a frame rate"))
    }

    /// The orders, as a report lists them.
    fn orders(&self) -> Vec<Told> {
        let (listed, rest) = self.orders.split_at(self.orders.len().min(MOST_REPORTED));
        let more = rest.first().map(|next| Told {
            description: format!(
                "Further orders from here on, which are not listed: {}",
                rest.len()
            ),
            ..next.told()
        });
        listed.iter().map(Given::told).chain(more).collect()
    }

    /// Writes the files that the options name, and a report if there is a name for it.
    pub fn write(
        &self,
        options: &RunOptions,
        report: Option<&Path>,
        stop: &AtomicBool,
    ) -> Fallible<()> {
        let steering = Steering::default();
        let simulation = &mut Simulation::with_plugins(self.scene.clone(), steering.plugin());
        let prepare = |simulation: &mut _| self.prepare(simulation, &steering, stop);
        let Some(path) = report else {
            return follow(simulation, options, &self.orders(), prepare);
        };
        let report = Report::following(simulation, options, &self.orders(), prepare)?;
        Ok(write_atomically(path, report.html())?)
    }
}

/// The part of a log, in order of steps, that is of one step.
fn at_step<T>(log: &[T], step: u64, step_of: fn(&T) -> u64) -> &[T] {
    let from = &log[log.partition_point(|entry| step_of(entry) < step)..];
    &from[..from.partition_point(|entry| step_of(entry) == step)]
}
