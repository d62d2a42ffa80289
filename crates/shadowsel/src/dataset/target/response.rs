use std::fmt::Debug;
use std::sync::Arc;

use shadowsel_core::{DataError, Target};
use shadowsel_report::Task;

use crate::ScoreChoice;

/// A kind of target. Trials and analyses see only the columns that it gives them.
pub(crate) trait Response: Debug + Send + Sync {
    fn task(&self) -> Task;

    /// The names of the classes, if it has any.
    fn classes(&self) -> &[String] {
        &[]
    }

    /// The measures of a model that suit it, with the default first.
    fn scores(&self) -> &'static [ScoreChoice];

    /// The target as numeric columns, without regard to strata.
    fn columns(&self) -> &Target;

    /// The same kind of target on other rows, given as [`columns`](Self::columns) would be.
    fn with_columns(&self, columns: Target) -> Arc<dyn Response>;

    /// The target of these rows.
    fn take(&self, rows: &[u32]) -> Arc<dyn Response> {
        self.with_columns(self.columns().take(rows))
    }

    /// Whether a few values lie so far out that a model of the target would be about them alone.
    fn has_heavy_tails(&self) -> bool {
        false
    }

    /// The target with ranks in place of its quantities, if it has any.
    fn ranked(&self) -> Result<Option<Arc<dyn Response>>, DataError> {
        Ok(None)
    }

    /// What a learner should fit, with the differences between strata taken out.
    ///
    /// A shadow that is shuffled within strata still tells which stratum a row is in. If that predicted
    /// the target, the shadows would score high and hide the columns that matter within strata.
    fn relabel(&self, weights: Option<&[f64]>, strata: &[usize]) -> Result<Relabelled, DataError>;
}

/// The columns and weights that stand for a target.
#[derive(Debug)]
pub(crate) struct Relabelled {
    pub columns: Target,
    pub weights: Option<Vec<f64>>,
}

pub(super) fn stratum_count(strata: &[usize]) -> usize {
    strata.iter().max().map_or(0, |last| last + 1)
}
