use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Decisions, Progress, RunError, Scores, Selection, Trial};

/// Whatever fits a model on a trial's columns and scores them. A closure of `&Trial` is one.
pub trait ImportanceSource {
    /// Why a trial could not be scored.
    type Error;

    /// Scores the trial's features and shadows.
    fn score(&mut self, trial: &Trial) -> Result<Scores, Self::Error>;
}

impl<F: FnMut(&Trial) -> Result<Scores, E>, E> ImportanceSource for F {
    type Error = E;

    fn score(&mut self, trial: &Trial) -> Result<Scores, E> {
        self(trial)
    }
}

/// Watches a run, and may cancel it. `()` does neither; an [`AtomicBool`] cancels once it is set.
pub trait Observer {
    /// Hears the counts after a trial.
    fn progress(&self, _progress: Progress) {}

    /// Hears a trial's scores before they are applied. An outcome keeps only a summary of the shadows'.
    fn scored(&self, _trial: &Trial, _scores: &Scores) {}

    /// Hears how many of its models a search for a short list has fitted.
    fn short_list_progress(&self, _fitted: usize, _total: usize) {}

    /// Whether to stop now, with what is decided so far.
    fn is_cancelled(&self) -> bool {
        false
    }
}

impl Observer for () {}

impl Observer for AtomicBool {
    fn is_cancelled(&self) -> bool {
        self.load(Ordering::Relaxed)
    }
}

impl Selection {
    /// Runs trials one by one until the run ends or is cancelled. After a cancellation or an error,
    /// calling it again carries on.
    pub fn run<Source: ImportanceSource>(
        &mut self,
        mut source: Source,
        observer: &dyn Observer,
    ) -> Result<Decisions, RunError<Source::Error>> {
        while !self.is_done() && !observer.is_cancelled() {
            // A shadow of every feature not yet rejected, and more if those are few.
            let trial = self.features.trial(self.records().len(), &self.settings);
            // A model fitted on both scores all columns.
            let scores = source.score(&trial).map_err(RunError::Source)?;
            observer.scored(&trial, &scores);
            // Features above the best shadow earn a hit, and the hits accept or reject.
            self.tell(&trial, scores)?;
            observer.progress(self.progress());
        }
        Ok(self.outcome())
    }
}
