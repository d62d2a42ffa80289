//! Null targets for rows that have covariates, or come in clusters: groups or blocks.
//!
//! The residuals are shuffled among like rows, each cluster gets another's intercept, and what the covariates explain
//! of the result is taken out again, as in Freedman and Lane's method. That keeps the skew of rare classes. It knows
//! nothing of slopes or memory within clusters, for which [`crate::sandwich`] answers.

use std::array::from_fn;

use shadowsel_core::{Random, derive_seed};
use shadowsel_resample::{Design, Projection};

use crate::scan::Arrangement;

/// Clusters' intercepts that hold less of a cluster mean's variance than this are not worth a second scan.
const LEAST_SHRINKAGE: f64 = 0.2;
/// A cluster of the mean size keeps a hundredth of its mean, or a column that is constant within clusters would meet
/// nothing but rounding.
const MOST_SHRINKAGE_ODDS: f64 = 100.0;

/// A response as what its strata and covariates explain, an intercept for each cluster, and independent noise.
#[derive(Debug, Clone)]
pub(crate) struct WorkingModel {
    pub design: Design,
    /// The same with every row a unit of its own.
    single_rows: Design,
    pub projection: Projection,
    /// For each output, the weighted residuals. Their mean square is 1, unless nothing is left.
    pub residuals: Vec<Vec<f64>>,
    /// The same in the mixed view, if that is tested.
    mixed_residuals: Vec<Vec<f64>>,
    /// The correlation of two rows in one cluster.
    pub correlation: f64,
    cluster_weights: Vec<f64>,
    /// For each cluster, the share of its mean residual that is its intercept.
    shrinkage: Vec<f64>,
    /// For each output, what a null target is drawn from. Empty if clusters have no intercepts.
    parts: Vec<Parts>,
}

/// Residuals in two parts, whose mean squares add up to 1.
#[derive(Debug, Clone)]
struct Parts {
    intercepts: Vec<f64>,
    noise: Vec<f64>,
}

/// Which comparisons of rows a test rests on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum View {
    /// All alike. This finds what tells clusters apart, even by a column that is noisy within them.
    Marginal,
    /// With the clusters' intercepts taken out, as in a mixed model. This finds what acts within clusters, however
    /// much they differ.
    Mixed,
}

impl WorkingModel {
    /// `outputs` are weighted already.
    pub fn new(outputs: impl Iterator<Item = Vec<f64>>, weights: Option<&[f64]>, design: &Design) -> Self {
        /// A smaller share of the target's variance is what rounding leaves of a perfect fit.
        const ROUNDING: f64 = 1e-12;
        let mean_weight = weights.map_or(1.0, |all| all.iter().sum::<f64>() / all.len() as f64);
        let weights = weights.map(|all| Vec::from_iter(all.iter().map(|weight| weight / mean_weight)));
        let projection = Projection::new(design, weights.as_deref());
        let residuals = |mut values: Vec<f64>| {
            projection.residualise_weighted(values.as_chunks_mut::<1>().0);
            let variance = if mean_square(&values) > ROUNDING { 1.0 } else { 0.0 };
            with_mean_square(values, variance)
        };
        let residuals: Vec<Vec<f64>> = outputs.map(residuals).collect();
        let sizes = cluster_sums(design, std::iter::repeat_n(1.0, design.rows()));
        let correlation = correlation_within(design, &sizes, &residuals);
        let most_odds = MOST_SHRINKAGE_ODDS * design.units() as f64 / design.rows() as f64;
        let odds = (correlation / (1.0 - correlation)).min(most_odds);
        let mut model = Self {
            design: design.clone(),
            single_rows: design.clone().ungrouped(),
            cluster_weights: cluster_sums(design, projection.weights().iter().copied()),
            projection,
            residuals,
            mixed_residuals: Vec::new(),
            correlation,
            shrinkage: sizes.iter().map(|size| size * odds / (1.0 + size * odds)).collect(),
            parts: Vec::new(),
        };
        if correlation > 0.0 {
            model.parts = model.residuals.iter().map(|residuals| model.split(residuals, &sizes)).collect();
        }
        if model.views().contains(&View::Mixed) {
            let mut mixed = model.residuals.clone();
            mixed.iter_mut().for_each(|values| model.restrict(values.as_chunks_mut::<1>().0, View::Mixed));
            model.mixed_residuals = mixed;
        }
        model
    }

    /// Leaves of weighted values what a view tests columns against.
    pub fn restrict<const N: usize>(&self, weighted: &mut [[f64; N]], view: View) {
        if view == View::Mixed {
            self.remove_intercepts(weighted);
        }
        self.projection.residualise_weighted(weighted);
    }

    /// That of the real target, for each output.
    pub fn residuals_in(&self, view: View) -> &[Vec<f64>] {
        if view == View::Mixed { &self.mixed_residuals } else { &self.residuals }
    }

    /// The views that are worth a test.
    pub fn views(&self) -> &'static [View] {
        match self.shrinkage.iter().any(|&shrinkage| shrinkage > LEAST_SHRINKAGE) {
            true => &[View::Marginal, View::Mixed],
            false => &[View::Marginal],
        }
    }

    /// What the weighted residuals are multiplied by in a test of a column, given that column's own residuals.
    pub fn contrast(&self, column: &[f64], view: View) -> Vec<f64> {
        if view == View::Marginal {
            return column.to_vec();
        }
        let sums =
            cluster_sums(&self.design, column.iter().zip(self.projection.weights()).map(|(x, w)| x * w));
        let less_mean = |(row, value): (u32, &f64)| {
            let cluster = self.design.unit_of(row);
            value - self.shrinkage[cluster] * sums[cluster] / self.cluster_weight(cluster)
        };
        self.projection.residuals((0..).zip(column).map(less_mean).collect())
    }

    fn cluster_weight(&self, cluster: usize) -> f64 {
        self.cluster_weights[cluster].max(f64::MIN_POSITIVE)
    }

    fn split(&self, residuals: &[f64], sizes: &[f64]) -> Parts {
        let sums = cluster_sums(&self.design, residuals.iter().copied());
        let standardised = |(sum, size): (&f64, &f64)| {
            sum / (size * (1.0 - self.correlation) + size * size * self.correlation).sqrt()
        };
        let mut noise = residuals.to_vec();
        self.remove_intercepts(noise.as_chunks_mut::<1>().0);
        Parts {
            intercepts: with_mean_square(
                sums.iter().zip(sizes).map(standardised).collect(),
                self.correlation,
            ),
            noise: with_mean_square(noise, 1.0 - self.correlation),
        }
    }

    fn remove_intercepts<const N: usize>(&self, weighted: &mut [[f64; N]]) {
        let mut intercepts = vec![[0.0; N]; self.design.units()];
        for (row, values) in (0..).zip(&*weighted) {
            let cluster = self.design.unit_of(row);
            let share = self.shrinkage[cluster] / self.cluster_weight(cluster);
            intercepts[cluster] = from_fn(|lane| intercepts[cluster][lane] + share * values[lane]);
        }
        for ((row, values), weight) in (0..).zip(weighted).zip(self.projection.weights()) {
            let intercept = &intercepts[self.design.unit_of(row)];
            *values = from_fn(|lane| values[lane] - weight * intercept[lane]);
        }
    }

    /// Each output's residuals in an arrangement, before the covariates are taken out again.
    pub fn drawn(&self, arrangement: Arrangement) -> Vec<Vec<f64>> {
        let Arrangement::Shuffled(seed) = arrangement else { return self.residuals.clone() };
        let sources = self.single_rows.shuffle(seed);
        if self.parts.is_empty() {
            let shuffled = |values: &Vec<f64>| sources.iter().map(|&row| values[row as usize]).collect();
            return self.residuals.iter().map(shuffled).collect();
        }
        let mut donors: Vec<usize> = (0..self.design.units()).collect();
        Random::new(derive_seed(seed, 0)).shuffle(&mut donors);
        let drawn = |Parts { intercepts, noise }: &Parts| {
            let value = |(row, &source): (u32, &u32)| {
                intercepts[donors[self.design.unit_of(row)]] + noise[source as usize]
            };
            (0..).zip(&sources).map(value).collect()
        };
        self.parts.iter().map(drawn).collect()
    }
}

pub(crate) fn cluster_sums(design: &Design, values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut sums = vec![0.0; design.units()];
    (0..).zip(values).for_each(|(row, value)| sums[design.unit_of(row)] += value);
    sums
}

/// The intraclass correlation by the one-way analysis of variance, pooled over the outputs.
fn correlation_within(design: &Design, sizes: &[f64], residuals: &[Vec<f64>]) -> f64 {
    let (rows, clusters) = (design.rows() as f64, design.units() as f64);
    let (mut between, mut total) = (0.0, 0.0);
    for values in residuals {
        let sums = cluster_sums(design, values.iter().copied());
        between += sums.iter().zip(sizes).map(|(sum, size)| sum * sum / size).sum::<f64>();
        total += rows * mean_square(values);
    }
    let noise = (total - between).max(0.0) / (rows - clusters);
    let typical_size = (rows - sizes.iter().map(|size| size * size).sum::<f64>() / rows) / (clusters - 1.0);
    let intercepts = (between / (clusters - 1.0) - noise) / typical_size;
    // Single rows, or a single cluster, leave NaN.
    if design.has_clusters() && intercepts > 0.0 { intercepts / (intercepts + noise) } else { 0.0 }
}

fn mean_square(values: &[f64]) -> f64 {
    values.iter().map(|value| value * value).sum::<f64>() / values.len() as f64
}

fn with_mean_square(mut values: Vec<f64>, wanted: f64) -> Vec<f64> {
    let factor = (wanted / mean_square(&values).max(f64::MIN_POSITIVE)).sqrt();
    values.iter_mut().for_each(|value| *value *= factor);
    values
}
