//! Where trials are scored: on a pool of threads, on the caller's thread, or wherever a binding sends them.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use rayon::ThreadPool;
use shadowsel_boruta::{Scores, Trial};

use crate::threads::{CANCELLATION_CHECKS, thread_pool};
use crate::trial::Model;
use crate::{Error, Scorer};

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
        Model::BuiltIn(_) => {
            let (pool, (sender, receiver)) = (thread_pool(scorer.plan.threads)?, mpsc::channel());
            Box::new(Threads { pool, sender, receiver, in_flight: 0 })
        }
        Model::Estimator(_) => Box::new(CallersThread::default()),
    })
}

struct Threads {
    pool: ThreadPool,
    sender: Sender<thread::Result<Scored>>,
    receiver: Receiver<thread::Result<Scored>>,
    in_flight: usize,
}

impl Executor for Threads {
    fn workers(&mut self) -> Result<Workers, Error> {
        Ok(Workers::Sharing(self.pool.current_num_threads()))
    }

    fn in_flight(&self) -> usize {
        self.in_flight
    }

    fn submit(&mut self, scorer: &Scorer, trial: Trial) -> Result<(), Error> {
        let (scorer, sender) = (scorer.clone(), self.sender.clone());
        self.in_flight += 1;
        self.pool.spawn_fifo(move || {
            let scores = catch_unwind(AssertUnwindSafe(|| scorer.score(&trial)));
            // Nobody listens once the run has ended.
            sender.send(scores.map(|scores| (trial, scores))).ok();
        });
        Ok(())
    }

    fn receive(&mut self, waits: bool) -> Option<Scored> {
        let scored =
            self.receiver.recv_timeout(if waits { CANCELLATION_CHECKS } else { Duration::ZERO }).ok()?;
        self.in_flight -= 1;
        Some(scored.unwrap_or_else(|panic| resume_unwind(panic)))
    }

    fn abandon(&mut self) -> Result<(), Error> {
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
