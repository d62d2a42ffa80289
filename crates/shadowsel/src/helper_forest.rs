//! The forest behind everything but the trials: residuals, the covariates' interactions, scores and charts.

use rayon::prelude::*;
use shadowsel_core::{Fitted, Training};
use shadowsel_forest::{FitError, Forest, Learner};
use shadowsel_resample::Design;

use crate::budget::{self, ForestSize};

/// A split tries all of a narrow table's columns. Otherwise a copy of a strong one would improve a score just because one
/// of the two is then tried more often. Of a wide table it tries this many, or the root of their number.
const AMPLE_COLUMNS: usize = 32;
/// Leaves grow with the root of the rows, so the forest gets both finer and steadier.
const LEAF_PER_ROOT: f64 = 0.1;

/// The largest forest of so many trees that the budget allows. Its thresholds are random, which makes a smooth model
/// that leaves little of a strong column's effect behind.
pub(crate) fn helper_forest(
    rows: usize,
    columns: usize,
    outputs: usize,
    trees: usize,
    size: ForestSize,
) -> Forest {
    let tree_rows = rows.min(size.rows / trees);
    let min_leaf = (LEAF_PER_ROOT * (tree_rows as f64).sqrt()).ceil() as usize;
    let affordable_leaf = (trees * tree_rows * outputs).div_ceil(budget::LEAF_VALUES);
    Forest::random()
        .with_cuts(Some(1))
        .with_trees(trees)
        .with_tree_rows(tree_rows)
        .with_min_leaf(min_leaf.max(affordable_leaf))
        .with_mtry(columns.min(AMPLE_COLUMNS).max(columns.isqrt()))
}

/// Predictions by row and output, from the trees that did not see the row.
pub(crate) fn out_of_bag_predictions(
    data: &Training,
    design: &Design,
    size: ForestSize,
    seed: u64,
) -> Result<Vec<f64>, FitError> {
    let trees = (size.rows / data.rows()).clamp(size.trees[0], size.trees[1]);
    let forest = helper_forest(data.rows(), data.columns().len(), data.target().outputs(), trees, size);
    Ok(out_of_bag(&forest.fit(data, design, seed)?, data))
}

/// A row that every tree has seen gets the prediction of them all.
fn out_of_bag(fitted: &Fitted, data: &Training) -> Vec<f64> {
    /// The more rows go down a tree together, the less each of its nodes costs them.
    const MOST_ROWS_AT_ONCE: usize = 8192;
    let at_once = data.rows().div_ceil(2 * rayon::current_num_threads()).min(MOST_ROWS_AT_ONCE);
    let (ensemble, outputs) = (fitted.ensemble(), data.target().outputs());
    let cells = |row: usize| move |column: usize| data.columns()[column].value(row);
    let mut predictions = vec![0.0; data.rows() * outputs];
    predictions.par_chunks_mut(at_once * outputs).enumerate().for_each(|(chunk, predictions)| {
        let rows = chunk * at_once..chunk * at_once + predictions.len() / outputs;
        let (mut votes, mut unseen) = (vec![0_u32; rows.len()], vec![0; rows.len()]);
        for (index, tree) in ensemble.trees().iter().enumerate() {
            // Every row is written and only some are kept, which spares a branch that cannot be predicted.
            let (bag, mut count) = (fitted.bag(index), 0);
            for row in rows.clone() {
                unseen[count] = row as u32;
                count += usize::from(!bag.is_some_and(|bag| bag.contains(row)));
            }
            tree.for_each_leaf(data.columns(), &unseen[..count], |values, reached| {
                for index in reached.iter().map(|&row| row as usize - rows.start) {
                    let sums = &mut predictions[index * outputs..];
                    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
                    votes[index] += 1;
                }
            });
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
