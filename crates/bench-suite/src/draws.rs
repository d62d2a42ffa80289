//! The random columns and targets that generated tables are made of.

use rayon::prelude::*;
use shadowsel::forest::Random;
use shadowsel::{Column, Labels};

/// A standard normal number, by the Box-Muller transform.
pub fn normal(random: &mut Random) -> f64 {
    (-2.0 * (1.0 - random.unit()).ln()).sqrt() * (std::f64::consts::TAU * random.unit()).cos()
}

pub(crate) fn normals(random: &mut Random, rows: usize) -> Vec<f32> {
    (0..rows).map(|_| normal(random) as f32).collect()
}

pub(crate) fn normal_columns(random: &mut Random, rows: usize, columns: usize) -> Vec<Vec<f32>> {
    let seeds: Vec<u64> = (0..columns).map(|_| random.bits()).collect();
    seeds.into_par_iter().map(|seed| normals(&mut Random::new(seed), rows)).collect()
}

pub(crate) fn with_noise(random: &mut Random, rows: usize, score: impl Fn(usize) -> f32) -> Vec<f64> {
    (0..rows).map(|row| f64::from(score(row)) + normal(random)).collect()
}

pub(crate) fn two_classes(scores: Vec<f64>) -> Column {
    Column::Categories(Labels::new(scores.iter().map(|&score| Some(if score > 0.0 { "yes" } else { "no" }))))
}

pub(crate) fn add(column: &mut [f32], amount: impl Fn(usize) -> f32) {
    column.iter_mut().enumerate().for_each(|(row, value)| *value += amount(row));
}

pub(crate) fn numbered(labels: impl IntoIterator<Item = usize>) -> Column {
    Column::Numbers(labels.into_iter().map(|label| label as f64).collect())
}

/// A 0/1 column in which each row is 1 with probability `share`.
pub(crate) fn flags(random: &mut Random, rows: usize, share: f64) -> Vec<f32> {
    (0..rows).map(|_| f32::from(random.unit() < share)).collect()
}

pub(crate) fn flag_columns(random: &mut Random, rows: usize, columns: usize, share: f64) -> Vec<Vec<f32>> {
    (0..columns).map(|_| flags(random, rows, share)).collect()
}

pub(crate) fn uniforms(random: &mut Random, rows: usize) -> Vec<f32> {
    (0..rows).map(|_| random.unit() as f32).collect()
}

/// Whether an event with these log odds happens.
pub(crate) fn happens(random: &mut Random, log_odds: f32) -> bool {
    random.unit() * (1.0 + f64::from(-log_odds).exp()) < 1.0
}

/// A 0/1 target from each row's log odds.
pub(crate) fn logistic(random: &mut Random, rows: usize, log_odds: impl Fn(usize) -> f32) -> Column {
    numbered((0..rows).map(|row| usize::from(happens(random, log_odds(row)))))
}

/// The sum of one row of these columns, in which a missing value counts as 0.
pub(crate) fn row_sum(columns: &[Vec<f32>], row: usize) -> f32 {
    columns.iter().map(|column| column[row]).filter(|value| !value.is_nan()).sum()
}
