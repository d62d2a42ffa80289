//! Weighted least squares on what is known of the rows: their strata and their covariates.

use std::array::from_fn;

use crate::Design;

/// Takes out of any numbers what a [`Design`]'s strata and covariates explain. It works on `N` vectors at once, each
/// in one lane of every row.
///
/// What it leaves is exactly uncorrelated with every stratum and every [`Term`](crate::Term). A forest's residuals
/// are not: it falls short at the ends of a range, and among many covariates that each add a little.
#[derive(Debug, Clone)]
pub struct Projection {
    design: Design,
    weights: Vec<f64>,
    stratum_weights: Vec<f64>,
    /// The rows of Cholesky's factor of the normal equations. A coefficient that others make redundant has zeros.
    factor: Vec<Vec<f64>>,
}

impl Projection {
    /// # Panics
    /// If there are weights, and not one for each row.
    pub fn new(design: &Design, weights: Option<&[f64]>) -> Self {
        let weights = weights.map_or_else(|| vec![1.0; design.rows], <[f64]>::to_vec);
        assert_eq!(weights.len(), design.rows, "each row needs a weight");
        let mut stratum_weights = vec![f64::MIN_POSITIVE; design.stratum_count()];
        (0..).zip(&weights).for_each(|(row, weight)| stratum_weights[design.stratum_of(row)] += weight);
        let mut projection = Self { design: design.clone(), weights, stratum_weights, factor: Vec::new() };
        projection.factor = projection.factorised();
        projection
    }

    /// Each row's weight.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// The number of coefficients that it fits, with one for each stratum.
    pub fn rank(&self) -> usize {
        self.stratum_weights.len() + self.factor.iter().filter(|row| row[row.len() - 1] > 0.0).count()
    }

    /// Leaves the residuals of the values.
    pub fn residualise<const N: usize>(&self, values: &mut [[f64; N]]) {
        let weighted = |(values, weight): (&[f64; N], &f64)| values.map(|value| value * weight);
        let fitted = self.fitted(&Vec::from_iter(values.iter().zip(&self.weights).map(weighted)));
        values.iter_mut().zip(&fitted).for_each(|(values, fitted)| add_scaled(values, -1.0, fitted));
    }

    /// The same for values that have been multiplied by their weights, and stay so.
    pub fn residualise_weighted<const N: usize>(&self, weighted: &mut [[f64; N]]) {
        let fitted = self.fitted(weighted);
        for ((weighted, fitted), weight) in weighted.iter_mut().zip(&fitted).zip(&self.weights) {
            add_scaled(weighted, -weight, fitted);
        }
    }

    /// The residuals of one vector.
    pub fn residuals(&self, mut values: Vec<f64>) -> Vec<f64> {
        self.residualise(values.as_chunks_mut::<1>().0);
        values
    }

    /// The fit of the values that these are the weighted form of.
    fn fitted<const N: usize>(&self, weighted: &[[f64; N]]) -> Vec<[f64; N]> {
        let stratum = |row: usize| self.design.stratum_of(row as u32);
        let mut intercepts = vec![[0.0; N]; self.stratum_weights.len()];
        let per_weight: Vec<f64> = self.stratum_weights.iter().map(|weight| weight.recip()).collect();
        for (row, weighted) in weighted.iter().enumerate() {
            add_scaled(&mut intercepts[stratum(row)], per_weight[stratum(row)], weighted);
        }
        if self.factor.is_empty() {
            return (0..weighted.len()).map(|row| intercepts[stratum(row)]).collect();
        }

        // The covariates' coefficients come from what varies within strata. One more is spare, for a share of 0.
        let mut coefficients = vec![[0.0; N]; self.factor.len() + 1];
        for (row, &(mut centred)) in weighted.iter().enumerate() {
            add_scaled(&mut centred, -self.weights[row], &intercepts[stratum(row)]);
            self.for_each_entry(row, |index, entry| add_scaled(&mut coefficients[index], entry, &centred));
        }
        self.solve(&mut coefficients);

        let mut fitted = vec![[0.0; N]; weighted.len()];
        for (row, fitted) in fitted.iter_mut().enumerate() {
            self.for_each_entry(row, |index, entry| add_scaled(fitted, entry, &coefficients[index]));
            add_scaled(&mut intercepts[stratum(row)], -self.weights[row] * per_weight[stratum(row)], fitted);
        }
        fitted.iter_mut().enumerate().for_each(|(row, it)| add_scaled(it, 1.0, &intercepts[stratum(row)]));
        fitted
    }

    fn solve<const N: usize>(&self, sums: &mut [[f64; N]]) {
        for (index, row) in self.factor.iter().enumerate() {
            let mut left = sums[index];
            row[..index].iter().zip(&*sums).for_each(|(&entry, known)| add_scaled(&mut left, -entry, known));
            sums[index] = left.map(|left| quotient(left, row[index]));
        }
        for (index, row) in self.factor.iter().enumerate().rev() {
            let solved = sums[index].map(|left| quotient(left, row[index]));
            row[..index].iter().zip(&mut *sums).for_each(|(&entry, sum)| add_scaled(sum, -entry, &solved));
            sums[index] = solved;
        }
    }

    /// Visits the entries of a row of the design matrix that may differ from 0, by ascending index.
    #[inline]
    fn for_each_entry(&self, row: usize, mut visit: impl FnMut(usize, f64)) {
        let mut first = 0;
        for term in &self.design.covariates {
            let (knot, share) = term.mixes[row];
            visit(first + usize::from(knot), 1.0 - share);
            visit(first + usize::from(knot) + 1, share);
            first += term.coefficients;
        }
    }

    fn factorised(&self) -> Vec<Vec<f64>> {
        let size = self.design.covariates.iter().map(|term| term.coefficients).sum();
        let mut products: Vec<Vec<f64>> = (1..=size).map(|length| vec![0.0; length]).collect();
        let (mut entries, mut squares) = (Vec::new(), vec![0.0; size]);
        let strata = self.design.stratum_partition();
        for (rows, total) in strata.parts().zip(&self.stratum_weights).filter(|_| size > 0) {
            let mut sums = vec![0.0; size];
            for &row in rows {
                let weight = self.weights[row as usize];
                entries.clear();
                self.for_each_entry(row as usize, |index, entry| {
                    entries.extend((entry > 0.0).then_some((index, entry)));
                });
                add_outer_product(&mut products, &entries, weight);
                for &(index, value) in &entries {
                    sums[index] += weight * value;
                    squares[index] += weight * value * value;
                }
            }
            // This centres the stratum, and so stands for its intercept.
            let sums: Vec<(usize, f64)> =
                sums.into_iter().enumerate().filter(|&(_, sum)| sum > 0.0).collect();
            add_outer_product(&mut products, &sums, -1.0 / total);
        }
        cholesky(products, &squares)
    }
}

#[inline(always)]
fn add_scaled<const N: usize>(sums: &mut [f64; N], factor: f64, values: &[f64; N]) {
    *sums = from_fn(|lane| sums[lane] + factor * values[lane]);
}

fn add_outer_product(lower_triangle: &mut [Vec<f64>], entries: &[(usize, f64)], scale: f64) {
    for (index, &(row, first)) in entries.iter().enumerate() {
        for &(column, second) in &entries[..=index] {
            lower_triangle[row][column] += scale * first * second;
        }
    }
}

/// `squares` are the sizes of the columns before they were centred, against which rounding is judged.
fn cholesky(mut rows: Vec<Vec<f64>>, squares: &[f64]) -> Vec<Vec<f64>> {
    const ROUNDING: f64 = 1e-9;
    for (index, square) in squares.iter().enumerate() {
        let (done, rest) = rows.split_at_mut(index);
        let row = &mut rest[0];
        for (column, earlier) in done.iter().enumerate() {
            row[column] = quotient(row[column] - dot(&row[..column], earlier), earlier[column]);
        }
        let pivot = row[index] - dot(&row[..index], row);
        if pivot > ROUNDING * square {
            row[index] = pivot.sqrt();
        } else {
            row.fill(0.0);
        }
    }
    rows
}

fn dot(first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).map(|(a, b)| a * b).sum()
}

fn quotient(value: f64, pivot: f64) -> f64 {
    if pivot > 0.0 { value / pivot } else { 0.0 }
}
