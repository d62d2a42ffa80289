//! A bounded sample of a table's rows, and models of it.

use rayon::prelude::*;
use shadowsel_core::{Codes, Ensemble, Fitted, Target, Training};
use shadowsel_forest::{FitError, Learner};
use shadowsel_resample::{Design, Draw};

use crate::dataset::{Observations, Relabelled};
use crate::helper_forest::helper_forest;
use crate::{BinnedColumn, Error};

/// Some of a table's rows, without their features.
pub(crate) struct RowSample {
    /// Their numbers in the table.
    pub rows: Vec<u32>,
    pub target: Target,
    pub weights: Option<Vec<f64>>,
    pub design: Design,
}

impl RowSample {
    /// Rows are drawn singly, so that a few large groups are all represented.
    pub fn draw(observations: &Observations, draw: Draw, seed: u64) -> Self {
        Self::of(observations, observations.design.clone().ungrouped().bag(draw, seed).rows().to_vec())
    }

    /// These ascending rows.
    pub fn of(observations: &Observations, rows: Vec<u32>) -> Self {
        let taken = observations.take(&rows);
        let Relabelled { columns: target, weights } = taken.plain();
        Self { design: taken.design, rows, target, weights }
    }

    /// The rows at these ascending indices in the sample.
    pub fn take(&self, indices: &[u32]) -> Self {
        Self {
            rows: indices.iter().map(|&index| self.rows[index as usize]).collect(),
            target: self.target.take(indices),
            weights: self.weights.as_ref().map(|all| indices.iter().map(|&at| all[at as usize]).collect()),
            design: self.design.subset(indices),
        }
    }

    pub fn weight(&self, index: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[index])
    }

    pub fn total_weight(&self) -> f64 {
        (0..self.rows.len()).map(|index| self.weight(index)).sum()
    }

    /// The best prediction that reads no column.
    pub fn mean(&self) -> Vec<f64> {
        let total = self.total_weight().max(f64::MIN_POSITIVE);
        let share = |index, output| self.weight(index) / total * self.target.value(index, output);
        (0..self.target.outputs())
            .map(|output| (0..self.rows.len()).map(|index| share(index, output)).sum())
            .collect()
    }

    /// The target's standard deviation, or the root mean square of those of its outputs.
    pub fn deviation(&self) -> f64 {
        let (mean, total) = (self.mean(), self.total_weight().max(f64::MIN_POSITIVE));
        let squares = |index: usize| {
            let outputs = mean.iter().enumerate();
            outputs.map(|(output, mean)| (self.target.value(index, output) - mean).powi(2)).sum::<f64>()
        };
        let sum: f64 = (0..self.rows.len()).map(|index| self.weight(index) / total * squares(index)).sum();
        (sum / mean.len() as f64).sqrt()
    }

    /// Fits a forest, or only the mean if there is nothing to learn from.
    pub fn fit(&self, columns: &[&BinnedColumn], trees: usize, seed: u64) -> Result<Fitted, Error> {
        if columns.is_empty() || self.total_weight() == 0.0 {
            return Ok(Fitted::new(Ensemble::new(columns.len(), self.mean()).map_err(FitError::from)?));
        }
        let forest = helper_forest(
            self.rows.len(),
            columns.len(),
            self.target.outputs(),
            trees,
            crate::budget::HELPER_FOREST,
        );
        self.fit_learner(&forest, columns, seed)
    }

    pub fn fit_learner(
        &self,
        learner: &dyn Learner,
        columns: &[&BinnedColumn],
        seed: u64,
    ) -> Result<Fitted, Error> {
        let codes: Vec<Codes> = columns.par_iter().map(|column| column.codes.take(&self.rows)).collect();
        let codes: Vec<&Codes> = codes.iter().collect();
        Ok(learner.fit(&Training::new(&codes, &self.target, self.weights.as_deref())?, &self.design, seed)?)
    }
}
