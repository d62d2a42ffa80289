//! Boruta's own rule: two one-sided binomial tests of a feature's hits against a fair coin.

use serde::{Deserialize, Serialize};

use super::contract::{MOST_TRIALS, Rule, Shuffles, Thresholds};
use super::tails::{at_most, tail};

/// How the binomial tests allow for there being many features.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Correction {
    /// p times the number of features at the start must be below alpha.
    Bonferroni,
    /// p times the number of features not yet rejected must be below alpha, as in BorutaShap.
    BonferroniRemaining,
    /// p must pass Benjamini-Hochberg, and be at most alpha over the trials run, as in BorutaPy.
    TwoStep,
    /// p must be below alpha.
    None,
}

pub(crate) struct Binomial {
    pub alpha: f64,
    pub correction: Correction,
    /// The features at the start.
    pub tested: usize,
    /// The features not yet rejected.
    pub live: usize,
}

impl Rule for Binomial {
    fn shuffles(&self) -> Shuffles {
        Shuffles::Separate
    }

    fn may_accept(&self, hits: usize, trials: usize) -> bool {
        self.is_significant(tail(hits, trials), trials)
    }

    fn may_reject(&self, misses: usize, trials: usize) -> bool {
        self.is_significant(tail(misses, trials), trials)
    }

    fn trials_needed(&self) -> usize {
        (1..MOST_TRIALS).find(|&trials| self.may_accept(trials, trials)).unwrap_or(MOST_TRIALS)
    }

    fn thresholds(&self, trials: usize, hits: &[usize]) -> Thresholds {
        let alone = self.best_case(trials);
        if self.correction != Correction::TwoStep {
            return alone;
        }
        let mut features_with = vec![0; trials + 1];
        hits.iter().for_each(|&hits| features_with[hits] += 1);
        let both = |first: Option<usize>, second: Option<usize>| Some(first?.max(second?));
        let accepting_hits = both(alone.accepting_hits, self.benjamini_hochberg(&features_with));
        features_with.reverse();
        let rejecting_misses = both(alone.rejecting_misses, self.benjamini_hochberg(&features_with));
        Thresholds { trials, accepting_hits, rejecting_misses }
    }
}

impl Binomial {
    fn is_significant(&self, p_value: f64, trials: usize) -> bool {
        let below_alpha = |tests: usize| !at_most(self.alpha, p_value * tests as f64);
        match self.correction {
            Correction::Bonferroni => below_alpha(self.tested),
            Correction::BonferroniRemaining => below_alpha(self.live),
            Correction::TwoStep => at_most(p_value * trials as f64, self.alpha),
            Correction::None => below_alpha(1),
        }
    }

    /// The least count that passes, given how many features have each count.
    fn benjamini_hochberg(&self, features_with: &[usize]) -> Option<usize> {
        let trials = features_with.len() - 1;
        let mut rank = self.live;
        features_with.iter().enumerate().position(|(count, &features)| {
            let limit = self.alpha * rank as f64 / self.live as f64;
            rank -= features;
            features > 0 && at_most(tail(count, trials), limit)
        })
    }
}
