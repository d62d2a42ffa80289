//! Work on a thread of its own, which tells R what happens and waits when it needs R's scores.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use savvy::{OwnedListSexp, RealSexp, Result, Sexp, savvy, savvy_err};
use serde_json::{Value, json};
use shadowsel::{Error, Observer, Progress};

use crate::values::to_r;

/// The longest that R goes without a chance to hear an interrupt.
const LONGEST_WAIT: Duration = Duration::from_millis(50);

enum Event {
    /// A list for R, whose `kind` says what it is.
    News(Value),
    /// A trial for R to score: its `cells`, by columns, and a list of all else.
    Trial {
        cells: Vec<i32>,
        about: Value,
        reply: Sender<Vec<f64>>,
    },
    Failure(String),
}

/// The working thread's end of a job.
#[derive(Clone)]
pub(crate) struct Link {
    events: Sender<Event>,
    is_cancelled: Arc<AtomicBool>,
}

impl Link {
    fn send(&self, event: Event) {
        // Nobody listens to a job that was cancelled.
        self.events.send(event).ok();
    }

    pub(crate) fn warn(&self, warnings: &[String]) {
        warnings.iter().for_each(|text| self.send(Event::News(json!({"kind": "warning", "text": text}))));
    }

    pub(crate) fn ask_for_scores(
        &self,
        cells: Vec<i32>,
        about: Value,
    ) -> std::result::Result<Vec<f64>, Error> {
        let (reply, scores) = mpsc::channel();
        self.send(Event::Trial { cells, about, reply });
        scores.recv().map_err(|_| Error::Cancelled)
    }
}

impl Observer for Link {
    fn progress(&self, progress: Progress) {
        let Progress { trials, trial_limit, accepted, tentative, rejected, .. } = progress;
        let counts = [accepted, tentative, rejected];
        self.send(Event::News(
            json!({"kind": "progress", "done": trials, "most": trial_limit, "counts": counts}),
        ));
    }

    fn short_list_progress(&self, fitted: usize, total: usize) {
        self.send(Event::News(json!({"kind": "progress", "done": fitted, "most": total})));
    }

    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }
}

/// R's end of a job.
#[savvy]
pub(crate) struct Job {
    running: Option<(Receiver<Event>, JoinHandle<()>)>,
    reply: Option<Sender<Vec<f64>>>,
    is_cancelled: Arc<AtomicBool>,
}

impl Job {
    /// The work gives a text, or the message of its error.
    pub(crate) fn start(
        work: impl FnOnce(&Link) -> std::result::Result<String, String> + Send + 'static,
    ) -> Result<Self> {
        let ((events, heard), is_cancelled) = (mpsc::channel(), Arc::<AtomicBool>::default());
        let link = Link { events, is_cancelled: Arc::clone(&is_cancelled) };
        let done = |text| Event::News(json!({"kind": "done", "text": text}));
        let thread =
            thread::Builder::new().spawn(move || link.send(work(&link).map_or_else(Event::Failure, done)))?;
        Ok(Self { running: Some((heard, thread)), reply: None, is_cancelled })
    }
}

#[savvy]
impl Job {
    /// The next event, or one of the kind `waiting` after a moment without any.
    fn listen(&mut self) -> Result<Sexp> {
        let (events, _) = self.running.as_ref().ok_or_else(|| savvy_err!("the work has ended"))?;
        match events.recv_timeout(LONGEST_WAIT) {
            Ok(Event::News(news)) => to_r(&news),
            Ok(Event::Trial { cells, about, reply }) => {
                self.reply = Some(reply);
                let mut trial = OwnedListSexp::new(3, true)?;
                ["kind", "cells", "about"]
                    .iter()
                    .zip(0..)
                    .try_for_each(|(name, at)| trial.set_name(at, name))?;
                trial.set_value(0, Sexp::try_from("trial")?)?;
                trial.set_value(1, Sexp::try_from(cells)?)?;
                trial.set_value(2, to_r(&about)?)?;
                trial.into()
            }
            Ok(Event::Failure(message)) => Err(savvy::Error::new(message)),
            Err(RecvTimeoutError::Timeout) => to_r(&json!({"kind": "waiting"})),
            // The thread panicked.
            Err(RecvTimeoutError::Disconnected) => {
                Err(savvy_err!("shadowsel stopped on a fault of its own; please report it, with the call"))
            }
        }
    }

    /// Answers the last trial.
    fn tell(&mut self, scores: RealSexp) -> Result<()> {
        let reply = self.reply.take().ok_or_else(|| savvy_err!("no trial is waiting"))?;
        Ok(reply.send(scores.to_vec())?)
    }

    /// Stops the work, and waits until it has let go of any checkpoint.
    fn close(&mut self) -> Result<()> {
        self.is_cancelled.store(true, Ordering::Relaxed);
        self.reply = None;
        if let Some((events, thread)) = self.running.take() {
            // This drops the reply of a trial that R has not heard of, for which the thread would wait.
            drop(events);
            thread.join().ok();
        }
        Ok(())
    }
}
