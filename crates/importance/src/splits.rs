//! Metrics that read the trees alone.

use shadowsel_core::{Ensemble, Fitted, Split, ValueModel};

use crate::metric::shares_of;
use crate::{Importance, ImportanceError, Metric, ScoredRows, ValueMetric, ValueRows};

/// A column's share of the fall in training loss over all splits.
#[derive(Debug, Clone, Copy, Default)]
pub struct Gain;

/// The number of splits on a column.
#[derive(Debug, Clone, Copy, Default)]
pub struct SplitCount;

impl Gain {
    /// The scores of any ensemble, whatever its splits read.
    pub fn of_trees(ensemble: &Ensemble) -> Importance {
        Importance::new(shares_of(sum_over_splits(ensemble, Split::gain)))
    }
}

impl SplitCount {
    /// The scores of any ensemble, whatever its splits read.
    pub fn of_trees(ensemble: &Ensemble) -> Importance {
        Importance::new(sum_over_splits(ensemble, |_| 1.0))
    }
}

impl Metric for Gain {
    fn importance(&self, fitted: &Fitted, _: &ScoredRows, _: u64) -> Result<Importance, ImportanceError> {
        Ok(Self::of_trees(fitted.ensemble()))
    }
}

impl Metric for SplitCount {
    fn importance(&self, fitted: &Fitted, _: &ScoredRows, _: u64) -> Result<Importance, ImportanceError> {
        Ok(Self::of_trees(fitted.ensemble()))
    }
}

impl ValueMetric for Gain {
    fn of_model(&self, model: &dyn ValueModel, _: &ValueRows, _: u64) -> Result<Importance, ImportanceError> {
        Ok(Self::of_trees(model.ensemble()))
    }
}

impl ValueMetric for SplitCount {
    fn of_model(&self, model: &dyn ValueModel, _: &ValueRows, _: u64) -> Result<Importance, ImportanceError> {
        Ok(Self::of_trees(model.ensemble()))
    }
}

fn sum_over_splits(ensemble: &Ensemble, amount: impl Fn(&Split) -> f64) -> Vec<f64> {
    let mut sums = vec![0.0; ensemble.features()];
    for split in ensemble.trees().iter().flat_map(|tree| tree.splits()) {
        sums[split.feature()] += amount(split);
    }
    sums
}
