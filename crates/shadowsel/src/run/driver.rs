//! The one loop that keeps an executor busy with the trials that a run will probably need.

use std::collections::BTreeMap;

use shadowsel_boruta::Observer;

use super::executor::{self, Executor, Scored, Workers};
use super::memory::affordable_trials;
use super::state::Run;
use crate::Error;

/// The trials that were started since the selection last changed course, which outdated all before them.
struct Flight {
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
        let mut flight = self.new_flight();
        while !self.selection.is_done() && !observer.is_cancelled() {
            if let Some((trial, scores)) = flight.ended.remove(&self.selection.progress().trials) {
                let scores = scores?;
                if let Some(log) = &mut self.shadow_log {
                    let (_, shadows, _) = scores.clone().into_parts();
                    log.push(trial.shadows().iter().map(|shadow| shadow.source()).zip(shadows).collect());
                }
                self.selection.tell(&trial, scores)?;
                self.save_checkpoint()?;
                if self.selection.is_outdated(&trial) {
                    executor.abandon()?;
                    flight = self.new_flight();
                }
                observer.progress(self.selection.progress());
                continue;
            }
            // Scores that are already in may outdate a new trial, so they come first.
            let mut scored = executor.receive(false);
            if scored.is_none() {
                self.start_trials(executor, &mut flight)?;
                scored = executor.receive(true);
            }
            let current = scored.filter(|(trial, _)| !self.selection.is_outdated(trial));
            flight.ended.extend(current.map(|scored| (scored.0.index(), scored)));
        }
        Ok(())
    }

    fn live(&self) -> usize {
        let progress = self.selection.progress();
        progress.accepted + progress.tentative
    }

    fn new_flight(&self) -> Flight {
        let applied = self.selection.progress().trials;
        Flight { since: applied, next: applied, ended: BTreeMap::new() }
    }

    fn start_trials(&mut self, executor: &mut dyn Executor, flight: &mut Flight) -> Result<(), Error> {
        let applied = self.selection.progress().trials;
        let (guesses, capacity) = match executor.workers()? {
            // A few threads have enough to share within one trial. So only many go beyond what is certain,
            // and further the longer the run has been calm. One trial more than threads is ready for the first to end.
            Workers::Sharing(1) => (0, 1),
            Workers::Sharing(_) if self.scorer.lacks_sampler() => (0, 1),
            Workers::Sharing(threads) => {
                let affordable = affordable_trials(&self.scorer, self.live());
                ((applied - flight.since).min(2 * threads) / 2, affordable.min(threads + 1))
            }
            // A guess costs an idle worker nothing. A second trial for each hides the time to send it.
            Workers::Separate(workers) => (workers, 2 * workers),
        };
        let wanted = (applied + self.selection.certain().max(guesses)).saturating_sub(flight.next);
        for trial in self.selection.ask(wanted.min(capacity.saturating_sub(executor.in_flight()))) {
            flight.next = trial.index() + 1;
            executor.submit(&self.scorer, trial)?;
        }
        Ok(())
    }
}
