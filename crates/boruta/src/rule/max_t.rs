//! Westfall and Young's max-T permutation test, in which each trial is one permutation.

use super::contract::{Rule, Shuffles};
use super::tails::{ROUNDING, at_most};
use crate::significance::permutation_p_value;

pub(crate) struct MaxT {
    pub alpha: f64,
    pub trial_limit: usize,
}

impl Rule for MaxT {
    fn shuffles(&self) -> Shuffles {
        Shuffles::Shared
    }

    fn may_accept(&self, hits: usize, trials: usize) -> bool {
        trials >= self.trial_limit && !self.may_reject(trials - hits, trials)
    }

    fn may_reject(&self, misses: usize, _trials: usize) -> bool {
        !at_most(permutation_p_value(misses, self.trial_limit), self.alpha)
    }

    fn trials_needed(&self) -> usize {
        ((1.0 - ROUNDING) / self.alpha).ceil() as usize - 1
    }

    fn adjusted_p_value(&self, misses: usize, trials: usize) -> Option<f64> {
        Some(permutation_p_value(misses, trials))
    }
}
