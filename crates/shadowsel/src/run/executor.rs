//! Where jobs are run: on a pool of threads, on the caller's thread, or wherever a binding sends them.

use std::cell::Cell;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use rayon::ThreadPool;

use crate::Error;
use crate::threads::{CANCELLATION_CHECKS, thread_pool};
use crate::trial::{Done, Job, Scorer, TrialModel};

/// A job, and what came of it.
pub(super) type Ended = (Job, Result<Done, Error>);

/// What an executor has to work with.
#[derive(Debug, Clone, Copy)]
pub enum Workers {
    /// Threads in one memory, which can also share the work of a single job.
    Sharing(usize),
    /// Workers that each take a job of their own, and stand idle without one.
    Separate(usize),
}

/// Runs the jobs that it is given, in any order. The driver chooses which, and when.
pub trait Executor {
    /// Its workers at present.
    fn workers(&mut self) -> Result<Workers, Error>;

    /// The jobs that are under way or waiting.
    fn in_flight(&self) -> usize;

    /// Starts a job of this scorer.
    fn submit(&mut self, scorer: &Scorer, job: Job) -> Result<(), Error>;

    /// Offers work that the caller will otherwise do itself, once the trials are over.
    fn meanwhile(&mut self, _work: Box<dyn FnOnce() + Send>) {}

    /// A job that has ended. It may wait a moment for one if `waits`, but not so long that Ctrl-C goes unheard.
    fn receive(&mut self, waits: bool) -> Option<(Job, Result<Done, Error>)>;

    /// Says that no job in flight is wanted any more. Those that cannot be stopped may still be received.
    fn abandon(&mut self) -> Result<(), Error>;
}

/// The executor for a run in this process.
pub(super) fn local(scorer: &Scorer) -> Result<Box<dyn Executor>, Error> {
    Ok(match scorer.model {
        TrialModel::BuiltIn(_) => {
            let (pool, (sender, receiver)) = (thread_pool(scorer.plan.threads)?, mpsc::channel());
            Box::new(Threads { pool, waiting: Arc::default(), sender, receiver, in_flight: 0 })
        }
        TrialModel::Estimator(_) => Box::new(CallersThread::default()),
    })
}

/// A thread that ends a job takes the next, and helps with another's only if none is waiting. Threads that share
/// a job wait on each other's caches, and rayon by itself would have them share every one.
struct Threads {
    pool: ThreadPool,
    waiting: Arc<Waiting>,
    sender: Sender<thread::Result<Ended>>,
    receiver: Receiver<thread::Result<Ended>>,
    in_flight: usize,
}

enum Work {
    Job(Box<(Scorer, Job)>),
    Meanwhile(Box<dyn FnOnce() + Send>),
}

#[derive(Default)]
struct Waiting(Mutex<VecDeque<Work>>);

impl Waiting {
    fn work(&self) -> MutexGuard<'_, VecDeque<Work>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn run_all(&self, sender: &Sender<thread::Result<Ended>>) {
        thread_local!(static IS_AT_WORK: Cell<bool> = const { Cell::new(false) });
        // Rayon also calls this on a thread that waits within a job, which must not be held up by another.
        if IS_AT_WORK.replace(true) {
            return;
        }
        for work in std::iter::from_fn(|| self.work().pop_front()) {
            match work {
                // The caller meets the same panic when it does the work itself.
                Work::Meanwhile(work) => _ = catch_unwind(AssertUnwindSafe(work)),
                Work::Job(both) => {
                    let (scorer, job) = *both;
                    let done = catch_unwind(AssertUnwindSafe(|| scorer.run(&job)));
                    // Nobody listens once the run has ended.
                    sender.send(done.map(|done| (job, done))).ok();
                }
            }
        }
        IS_AT_WORK.set(false);
    }
}

impl Threads {
    fn start(&self, work: Work) {
        self.waiting.work().push_back(work);
        let (waiting, sender) = (Arc::clone(&self.waiting), self.sender.clone());
        self.pool.spawn_broadcast(move |_| waiting.run_all(&sender));
    }
}

impl Executor for Threads {
    fn workers(&mut self) -> Result<Workers, Error> {
        Ok(Workers::Sharing(self.pool.current_num_threads()))
    }

    fn in_flight(&self) -> usize {
        self.in_flight
    }

    fn submit(&mut self, scorer: &Scorer, job: Job) -> Result<(), Error> {
        self.in_flight += 1;
        self.start(Work::Job(Box::new((scorer.clone(), job))));
        Ok(())
    }

    fn meanwhile(&mut self, work: Box<dyn FnOnce() + Send>) {
        self.start(Work::Meanwhile(work));
    }

    fn receive(&mut self, waits: bool) -> Option<Ended> {
        let ended =
            self.receiver.recv_timeout(if waits { CANCELLATION_CHECKS } else { Duration::ZERO }).ok()?;
        self.in_flight -= 1;
        Some(ended.unwrap_or_else(|panic| resume_unwind(panic)))
    }

    fn abandon(&mut self) -> Result<(), Error> {
        self.in_flight -= self.waiting.work().drain(..).filter(|work| matches!(work, Work::Job(_))).count();
        Ok(())
    }
}

/// Runs a job only when the driver waits for it. A user's estimator has threads of its own.
#[derive(Default)]
struct CallersThread(VecDeque<(Scorer, Job)>);

impl Executor for CallersThread {
    fn workers(&mut self) -> Result<Workers, Error> {
        Ok(Workers::Sharing(1))
    }

    fn in_flight(&self) -> usize {
        self.0.len()
    }

    fn submit(&mut self, scorer: &Scorer, job: Job) -> Result<(), Error> {
        self.0.push_back((scorer.clone(), job));
        Ok(())
    }

    fn receive(&mut self, waits: bool) -> Option<Ended> {
        let (scorer, job) = waits.then(|| self.0.pop_front())??;
        let done = scorer.run(&job);
        Some((job, done))
    }

    fn abandon(&mut self) -> Result<(), Error> {
        self.0.clear();
        Ok(())
    }
}
