//! Where work is done, so that it holds up neither other Python threads nor Ctrl-C.
//!
//! Rayon's global pool is never used: its threads do not survive a fork, and it cannot be replaced.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::failure::{Failure, Fallible, catching};

/// How long work goes on between two looks for Ctrl-C.
pub const SLICE: Duration = Duration::from_millis(50);
/// As much as the program's main thread has.
const STACK_BYTES: usize = 8 << 20;

struct Shared {
    /// 0 for one a core.
    threads: usize,
    /// With the id of the process that has its threads.
    pool: Option<(u32, Arc<ThreadPool>)>,
}

/// Only a thread that holds the interpreter takes this lock, so no fork finds it taken.
fn shared(_: Python) -> MutexGuard<'static, Shared> {
    static SHARED: Mutex<Shared> = Mutex::new(Shared { threads: 0, pool: None });
    let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
    // Dropping a parent's pool would signal threads that this process does not have.
    std::mem::forget(shared.pool.take_if(|(process, _)| *process != std::process::id()));
    shared
}

fn new_pool(threads: usize) -> Fallible<ThreadPool> {
    let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
    pool.map_err(|cause| Failure::Internal(format!("cannot start threads: {cause}")))
}

#[pyfunction]
pub fn set_threads(py: Python, threads: usize) {
    *shared(py) = Shared { threads, pool: None };
}

/// The pool for work that comes in slices.
pub fn pool(py: Python) -> Fallible<Arc<ThreadPool>> {
    let mut shared = shared(py);
    if let Some((_, pool)) = &shared.pool {
        return Ok(pool.clone());
    }
    let pool = Arc::new(new_pool(shared.threads)?);
    shared.pool = Some((std::process::id(), pool.clone()));
    Ok(pool)
}

/// Does a short job in the pool, since a Python thread's stack may be too small for a deep tree.
pub fn on_own_stack<T: Send>(py: Python, work: impl FnOnce() -> Fallible<T> + Send) -> Fallible<T> {
    let pool = pool(py)?;
    py.detach(|| catching(|| pool.install(work)))
}

/// Does one long job on threads of its own. Ctrl-C sets the flag that the job is given, and
/// gives it a moment to clear up. A job that cannot stop is left to finish unheard.
pub fn long_job<T: Send + 'static>(
    py: Python,
    work: impl FnOnce(Arc<AtomicBool>) -> Fallible<T> + Send + 'static,
) -> PyResult<T> {
    let pool = new_pool(shared(py).threads)?;
    let stop = Arc::new(AtomicBool::new(false));
    let (flag, (sender, mut receiver)) = (stop.clone(), channel());
    pool.spawn(move || _ = sender.send(catching(|| work(flag))));
    let mut wait = |time| {
        let receiver = &mut receiver;
        py.detach(move || receiver.recv_timeout(time))
    };
    loop {
        match wait(SLICE) {
            Ok(outcome) => return Ok(outcome?),
            Err(RecvTimeoutError::Timeout) => {}
            Err(cause) => return Err(Failure::Internal(cause.to_string()).into()),
        }
        if let Err(interrupt) = py.check_signals() {
            stop.store(true, Ordering::Relaxed);
            _ = wait(10 * SLICE);
            return Err(interrupt);
        }
    }
}
