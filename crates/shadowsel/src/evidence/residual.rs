//! A column that explains most of the target hides weaker ones. So the strong columns are modelled, and the others
//! are scanned against what that model leaves.

use rayon::prelude::*;
use shadowsel_boruta::Evidence;
use shadowsel_core::{Codes, Fitted, Training};
use shadowsel_forest::{Forest, Learner};
use shadowsel_report::Evidence as Kind;
use shadowsel_scan::{Alone, Response, Shuffles};

use super::scanner::{STRONG, Scanner, Shares};
use crate::Error;

/// The columns that the first round finds may in turn hide others.
const ROUNDS: usize = 2;
/// These few shuffles show whether any column stands out. Only then are more worth their time.
const FIRST_SHUFFLES: usize = 63;
/// Bounds the model's time. Among so many strong columns, most are near copies or add little.
const MOST_MODELLED: usize = 200;

impl Scanner<'_> {
    /// A round of evidence for as long as there are new strong features. `scores` are those of the columns alone.
    pub(super) fn residuals(&self, alone: &Evidence, scores: &[f64]) -> Result<Vec<Evidence>, Error> {
        let mut strong = self.strong_columns(alone);
        strong.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        strong.truncate(MOST_MODELLED);
        let (mut rounds, mut has_news) = (Vec::new(), strong.len() + self.kept.len() > 0);
        while has_news && rounds.len() < ROUNDS && strong.len() < self.columns.len() {
            let evidence = self.round(&strong, rounds.len())?;
            let found = self.strong_columns(&evidence);
            has_news = !found.is_empty();
            strong.extend(found.into_iter().take(MOST_MODELLED));
            rounds.push(evidence);
        }
        Ok(rounds)
    }

    fn strong_columns(&self, evidence: &Evidence) -> Vec<usize> {
        let features = self.features.iter().zip(evidence.adjusted_p_values());
        features
            .filter(|(_, p_value)| **p_value <= STRONG)
            .flat_map(|((_, columns), _)| columns.clone())
            .collect()
    }

    fn round(&self, strong: &[usize], round: usize) -> Result<Evidence, Error> {
        let modelled = strong.iter().map(|&column| self.columns[column]).chain(self.kept.iter().copied());
        let response = self.unexplained(&Vec::from_iter(modelled), self.seed(Kind::Model, round))?;
        let others: Vec<usize> = (0..self.columns.len()).filter(|column| !strong.contains(column)).collect();
        let columns: Vec<&Codes> = others.iter().map(|&column| self.columns[column]).collect();
        let in_place = |scores: &[f64]| {
            let mut all = vec![0.0; self.columns.len()];
            others.iter().zip(scores).for_each(|(&column, &score)| all[column] = score);
            all
        };
        let tests = Alone::new(&columns);
        let evidence = |shuffles: usize| -> Result<Evidence, Error> {
            let scan =
                tests.scan(&columns, &response, Shuffles::new(shuffles, self.seed(Kind::Residual, round)))?;
            Ok(self.evidence((Kind::Residual, Shares::RESIDUAL), &scan, in_place).with_hits_within(STRONG))
        };
        let first = evidence(FIRST_SHUFFLES)?;
        let needed = self.shuffles_needed(Shares::RESIDUAL);
        if needed <= FIRST_SHUFFLES || self.strong_columns(&first).is_empty() {
            Ok(first)
        } else {
            evidence(needed)
        }
    }

    /// The target less its out-of-bag prediction from these columns.
    fn unexplained(&self, columns: &[&Codes], seed: u64) -> Result<Response, Error> {
        let observations = self.observations;
        let target = observations.relabel(self.plan.ranks_target)?;
        let data = Training::new(columns, &target.columns, target.weights.as_deref())?;
        let fitted = forest(observations.rows(), columns.len()).fit(&data, &observations.design, seed)?;
        let (predictions, weights) = (out_of_bag(&fitted, &data), observations.weights.as_deref());
        Ok(Response::of_residuals(&target.columns, &predictions, weights, &observations.design)?)
    }
}

/// Random thresholds make a smooth model, which leaves less of a strong column's effect behind.
fn forest(rows: usize, columns: usize) -> Forest {
    const MOST_TREE_ROWS: usize = 20_000;
    /// Every row goes down the trees that have not seen it, so long tables get fewer.
    const ROWS_TIMES_TREES: usize = 400_000;
    const ROWS_A_LEAF_ROW: usize = 400;
    const MOST_TRIED: usize = 32;
    let tree_rows = rows.min(MOST_TREE_ROWS);
    Forest::random()
        .with_cuts(Some(1))
        .with_trees((ROWS_TIMES_TREES / rows).clamp(20, 300))
        .with_tree_rows(tree_rows)
        .with_min_leaf((tree_rows / ROWS_A_LEAF_ROW).clamp(1, 20))
        .with_mtry(columns.min(MOST_TRIED))
}

/// Predictions by row and output. A row that every tree has seen gets the prediction of them all.
fn out_of_bag(fitted: &Fitted, data: &Training) -> Vec<f64> {
    /// So many rows go down one tree while it is in the cache.
    const ROWS_AT_ONCE: usize = 1024;
    let (ensemble, outputs) = (fitted.ensemble(), data.target().outputs());
    let cells = |row: usize| move |column: usize| data.columns()[column].value(row);
    let mut predictions = vec![0.0; data.rows() * outputs];
    predictions.par_chunks_mut(ROWS_AT_ONCE * outputs).enumerate().for_each(|(chunk, predictions)| {
        let rows = chunk * ROWS_AT_ONCE..chunk * ROWS_AT_ONCE + predictions.len() / outputs;
        let mut votes = vec![0_u32; rows.len()];
        for (index, tree) in ensemble.trees().iter().enumerate() {
            for ((row, sums), votes) in rows.clone().zip(predictions.chunks_mut(outputs)).zip(&mut votes) {
                if !fitted.bag(index).is_some_and(|bag| bag.contains(row)) {
                    let values = tree.values(tree.leaf_from(0, cells(row)));
                    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
                    *votes += 1;
                }
            }
        }
        for ((row, sums), votes) in rows.zip(predictions.chunks_mut(outputs)).zip(votes) {
            if votes == 0 {
                sums.copy_from_slice(&ensemble.predict(cells(row)));
                continue;
            }
            // A leaf holds its tree's part of the whole forest's prediction.
            let scale = ensemble.trees().len() as f64 / f64::from(votes);
            sums.iter_mut().zip(ensemble.base()).for_each(|(sum, base)| *sum = base + *sum * scale);
        }
    });
    predictions
}
