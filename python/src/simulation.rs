//! A run behind a lock, which any Python thread may use.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};
use std::time::Instant;

use glam::DVec2;
use numpy::PyArray1;
use pyo3::prelude::*;
use serde_json::json;
use throng_analysis::people_table::Row;
use throng_analysis::sketch::Sketch;
use throng_analysis::{FRAME_RATES, RunOptions, Told};
use throng_document::{Diagnostic, Node, recover};
use throng_model::files::StagedFile;
use throng_model::frame::PersonId;
use throng_model::intervention::Intervention;

use crate::columns::{self, Columns};
use crate::failure::{Failure, Fallible, catching};
use crate::layers;
use crate::run::{Run, Saved};
use crate::scene::{Plans, Scene, plans};
use crate::steering::Order;
use crate::threads::{SLICE, long_job, pool};

#[pyclass(frozen, module = "throng._native")]
pub struct Simulation {
    scene: Scene,
    /// None once a panic has left it half changed.
    run: Mutex<Option<Run>>,
    /// The process that last took the lock.
    holder: AtomicU32,
}

#[pyclass(frozen, module = "throng._native")]
pub struct Snapshot {
    scene: Scene,
    saved: Saved,
    #[pyo3(get)]
    time: f64,
}

fn frame_rate(fps: f64) -> Fallible<f64> {
    let (least, most) = FRAME_RATES.into_inner();
    let wrong = || Failure::Argument(format!("fps must be from {least} to {most}, not {fps}"));
    FRAME_RATES.contains(&fps).then_some(fps).ok_or_else(wrong)
}

/// Refuses a folder, a read-only file and a file in a missing folder.
#[pyfunction]
pub fn check_writable(path: PathBuf) -> Fallible<()> {
    Ok(StagedFile::new(&path).map(drop)?)
}

fn read_intervention(text: &str) -> Fallible<Intervention> {
    let refuse = |diagnostics: &[Diagnostic]| {
        Failure::Refused(Vec::from_iter(diagnostics.iter().map(Diagnostic::told)).join("\n"))
    };
    let read = recover(&mut Node::parse(text).map_err(|error| refuse(&[error]))?);
    read.value.filter(|_| read.diagnostics.is_empty()).ok_or_else(|| refuse(&read.diagnostics))
}

impl Simulation {
    fn lock(&self) -> Fallible<MutexGuard<'_, Option<Run>>> {
        let process = std::process::id();
        let is_foreign = || self.holder.load(Ordering::Relaxed) != process;
        if is_foreign() && matches!(self.run.try_lock(), Err(TryLockError::WouldBlock)) {
            // Time for a thread of this process that has just taken the lock to say so.
            std::thread::sleep(SLICE);
            if is_foreign() {
                let cause = "another thread was using this simulation when the process forked";
                return Err(Failure::Refused(cause.into()));
            }
        }
        let guard = self.run.lock().unwrap_or_else(PoisonError::into_inner);
        self.holder.store(process, Ordering::Relaxed);
        Ok(guard)
    }

    /// Works with the lock, and without the interpreter's. A panic costs the run.
    fn guarded<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut Option<Run>) -> Fallible<T> + Send,
    ) -> Fallible<T> {
        py.detach(|| {
            let mut run = self.lock()?;
            let outcome = catching(|| work(&mut run));
            if matches!(outcome, Err(Failure::Internal(_))) {
                _ = catching(|| Ok(run.take().is_some()));
            }
            outcome
        })
    }

    /// For work that starts no parallel pass, and so can stay on the caller's thread.
    fn read<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut Run) -> Fallible<T> + Send,
    ) -> Fallible<T> {
        let broken = "an earlier bug in Throng broke this simulation; restore a snapshot to go on";
        self.guarded(py, |run| work(run.as_mut().ok_or_else(|| Failure::Internal(broken.into()))?))
    }

    fn compute<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut Run) -> Fallible<T> + Send,
    ) -> Fallible<T> {
        let pool = pool(py)?;
        self.read(py, |run| pool.install(|| work(run)))
    }

    fn order(
        &self,
        py: Python,
        ids: Vec<u32>,
        order: impl Fn(usize) -> Fallible<Order> + Send,
    ) -> Fallible<()> {
        self.read(py, move |run| {
            let orders = ids.iter().enumerate().map(|(rank, &id)| Ok((PersonId(id), order(rank)?)));
            run.order(orders.collect::<Fallible<_>>()?)
        })
    }
}

#[pymethods]
impl Simulation {
    #[new]
    fn new(py: Python, scene: &Scene, fps: Option<f64>) -> PyResult<Self> {
        let (checked, fps) = (scene.checked.clone(), fps.map(frame_rate).transpose()?);
        let run = long_job(py, move |_| Ok(Run::new(checked, fps)))?;
        Ok(Self { scene: scene.clone(), run: Some(run).into(), holder: std::process::id().into() })
    }

    /// The time and the number of steps.
    fn clock(&self, py: Python) -> Fallible<(f64, u64)> {
        self.read(py, |run| Ok((run.simulation.time(), run.simulation.steps())))
    }

    fn finished(&self, py: Python) -> Fallible<bool> {
        self.read(py, |run| Ok(run.simulation.finished()))
    }

    fn state_hash(&self, py: Python) -> Fallible<String> {
        self.compute(py, |run| Ok(format!("{:016x}", run.simulation.state_hash())))
    }

    /// Takes at most so many steps. With `until`, it also stops at that time, or when finished.
    fn advance(&self, py: Python, mut steps: u64, until: Option<f64>) -> PyResult<()> {
        let mut slice = |run: &mut Run| {
            let start = Instant::now();
            let is_over = |run: &Run| {
                until.is_some_and(|until| {
                    run.simulation.time() >= until || run.simulation.finished()
                })
            };
            while steps > 0 && !is_over(run) {
                if start.elapsed() > SLICE {
                    return Ok(false);
                }
                run.step();
                steps -= 1;
            }
            Ok(true)
        };
        while !self.compute(py, &mut slice)? {
            py.check_signals()?;
        }
        Ok(())
    }

    fn intervene(&self, py: Python, text: &str) -> Fallible<()> {
        self.compute(py, |run| Ok(run.simulation.intervene(read_intervention(text)?)?))
    }

    /// The time and the description of each, and of each order, and whether the scene scripted it.
    fn interventions(&self, py: Python) -> Fallible<Vec<(f64, String, bool)>> {
        self.read(py, |run| {
            let all = run.simulation.interventions().iter();
            let all = all.map(|one| (one.time, one.intervention.to_string(), one.scripted));
            let mut all = Vec::from_iter(all);
            Told::insert_into(&run.orders(), &mut all, |it| {
                (it.time, it.description.clone(), false)
            });
            Ok(all)
        })
    }

    fn steer(&self, py: Python, ids: Vec<u32>, directions: Vec<[f64; 2]>) -> Fallible<()> {
        self.order(py, ids, move |rank| {
            let direction = DVec2::from(directions[rank]);
            // Shortened in two moves, as the length of a huge vector overflows.
            let direction = direction / direction.abs().max_element().max(1.0);
            Ok(Order::Direction(direction.as_vec2()))
        })
    }

    fn send_to_points(
        &self,
        py: Python,
        ids: Vec<u32>,
        points: Vec<[f64; 2]>,
        floor: usize,
    ) -> Fallible<()> {
        let scene = &self.scene.checked;
        self.order(py, ids, move |rank| Order::to_point(scene, points[rank].into(), floor))
    }

    /// One exit for all, or one each.
    fn send_to_exits(&self, py: Python, ids: Vec<u32>, exits: Vec<String>) -> Fallible<()> {
        let orders = exits.iter().map(|exit| Order::to_exit(&self.scene.checked, exit));
        let orders = orders.collect::<Fallible<Vec<_>>>()?;
        self.order(py, ids, move |rank| Ok(orders[rank % orders.len()].clone()))
    }

    /// Everyone, if no ids are given.
    fn release(&self, py: Python, ids: Option<Vec<u32>>) -> Fallible<()> {
        self.read(py, |run| {
            let ids =
                ids.map_or_else(|| run.steered(), |ids| ids.into_iter().map(PersonId).collect());
            run.order(ids.into_iter().map(|id| (id, Order::Release)).collect())
        })
    }

    fn snapshot(&self, py: Python) -> Fallible<Snapshot> {
        let scene = self.scene.clone();
        self.compute(py, |run| {
            Ok(Snapshot { scene, saved: run.save(), time: run.simulation.time() })
        })
    }

    fn restore(&self, py: Python, snapshot: &Snapshot) -> Fallible<()> {
        let pool = pool(py)?;
        self.guarded(py, |run| {
            if !self.scene.is_same(&snapshot.scene) {
                return Err(Failure::Refused("this snapshot is of another scene or seed".into()));
            }
            let new = || Run::new(self.scene.checked.clone(), None);
            pool.install(|| run.get_or_insert_with(new).restore(&snapshot.saved));
            Ok(())
        })
    }

    fn people(&self, py: Python, columns: Vec<String>) -> Fallible<Columns> {
        self.read(py, |run| columns::of_people(&run.simulation, &columns))
    }

    /// Each x and then its y.
    fn positions<'py>(&self, py: Python<'py>) -> Fallible<Bound<'py, PyArray1<f64>>> {
        let positions = self.read(py, |run| Ok(run.simulation.positions()))?;
        Ok(PyArray1::from_vec(py, positions.into_flattened()))
    }

    /// This and the next three give JSON.
    fn results(&self, py: Python) -> Fallible<String> {
        self.compute(py, |run| Ok(serde_json::to_string(&run.results())?))
    }

    fn accounts(&self, py: Python) -> Fallible<String> {
        self.compute(py, |run| {
            let (accounts, sketch) = (run.simulation.accounts(), Sketch::of(&self.scene.checked));
            let rows = accounts.iter().map(|one| Row::of(one, &sketch, |name| name.into()));
            Ok(serde_json::to_string(&Vec::from_iter(rows))?)
        })
    }

    fn inspect(&self, py: Python, id: u32) -> Fallible<String> {
        self.compute(py, |run| {
            let absent = || Failure::Refused(format!("person {id} is not in the place"));
            let found = run.simulation.inspect(PersonId(id)).ok_or_else(absent)?;
            Ok(json!({"facts": found.facts, "reasons": found.reasons}).to_string())
        })
    }

    fn layers(&self, py: Python) -> Fallible<String> {
        self.compute(py, |run| Ok(layers::of(run).to_string()))
    }

    fn plans(&self, py: Python, marks: Vec<(usize, String)>) -> Fallible<Plans> {
        self.compute(py, |run| Ok(plans(&self.scene.checked, &run.sketch(), &marks)))
    }

    fn trajectories(&self, py: Python, fps: f64) -> PyResult<Columns> {
        let fps = frame_rate(fps)?;
        let (kept, replay) = self.read(py, |run| Ok((run.tracks(fps), run.replay())))?;
        long_job(py, move |stop| Ok(kept.map_or_else(|| replay.tracks(fps, &stop), Ok)?.columns()))
    }

    /// Makes the run again, and writes whichever of these files are named.
    fn write(
        &self,
        py: Python,
        fps: f64,
        record: Option<PathBuf>,
        trajectories: Option<PathBuf>,
        report: Option<PathBuf>,
    ) -> PyResult<()> {
        let options =
            RunOptions { record, trajectories, fps: frame_rate(fps)?, ..RunOptions::default() };
        let replay = self.read(py, |run| Ok(run.replay()))?;
        long_job(py, move |stop| replay.write(&options, report.as_deref(), &stop))
    }

    /// No input is known to cause a panic, so the tests of what follows one cause it here.
    fn panic(&self, py: Python) -> Fallible<()> {
        self.compute(py, |_| panic!("a test asked for this"))
    }
}
