//! Runs the facade's long calls without the interpreter's lock.

use std::cell::{Cell, OnceCell};
use std::time::Instant;

use pyo3::prelude::*;
use shadowsel::boruta::{Scores, Trial};
use shadowsel::{Error, Observer, Progress};

use crate::errors::selection_error;
use crate::workers::SIGNAL_INTERVAL;

/// Trials run, the most that will, and the features accepted, tentative and rejected.
pub(crate) type Counts = (usize, usize, usize, usize, usize);

pub(crate) fn counts(progress: Progress) -> Counts {
    (progress.trials, progress.trial_limit, progress.accepted, progress.tentative, progress.rejected)
}

/// The functions that show progress.
#[derive(Clone, Copy, Default)]
pub(crate) struct Show<'a> {
    /// Takes the [`Counts`].
    pub trials: Option<&'a Py<PyAny>>,
    /// Takes the models fitted for a short list, and how many there will be.
    pub short_list: Option<&'a Py<PyAny>>,
    /// Takes each shadow's score in a trial, with the feature that it copies.
    pub shadows: Option<&'a Py<PyAny>>,
}

/// Takes the interpreter's lock to show progress, and now and then to answer Ctrl-C.
struct Watcher<'a> {
    show: Show<'a>,
    last_look: Cell<Instant>,
    raised: OnceCell<PyErr>,
}

impl Watcher<'_> {
    fn attach(&self, call: impl FnOnce(Python<'_>) -> PyResult<()>) {
        if let Err(error) = Python::attach(call) {
            self.raised.get_or_init(|| error);
        }
    }
}

impl Observer for Watcher<'_> {
    fn progress(&self, progress: Progress) {
        if let Some(show) = self.show.trials {
            self.attach(|py| show.call1(py, counts(progress)).map(drop));
        }
    }

    fn scored(&self, trial: &Trial, scores: &Scores) {
        if let Some(show) = self.show.shadows {
            let sources = trial.shadows().iter().map(|shadow| shadow.source());
            let shadows = Vec::from_iter(sources.zip(scores.clone().into_parts().1));
            self.attach(|py| show.call1(py, (shadows,)).map(drop));
        }
    }

    fn short_list_progress(&self, fitted: usize, total: usize) {
        if let Some(show) = self.show.short_list {
            self.attach(|py| show.call1(py, (fitted, total)).map(drop));
        }
    }

    fn is_cancelled(&self) -> bool {
        if self.last_look.get().elapsed() >= SIGNAL_INTERVAL {
            self.attach(|py| py.check_signals());
            self.last_look.set(Instant::now());
        }
        self.raised.get().is_some()
    }
}

/// Does the work, and shows its progress. An exception in Python cancels it, and is raised.
pub(crate) fn watched<T: Send>(
    py: Python<'_>,
    show: Show,
    work: impl FnOnce(&dyn Observer) -> Result<T, Error> + Send,
) -> PyResult<T> {
    py.detach(|| {
        let last_look = Cell::new(Instant::now());
        let watcher = Watcher { show, last_look, raised: OnceCell::new() };
        let outcome = work(&watcher).map_err(selection_error);
        watcher.raised.into_inner().map_or(outcome, Err)
    })
}
