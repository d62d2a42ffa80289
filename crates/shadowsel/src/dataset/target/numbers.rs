use std::sync::Arc;

use shadowsel_core::{DataError, Target};
use shadowsel_report::Task;
use shadowsel_resample::Design;
use shadowsel_scan::normal_scores;

use super::residuals::Residuals;
use super::response::{Relabelled, Response};
use crate::ScoreChoice;
use crate::strata::centred;

/// A kurtosis above this counts as heavy tails. That of normal values is 3, and that of exponential ones 9.
const HEAVY_KURTOSIS: f64 = 10.0;

/// A quantity.
#[derive(Debug)]
pub(super) struct Numbers(pub Target);

impl Numbers {
    fn values(&self) -> impl Iterator<Item = f64> {
        (0..self.0.rows()).map(|row| self.0.value(row, 0))
    }
}

impl Response for Numbers {
    fn task(&self) -> Task {
        Task::Regression
    }

    fn scores(&self) -> &'static [ScoreChoice] {
        &[ScoreChoice::Rmse, ScoreChoice::R2]
    }

    fn columns(&self) -> &Target {
        &self.0
    }

    fn take(&self, rows: &[u32]) -> Arc<dyn Response> {
        Arc::new(Self(self.0.take(rows)))
    }

    fn less(
        &self,
        output: usize,
        predictions: &[f64],
        _: Option<&[f64]>,
        _: &Design,
    ) -> Result<Arc<dyn Response>, DataError> {
        Residuals::of(&self.0, output, predictions)
    }

    fn has_heavy_tails(&self) -> bool {
        let rows = self.0.rows() as f64;
        let mean = self.values().sum::<f64>() / rows;
        let variance = self.values().map(|value| (value - mean).powi(2)).sum::<f64>() / rows;
        self.values().map(|value| ((value - mean).powi(2) / variance).powi(2)).sum::<f64>() / rows
            > HEAVY_KURTOSIS
    }

    fn ranked(&self) -> Result<Option<Arc<dyn Response>>, DataError> {
        Ok(Some(Arc::new(Self(Target::numbers(normal_scores(&Vec::from_iter(self.values())))?))))
    }

    /// Each value less the mean of its stratum.
    fn relabel(&self, weights: Option<&[f64]>, strata: &[usize]) -> Result<Relabelled, DataError> {
        let columns = Target::numbers(centred(self.values().collect(), weights, strata))?;
        Ok(Relabelled { columns, weights: weights.map(<[f64]>::to_vec) })
    }
}
