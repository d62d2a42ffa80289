//! Scores sets of columns, all on the same folds.

use rayon::prelude::*;
use shadowsel_core::derive_seed;
use shadowsel_resample::Draw;

use super::model::RowSample;
use crate::dataset::{Table, class_sizes};
use crate::threads::Cancellation;
use crate::{Error, Feature, ScoreChoice};

const FOLDS: usize = 5;
/// A wide table is judged on fewer rows, so that a fit holds about this many cells, but never on fewer than `FEWEST_ROWS`.
const MOST_CELLS: usize = 40_000_000;
const FEWEST_ROWS: usize = 1000;

/// How much work a score may take.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Effort {
    pub trees: usize,
    pub rows: usize,
}

impl Effort {
    pub const THOROUGH: Self = Self { trees: 100, rows: 20_000 };
    /// For the many fits of a search.
    pub const QUICK: Self = Self { trees: 32, rows: 3000 };
}

pub(crate) struct Part {
    pub train: RowSample,
    /// Indices in the sample.
    test: Vec<u32>,
}

pub(crate) struct Folds {
    pub score: ScoreChoice,
    pub parts: Vec<Part>,
    sample: RowSample,
    /// How many of the table's rows a row of each class stands for. A sample favours rare classes, to have enough of them.
    multiples: Vec<f64>,
    trees: usize,
    seed: u64,
}

impl Folds {
    /// `columns` is the most that a model will have.
    pub fn new(
        table: &Table,
        score: Option<ScoreChoice>,
        effort: Effort,
        columns: usize,
        seed: u64,
    ) -> Result<Self, Error> {
        let score = ScoreChoice::among(score, table.observations.response.scores())?;
        let rows = (MOST_CELLS / columns.max(1)).clamp(FEWEST_ROWS, effort.rows);
        let sample = RowSample::draw(table, Draw::without_replacement(rows).balanced(), derive_seed(seed, 0));
        let folds = sample.design.folds(sample.design.units().clamp(2, FOLDS), derive_seed(seed, 1))?;
        let parts =
            folds.iter().map(|fold| Part { train: sample.take(fold.train()), test: fold.test().to_vec() });
        let counts = table
            .observations
            .class_sizes()
            .into_iter()
            .zip(class_sizes(&sample.target, 0..sample.rows.len()));
        let multiples = counts.map(|(all, drawn)| all / drawn.max(1.0)).collect();
        Ok(Self {
            score,
            parts: parts.collect(),
            sample,
            multiples,
            trees: effort.trees,
            seed: derive_seed(seed, 2),
        })
    }

    pub fn evaluate(&self, columns: &[&Feature], cancellation: &Cancellation) -> Result<f64, Error> {
        self.evaluate_each(|_| columns, cancellation)
    }

    /// The score of all folds' predictions together, which exists even if a fold lacks a class.
    pub fn evaluate_each<'a>(
        &self,
        columns_of: impl Fn(usize) -> &'a [&'a Feature],
        cancellation: &Cancellation,
    ) -> Result<f64, Error> {
        let (target, rows) = (&self.sample.target, &self.sample.rows);
        let outputs = target.outputs();
        // The classes' shares count as one more tree, so that no chance is 0 and no one row decides the log-loss.
        let prior_share = if target.class_count().is_some() { 1.0 / (self.trees + 1) as f64 } else { 0.0 };
        let mut predictions = vec![0.0; rows.len() * outputs];
        for (fold, part) in self.parts.iter().enumerate() {
            cancellation.check()?;
            let (columns, prior) = (columns_of(fold), part.train.mean());
            let fitted = part.train.fit(columns, self.trees, derive_seed(self.seed, fold as u64))?;
            let predict = |&index: &u32| {
                fitted.predict(|column| columns[column].codes.value(rows[index as usize] as usize))
            };
            let predicted: Vec<Vec<f64>> = part.test.par_iter().with_min_len(256).map(predict).collect();
            for (&index, predicted) in part.test.iter().zip(predicted) {
                for (output, value) in predicted.into_iter().enumerate() {
                    predictions[index as usize * outputs + output] =
                        value + prior_share * (prior[output] - value);
                }
            }
        }
        predictions.chunks_exact_mut(outputs).for_each(|row| self.restore_shares(row));
        let multiple =
            |index: usize| target.labels().map_or(1.0, |labels| self.multiples[labels[index] as usize]);
        let weights: Vec<f64> =
            (0..rows.len()).map(|index| self.sample.weight(index) * multiple(index)).collect();
        Ok(self.score.of(target, &predictions, &weights))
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
