use std::collections::BTreeMap;

use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;
use shadowsel_core::{Fitted, ValueModel, derive_seed};

use crate::detours::Walker;
use crate::plain::{rises_in_error, squared_error};
use crate::{Importance, ImportanceError, Metric, ScoredRows, ValueMetric, ValueRows};

/// Trees take turns among this many shuffles. One each would cost more than small trees do.
const SHUFFLES: usize = 32;
/// Rows walked together: enough to overlap memory reads, and few enough to stay in cache.
const ROWS_AT_ONCE: usize = 512;

/// The rise in squared error (the Brier score, for classes) when a column is shuffled.
///
/// Trees with bags are each judged on the rows that they left out. Any other model is judged whole,
/// on the rows given, which should be held out.
#[derive(Debug, Clone, Copy, Default)]
pub struct Permutation {
    standardised: bool,
}

impl Permutation {
    /// Divides the mean over bagged trees by its standard error, as R's Boruta does.
    pub fn standardised() -> Self {
        Self { standardised: true }
    }

    fn out_of_bag(&self, fitted: &Fitted, rows: &ScoredRows, columns: &[&[u8]], seed: u64) -> Vec<f64> {
        let trees = fitted.ensemble().trees().len();
        let shuffle = |index| pair_with_donors(rows, derive_seed(seed, index as u64));
        let shuffles: Vec<_> = (0..trees.min(SHUFFLES)).into_par_iter().map(shuffle).collect();
        let rises: Vec<Vec<(usize, f64)>> = (0..trees)
            .into_par_iter()
            .map_init(
                || vec![0.0; columns.len()],
                |sums, tree| rises_of_tree(fitted, tree, rows, columns, &shuffles[tree % SHUFFLES], sums),
            )
            .collect();

        let mut moments = vec![(0.0, 0.0); columns.len()];
        for (feature, rise) in rises.into_iter().flatten() {
            moments[feature].0 += rise / trees as f64;
            moments[feature].1 += rise * rise / trees as f64;
        }
        let score = |(mean, square): (f64, f64)| match ((square - mean * mean) / trees as f64).sqrt() {
            error if self.standardised && error > 0.0 => mean / error,
            _ => mean,
        };
        moments.into_iter().map(score).collect()
    }
}

impl Metric for Permutation {
    fn importance(
        &self,
        fitted: &Fitted,
        rows: &ScoredRows,
        seed: u64,
    ) -> Result<Importance, ImportanceError> {
        rows.check_model(fitted)?;
        let columns: Vec<&[u8]> = rows.data().columns().iter().map(|codes| codes.cells()).collect();
        Ok(Importance::new(match fitted.bag(0) {
            Some(_) => self.out_of_bag(fitted, rows, &columns, seed),
            None => held_out(fitted, rows, &columns, seed),
        }))
    }

    fn needs_unseen_rows(&self) -> bool {
        true
    }
}

impl ValueMetric for Permutation {
    fn of_model(
        &self,
        model: &dyn ValueModel,
        rows: &ValueRows,
        seed: u64,
    ) -> Result<Importance, ImportanceError> {
        rows.check_model(model)?;
        let (ensemble, link) = (model.ensemble(), model.link().ok_or(ImportanceError::UnknownLink)?);
        let predict = |x: ArrayView2<f64>| {
            let predict_row = |row: usize| {
                let mut outputs = ensemble.predict(|column| x[[row, column]]);
                link.invert(&mut outputs);
                outputs
            };
            let predictions: Vec<Vec<f64>> = (0..x.nrows()).into_par_iter().map(predict_row).collect();
            Ok(Array2::from_shape_fn((x.nrows(), ensemble.outputs()), |(row, output)| {
                predictions[row][output]
            }))
        };
        let x = rows.read_by(model)?;
        rises_in_error(predict, x.view(), rows.target, Some(&rows.weights), &rows.design, seed, 1)
    }
}

fn pair_with_donors(rows: &ScoredRows, seed: u64) -> Vec<[u32; 2]> {
    let donors = rows.design().shuffle(seed);
    rows.rows().iter().map(|&row| [row, donors[row as usize]]).collect()
}

/// The features that changed one tree's error, and by how much. `sums` is zeroed scratch, and is left so.
fn rises_of_tree(
    fitted: &Fitted,
    index: usize,
    rows: &ScoredRows,
    columns: &[&[u8]],
    pairs: &[[u32; 2]],
    sums: &mut [f64],
) -> Vec<(usize, f64)> {
    let (ensemble, target) = (fitted.ensemble(), rows.data().target());
    let (tree, trees) = (&ensemble.trees()[index], ensemble.trees().len() as f64);
    let is_unseen =
        |&([row, _], _): &([u32; 2], f64)| !fitted.bag(index).is_some_and(|bag| bag.contains(row as usize));
    let (pairs, shares): (Vec<_>, Vec<f64>) =
        pairs.iter().copied().zip(rows.shares().iter().copied()).filter(is_unseen).unzip();
    let error = |row: u32, leaf: u32| {
        let alone =
            tree.values(leaf as usize).iter().zip(ensemble.base()).map(|(value, base)| base + value * trees);
        squared_error(target, row as usize, alone)
    };

    let mut walker = Walker::new(tree, columns);
    for (pairs, shares) in pairs.chunks(ROWS_AT_ONCE).zip(shares.chunks(ROWS_AT_ONCE)) {
        walker.walk(pairs);
        let own_errors: Vec<f64> =
            pairs.iter().zip(&walker.leaves).map(|(pair, &leaf)| error(pair[0], leaf)).collect();
        for detour in &walker.detours {
            let position = detour.position as usize;
            sums[detour.feature as usize] +=
                shares[position] * (error(pairs[position][0], detour.node) - own_errors[position]);
        }
    }
    let total = shares.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    let take = |feature: usize| (feature, std::mem::take(&mut sums[feature]) / total);
    tree.splits().map(|split| split.feature()).map(take).filter(|&(_, rise)| rise != 0.0).collect()
}

fn held_out(fitted: &Fitted, rows: &ScoredRows, columns: &[&[u8]], seed: u64) -> Vec<f64> {
    let (ensemble, target) = (fitted.ensemble(), rows.data().target());
    let outputs = ensemble.outputs();
    let rises_of_rows = |(pairs, shares): (&[[u32; 2]], &[f64])| {
        let mut margins = ensemble.base().repeat(pairs.len());
        // For each feature, how its shuffle moves every row's margins.
        let mut moves: BTreeMap<u32, Vec<f64>> = BTreeMap::new();
        for (index, tree) in ensemble.trees().iter().enumerate() {
            let mut walker = Walker::new(tree, columns);
            walker.walk(pairs);
            let at = |position: usize| position * outputs + ensemble.first_output(index);
            for (position, &leaf) in walker.leaves.iter().enumerate() {
                margins[at(position)..]
                    .iter_mut()
                    .zip(tree.values(leaf as usize))
                    .for_each(|(sum, value)| *sum += value);
            }
            for detour in &walker.detours {
                let position = detour.position as usize;
                let moved = &mut moves.entry(detour.feature).or_insert_with(|| vec![0.0; margins.len()])
                    [at(position)..];
                let leaves = tree
                    .values(detour.node as usize)
                    .iter()
                    .zip(tree.values(walker.leaves[position] as usize));
                moved.iter_mut().zip(leaves).for_each(|(moved, (to, from))| *moved += to - from);
            }
        }
        let error = |mut margins: Vec<f64>| -> f64 {
            margins.chunks_exact_mut(outputs).for_each(|row| fitted.link(row));
            let rows = margins.chunks_exact(outputs).zip(pairs).zip(shares);
            rows.map(|((row, pair), share)| {
                share * squared_error(target, pair[0] as usize, row.iter().copied())
            })
            .sum()
        };
        let own_error = error(margins.clone());
        let rise =
            |moved: Vec<f64>| error(moved.iter().zip(&margins).map(|(a, b)| a + b).collect()) - own_error;
        moves.into_iter().map(|(feature, moved)| (feature as usize, rise(moved))).collect::<Vec<_>>()
    };

    let pairs = pair_with_donors(rows, seed);
    let chunks = pairs.par_chunks(ROWS_AT_ONCE).zip(rows.shares().par_chunks(ROWS_AT_ONCE));
    let mut scores = vec![0.0; columns.len()];
    for (feature, rise) in chunks.flat_map_iter(rises_of_rows).collect::<Vec<_>>() {
        scores[feature] += rise;
    }
    scores
}
