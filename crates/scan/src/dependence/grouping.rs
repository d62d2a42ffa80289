//! Rows that may belong together, such as those with one value in a column of subjects.

use super::inflation::Inflation;
use super::values::{dot, residuals};

/// Each row's group. Where the groups come from numbers, they are numbered in the order of those.
#[derive(Debug, Clone)]
pub struct Grouping {
    labels: Vec<u32>,
    sizes: Vec<f64>,
}

/// How much values differ between neighbouring groups, beyond chance.
///
/// Subjects differ from their neighbours in the list of IDs as much as from any others. The values of a measurement
/// such as age form groups too, but whatever depends on them changes smoothly, and is not rough.
#[derive(Debug, Clone, Copy)]
pub struct Roughness {
    /// The share of the values' variance.
    pub share: f64,
    /// How many standard errors that is above 0.
    pub z: f64,
}

impl Grouping {
    /// From labels that are small numbers. Some may go unused.
    pub fn new(labels: Vec<u32>) -> Self {
        let mut sizes = vec![0.0; labels.iter().max().map_or(0, |&last| last as usize + 1)];
        labels.iter().for_each(|&label| sizes[label as usize] += 1.0);
        Self { labels, sizes }
    }

    /// Each row's label.
    pub fn labels(&self) -> &[u32] {
        &self.labels
    }

    /// The number of groups that have rows.
    pub fn count(&self) -> usize {
        self.sizes.iter().filter(|&&size| size > 0.0).count()
    }

    /// The number of equal groups that would hold as many pairs of rows. A few large ones make it small.
    pub fn effective_count(&self) -> f64 {
        (self.labels.len() as f64).powi(2) / dot(&self.sizes, &self.sizes)
    }

    /// The mean of the values in each group that has rows.
    pub fn means(&self, values: &[f64]) -> Vec<f64> {
        self.groups(values).map(|(sum, size)| sum / size).collect()
    }

    /// The sum of the values for each label. An unused label has 0.
    pub fn sums(&self, values: impl Iterator<Item = f64>) -> Vec<f64> {
        let mut sums = vec![0.0; self.sizes.len()];
        self.labels.iter().zip(values).for_each(|(&label, value)| sums[label as usize] += value);
        sums
    }

    /// The sum and the size of each group that has rows.
    fn groups(&self, values: &[f64]) -> impl Iterator<Item = (f64, f64)> {
        self.sums(values.iter().copied()).into_iter().zip(self.sizes.iter().copied()).filter(|it| it.1 > 0.0)
    }

    /// The number of different pairs of a group here and one there that rows have.
    pub fn cells_with(&self, other: &Self) -> usize {
        let mut pairs: Vec<(&u32, &u32)> = self.labels.iter().zip(&other.labels).collect();
        pairs.sort_unstable();
        pairs.dedup();
        pairs.len()
    }

    /// The share of standardised values' variance that lies between the groups.
    pub fn explained_share(&self, values: &[f64]) -> f64 {
        self.groups(values).map(|(sum, size)| sum * sum / size).sum::<f64>() / values.len() as f64
    }

    /// That of standardised values.
    pub fn roughness(&self, values: &[f64]) -> Roughness {
        /// One value that stands out, as a measurement's 0 often does, makes no list of subjects.
        const MOST_SQUARE: f64 = 8.0;
        let groups: Vec<(f64, f64)> = self.groups(values).collect();
        let between: f64 = groups.iter().map(|(sum, size)| sum * sum / size).sum();
        let within = ((dot(values, values) - between) / (values.len() - groups.len()) as f64).max(1e-12);
        let (mut excess, mut precisions, mut capped) = (0.0, 0.0, 0.0);
        for pair in groups.windows(2) {
            let [(first, first_size), (second, second_size)] = [pair[0], pair[1]];
            let precision = (first_size.recip() + second_size.recip()).recip();
            let square = precision * (first / first_size - second / second_size).powi(2);
            excess += square - within;
            capped += (square / within).min(MOST_SQUARE) - 1.0;
            precisions += precision;
        }
        // Neighbouring differences share a group, so their sum varies half as much again as a chi-square.
        Roughness { share: excess / precisions / 2.0, z: capped / (3.0 * groups.len() as f64).sqrt() }
    }

    /// The [inflation](Self::inflation) for any column that is constant within the groups, as in copies of a row.
    pub fn inflation_of_copies(&self, target: &[f64]) -> f64 {
        let sums = self.sums(target.iter().copied());
        dot(&sums, &sums) / target.len() as f64
    }

    /// How many times too small these groups make the variance of a plain test of a column against a target, if clearly
    /// so. Both are standardised.
    pub fn inflation(&self, column: &[f64], target: &[f64]) -> Option<f64> {
        let own = residuals(column, target);
        // The sum of the products of all ordered pairs of rows in each group.
        let pair_sums = |values: &[f64]| {
            let squares = self.sums(values.iter().map(|value| value * value));
            self.sums(values.iter().copied())
                .into_iter()
                .zip(squares)
                .map(|(sum, squares)| sum * sum - squares)
        };
        let (mut excess, mut variance) = (0.0, 0.0);
        for ((of_column, of_target), size) in pair_sums(&own).zip(pair_sums(target)).zip(&self.sizes) {
            let pairs = (size * (size - 1.0)).max(1.0);
            excess += of_column * of_target / pairs;
            variance += 2.0 * of_target * of_target / pairs;
        }
        let factor = 1.0 + excess / dot(&own, &own).max(f64::MIN_POSITIVE);
        Inflation { factor, standard_error: variance.sqrt() / own.len() as f64 }.if_clear()
    }
}
