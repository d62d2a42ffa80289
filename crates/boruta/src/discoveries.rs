//! What the pooled trials and the other evidence say of each feature.
//!
//! Hits alone give no error rate: the luckiest noise column of a table is as lucky in every trial. So the first
//! trials keep every feature and every shadow, and the shadows' scores are pooled to show what luck can do.

use crate::rule::at_most;
use crate::significance::{max_t_p_values, permutation_p_value, pooled_p_values, q_values};
use crate::{Evidence, Method, Record, Settings};

/// Which features are within the error rate. Every list has an entry for each feature that was not excluded, in order.
#[derive(Debug, Clone)]
pub(crate) struct Discoveries {
    method: Method,
    error_rate: f64,
    trials: usize,
    model: Test,
    /// One for each piece of the other evidence.
    others: Vec<Test>,
    pub p_values: Vec<f64>,
    pub q_values: Vec<f64>,
    pub adjusted_p_values: Vec<f64>,
    /// A p-value over its share must be at most this to be among the discoveries.
    cutoff: f64,
}

/// The p-values from one kind of evidence, and its share of the error rate.
#[derive(Debug, Clone)]
struct Test {
    share: f64,
    p_values: Vec<f64>,
    adjusted_p_values: Vec<f64>,
}

impl Discoveries {
    /// From the records of the pooled trials, of which there is at least one.
    pub fn new(settings: &Settings, records: &[Record]) -> Self {
        let (features, error_rate) = (records[0].real.len(), settings.error_rate());
        let test = |evidence: &Evidence| Test {
            share: evidence.share,
            p_values: evidence.p_values.clone(),
            adjusted_p_values: evidence.adjusted_p_values().to_vec(),
        };
        let (mut model, others) = (model_test(records), Vec::from_iter(records[0].evidence.iter().map(test)));
        if !settings.trusts_model() {
            // With no share, no p-value is low enough.
            model.share = 0.0;
        }

        // Bonferroni's bound, with each test's share as its weight.
        let joined = |of: fn(&Test) -> &[f64]| -> Vec<f64> {
            let weighted = |index: usize, test: &Test| of(test)[index] / test.share;
            let least =
                |index| others.iter().chain([&model]).map(|it| weighted(index, it)).fold(1.0, f64::min);
            (0..features).map(least).collect()
        };
        let p_values = joined(|test| &test.p_values);
        let q_values = q_values(&p_values);
        let discoveries = q_values.iter().filter(|&&q_value| at_most(q_value, error_rate)).count();
        Self {
            method: settings.method(),
            error_rate,
            trials: records.len(),
            adjusted_p_values: joined(|test| &test.adjusted_p_values),
            cutoff: error_rate * discoveries as f64 / features as f64,
            p_values,
            q_values,
            model,
            others,
        }
    }

    pub fn contains(&self, feature: usize) -> bool {
        let values = if self.method.is_strict() { &self.adjusted_p_values } else { &self.q_values };
        at_most(values[feature], self.error_rate)
    }

    /// Whether the model's scores alone would make the feature a discovery.
    pub fn model_finds(&self, feature: usize) -> bool {
        self.finds(&self.model, feature)
    }

    /// Whether this piece of the other evidence alone would.
    pub fn evidence_finds(&self, evidence: usize, feature: usize) -> bool {
        self.finds(&self.others[evidence], feature)
    }

    fn finds(&self, test: &Test, feature: usize) -> bool {
        match self.method.is_strict() {
            true => at_most(test.adjusted_p_values[feature] / test.share, self.error_rate),
            false => at_most(test.p_values[feature] / test.share, self.cutoff),
        }
    }

    /// Whether some feature is no discovery only because the pool is too small to show how rare its score is.
    pub fn wants_more_trials(&self, trial_limit: usize) -> bool {
        let Test { share, adjusted_p_values, .. } = &self.model;
        let may_become_one = |feature: usize| {
            let misses = (adjusted_p_values[feature] * (self.trials + 1) as f64).round() as usize - 1;
            match self.method {
                Method::HitsAlone => false,
                Method::Strict => at_most(permutation_p_value(misses, trial_limit) / share, self.error_rate),
                _ => misses == 0 && *share > 0.0,
            }
        };
        (0..self.q_values.len()).any(|feature| !self.contains(feature) && may_become_one(feature))
    }
}

/// A feature's mean score is held against the shadows' single ones. Those vary with the model's own randomness as
/// well as with luck, which errs on the safe side.
fn model_test(records: &[Record]) -> Test {
    let mean =
        |position: usize| records.iter().map(|record| record.real[position] / records.len() as f64).sum();
    // The mean of equal scores can round to just above them, and would then beat shadows that it only equals.
    let highest =
        |position: usize| records.iter().map(|record| record.real[position]).fold(f64::MIN, f64::max);
    let means: Vec<f64> = (0..records[0].real.len()).map(|it| highest(it).min(mean(it))).collect();
    let best_shadows: Vec<f64> = records.iter().map(|record| record.shadows.max()).collect();
    Test {
        share: 1.0 - records[0].evidence.iter().map(|evidence| evidence.share).sum::<f64>(),
        p_values: pooled_p_values(&means, records.iter().flat_map(|record| record.pool.iter().copied())),
        adjusted_p_values: max_t_p_values(&means, &best_shadows),
    }
}
