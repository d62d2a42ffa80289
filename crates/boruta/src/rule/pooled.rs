//! The rules that begin with pooled trials, and decide by what the pool shows.

use super::tails::tail;
use crate::Decision;

/// A feature that beats all shadows of this many trials has a q-value below [`Q_LIMIT`], even if it is the only one.
pub(crate) const FEWEST_POOLED_TRIALS: usize = 20;
/// If the pool must grow, it is looked at again after this many more trials.
const FURTHER_POOLED_TRIALS: usize = 10;
pub(crate) const Q_LIMIT: f64 = 0.05;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum PooledRule {
    /// Boruta's tests of the hits, among the features whose q-values are at most [`Q_LIMIT`].
    HitsAndQValue,
    /// Boruta's tests of the hits, with q-values only for the reader.
    HitsAlone,
    /// A q-value of at most this.
    Fdr(f64),
    /// An adjusted p-value of at most this.
    MaxT(f64),
}

impl PooledRule {
    pub fn level(self) -> f64 {
        match self {
            Self::Fdr(level) | Self::MaxT(level) => level,
            Self::HitsAndQValue | Self::HitsAlone => Q_LIMIT,
        }
    }

    pub fn is_max_t(self) -> bool {
        matches!(self, Self::MaxT(_))
    }

    pub fn tests_hits(self) -> bool {
        matches!(self, Self::HitsAndQValue | Self::HitsAlone)
    }

    /// The final verdict on a feature once the pool is closed, unless it is left to the tests of its hits.
    pub fn verdict(self, is_discovery: bool, hits: usize, trials: usize) -> Option<Decision> {
        match self {
            Self::Fdr(_) | Self::MaxT(_) if is_discovery => Some(Decision::Accepted),
            Self::Fdr(_) | Self::MaxT(_) => Some(Decision::Rejected),
            // No number of hits could get it accepted now, so no trial is spent on it. It is
            // tentative if it hit more often than a coin would.
            Self::HitsAndQValue if !is_discovery => {
                Some(if tail(hits, trials) <= Q_LIMIT { Decision::Tentative } else { Decision::Rejected })
            }
            Self::HitsAndQValue | Self::HitsAlone => None,
        }
    }
}

/// The first number of trials above `applied` at which the pool may close.
pub(crate) fn next_look(applied: usize, trial_limit: usize) -> usize {
    (applied + 1).next_multiple_of(FURTHER_POOLED_TRIALS).max(FEWEST_POOLED_TRIALS).min(trial_limit)
}
