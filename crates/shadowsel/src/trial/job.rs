//! The work that one thread or worker takes at a time.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use shadowsel_boruta::{Evidence, Scores, Trial};

use crate::evidence::ALL_SCANS;

/// A trial's model, or some of the scans that go with the first trial.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Job {
    /// It gives the features and the seed.
    pub trial: Trial,
    /// The scans to run in place of the model.
    pub scans: Option<Range<usize>>,
}

/// What came of a job.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Done {
    Model(Scores),
    Scans(Vec<Evidence>),
}

impl Job {
    /// A trial's jobs, with the model last. Scans that run in one memory share what they prepare, so they are `apart`
    /// only for separate workers.
    pub(crate) fn all_of(trial: Trial, apart: bool) -> Vec<Self> {
        let at_once = if apart { 1 } else { ALL_SCANS.len() };
        let scans = ALL_SCANS.step_by(at_once).filter(|_| trial.wants_evidence());
        let scans = scans.map(|first| Self { trial: trial.clone(), scans: Some(first..first + at_once) });
        Vec::from_iter(scans).into_iter().chain([Self { trial, scans: None }]).collect()
    }

    /// Its place among its trial's jobs.
    pub(crate) fn place(&self) -> usize {
        self.scans.as_ref().map_or(ALL_SCANS.end, |scans| scans.start)
    }
}

/// A trial's scores, from what came of all its jobs, in order.
pub(crate) fn scores_of(parts: impl IntoIterator<Item = Done>) -> Scores {
    let mut evidence = Vec::new();
    for part in parts {
        match part {
            Done::Scans(more) => evidence.extend(more),
            Done::Model(scores) => return scores.with_evidence(evidence),
        }
    }
    unreachable!("every trial has a model")
}
