//! Drives the ask/tell machine on a pool of threads.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{OnceLock, mpsc};
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};
use shadowsel_boruta::{Observer, Selection};

use crate::checkpoint::Checkpoint;
use crate::defaults::Shape;
use crate::plan::Plan;
use crate::{Data, Error, Results, Scorer, Selector};

pub(crate) const CANCELLATION_CHECKS: Duration = Duration::from_millis(50);
/// The most bytes that the trials in flight may hold between them, unless one alone needs more.
const MEMORY_BUDGET: usize = 1 << 30;

/// A selection under way.
pub struct Run {
    selection: Selection,
    scorer: Scorer,
    pub(crate) checkpoint: Option<Checkpoint>,
    warnings: OnceLock<Vec<String>>,
}

impl Run {
    pub(crate) fn new(options: &Selector, data: &Data) -> Result<Self, Error> {
        let plan = Plan::new(options, Shape::of(&data.0))?;
        plan.check_learner(&data.0)?;
        crate::finish::check(options, &data.0)?;
        let features = &data.0.features;
        let constant: Vec<u32> = (0..features.len() as u32)
            .filter(|&feature| features[feature as usize].codes.is_constant())
            .collect();
        let selection = Selection::excluding(features.len(), &constant, plan.rule.clone())?;
        Ok(Self {
            selection,
            scorer: Scorer::new(data.clone(), plan),
            checkpoint: None,
            warnings: OnceLock::new(),
        })
    }

    /// Runs trials until the selection is done or the observer cancels it.
    ///
    /// The observer is called on this thread. After a cancellation this returns at once, the trials
    /// in flight finish unheard, and a later call carries on.
    pub fn advance(&mut self, observer: &dyn Observer) -> Result<(), Error> {
        let pool = thread_pool(self.scorer.plan.options.threads)?;
        let (sender, receiver) = mpsc::channel();
        self.selection.recall();
        let (threads, mut last_rejection) = (pool.current_num_threads(), self.selection.progress());
        let (mut in_flight, mut next_trial) = (0, last_rejection.trials);
        while !self.selection.is_done() && !observer.is_cancelled() {
            let wanted = self.horizon(threads, last_rejection.trials).saturating_sub(next_trial);
            for trial in self.selection.ask(wanted.min(self.capacity(threads).saturating_sub(in_flight))) {
                next_trial = trial.index() + 1;
                let (scorer, sender) = (self.scorer.clone(), sender.clone());
                in_flight += 1;
                pool.spawn_fifo(move || {
                    let scores = catch_unwind(AssertUnwindSafe(|| scorer.score(&trial)));
                    // Nobody listens once the run has ended.
                    sender.send((trial, scores)).ok();
                });
            }
            let Ok((trial, scores)) = receiver.recv_timeout(CANCELLATION_CHECKS) else { continue };
            in_flight -= 1;
            self.selection.tell(&trial, scores.unwrap_or_else(|panic| resume_unwind(panic))?)?;
            self.save_checkpoint()?;

            let progress = self.selection.progress();
            if progress.rejected > last_rejection.rejected {
                (last_rejection, next_trial) = (progress, progress.trials);
            }
            observer.progress(progress);
        }
        Ok(())
    }

    /// The first trial not worth starting yet. A rejection outdates those that ran ahead, and a few
    /// threads have enough to share within one trial. So only many go beyond what is certain, and
    /// further the longer the run has been calm.
    fn horizon(&self, threads: usize, last_rejection: usize) -> usize {
        let applied = self.selection.progress().trials;
        applied + self.selection.certain().max((applied - last_rejection).min(threads) / 2)
    }

    /// The most trials to have in flight.
    fn capacity(&self, threads: usize) -> usize {
        let progress = self.selection.progress();
        let live = progress.accepted + progress.tentative;
        let columns = live + live.max(self.selection.settings().min_shadows(live + progress.rejected));
        // A trial holds its columns twice: as drawn, and laid out for the learner.
        let affordable = MEMORY_BUDGET / (2 * columns * self.scorer.pool_rows()).max(1);
        let useful = if threads == 1 { 1 } else { threads + 1 };
        useful.min(affordable).max(1)
    }

    /// What is decided so far.
    pub fn results(&self) -> Results {
        let mut results =
            crate::results::assemble(&self.scorer.data.0, &self.scorer.plan, &self.selection.outcome());
        results.warnings = self.warnings().to_vec();
        results
    }

    /// Signs that this selection will mislead, a sentence or two each. They are known before the first trial.
    pub fn warnings(&self) -> &[String] {
        self.warnings.get_or_init(|| crate::warnings::find(&self.scorer.data.0, self.selection.settings()))
    }

    /// The ask/tell machine that makes every decision.
    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    /// The machine, for callers who score trials themselves or replay stored ones.
    pub fn selection_mut(&mut self) -> &mut Selection {
        &mut self.selection
    }

    /// What scores this run's trials.
    pub fn scorer(&self) -> &Scorer {
        &self.scorer
    }
}

/// A pool for one call. The global pool would hang in a process that was forked after using it.
pub(crate) fn thread_pool(threads: Option<usize>) -> Result<ThreadPool, Error> {
    ThreadPoolBuilder::new()
        .num_threads(threads.unwrap_or(0))
        .build()
        .map_err(|error| Error::Threads(error.to_string()))
}
