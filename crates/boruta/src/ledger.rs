//! What the pooled trials and the other evidence say of each feature.
//!
//! Hits alone give no error rate: the luckiest noise column of a table is as lucky in every trial. So the first
//! trials keep every feature and every shadow, and the shadows' scores are pooled to show what luck can do.

use crate::rule::{PooledRule, at_most};
use crate::significance::{max_t_p_values, pooled_p_values, q_values};
use crate::{Evidence, Record};

/// Every list has an entry for each feature that was not excluded, in order.
#[derive(Debug, Clone)]
pub(crate) struct Ledger {
    rule: PooledRule,
    trials: usize,
    /// The model's, and then one for each of the other evidence.
    kinds: Vec<Kind>,
    pub q_values: Vec<f64>,
    pub adjusted_p_values: Vec<f64>,
    /// A p-value over its share must be at most this to be among the discoveries.
    cutoff: f64,
}

#[derive(Debug, Clone)]
struct Kind {
    share: f64,
    p_values: Vec<f64>,
    adjusted_p_values: Vec<f64>,
}

impl Ledger {
    /// From the records of the pooled trials, of which there is at least one.
    pub fn new(rule: PooledRule, records: &[Record], trusts_model: bool) -> Self {
        let (evidence, features) = (&records[0].evidence, records[0].real.len());
        let other = |evidence: &Evidence| Kind {
            share: evidence.share,
            p_values: evidence.p_values.clone(),
            adjusted_p_values: evidence.adjusted_p_values().to_vec(),
        };
        let mut model = model(records);
        if !trusts_model {
            // With no share, no p-value is low enough.
            model.share = 0.0;
        }
        let kinds: Vec<Kind> = std::iter::once(model).chain(evidence.iter().map(other)).collect();

        // Bonferroni's bound, with each kind's share as its weight.
        let joined = |of: fn(&Kind) -> &[f64]| -> Vec<f64> {
            let least =
                |position: usize| kinds.iter().map(|it| of(it)[position] / it.share).fold(1.0, f64::min);
            (0..features).map(least).collect()
        };
        let q_values = q_values(&joined(|kind| &kind.p_values));
        let discoveries = q_values.iter().filter(|&&q_value| at_most(q_value, rule.level())).count();
        Self {
            rule,
            trials: records.len(),
            adjusted_p_values: joined(|kind| &kind.adjusted_p_values),
            cutoff: rule.level() * discoveries as f64 / features as f64,
            q_values,
            kinds,
        }
    }

    /// Whether the feature is within the rule's error rate.
    pub fn is_discovery(&self, position: usize) -> bool {
        let values = if self.rule.is_max_t() { &self.adjusted_p_values } else { &self.q_values };
        at_most(values[position], self.rule.level())
    }

    /// Whether this kind of evidence would by itself put the feature among the discoveries. The model is kind 0.
    pub fn speaks_for(&self, kind: usize, position: usize) -> bool {
        let Kind { share, p_values, adjusted_p_values } = &self.kinds[kind];
        match self.rule.is_max_t() {
            true => at_most(adjusted_p_values[position] / share, self.rule.level()),
            false => at_most(p_values[position] / share, self.cutoff),
        }
    }

    /// Whether some feature is no discovery only because the pool is too small to show how rare its score is.
    pub fn wants_more_trials(&self, trial_limit: usize) -> bool {
        let model = &self.kinds[0];
        let misses =
            |position: usize| (model.adjusted_p_values[position] * (self.trials + 1) as f64).round() - 1.0;
        let may_become_one = |position: usize| match self.rule {
            PooledRule::HitsAlone => false,
            PooledRule::MaxT(alpha) => {
                at_most((misses(position) + 1.0) / (trial_limit + 1) as f64 / model.share, alpha)
            }
            PooledRule::HitsAndQValue | PooledRule::Fdr(_) => misses(position) == 0.0 && model.share > 0.0,
        };
        (0..self.q_values.len()).any(|position| !self.is_discovery(position) && may_become_one(position))
    }
}

/// A feature's mean score is held against the shadows' single ones. Those vary with the model's own randomness as
/// well as with luck, which errs on the safe side.
fn model(records: &[Record]) -> Kind {
    let mean =
        |position: usize| records.iter().map(|record| record.real[position] / records.len() as f64).sum();
    // The mean of equal scores can round to just above them, and would then beat shadows that it only equals.
    let highest =
        |position: usize| records.iter().map(|record| record.real[position]).fold(f64::MIN, f64::max);
    let means: Vec<f64> = (0..records[0].real.len()).map(|it| highest(it).min(mean(it))).collect();
    let best_shadows: Vec<f64> = records.iter().map(|record| record.shadows.max()).collect();
    Kind {
        share: 1.0 - records[0].evidence.iter().map(|evidence| evidence.share).sum::<f64>(),
        p_values: pooled_p_values(&means, records.iter().flat_map(|record| record.pool.iter().copied())),
        adjusted_p_values: max_t_p_values(&means, &best_shadows),
    }
}
