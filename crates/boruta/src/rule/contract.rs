use super::tails::least;
use crate::Decision;

pub(crate) const MOST_TRIALS: usize = 100_000;

/// Which shadows a rule needs in a trial.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shuffles {
    /// A shadow of each live feature, and more up to a floor, each under a shuffle of its own.
    Separate,
    /// A shadow of every feature, all under one shuffle, which keeps their correlations.
    Shared,
}

/// A way to decide. Every live feature has had the same number of trials, so a rule comes down to
/// two numbers after each: the hits that accept, and the misses that reject.
pub(crate) trait Rule {
    fn shuffles(&self) -> Shuffles;

    /// Whether these hits accept. Where the other features have a say too, this is the best case.
    fn may_accept(&self, hits: usize, trials: usize) -> bool;

    /// As [`may_accept`](Self::may_accept), for misses and rejection.
    fn may_reject(&self, misses: usize, trials: usize) -> bool;

    /// The fewest trials in which a feature can be accepted.
    fn trials_needed(&self) -> usize;

    /// A p-value that allows for testing all the features, if the rule gives one.
    fn adjusted_p_value(&self, _misses: usize, _trials: usize) -> Option<f64> {
        None
    }

    /// The thresholds after `trials`, given the hits of every live feature.
    fn thresholds(&self, trials: usize, _hits: &[usize]) -> Thresholds {
        self.best_case(trials)
    }

    /// The thresholds for a feature that is judged without regard to the others.
    fn best_case(&self, trials: usize) -> Thresholds {
        Thresholds {
            trials,
            accepting_hits: least(0..=trials, |hits| self.may_accept(hits, trials)),
            rejecting_misses: least(0..=trials, |misses| self.may_reject(misses, trials)),
        }
    }

    /// About how many more trials at this hit rate would decide a feature, and how.
    fn forecast(&self, hits: usize, trials: usize) -> Option<(usize, Decision)> {
        if trials == 0 {
            return None;
        }
        let decision_at = |total: usize| {
            let hits = (hits as f64 * total as f64 / trials as f64).round() as usize;
            if self.may_reject(total - hits, total) {
                Some(Decision::Rejected)
            } else {
                self.may_accept(hits, total).then_some(Decision::Accepted)
            }
        };
        let total = least(trials + 1..=MOST_TRIALS, |total| decision_at(total).is_some())?;
        Some((total - trials, decision_at(total)?))
    }
}

/// The verdict on each count of hits, after some number of trials. `None` is a count out of reach.
pub(crate) struct Thresholds {
    pub trials: usize,
    pub accepting_hits: Option<usize>,
    pub rejecting_misses: Option<usize>,
}

impl Thresholds {
    pub(crate) fn decide(&self, hits: usize) -> Decision {
        if self.rejecting_misses.is_some_and(|misses| self.trials - hits >= misses) {
            Decision::Rejected
        } else if self.accepting_hits.is_some_and(|needed| hits >= needed) {
            Decision::Accepted
        } else {
            Decision::Tentative
        }
    }
}
