//! The one loop that keeps an executor busy with the trials that a run will probably need.

use std::collections::BTreeMap;

use shadowsel_boruta::Observer;

use super::executor::{self, Executor, Scored, Workers};
use super::memory::affordable_trials;
use super::state::Run;
use crate::Error;

/// The trials that were started since the selection last changed course, which outdated all before them.
struct Started {
    /// The trials that had been applied.
    since: usize,
    /// The first trial that has not been started.
    next: usize,
    /// Those that ended before an earlier one. An error counts only once its trial is sure to be needed.
    ended: BTreeMap<usize, Scored>,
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
        let driven = self.drive(executor, observer);
        driven.and(executor.abandon())
    }

    fn drive(&mut self, executor: &mut dyn Executor, observer: &dyn Observer) -> Result<(), Error> {
        self.selection.recall();
        let mut started = self.nothing_started();
        while !self.selection.is_done() && !observer.is_cancelled() {
            if let Some((trial, scores)) = started.ended.remove(&self.selection.progress().trials) {
                let scores = scores?;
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
            let mut scored = executor.receive(false);
            if scored.is_none() {
                self.start_trials(executor, &mut started)?;
                scored = executor.receive(true);
            }
            let current = scored.filter(|(trial, _)| !self.selection.is_outdated(trial));
            started.ended.extend(current.map(|scored| (scored.0.index(), scored)));
        }
        Ok(())
    }

    fn live(&self) -> usize {
        let progress = self.selection.progress();
        progress.accepted + progress.tentative
    }

    fn nothing_started(&self) -> Started {
        let applied = self.selection.progress().trials;
        Started { since: applied, next: applied, ended: BTreeMap::new() }
    }

    fn start_trials(&mut self, executor: &mut dyn Executor, started: &mut Started) -> Result<(), Error> {
        let applied = self.selection.progress().trials;
        let (guesses, capacity) = match executor.workers()? {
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
            executor.submit(&self.scorer, trial)?;
        }
        Ok(())
    }
}
