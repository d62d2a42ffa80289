use std::sync::Arc;

use shadowsel_core::{DataError, Target};
use shadowsel_report::Task;
use shadowsel_resample::Design;
use shadowsel_scan::{Response as Scanned, ScanError};

use super::response::{Relabelled, Response};
use crate::ScoreChoice;
use crate::strata::centred;

/// What covariates leave of a quantity, or of the chance of a class.
///
/// It is never ranked: its mean is 0 whatever the covariates are, but the mean of its ranks is not.
#[derive(Debug)]
pub(super) struct Residuals(Target);

impl Residuals {
    pub fn of(target: &Target, output: usize, predictions: &[f64]) -> Result<Arc<dyn Response>, DataError> {
        Ok(Arc::new(Self(Target::numbers(differences(target, output, predictions))?)))
    }
}

fn differences(target: &Target, output: usize, predictions: &[f64]) -> Vec<f64> {
    predictions.iter().enumerate().map(|(row, prediction)| target.value(row, output) - prediction).collect()
}

impl Response for Residuals {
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
        Self::of(&self.0, output, predictions)
    }

    fn relabel(&self, weights: Option<&[f64]>, strata: &[usize]) -> Result<Relabelled, DataError> {
        let plain = self.plain(weights);
        Ok(Relabelled { columns: Target::numbers(centred(plain.values(0), weights, strata))?, ..plain })
    }

    fn scanned(&self, weights: Option<&[f64]>, design: &Design) -> Result<Scanned, ScanError> {
        Scanned::unranked(&self.plain(None).values(0), weights, design)
    }

    fn unexplained(
        &self,
        fitted: &Target,
        predictions: &[f64],
        weights: Option<&[f64]>,
        design: &Design,
    ) -> Result<Scanned, ScanError> {
        Scanned::unranked(&differences(fitted, 0, predictions), weights, design)
    }
}
