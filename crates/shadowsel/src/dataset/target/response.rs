use std::fmt::Debug;
use std::sync::Arc;

use shadowsel_core::{DataError, Target};
use shadowsel_report::Task;
use shadowsel_resample::Design;
use shadowsel_scan::{Response as Scanned, ScanError};

use crate::{Error, ScoreChoice};

/// A kind of target. Trials and analyses see only the columns that it gives them.
pub(crate) trait Response: Debug + Send + Sync {
    fn task(&self) -> Task;

    /// The names of the classes, if it has any.
    fn classes(&self) -> &[String] {
        &[]
    }

    /// If its classes have an order, the value of each: its number, or else its place from 1.
    fn grades(&self) -> Option<&[f64]> {
        None
    }

    /// When each row came under observation, if it is a survival time with late entry.
    fn entries(&self) -> Option<&[f64]> {
        None
    }

    /// Whether each row's time ended in the event, if it is a survival time.
    fn events(&self) -> Option<&[bool]> {
        None
    }

    /// Each row's observed and expected events, if it is a survival time.
    fn event_counts(&self) -> Vec<[f64; 2]> {
        Vec::new()
    }

    /// The measures of a model that suit it, with the default first.
    fn scores(&self) -> &'static [ScoreChoice];

    /// The target's own values.
    fn columns(&self) -> &Target;

    /// The target of these rows.
    fn take(&self, rows: &[u32]) -> Arc<dyn Response>;

    /// Whether a few values lie so far out that a model of the target would be about them alone.
    fn has_heavy_tails(&self) -> bool {
        false
    }

    /// The target with ranks in place of its quantities, if it has any.
    fn ranked(&self) -> Result<Option<Arc<dyn Response>>, DataError> {
        Ok(None)
    }

    /// What an ordinary model of it fits.
    fn plain(&self, weights: Option<&[f64]>) -> Relabelled {
        Relabelled { columns: self.columns().clone(), weights: weights.map(<[f64]>::to_vec) }
    }

    /// What a learner should fit, with the differences between strata taken out.
    ///
    /// A shadow that is shuffled within strata still tells which stratum a row is in. If that predicted
    /// the target, the shadows would score high and hide the columns that matter within strata.
    fn relabel(&self, weights: Option<&[f64]>, strata: &[usize]) -> Result<Relabelled, DataError>;

    /// What is left of one of its outputs, given predictions on the scale of [`plain`](Self::plain).
    fn less(
        &self,
        output: usize,
        predictions: &[f64],
        weights: Option<&[f64]>,
        design: &Design,
    ) -> Result<Arc<dyn Response>, DataError>;

    /// What the scans test columns against.
    fn scanned(&self, weights: Option<&[f64]>, design: &Design) -> Result<Scanned, ScanError> {
        Scanned::new(self.columns(), weights, design)
    }

    /// The same, for effects that this would miss.
    fn other_views(&self, _weights: Option<&[f64]>, _design: &Design) -> Result<Vec<Scanned>, Error> {
        Ok(Vec::new())
    }

    /// The same, for what predictions of the `fitted` columns leave unexplained.
    fn unexplained(
        &self,
        fitted: &Target,
        predictions: &[f64],
        weights: Option<&[f64]>,
        design: &Design,
    ) -> Result<Scanned, ScanError> {
        Scanned::of_residuals(fitted, predictions, weights, design)
    }
}

/// The columns and weights that stand for a target.
#[derive(Debug)]
pub(crate) struct Relabelled {
    pub columns: Target,
    pub weights: Option<Vec<f64>>,
}

impl Relabelled {
    pub fn values(&self, output: usize) -> Vec<f64> {
        (0..self.columns.rows()).map(|row| self.columns.value(row, output)).collect()
    }
}
