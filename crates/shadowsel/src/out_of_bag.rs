//! The helper forest, which models a target from a few columns so that others can be tested against what it leaves.

use rayon::prelude::*;
use shadowsel_core::{Fitted, Training};
use shadowsel_forest::{FitError, Forest, Learner};
use shadowsel_resample::Design;

use crate::budget;

const MOST_TREE_ROWS: usize = 20_000;
const MOST_COLUMNS_TRIED: usize = 32;

/// Predictions by row and output, from the trees that did not see the row. `min_leaf` is given the rows of a tree.
pub(crate) fn out_of_bag_predictions(
    data: &Training,
    design: &Design,
    min_leaf: impl Fn(usize) -> usize,
    seed: u64,
) -> Result<Vec<f64>, FitError> {
    let (tree_rows, trees) =
        (data.rows().min(MOST_TREE_ROWS), (budget::HELPER_FOREST / data.rows()).clamp(20, 300));
    let affordable_leaf = (trees * tree_rows * data.target().outputs()).div_ceil(budget::LEAF_VALUES);
    // Random thresholds make a smooth model, which leaves less of a strong column's effect behind.
    let forest = Forest::random()
        .with_cuts(Some(1))
        .with_trees(trees)
        .with_tree_rows(tree_rows)
        .with_min_leaf(min_leaf(tree_rows).max(affordable_leaf))
        .with_mtry(data.columns().len().min(MOST_COLUMNS_TRIED));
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
