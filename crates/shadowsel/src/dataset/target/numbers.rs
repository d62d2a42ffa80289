use std::sync::Arc;

use shadowsel_core::{DataError, Target};
use shadowsel_report::Task;
use shadowsel_scan::normal_scores;

use super::response::{Relabelled, Response, stratum_count};
use crate::ScoreChoice;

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

    fn with_columns(&self, columns: Target) -> Arc<dyn Response> {
        Arc::new(Self(columns))
    }

    fn has_heavy_tails(&self) -> bool {
        let rows = self.0.rows() as f64;
        let mean = self.values().sum::<f64>() / rows;
        let variance = self.values().map(|value| (value - mean).powi(2)).sum::<f64>() / rows;
        self.values().map(|value| ((value - mean).powi(2) / variance).powi(2)).sum::<f64>() / rows
            > HEAVY_KURTOSIS
    }

    fn ranked(&self) -> Result<Option<Arc<dyn Response>>, DataError> {
        Ok(Some(self.with_columns(Target::numbers(normal_scores(&Vec::from_iter(self.values())))?)))
    }

    /// Each value less the mean of its stratum.
    fn relabel(&self, weights: Option<&[f64]>, strata: &[usize]) -> Result<Relabelled, DataError> {
        let mut sums = vec![0.0; stratum_count(strata)];
        let mut totals = sums.clone();
        for (row, &stratum) in strata.iter().enumerate() {
            let weight = weights.map_or(1.0, |weights| weights[row]);
            sums[stratum] += weight * self.0.value(row, 0);
            totals[stratum] += weight;
        }
        let centred =
            |(row, &stratum): (usize, &usize)| self.0.value(row, 0) - sums[stratum] / totals[stratum];
        let columns = Target::numbers(strata.iter().enumerate().map(centred).collect())?;
        Ok(Relabelled { columns, weights: weights.map(<[f64]>::to_vec) })
    }
}
