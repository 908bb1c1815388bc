//! Those who look on during a run: measures, files and the digest. A frame is made only if one asks.

use std::cell::LazyCell;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use throng_model::files::{FileError, StagedFile, write_atomically};
use throng_scene::Scene;
use throng_sim::Simulation;

use super::explain::Explainer;
use super::sampler::{INSTANT, Sampler};
use super::{FRAME_RATES, RunError, RunOptions};
use crate::digest::Digester;
use crate::hazards::Hazards;
use crate::measure::Meter;
use crate::people_table;
use crate::recording::Recorder;
use crate::sketch::Sketch;
use crate::standing::Standing;
use crate::trajectory::TrajectoryWriter;

/// A killed run loses about this much of its recording, by the wall clock.
const SAVE_EVERY: Duration = Duration::from_secs(1);

pub(super) struct Watchers<'a, 'b> {
    sketch: &'a Sketch,
    meter: Option<Meter>,
    explainer: Option<Explainer>,
    sampler: Option<Sampler>,
    trajectories: Option<TrajectoryWriter<'a>>,
    recorder: Option<Recorder>,
    people: Option<PathBuf>,
    digester: Option<&'b mut Digester<'a>>,
    next_second: u32,
    saved: Option<Instant>,
}

impl<'a, 'b> Watchers<'a, 'b> {
    pub(super) fn new(
        scene: &Scene,
        sketch: &'a Sketch,
        options: &RunOptions,
        digester: Option<&'b mut Digester<'a>>,
    ) -> Result<Self, RunError> {
        let RunOptions { trajectories, record, people, fps, .. } = options;
        if !FRAME_RATES.contains(fps) {
            let (least, most) = FRAME_RATES.into_inner();
            return Err(RunError(format!("the frame rate must be from {least} to {most}")));
        }
        // A file that cannot be written is refused before the run, not after it.
        people.as_deref().map(StagedFile::new).transpose()?;
        Ok(Self {
            sketch,
            people: people.clone(),
            meter: (!scene.measures.is_empty()).then(|| Meter::new(&scene.measures, sketch)),
            sampler: (trajectories.is_some() || record.is_some())
                .then(|| Sampler::new(*fps, scene.time_step)),
            trajectories: trajectories
                .as_ref()
                .map(|path| TrajectoryWriter::create(path, sketch, *fps))
                .transpose()?,
            recorder: record
                .as_ref()
                .map(|path| Recorder::create(path, scene, sketch, *fps))
                .transpose()?,
            explainer: options.explain.map(Explainer::new),
            digester,
            next_second: 0,
            saved: None,
        })
    }

    /// Keeps the window from running the recording again, which would take another course.
    pub(super) fn mark_unrepeatable(&mut self) -> Result<(), FileError> {
        self.recorder.as_mut().map_or(Ok(()), Recorder::mark_unrepeatable)
    }

    /// Call it before the first step and after each.
    pub(super) fn look(&mut self, simulation: &Simulation) -> Result<(), FileError> {
        let time = simulation.time();
        let frame = LazyCell::new(|| simulation.frame());
        if let Some(explainer) = &mut self.explainer {
            explainer.look(simulation);
        }
        if let Some(meter) = &mut self.meter {
            meter.observe(&frame, simulation.departures());
        }
        if let Some(sampler) = self.sampler.as_mut().filter(|sampler| sampler.wants(time)) {
            for (index, sample) in sampler.take(&frame) {
                if let Some(trajectories) = &mut self.trajectories {
                    trajectories.write(index, &sample)?;
                }
                if let Some(recorder) = &mut self.recorder {
                    recorder.write(index, &sample)?;
                    recorder.write_reasons(simulation, &frame)?;
                }
            }
        }
        if time > f64::from(self.next_second) - INSTANT {
            if let Some(digester) = &mut self.digester {
                digester.observe(&frame);
            }
            if let Some(recorder) = &mut self.recorder {
                let origin = simulation.scene().plan.origin;
                let hazards = Hazards::among(&simulation.props(), &simulation.fields(), origin);
                recorder.write_hazards(self.next_second, &hazards)?;
            }
            self.next_second += 1;
        }
        if let Some(recorder) = &mut self.recorder
            && self.saved.is_none_or(|saved| saved.elapsed() > SAVE_EVERY)
        {
            recorder.commit(&Standing::of(simulation))?;
            self.saved = Some(Instant::now());
        }
        Ok(())
    }

    /// Adds the measures to the results, and closes the files.
    pub(super) fn finish(
        self,
        simulation: &Simulation,
        standing: &mut Standing,
    ) -> Result<(), FileError> {
        if let Some(meter) = self.meter {
            meter.report(&mut standing.results);
        }
        if let Some(recorder) = self.recorder {
            recorder.finish(standing)?;
        }
        if let Some(path) = &self.people {
            let table = people_table::csv(&standing.accounts, self.sketch);
            write_atomically(path, table.map_err(|cause| FileError::writing(path, cause))?)?;
        }
        if let Some(explainer) = self.explainer {
            explainer.report(simulation, &mut standing.results);
        }
        self.trajectories.map_or(Ok(()), TrajectoryWriter::finish)
    }
}
