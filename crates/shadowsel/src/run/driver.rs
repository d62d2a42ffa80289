//! The one loop that keeps an executor busy with the trials that a run will probably need.

use std::collections::BTreeMap;

use shadowsel_boruta::{Observer, Scores, Trial};

use super::executor::{self, Ended, Executor, Workers};
use super::memory::affordable_trials;
use super::state::Run;
use crate::Error;
use crate::trial::{Job, scores_of};

/// The trials that were started since the selection last changed course, which outdated all before them.
struct Started {
    /// The trials that had been applied.
    since: usize,
    /// The first trial that has not been started.
    next: usize,
    /// For each trial that is yet to be applied, the number of its jobs, and those that have ended.
    jobs: BTreeMap<usize, (usize, Vec<Ended>)>,
}

impl Started {
    /// A trial's scores, once all its jobs have ended. An error counts only now that its trial is sure to be needed.
    fn take(&mut self, index: usize) -> Result<Option<(Trial, Scores)>, Error> {
        let Some((count, ended)) = self.jobs.get_mut(&index) else { return Ok(None) };
        if ended.len() < *count {
            return Ok(None);
        }
        ended.sort_by_key(|(job, _)| job.place());
        let (mut jobs, done): (Vec<Job>, Vec<_>) = ended.drain(..).unzip();
        self.jobs.remove(&index);
        Ok(Some((jobs.swap_remove(0).trial, scores_of(done.into_iter().collect::<Result<Vec<_>, _>>()?))))
    }
}

impl Run {
    /// Runs trials until the selection is done or the observer cancels it.
    ///
    /// The observer is called on this thread. After a cancellation this returns at once, the trials
    /// in flight finish unheard, and a later call carries on.
    pub fn advance(&mut self, observer: &dyn Observer) -> Result<(), Error> {
        self.advance_on(&mut *executor::local(&self.scorer)?, observer)
    }

    pub(crate) fn advance_on(
        &mut self,
        executor: &mut dyn Executor,
        observer: &dyn Observer,
    ) -> Result<(), Error> {
        executor.meanwhile(self.examining());
        let driven = self.drive(executor, observer);
        driven.and(executor.abandon())
    }

    fn drive(&mut self, executor: &mut dyn Executor, observer: &dyn Observer) -> Result<(), Error> {
        self.selection.recall();
        let mut started = self.nothing_started();
        while !self.selection.is_done() && !observer.is_cancelled() {
            if let Some((trial, scores)) = started.take(self.selection.progress().trials)? {
                observer.scored(&trial, &scores);
                self.selection.tell(&trial, scores)?;
                self.save_checkpoint()?;
                if self.selection.is_outdated(&trial) {
                    executor.abandon()?;
                    started = self.nothing_started();
                }
                observer.progress(self.selection.progress());
                continue;
            }
            // Scores that are already in may outdate a new trial, so they come first.
            let mut ended = executor.receive(false);
            if ended.is_none() {
                self.start_trials(executor, &mut started)?;
                ended = executor.receive(true);
            }
            if let Some(ended) = ended.filter(|(job, _)| !self.selection.is_outdated(&job.trial)) {
                started.jobs.entry(ended.0.trial.index()).or_default().1.push(ended);
            }
        }
        Ok(())
    }

    fn live(&self) -> usize {
        let progress = self.selection.progress();
        progress.accepted + progress.tentative
    }

    fn nothing_started(&self) -> Started {
        let applied = self.selection.progress().trials;
        Started { since: applied, next: applied, jobs: BTreeMap::new() }
    }

    fn start_trials(&mut self, executor: &mut dyn Executor, started: &mut Started) -> Result<(), Error> {
        let applied = self.selection.progress().trials;
        let workers = executor.workers()?;
        let (guesses, capacity) = match workers {
            // A few threads have enough to share within one trial. So only many go beyond what is certain,
            // and further the longer the run has been calm. One trial more than threads is ready for the first to end.
            Workers::Sharing(1) => (0, 1),
            Workers::Sharing(_) if self.scorer.lacks_sampler() => (0, 1),
            Workers::Sharing(threads) => {
                let affordable = affordable_trials(&self.scorer, self.live());
                ((applied - started.since).min(2 * threads) / 2, affordable.min(threads + 1))
            }
            // A guess costs an idle worker nothing. A second trial for each hides the time to send it.
            Workers::Separate(workers) => (workers, 2 * workers),
        };
        let wanted = (applied + self.selection.certain().max(guesses)).saturating_sub(started.next);
        for trial in self.selection.ask(wanted.min(capacity.saturating_sub(executor.in_flight()))) {
            started.next = trial.index() + 1;
            let jobs = Job::all_of(trial, matches!(workers, Workers::Separate(_)));
            started.jobs.insert(started.next - 1, (jobs.len(), Vec::new()));
            jobs.into_iter().try_for_each(|job| executor.submit(&self.scorer, job))?;
        }
        Ok(())
    }
}
