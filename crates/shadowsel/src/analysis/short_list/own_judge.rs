//! Scores a list of columns with a user's own estimator.

use ndarray::{Array2, ShapeBuilder, s};

use crate::analysis::validation::{Folds, HeldOut, soften_votes};
use crate::dataset::target_number;
use crate::trial::{OwnEstimator, TrainingRows};
use crate::{BinnedColumn, Data, Error};

/// An estimator's chances are taken to be as coarse as the votes of this many trees.
const VOTES: usize = 1000;

#[derive(Clone, Copy)]
pub(crate) struct OwnJudge<'a> {
    pub own: &'a OwnEstimator,
    pub data: &'a Data,
}

impl OwnJudge<'_> {
    /// Fits on a fold's training rows, and predicts its others.
    pub(super) fn predict(
        &self,
        folds: &Folds,
        fold: usize,
        columns: &[&BinnedColumn],
    ) -> Result<HeldOut, Error> {
        let (table, test) = (&self.data.table, folds.test_rows(fold));
        let number_of = |column: &&BinnedColumn| table.columns().position(|other| other.name == column.name);
        let numbers: Vec<usize> = columns.iter().filter_map(number_of).collect();
        let matrix = |rows: &[u32]| {
            let cell = |(row, column): (usize, usize)| {
                self.own.values[numbers[column]][self.data.given_row(rows[row]) as usize]
            };
            Array2::from_shape_fn((rows.len(), numbers.len()).f(), cell)
        };
        let mut held_out = Vec::new();
        for training in folds.training(fold) {
            if columns.is_empty() {
                held_out.push(training.mean().repeat(test.len()));
                continue;
            }
            let model = self.own.estimator.fit(TrainingRows {
                x: matrix(&training.rows),
                columns: numbers.clone(),
                is_shadow: vec![false; numbers.len()],
                rows: Some(self.data.given_rows(&training.rows)),
                y: (0..training.rows.len()).map(|index| target_number(&training.target, index)).collect(),
                weights: training.weights.clone(),
                validation: self.own.validation_rows(&training.design, folds.seed(fold)),
                seed: (folds.seed(fold) >> 33) as u32,
            })?;
            // It gives a chance for each of two classes, where our models speak only of the second.
            let predicted = model.predict(matrix(&test).view())?;
            let first = predicted.ncols().saturating_sub(training.target.outputs());
            let mut predictions: Vec<f64> = predicted.slice(s![.., first..]).iter().copied().collect();
            soften_votes(&mut predictions, training, VOTES);
            held_out.push(predictions);
        }
        Ok(HeldOut(held_out))
    }
}
