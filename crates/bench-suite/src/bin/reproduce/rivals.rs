//! Filters and an embedded method. Each decides its own size, by a rule that allows for the number of columns.

use anyhow::Result;
use shadowsel_bench_suite::Dataset;
use smartcore::linalg::basic::arrays::Array;
use smartcore::linalg::basic::matrix::DenseMatrix;
use smartcore::linear::lasso::{Lasso, LassoParameters};
use statrs::distribution::{ChiSquared, ContinuousCDF, StudentsT};
use statrs::statistics::{Data, OrderStatistics, RankTieBreaker, Statistics};

use crate::measure::pearson;

const ALPHA: f64 = 0.05;
const BINS: usize = 6;
/// smartcore's interior-point solver nears zero but never reaches it.
const ZERO_COEFFICIENT: f64 = 1e-3;

/// The columns whose Pearson correlation with the target passes a t-test.
pub fn correlation_filter(table: &Dataset) -> Result<Vec<String>> {
    let freedom = table.rows() as f64 - 2.0;
    let t = StudentsT::new(0.0, 1.0, freedom)?;
    filter(table, |x, y| {
        let r = pearson(x, y);
        Ok(2.0 * t.sf(r.abs() * (freedom / (1.0 - r * r)).sqrt()))
    })
}

/// The columns whose binned mutual information with the target passes a G-test.
pub fn information_filter(table: &Dataset) -> Result<Vec<String>> {
    filter(table, |x, y| {
        let rows = x.len() as f64;
        let (mut joint, mut margins) = ([[0.0; BINS]; BINS], [[0.0; BINS]; 2]);
        for (a, b) in quantile_bins(x).into_iter().zip(quantile_bins(y)) {
            joint[a][b] += 1.0;
            margins[0][a] += 1.0;
            margins[1][b] += 1.0;
        }
        let cells =
            (0..BINS * BINS).map(|cell| (cell / BINS, cell % BINS)).filter(|&(a, b)| joint[a][b] > 0.0);
        let information: f64 = cells
            .map(|(a, b)| joint[a][b] / rows * (joint[a][b] * rows / (margins[0][a] * margins[1][b])).ln())
            .sum();
        let freedom: usize =
            margins.iter().map(|counts| counts.iter().filter(|&&count| count > 0.0).count() - 1).product();
        Ok(ChiSquared::new(freedom.max(1) as f64)?.sf(2.0 * rows * information))
    })
}

/// The columns with a coefficient in a LASSO on standardised data, at the universal penalty √(2 ln p / n).
pub fn lasso(table: &Dataset) -> Result<Vec<String>> {
    let (rows, columns) = (table.rows(), table.columns.len());
    let cells = table.columns.iter().flat_map(|column| standardised(&doubles(column))).collect();
    let (x, y) = (DenseMatrix::new(rows, columns, cells, true)?, standardised(&target(table)?));
    // smartcore does not halve the squared error, so its penalty is twice the usual one.
    let penalty = 2.0 * (2.0 * (columns as f64).ln() / rows as f64).sqrt();
    let model = Lasso::fit(&x, &y, LassoParameters::default().with_alpha(penalty).with_normalize(false))?;
    let used =
        table.names.iter().zip(model.coefficients().iterator(0)).filter(|(_, w)| w.abs() > ZERO_COEFFICIENT);
    Ok(used.map(|(name, _)| name.clone()).collect())
}

fn filter(table: &Dataset, p_value: impl Fn(&[f64], &[f64]) -> Result<f64>) -> Result<Vec<String>> {
    let (y, mut passed) = (target(table)?, Vec::new());
    for (name, column) in table.names.iter().zip(&table.columns) {
        if p_value(&doubles(column), &y)? < ALPHA / table.columns.len() as f64 {
            passed.push(name.clone());
        }
    }
    Ok(passed)
}

fn target(table: &Dataset) -> Result<Vec<f64>> {
    let target = table.target()?;
    Ok((0..table.rows()).map(|row| target.value(row, 0)).collect())
}

fn doubles(column: &[f32]) -> Vec<f64> {
    column.iter().map(|&value| value.into()).collect()
}

fn standardised(values: &[f64]) -> Vec<f64> {
    let (mean, deviation) = (values.mean(), values.std_dev());
    values.iter().map(|value| (value - mean) / deviation).collect()
}

fn quantile_bins(values: &[f64]) -> Vec<usize> {
    let ranks = Data::new(values.to_vec()).ranks(RankTieBreaker::Average);
    ranks.iter().map(|rank| ((rank - 0.5) / values.len() as f64 * BINS as f64) as usize).collect()
}
