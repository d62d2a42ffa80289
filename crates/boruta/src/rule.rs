//! From hits to decisions. Every live feature has had the same number of trials, so a rule comes
//! down to two numbers after each: the hits that accept, and the misses that reject.

use crate::binomial::{least, tail};
use crate::settings::MOST_TRIALS;
use crate::{Correction, Decision, Settings};

/// Makes a p-value that equals its limit count as equal, despite rounding.
const ROUNDING: f64 = 1e-11;

pub(crate) fn strict_trials_needed(alpha: f64) -> usize {
    ((1.0 - ROUNDING) / alpha).ceil() as usize - 1
}

pub(crate) struct Rule<'a> {
    settings: &'a Settings,
    tested: usize,
    live: usize,
}

/// The verdict on each count of hits, after some number of trials.
pub(crate) struct Thresholds {
    trials: usize,
    accepting_hits: Option<usize>,
    rejecting_misses: Option<usize>,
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

impl<'a> Rule<'a> {
    pub(crate) fn new(settings: &'a Settings, tested: usize, live: usize) -> Self {
        Self { settings, tested, live }
    }

    /// The thresholds after `trials`, given the hits of every live feature.
    pub(crate) fn thresholds(&self, trials: usize, hits: impl Iterator<Item = usize>) -> Thresholds {
        let mut accepting_hits = least(0..=trials, |hits| self.may_accept(hits, trials));
        let mut rejecting_misses = least(0..=trials, |misses| self.may_reject(misses, trials));
        if self.settings.correction() == Correction::TwoStep && !self.settings.is_strict() {
            let mut features_with = vec![0; trials + 1];
            hits.for_each(|hits| features_with[hits] += 1);
            let both = |first: Option<usize>, second: Option<usize>| Some(first?.max(second?));
            accepting_hits = both(accepting_hits, self.benjamini_hochberg(&features_with));
            features_with.reverse();
            rejecting_misses = both(rejecting_misses, self.benjamini_hochberg(&features_with));
        }
        Thresholds { trials, accepting_hits, rejecting_misses }
    }

    /// Whether these hits accept. Under the two-step correction the other features have a say too,
    /// and this is the best case.
    pub(crate) fn may_accept(&self, hits: usize, trials: usize) -> bool {
        if self.settings.is_strict() {
            trials >= self.settings.trials() && !self.may_reject(trials - hits, trials)
        } else {
            self.is_significant(tail(hits, trials), trials)
        }
    }

    /// As [`may_accept`](Self::may_accept), for misses and rejection.
    pub(crate) fn may_reject(&self, misses: usize, trials: usize) -> bool {
        if self.settings.is_strict() {
            !at_most(adjusted_p_value(misses, self.settings.trials()), self.settings.alpha())
        } else {
            self.is_significant(tail(misses, trials), trials)
        }
    }

    /// About how many more trials at this hit rate would decide a feature, and how.
    pub(crate) fn forecast(&self, hits: usize, trials: usize) -> Option<(usize, Decision)> {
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

    fn is_significant(&self, p_value: f64, trials: usize) -> bool {
        let alpha = self.settings.alpha();
        let below_alpha = |tests: usize| !at_most(alpha, p_value * tests as f64);
        match self.settings.correction() {
            Correction::Bonferroni => below_alpha(self.tested),
            Correction::BonferroniRemaining => below_alpha(self.live),
            Correction::TwoStep => at_most(p_value * trials as f64, alpha),
            Correction::None => below_alpha(1),
        }
    }

    /// The least count that passes, given how many features have each count.
    fn benjamini_hochberg(&self, features_with: &[usize]) -> Option<usize> {
        let trials = features_with.len() - 1;
        let mut rank = self.live;
        features_with.iter().enumerate().position(|(count, &features)| {
            let limit = self.settings.alpha() * rank as f64 / self.live as f64;
            rank -= features;
            features > 0 && at_most(tail(count, trials), limit)
        })
    }
}

pub(crate) fn adjusted_p_value(misses: usize, trials: usize) -> f64 {
    (misses + 1) as f64 / (trials + 1) as f64
}

fn at_most(value: f64, limit: f64) -> bool {
    value <= limit * (1.0 + ROUNDING)
}
