//! Scores sets of columns, all on the same folds.

use rayon::prelude::*;
use shadowsel_core::derive_seed;
use shadowsel_resample::{Draw, Fold};

use super::concordance::concordance;
use super::model::RowSample;
use crate::dataset::{Observations, Table};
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

pub(crate) struct Folds {
    pub score: ScoreChoice,
    /// The table's rows that are used. The folds number them by their indices here.
    rows: Vec<u32>,
    folds: Vec<Fold>,
    targets: Vec<FoldedTarget>,
    trees: usize,
    seed: u64,
}

/// One target in the rows that are used.
struct FoldedTarget {
    observations: Observations,
    /// The training rows of each fold.
    training: Vec<RowSample>,
    /// How many of the table's rows a row of each class stands for. A sample favours rare classes, to have enough of them.
    multiples: Vec<f64>,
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
        let score = ScoreChoice::among(score, table.scores())?;
        let rows = (MOST_CELLS / columns.max(1)).clamp(FEWEST_ROWS, effort.rows);
        // Rows that suit one target's classes would be a biased sample for another.
        let draw = Draw::without_replacement(rows);
        let draw = if table.targets.len() == 1 { draw.balanced() } else { draw };
        let RowSample { rows, design, .. } =
            RowSample::draw(table.observations(), draw, derive_seed(seed, 0));
        let folds = design.folds(design.units().clamp(2, FOLDS), derive_seed(seed, 1))?;
        let folded = |all: &Observations| {
            let (observations, sample) = (all.take(&rows), RowSample::of(all, rows.clone()));
            let counts = all.class_sizes().into_iter().zip(observations.class_sizes());
            FoldedTarget {
                training: folds.iter().map(|fold| sample.take(fold.train())).collect(),
                multiples: counts.map(|(all, drawn)| all / drawn.max(1.0)).collect(),
                observations,
            }
        };
        let targets = table.targets.iter().map(folded).collect();
        Ok(Self { score, rows, folds, targets, trees: effort.trees, seed: derive_seed(seed, 2) })
    }

    /// Each fold's training rows, by their numbers in the table.
    pub fn training_rows(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.targets[0].training.iter().map(|sample| &sample.rows[..])
    }

    pub fn evaluate(&self, columns: &[&Feature], cancellation: &Cancellation) -> Result<f64, Error> {
        self.evaluate_each(|_| columns, cancellation)
    }

    /// The mean of the targets' scores.
    pub fn evaluate_each<'a>(
        &self,
        columns_of: impl Fn(usize) -> &'a [&'a Feature],
        cancellation: &Cancellation,
    ) -> Result<f64, Error> {
        let scores =
            self.targets.iter().map(|target| self.evaluate_target(target, &columns_of, cancellation));
        Ok(scores.sum::<Result<f64, Error>>()? / self.targets.len() as f64)
    }

    /// The score of all folds' predictions together, which exists even if a fold lacks a class.
    fn evaluate_target<'a>(
        &self,
        folded: &FoldedTarget,
        columns_of: impl Fn(usize) -> &'a [&'a Feature],
        cancellation: &Cancellation,
    ) -> Result<f64, Error> {
        let (observations, rows) = (&folded.observations, &self.rows);
        let target = observations.response.columns();
        let outputs = target.outputs();
        // The classes' shares count as one more tree, so that no chance is 0 and no one row decides the log-loss.
        let prior_share = if target.class_count().is_some() { 1.0 / (self.trees + 1) as f64 } else { 0.0 };
        let mut predictions = vec![0.0; rows.len() * outputs];
        for (fold, (training, test)) in
            folded.training.iter().zip(self.folds.iter().map(Fold::test)).enumerate()
        {
            cancellation.check()?;
            let (columns, prior) = (columns_of(fold), training.mean());
            let fitted = training.fit(columns, self.trees, derive_seed(self.seed, fold as u64))?;
            let predict = |&index: &u32| {
                fitted.predict(|column| columns[column].codes.value(rows[index as usize] as usize))
            };
            let predicted: Vec<Vec<f64>> = test.par_iter().with_min_len(256).map(predict).collect();
            for (&index, predicted) in test.iter().zip(predicted) {
                for (output, value) in predicted.into_iter().enumerate() {
                    predictions[index as usize * outputs + output] =
                        value + prior_share * (prior[output] - value);
                }
            }
        }
        predictions.chunks_exact_mut(outputs).for_each(|row| folded.restore_shares(row));
        let multiple =
            |index: usize| target.labels().map_or(1.0, |labels| folded.multiples[labels[index] as usize]);
        let weight = |index: usize| observations.weights.as_ref().map_or(1.0, |weights| weights[index]);
        let weights: Vec<f64> = (0..rows.len()).map(|index| weight(index) * multiple(index)).collect();
        Ok(match observations.response.events() {
            Some(events) => concordance((target, events), &predictions, &weights, &observations.strata()),
            None => self.score.of(target, &predictions, &weights),
        })
    }
}

impl FoldedTarget {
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
