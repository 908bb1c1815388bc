//! Many runs at once.

use std::sync::atomic::{AtomicUsize, Ordering};

/// Does each job on the thread pool, and gives the results in order. After an error, no new job starts.
///
/// A parallel iterator would let a thread that waits within one run start another on top of it,
/// without limit. Here each thread holds one run at a time.
pub(super) fn each<Job: Sync, T: Send, E: Send>(
    jobs: &[Job],
    work: impl Fn(&Job) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    if let [only] = jobs {
        return Ok(vec![work(only)?]);
    }
    let next = AtomicUsize::new(0);
    let by_thread = rayon::broadcast(|_| {
        let take = || {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let result = work(jobs.get(index)?);
            if result.is_err() {
                next.store(jobs.len(), Ordering::Relaxed);
            }
            Some((index, result))
        };
        std::iter::from_fn(take).collect::<Vec<_>>()
    });
    let mut done: Vec<_> = by_thread.into_iter().flatten().collect();
    done.sort_by_key(|&(index, _)| index);
    done.into_iter().map(|(_, result)| result).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_the_order_of_the_jobs_and_the_first_error_wins() {
        let jobs: Vec<u32> = (0..100).collect();
        assert_eq!(each(&jobs, |&job| Ok::<_, ()>(job)), Ok(jobs.clone()));
        assert_eq!(each(&jobs, |&job| if job < 40 { Ok(()) } else { Err(job) }), Err(40));
    }
}
