//! The ways in which a selection decides.

use crate::Decision;
use crate::rule::tail;

/// A feature that beats all shadows of this many trials has a q-value below 0.05, even if it is the only one.
pub(crate) const FEWEST_POOLED_TRIALS: usize = 20;
/// If the pool must grow, it is looked at again after this many more trials.
const FURTHER_POOLED_TRIALS: usize = 10;
/// A feature that is no discovery stays tentative if a fair coin would match its hits at most this often.
const TENTATIVE_LEVEL: f64 = 0.05;

/// What decides a selection. The [settings](crate::SettingsBuilder::build) resolve to one of these.
///
/// The classic methods know only the model's scores. The others join them with further [`Evidence`](crate::Evidence).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// Boruta's binomial tests of the hits. It has no error rate.
    Classic,
    /// The max-T test, in which each trial is one permutation.
    ClassicStrict,
    /// A limit on the q-values.
    ClassicFdr,
    /// The binomial tests, among the features whose q-values are within a limit.
    HitsAndQValue,
    /// The binomial tests, with q-values only for the reader. It has no error rate.
    HitsAlone,
    /// A limit on the q-values.
    Fdr,
    /// A limit on the max-T p-values.
    Strict,
}

impl Method {
    /// Whether other evidence counts beside the model's scores.
    pub fn combines_evidence(self) -> bool {
        !matches!(self, Self::Classic | Self::ClassicStrict | Self::ClassicFdr)
    }

    /// Whether it bounds the chance of any false acceptance.
    pub fn is_strict(self) -> bool {
        matches!(self, Self::ClassicStrict | Self::Strict)
    }

    /// Whether it puts a limit on the noise that it accepts.
    pub fn has_error_rate(self) -> bool {
        !matches!(self, Self::Classic | Self::HitsAlone)
    }

    /// Whether the first trials keep every feature, and pool their shadows' scores for p-values.
    pub(crate) fn pools_shadows(self) -> bool {
        !matches!(self, Self::Classic | Self::ClassicStrict)
    }

    /// Whether a feature needs hits to be accepted.
    pub(crate) fn tests_hits(self) -> bool {
        !matches!(self, Self::ClassicFdr | Self::Fdr | Self::Strict)
    }

    /// The final decision on a feature once the pool is closed, unless it is left to the tests of its hits.
    pub(crate) fn after_pooling(self, is_discovery: bool, hits: usize, trials: usize) -> Option<Decision> {
        match (self, is_discovery) {
            // No number of hits could get it accepted now, so no trial is spent on it.
            (Self::HitsAndQValue, false) if tail(hits, trials) <= TENTATIVE_LEVEL => {
                Some(Decision::Tentative)
            }
            (Self::HitsAndQValue, false) => Some(Decision::Rejected),
            _ if self.tests_hits() => None,
            (_, true) => Some(Decision::Accepted),
            (_, false) => Some(Decision::Rejected),
        }
    }
}

/// The first number of trials above `applied` at which the pool may close.
pub(crate) fn next_look(applied: usize, trial_limit: usize) -> usize {
    (applied + 1).next_multiple_of(FURTHER_POOLED_TRIALS).max(FEWEST_POOLED_TRIALS).min(trial_limit)
}
