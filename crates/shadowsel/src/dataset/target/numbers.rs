use std::sync::Arc;

use shadowsel_core::{DataError, Target};
use shadowsel_report::Task;

use super::response::{Relabelled, Response, stratum_count};
use crate::ScoreChoice;

/// A quantity.
#[derive(Debug)]
pub(super) struct Numbers(pub Target);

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
