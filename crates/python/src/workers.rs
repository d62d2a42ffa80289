//! Runs work off the calling thread, which stays free to answer Ctrl-C.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

pub(crate) const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// Runs `jobs` without the interpreter's lock, and hands each result to `take` as it arrives.
///
/// The pool is new, because one that outlived a call would hang a forked process. Jobs own their data,
/// so that an interrupt returns at once and leaves the few jobs under way to end by themselves.
pub(crate) fn run_jobs<R: Send + 'static>(
    py: Python<'_>,
    threads: usize,
    mut jobs: impl Iterator<Item = impl FnOnce() -> R + Send + 'static> + Send,
    mut take: impl FnMut(R) -> PyResult<()> + Send,
) -> PyResult<()> {
    let threads = threads.max(1);
    py.detach(|| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.map_err(|error| PyOSError::new_err(error.to_string()))?;
        let (sender, results) = mpsc::channel();
        let (mut under_way, mut last_check) = (0, Instant::now());
        loop {
            for job in jobs.by_ref().take(2 * threads - under_way) {
                let sender = sender.clone();
                // After an interrupt nobody listens, which is no error.
                pool.spawn(move || drop(sender.send(catch_unwind(AssertUnwindSafe(job)))));
                under_way += 1;
            }
            if under_way == 0 {
                return Ok(());
            }
            if let Ok(result) = results.recv_timeout(SIGNAL_INTERVAL) {
                under_way -= 1;
                take(result.unwrap_or_else(|panic| resume_unwind(panic)))?;
            }
            if last_check.elapsed() >= SIGNAL_INTERVAL {
                Python::attach(|py| py.check_signals())?;
                last_check = Instant::now();
            }
        }
    })
}

/// Runs one job as [`run_jobs`] does. The job may use rayon to share its work among the threads.
pub(crate) fn run_job<R: Send + 'static>(
    py: Python<'_>,
    threads: usize,
    job: impl FnOnce() -> R + Send + 'static,
) -> PyResult<R> {
    let mut outcome = None;
    run_jobs(py, threads, std::iter::once(job), |result| {
        outcome = Some(result);
        Ok(())
    })?;
    Ok(outcome.expect("a job that is not interrupted gives a result"))
}
