//! Running a scene without a window.

mod explain;
mod sampler;
#[cfg(test)]
mod tests;
mod watchers;

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use throng_model::Figures;
use throng_model::files::FileError;
use throng_model::frame::PersonId;
use throng_model::intervention::Intervention;
use throng_model::summary::Summary;
use throng_scene::Scene;
use throng_scene::checker::LATEST;
use throng_sim::Simulation;

use super::digest::{Digest, Digester};
use super::report::Report;
use super::sketch::Sketch;
use super::standing::Standing;
pub(crate) use explain::reasons_since;
pub use sampler::Sampler;
use watchers::Watchers;

const PROGRESS_EVERY: Duration = Duration::from_millis(100);
/// In frames a second.
pub const FRAME_RATES: RangeInclusive<f64> = 0.01..=1000.0;

/// How far to run, what to do on the way and which files to write.
#[derive(Clone, Debug)]
pub struct RunOptions {
    /// A time limit in place of the scene's, in seconds.
    pub until: Option<f64>,
    /// What to do besides the scene's own events, each after so many steps.
    pub interventions: Vec<(u64, Intervention)>,
    /// A `.txt` or `.csv` file for everyone's positions.
    pub trajectories: Option<PathBuf>,
    /// An SQLite file for a recording.
    pub record: Option<PathBuf>,
    /// Frames a second in those files, from 0.01 to 1000.
    pub fps: f64,
    /// A CSV file for each person's account.
    pub people: Option<PathBuf>,
    /// A person whose decisions and changes of mood are added to the results, as `explanation`.
    pub explain: Option<PersonId>,
}

impl Default for RunOptions {
    fn default() -> Self {
        Self {
            until: None,
            interventions: Vec::new(),
            trajectories: None,
            record: None,
            fps: 10.0,
            people: None,
            explain: None,
        }
    }
}

/// Why a run could not be made or saved.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[error("{0}")]
pub struct RunError(String);

impl From<FileError> for RunError {
    fn from(error: FileError) -> Self {
        Self(error.to_string())
    }
}

/// Runs a scene to its end, and gives what `throng run --json` prints.
/// `progress` is called several times a second, with a summary whose state hash is empty.
pub fn run(
    scene: &Scene,
    options: RunOptions,
    progress: impl FnMut(&Summary),
) -> Result<Figures, RunError> {
    let sketch = Sketch::of(scene);
    Ok(drive(scene, &sketch, options, None, None, progress)?.results)
}

/// Something that a plugin was told to do.
pub struct Told {
    /// How many interventions came before it.
    pub after: usize,
    pub time: f64,
    pub description: String,
}

impl Told {
    /// Puts orders among a run's interventions, each where it was given.
    pub fn insert_into<T>(
        orders: &[Self],
        interventions: &mut Vec<T>,
        listed: impl Fn(&Self) -> T,
    ) {
        let (mut rest, mut done) = (std::mem::take(interventions).into_iter(), 0);
        for order in orders {
            let before = order.after - std::mem::replace(&mut done, order.after);
            interventions.extend(rest.by_ref().take(before).chain([listed(order)]));
        }
        interventions.extend(rest);
    }
}

/// Plays a new simulation that the caller has made, and writes the files that `options` name.
/// `prepare` does what is due before each step, and says whether there is to be one.
pub fn follow<E: From<RunError>>(
    simulation: &mut Simulation,
    options: &RunOptions,
    orders: &[Told],
    prepare: impl FnMut(&mut Simulation) -> Result<bool, E>,
) -> Result<(), E> {
    let scene = simulation.scene().clone();
    let sketch = Sketch::of(&scene);
    play(simulation, Watchers::new(&scene, &sketch, options, None)?, orders, prepare).map(drop)
}

/// Runs a scene and keeps what a report needs. It fails as soon as `stop` is set.
pub(super) fn digest(
    scene: &Scene,
    sketch: &Sketch,
    stop: &AtomicBool,
) -> Result<Digest, RunError> {
    let mut digester = Digester::new(sketch);
    let standing =
        drive(scene, sketch, RunOptions::default(), Some(&mut digester), Some(stop), |_| {})?;
    Ok(digester.finish(&standing))
}

impl Report {
    /// Runs a scene and reports on it, as `throng report` would on its recording.
    pub fn of_run(
        scene: &Scene,
        options: RunOptions,
        progress: impl FnMut(&Summary),
    ) -> Result<Self, RunError> {
        let sketch = Sketch::of(scene);
        let mut digester = Digester::new(&sketch);
        let standing = drive(scene, &sketch, options, Some(&mut digester), None, progress)?;
        Self::of_standing(scene, &sketch, digester, &standing)
    }

    /// As [`follow`], with a report on the run.
    pub fn following<E: From<RunError>>(
        simulation: &mut Simulation,
        options: &RunOptions,
        orders: &[Told],
        prepare: impl FnMut(&mut Simulation) -> Result<bool, E>,
    ) -> Result<Self, E> {
        let scene = simulation.scene().clone();
        let sketch = Sketch::of(&scene);
        let mut digester = Digester::new(&sketch);
        let watchers = Watchers::new(&scene, &sketch, options, Some(&mut digester))?;
        let standing = play(simulation, watchers, orders, prepare)?;
        Ok(Self::of_standing(&scene, &sketch, digester, &standing)?)
    }

    fn of_standing(
        scene: &Scene,
        sketch: &Sketch,
        digester: Digester,
        standing: &Standing,
    ) -> Result<Self, RunError> {
        let text = scene.to_ron().map_err(|cause| RunError(cause.to_string()))?;
        let digest = digester.finish(standing);
        Ok(Self::of_one(env!("CARGO_PKG_VERSION"), sketch, &text, digest, &standing.acts))
    }
}

fn drive<'a>(
    scene: &Scene,
    sketch: &'a Sketch,
    mut options: RunOptions,
    digester: Option<&mut Digester<'a>>,
    stop: Option<&AtomicBool>,
    mut progress: impl FnMut(&Summary),
) -> Result<Standing, RunError> {
    let scene = Scene { time_limit: options.until.unwrap_or(scene.time_limit), ..scene.clone() };
    if !(0.0..=LATEST).contains(&scene.time_limit) {
        return Err(RunError(format!("a run must end within 0 to {LATEST} s")));
    }
    let watchers = Watchers::new(&scene, sketch, &options, digester)?;
    options.interventions.sort_by_key(|&(step, _)| step);
    let (mut pending, mut told) = (options.interventions.into_iter().peekable(), Instant::now());
    play(&mut Simulation::new(scene), watchers, &[], |simulation| {
        while let Some((_, intervention)) = pending.next_if(|&(step, _)| step == simulation.steps())
        {
            let what = intervention.to_string();
            simulation
                .intervene(intervention)
                .map_err(|cause| RunError(format!("{what}: {cause}")))?;
        }
        let is_in_time = simulation.time() < simulation.scene().time_limit;
        let goes_on = !simulation.finished() || pending.peek().is_some() && is_in_time;
        if goes_on && stop.is_some_and(|stop| stop.load(Ordering::Relaxed)) {
            return Err(RunError("the run was stopped".into()));
        }
        if simulation.steps() > 0 && told.elapsed() > PROGRESS_EVERY {
            progress(&simulation.counts());
            told = Instant::now();
        }
        Ok(goes_on)
    })
}

fn play<E: From<RunError>>(
    simulation: &mut Simulation,
    mut watchers: Watchers,
    orders: &[Told],
    mut prepare: impl FnMut(&mut Simulation) -> Result<bool, E>,
) -> Result<Standing, E> {
    if !orders.is_empty() {
        watchers.mark_unrepeatable().map_err(RunError::from)?;
    }
    let mut stepping = Duration::ZERO;
    loop {
        let goes_on = prepare(simulation)?;
        watchers.look(simulation).map_err(RunError::from)?;
        if !goes_on {
            break;
        }
        let start = Instant::now();
        simulation.step();
        stepping += start.elapsed();
    }
    let mut standing = Standing::of(simulation).with_orders(orders);
    standing.results.set(&["step_wall_seconds"], stepping.as_secs_f64());
    watchers.finish(simulation, &mut standing).map_err(RunError::from)?;
    Ok(standing)
}
