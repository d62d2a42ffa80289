//! Pools of threads, and work that runs on one while the calling thread listens to the observer.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Error, Observer};

/// How often a waiting thread asks the observer whether to stop.
pub(crate) const CANCELLATION_CHECKS: Duration = Duration::from_millis(50);

/// A pool for one call. The global pool would hang in a process that was forked after using it.
pub fn thread_pool(threads: Option<usize>) -> Result<ThreadPool, Error> {
    ThreadPoolBuilder::new()
        .num_threads(threads.unwrap_or(0))
        .build()
        .map_err(|error| Error::Threads(error.to_string()))
}

/// What work looks at between its steps.
#[derive(Debug, Default)]
pub(crate) struct Cancellation(AtomicBool);

impl Cancellation {
    pub fn check(&self) -> Result<(), Error> {
        if self.0.load(Ordering::Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }
}

pub(crate) fn cancellable<T: Send>(
    threads: Option<usize>,
    observer: &dyn Observer,
    work: impl FnOnce(&Cancellation) -> Result<T, Error> + Send,
) -> Result<T, Error> {
    let cancellation = &Cancellation(observer.is_cancelled().into());
    cancellation.check()?;
    let (sender, receiver) = mpsc::channel();
    thread_pool(threads)?.in_place_scope(|scope| {
        scope.spawn(move |_| drop(sender.send(work(cancellation))));
        loop {
            match receiver.recv_timeout(CANCELLATION_CHECKS) {
                Ok(result) => return result,
                Err(RecvTimeoutError::Timeout) if observer.is_cancelled() => {
                    cancellation.0.store(true, Ordering::Relaxed);
                }
                Err(RecvTimeoutError::Timeout) => {}
                // The work panicked, and the scope passes that on.
                Err(RecvTimeoutError::Disconnected) => return Err(Error::Cancelled),
            }
        }
    })
}
