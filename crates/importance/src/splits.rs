//! Metrics that read the trees alone.

use shadowsel_core::{Fitted, Split};

use crate::{Importance, ImportanceError, Metric, ScoredRows};

/// A column's share of the fall in training loss over all splits.
#[derive(Debug, Clone, Copy, Default)]
pub struct Gain;

/// The number of splits on a column.
#[derive(Debug, Clone, Copy, Default)]
pub struct SplitCount;

impl Metric for Gain {
    fn importance(&self, fitted: &Fitted, _: &ScoredRows, _: u64) -> Result<Importance, ImportanceError> {
        let gains = sum_over_splits(fitted, Split::gain);
        let total = gains.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        Ok(Importance::new(gains.into_iter().map(|gain| gain / total).collect()))
    }
}

impl Metric for SplitCount {
    fn importance(&self, fitted: &Fitted, _: &ScoredRows, _: u64) -> Result<Importance, ImportanceError> {
        Ok(Importance::new(sum_over_splits(fitted, |_| 1.0)))
    }
}

fn sum_over_splits(fitted: &Fitted, amount: impl Fn(&Split) -> f64) -> Vec<f64> {
    let mut sums = vec![0.0; fitted.ensemble().features()];
    for split in fitted.ensemble().trees().iter().flat_map(|tree| tree.splits()) {
        sums[split.feature()] += amount(split);
    }
    sums
}
