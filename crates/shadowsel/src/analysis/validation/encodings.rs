//! Columns as a model should see them, where their own codes would mislead it.

use std::collections::HashMap;

use shadowsel_core::{Column, Labels, derive_seed};

use crate::BinnedColumn;
use crate::dataset::{Reading, Relabelled, Table};
use crate::strata::{centred, has_small_strata, stratum_count};

/// Trees fit the noise of a category with more levels than this.
const MOST_PLAIN_LEVELS: usize = 32;
/// A training row's level is judged by the other parts of the training rows.
const PARTS: usize = 10;
/// No column of a table has this name.
const STRATA: &str = "\0strata";

/// Each stands under its column's name.
pub(super) struct Encodings {
    /// For each fold, the categories of many levels as the target's mean at each.
    means: Vec<HashMap<String, BinnedColumn>>,
    /// In small strata, numbers less their stratum's mean.
    centred: HashMap<String, BinnedColumn>,
    /// Large strata are in every model, so that no column gains by telling them apart.
    strata: Option<BinnedColumn>,
}

impl Encodings {
    /// `training` has the rows of the table that each fold may learn from.
    pub fn new(table: &Table, training: &[Vec<u32>]) -> Self {
        let has_many_levels =
            |it: &&BinnedColumn| matches!(it.reading, Reading::Levels(count) if count > MOST_PLAIN_LEVELS);
        let has_one_output = table.targets.len() == 1 && table.target().outputs() == 1;
        let categories = Vec::from_iter(table.columns().filter(has_many_levels).filter(|_| has_one_output));
        let target = (!categories.is_empty()).then(|| table.observations().plain());
        let of_fold = |rows: &Vec<u32>| {
            let Some(target) = &target else { return HashMap::new() };
            categories.iter().map(|column| named(column, level_means(table, column, target, rows))).collect()
        };

        let strata = table.observations().strata();
        let is_small = has_small_strata(&strata);
        let has_order =
            |it: &&BinnedColumn| !it.codes.is_categorical() || matches!(it.reading, Reading::Levels(2));
        let within = |column: &BinnedColumn| {
            let codes = column.codes.to_dense();
            let present = Vec::from_iter(codes.iter().map(|&code| f64::from(code > 0)));
            let numbers = if column.codes.is_categorical() {
                codes.iter().map(|&it| it.into()).collect()
            } else {
                column.numbers()
            };
            let values = centred(
                numbers.into_iter().map(|it| if it.is_finite() { it } else { 0.0 }).collect(),
                Some(&present),
                &strata,
            );
            named(
                column,
                values
                    .into_iter()
                    .zip(present)
                    .map(|(it, present)| if present > 0.0 { it } else { f64::NAN })
                    .collect(),
            )
        };
        // A survival time has been compared within its strata from the start.
        let is_modelled = !is_small && stratum_count(&strata) > 1 && table.event.is_none();
        let labels = || Column::Categories(Labels::new(strata.iter().map(|it| Some(it.to_string()))));
        Self {
            means: training.iter().map(of_fold).collect(),
            centred: table.columns().filter(|_| is_small).filter(has_order).map(within).collect(),
            strata: is_modelled.then(|| BinnedColumn::new(STRATA, &labels())),
        }
    }

    /// What a fold's model reads for these columns, in their order, and then any strata.
    pub fn of<'a>(&'a self, fold: usize, columns: &[&'a BinnedColumn]) -> Vec<&'a BinnedColumn> {
        let encoded = |&column: &&'a BinnedColumn| {
            self.means[fold].get(&column.name).or(self.centred.get(&column.name)).unwrap_or(column)
        };
        columns.iter().map(encoded).chain(&self.strata).collect()
    }
}

fn named(column: &BinnedColumn, values: Vec<f64>) -> (String, BinnedColumn) {
    (column.name.clone(), BinnedColumn::new(&column.name, &Column::Numbers(values)))
}

/// For each row, how far the target lies from its mean in the other training rows of its level. A level of few rows is
/// shrunk towards 0, as a random effect is.
fn level_means(table: &Table, column: &BinnedColumn, target: &Relabelled, training: &[u32]) -> Vec<f64> {
    let codes = || column.codes.to_dense().iter().map(|&code| code.into()).collect();
    let levels: Vec<u32> = column.ranks.as_deref().map_or_else(codes, <[u32]>::to_vec);
    let weight = |row: u32| target.weights.as_ref().map_or(1.0, |weights| weights[row as usize]);
    let sum_of =
        |value: &dyn Fn(u32) -> f64| training.iter().map(|&row| weight(row) * value(row)).sum::<f64>();
    let total = sum_of(&|_| 1.0);
    let mean = sum_of(&|row| target.columns.value(row as usize, 0)) / total;
    let excess = |row: u32| target.columns.value(row as usize, 0) - mean;

    let mut parts = vec![PARTS; levels.len()];
    let mut sums = vec![[[0.0; 2]; PARTS + 1]; 1 + levels.iter().max().map_or(0, |&it| it as usize)];
    for &row in training {
        parts[row as usize] = (derive_seed(0, table.design().unit_of(row) as u64) % PARTS as u64) as usize;
        // The last part holds no training row, so it gets the sums of all.
        for (part, [weights, sum]) in sums[levels[row as usize] as usize].iter_mut().enumerate() {
            let weight = if part == parts[row as usize] { 0.0 } else { weight(row) };
            (*weights, *sum) = (*weights + weight, *sum + weight * excess(row));
        }
    }
    // The variance between levels, by the method of moments.
    let noise = sum_of(&|row| weight(row) * excess(row).powi(2));
    let [sizes, squares] = [0, 1].map(|it| sums.iter().map(|level| level[PARTS][it].powi(2)).sum::<f64>());
    let between = (squares - noise) / (sizes - sum_of(&weight));
    let prior = (noise / total / between).abs().max(total / training.len() as f64);
    let shrunk = |(&level, part): (&u32, usize)| {
        let [weights, sum] = sums[level as usize][part];
        if between > 0.0 { sum / (weights + prior) } else { 0.0 }
    };
    levels.iter().zip(parts).map(shrunk).collect()
}
