//! Where trials are scored: on a pool of threads, on the caller's thread, or wherever a binding sends them.

use std::cell::Cell;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use rayon::ThreadPool;
use shadowsel_boruta::{Scores, Trial};

use crate::Error;
use crate::threads::{CANCELLATION_CHECKS, thread_pool};
use crate::trial::Scorer;
use crate::trial::TrialModel;

/// A trial, and what came of scoring it.
pub(super) type Scored = (Trial, Result<Scores, Error>);

/// What an executor has to work with.
#[derive(Debug, Clone, Copy)]
pub enum Workers {
    /// Threads in one memory, which can also share the work of a single trial.
    Sharing(usize),
    /// Workers that each take a trial of their own, and stand idle without one.
    Separate(usize),
}

/// Scores the trials that it is given, in any order. The driver chooses which, and when.
pub trait Executor {
    /// Its workers at present.
    fn workers(&mut self) -> Result<Workers, Error>;

    /// The trials that are under way or waiting.
    fn in_flight(&self) -> usize;

    /// Starts a trial of this scorer.
    fn submit(&mut self, scorer: &Scorer, trial: Trial) -> Result<(), Error>;

    /// A trial that has ended. It may wait a moment for one if `waits`, but not so long that Ctrl-C goes unheard.
    fn receive(&mut self, waits: bool) -> Option<(Trial, Result<Scores, Error>)>;

    /// Says that no trial in flight is wanted any more. Those that cannot be stopped may still be received.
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

/// A thread that ends a trial takes the next, and helps with another's only if none is waiting. Threads that share
/// a trial wait on each other's caches, and rayon by itself would have them share every one.
struct Threads {
    pool: ThreadPool,
    waiting: Arc<Waiting>,
    sender: Sender<thread::Result<Scored>>,
    receiver: Receiver<thread::Result<Scored>>,
    in_flight: usize,
}

#[derive(Default)]
struct Waiting(Mutex<VecDeque<(Scorer, Trial)>>);

impl Waiting {
    fn trials(&self) -> MutexGuard<'_, VecDeque<(Scorer, Trial)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn score_all(&self, sender: &Sender<thread::Result<Scored>>) {
        thread_local!(static IS_IN_TRIAL: Cell<bool> = const { Cell::new(false) });
        // Rayon also calls this on a thread that waits within a trial, which must not be held up by another.
        if IS_IN_TRIAL.replace(true) {
            return;
        }
        for (scorer, trial) in std::iter::from_fn(|| self.trials().pop_front()) {
            let scores = catch_unwind(AssertUnwindSafe(|| scorer.score(&trial)));
            // Nobody listens once the run has ended.
            sender.send(scores.map(|scores| (trial, scores))).ok();
        }
        IS_IN_TRIAL.set(false);
    }
}

impl Executor for Threads {
    fn workers(&mut self) -> Result<Workers, Error> {
        Ok(Workers::Sharing(self.pool.current_num_threads()))
    }

    fn in_flight(&self) -> usize {
        self.in_flight
    }

    fn submit(&mut self, scorer: &Scorer, trial: Trial) -> Result<(), Error> {
        self.in_flight += 1;
        self.waiting.trials().push_back((scorer.clone(), trial));
        let (waiting, sender) = (Arc::clone(&self.waiting), self.sender.clone());
        self.pool.spawn_broadcast(move |_| waiting.score_all(&sender));
        Ok(())
    }

    fn receive(&mut self, waits: bool) -> Option<Scored> {
        let scored =
            self.receiver.recv_timeout(if waits { CANCELLATION_CHECKS } else { Duration::ZERO }).ok()?;
        self.in_flight -= 1;
        Some(scored.unwrap_or_else(|panic| resume_unwind(panic)))
    }

    fn abandon(&mut self) -> Result<(), Error> {
        self.in_flight -= self.waiting.trials().drain(..).count();
        Ok(())
    }
}

/// Scores a trial only when the driver waits for it. A user's estimator has threads of its own.
#[derive(Default)]
struct CallersThread(VecDeque<(Scorer, Trial)>);

impl Executor for CallersThread {
    fn workers(&mut self) -> Result<Workers, Error> {
        Ok(Workers::Separate(1))
    }

    fn in_flight(&self) -> usize {
        self.0.len()
    }

    fn submit(&mut self, scorer: &Scorer, trial: Trial) -> Result<(), Error> {
        self.0.push_back((scorer.clone(), trial));
        Ok(())
    }

    fn receive(&mut self, waits: bool) -> Option<Scored> {
        let (scorer, trial) = waits.then(|| self.0.pop_front())??;
        let scores = scorer.score(&trial);
        Some((trial, scores))
    }

    fn abandon(&mut self) -> Result<(), Error> {
        self.0.clear();
        Ok(())
    }
}
