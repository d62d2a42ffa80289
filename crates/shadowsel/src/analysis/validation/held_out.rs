//! Predictions for rows that a model did not see, and their score.

use super::concordance::concordance;
use crate::ScoreChoice;
use crate::dataset::Observations;

/// For each target, the predictions for one fold's held-out rows, by row and then by output.
#[derive(Debug, Clone)]
pub(crate) struct HeldOut(pub Vec<Vec<f64>>);

/// One target in the rows that the folds use.
pub(super) struct FoldedTarget {
    observations: Observations,
    /// How many of the table's rows a row of each class stands for. A sample favours rare classes, to have enough of them.
    multiples: Vec<f64>,
}

impl FoldedTarget {
    pub fn new(all: &Observations, rows: &[u32]) -> Self {
        let observations = all.take(rows);
        let counts = all.class_sizes().into_iter().zip(observations.class_sizes());
        Self { multiples: counts.map(|(all, drawn)| all / drawn.max(1.0)).collect(), observations }
    }

    /// The score of some folds together, each given as its held-out rows and their predictions.
    pub fn score<'a>(&self, score: ScoreChoice, folds: impl Iterator<Item = (&'a [u32], &'a [f64])>) -> f64 {
        let (tested, predictions, weights) = self.tested(folds);
        let target = tested.response.columns();
        match tested.response.events() {
            Some(events) => concordance(
                (target, events, tested.response.entries()),
                &predictions,
                &weights,
                &tested.strata(),
            ),
            None => score.of(target, &predictions, &weights),
        }
    }

    /// Their rows in order, with the predictions and the weights that stand for the whole table.
    pub fn tested<'a>(
        &self,
        folds: impl Iterator<Item = (&'a [u32], &'a [f64])>,
    ) -> (Observations, Vec<f64>, Vec<f64>) {
        let outputs = self.observations.response.columns().outputs();
        let mut predicted: Vec<(u32, &[f64])> = folds
            .flat_map(|(rows, predictions)| rows.iter().copied().zip(predictions.chunks(outputs)))
            .collect();
        predicted.sort_unstable_by_key(|&(row, _)| row);
        let tested = self.observations.take(&Vec::from_iter(predicted.iter().map(|&(row, _)| row)));
        let mut predictions: Vec<f64> = predicted.into_iter().flat_map(|(_, row)| row).copied().collect();
        predictions.chunks_exact_mut(outputs).for_each(|row| self.restore_shares(row));

        let target = tested.response.columns();
        let multiple =
            |row: usize| target.labels().map_or(1.0, |labels| self.multiples[labels[row] as usize]);
        let weight = |row: usize| tested.weights.as_ref().map_or(1.0, |weights| weights[row]);
        let weights: Vec<f64> = (0..tested.rows()).map(|row| weight(row) * multiple(row)).collect();
        (tested, predictions, weights)
    }

    /// Turns chances among the sample's rows into chances among the table's, by Bayes's rule.
    fn restore_shares(&self, chances: &mut [f64]) {
        match (chances, &self.multiples[..]) {
            (_, []) => {}
            ([chance], [first, second]) => *chance *= second / (*chance * second + (1.0 - *chance) * first),
            (chances, multiples) => {
                let total: f64 =
                    chances.iter().zip(multiples).map(|(chance, multiple)| chance * multiple).sum();
                let total = total.max(f64::MIN_POSITIVE);
                chances
                    .iter_mut()
                    .zip(multiples)
                    .for_each(|(chance, multiple)| *chance = *chance * multiple / total);
            }
        }
    }
}
