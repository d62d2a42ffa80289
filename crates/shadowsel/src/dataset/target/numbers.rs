use std::sync::Arc;

use shadowsel_core::{DataError, Target};
use shadowsel_report::Task;
use shadowsel_resample::Design;
use shadowsel_scan::{Response as Scanned, ScanError, normal_scores};

use super::response::{Relabelled, Response};
use crate::ScoreChoice;
use crate::strata::centred;

/// A kurtosis above this counts as heavy tails. That of normal values is 3, and that of exponential ones 9.
const HEAVY_KURTOSIS: f64 = 10.0;

/// A quantity, or what covariates leave of one or of the chance of a class.
#[derive(Debug)]
pub(super) struct Numbers {
    column: Target,
    /// Residuals are never ranked: their mean is 0 whatever the covariates are, but the mean of their ranks is not.
    are_residuals: bool,
}

fn differences(target: &Target, output: usize, predictions: &[f64]) -> Vec<f64> {
    predictions.iter().enumerate().map(|(row, prediction)| target.value(row, output) - prediction).collect()
}

impl Numbers {
    pub fn new(column: Target) -> Self {
        Self { column, are_residuals: false }
    }

    pub fn residuals(
        target: &Target,
        output: usize,
        predictions: &[f64],
    ) -> Result<Arc<dyn Response>, DataError> {
        Ok(Arc::new(Self {
            column: Target::numbers(differences(target, output, predictions))?,
            are_residuals: true,
        }))
    }

    fn values(&self) -> impl Iterator<Item = f64> {
        (0..self.column.rows()).map(|row| self.column.value(row, 0))
    }
}

impl Response for Numbers {
    fn task(&self) -> Task {
        Task::Regression
    }

    fn scores(&self) -> &'static [ScoreChoice] {
        &[ScoreChoice::Rmse, ScoreChoice::R2, ScoreChoice::Mae]
    }

    fn columns(&self) -> &Target {
        &self.column
    }

    fn take(&self, rows: &[u32]) -> Arc<dyn Response> {
        Arc::new(Self { column: self.column.take(rows), ..*self })
    }

    fn less(
        &self,
        output: usize,
        predictions: &[f64],
        _: Option<&[f64]>,
        _: &Design,
    ) -> Result<Arc<dyn Response>, DataError> {
        Self::residuals(&self.column, output, predictions)
    }

    fn has_heavy_tails(&self) -> bool {
        let rows = self.column.rows() as f64;
        let mean = self.values().sum::<f64>() / rows;
        let variance = self.values().map(|value| (value - mean).powi(2)).sum::<f64>() / rows;
        self.values().map(|value| ((value - mean).powi(2) / variance).powi(2)).sum::<f64>() / rows
            > HEAVY_KURTOSIS
    }

    fn ranked(&self) -> Result<Option<Arc<dyn Response>>, DataError> {
        if self.are_residuals {
            return Ok(None);
        }
        Ok(Some(Arc::new(Self::new(Target::numbers(normal_scores(&Vec::from_iter(self.values())))?))))
    }

    fn scanned(&self, weights: Option<&[f64]>, design: &Design) -> Result<Scanned, ScanError> {
        match self.are_residuals {
            true => Scanned::unranked(&Vec::from_iter(self.values()), weights, design),
            false => Scanned::new(&self.column, weights, design),
        }
    }

    fn unexplained(
        &self,
        fitted: &Target,
        predictions: &[f64],
        weights: Option<&[f64]>,
        design: &Design,
    ) -> Result<Scanned, ScanError> {
        match self.are_residuals {
            true => Scanned::unranked(&differences(fitted, 0, predictions), weights, design),
            false => Scanned::of_residuals(fitted, predictions, weights, design),
        }
    }

    /// Each value less the mean of its stratum.
    fn relabel(&self, weights: Option<&[f64]>, strata: &[usize]) -> Result<Relabelled, DataError> {
        let columns = Target::numbers(centred(self.values().collect(), weights, strata))?;
        Ok(Relabelled { columns, weights: weights.map(<[f64]>::to_vec) })
    }
}
