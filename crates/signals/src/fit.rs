//! A generalised linear model of some terms, by iteratively reweighted least squares.

use rayon::prelude::*;

use crate::algebra::{Cholesky, add_sum, dot, lower_products, products};
use crate::outcome::{Moments, Outcome};
use crate::rows::Rows;

const MOST_ITERATIONS: usize = 8;
/// A step that gains less chi-square than this is the last. The residuals allow for what is left.
const CONVERGED: f64 = 3.0;
/// No step moves a row's log odds or log risk further, which keeps the iterations from overshooting.
const LONGEST_STEP: f64 = 3.0;

/// All vectors in it are *whitened*: centred within the strata, and times the root of each row's working weight.
/// Weighted least squares is then plain geometry.
#[derive(Debug, Clone)]
pub(crate) struct Fit {
    pub predictor: Vec<f64>,
    pub moments: Vec<Moments>,
    pub roots: Vec<f64>,
    stratum_weights: Vec<f64>,
    pub vectors: Vec<Vec<f64>>,
    pub cholesky: Cholesky,
    pub residuals: Vec<f64>,
}

impl Fit {
    /// `start` is the predictor of a model like it.
    pub fn new(outcome: &Outcome, rows: &Rows, terms: &[&[f64]], start: Option<&[f64]>) -> Self {
        let mut predictor = start.map_or_else(|| vec![outcome.intercept(); rows.count()], <[f64]>::to_vec);
        for iteration in 1.. {
            let mut fit = Self::at(outcome, rows, predictor);
            let before: Vec<f64> = fit.residuals.clone();
            // Far from the optimum, shortened steps leave a predictor that the terms cannot make.
            let target = fit
                .residuals
                .iter()
                .zip(&fit.roots)
                .zip(&fit.predictor)
                .map(|((it, root), eta)| it + root * eta);
            fit.residuals = fit.whitened_again(rows, target.collect());
            fit.extend(terms.par_iter().map(|values| fit.whitened(rows, values.to_vec())).collect());
            let steps =
                Vec::from_iter(before.iter().zip(&fit.residuals).map(|(before, after)| before - after));
            let longest = if outcome.is_linear() { f64::INFINITY } else { LONGEST_STEP };
            for ((eta, step), root) in fit.predictor.iter_mut().zip(&steps).zip(&fit.roots) {
                *eta += (step / root).clamp(-longest, longest);
            }
            if outcome.is_linear() || dot(&steps, &steps) < CONVERGED || iteration == MOST_ITERATIONS {
                fit.bend(rows, terms.len());
                return fit;
            }
            predictor = fit.predictor;
        }
        unreachable!("the last iteration returns")
    }

    fn at(outcome: &Outcome, rows: &Rows, predictor: Vec<f64>) -> Self {
        let moments = outcome.moments(&predictor);
        let roots = Vec::from_iter(
            moments.iter().zip(&rows.weights).map(|(it, weight)| (weight * it.variance).sqrt()),
        );
        let residuals =
            moments.iter().zip(&roots).map(|(it, root)| it.residual / it.variance * root).collect();
        let stratum_weights = rows.strata.sums(roots.iter().map(|root| root * root));
        Self {
            predictor,
            moments,
            roots,
            stratum_weights,
            vectors: Vec::new(),
            cholesky: Cholesky::default(),
            residuals,
        }
    }

    /// Lets the outcome be a curve of the predictor. Otherwise a wrong scale, such as that of prices whose logarithms
    /// add up, would look like an effect of every column that goes with several terms.
    fn bend(&mut self, rows: &Rows, terms: usize) {
        const ROWS_A_KNOT: usize = 30;
        let knots = (rows.count() / ROWS_A_KNOT).min(3) * usize::from(terms > 1);
        let mut sorted = self.predictor.clone();
        let hinge = |knot: usize| {
            let knot = *sorted.select_nth_unstable_by(knot * rows.count() / (knots + 1), f64::total_cmp).1;
            let hinge = Vec::from_iter(self.predictor.iter().map(|eta| (eta - knot).max(0.0)));
            let size = (dot(&hinge, &hinge) / hinge.len() as f64).sqrt().max(f64::MIN_POSITIVE);
            self.whitened(rows, hinge.into_iter().map(|value| value / size).collect())
        };
        let hinges = (1..=knots).map(hinge).collect();
        self.extend(hinges);
    }

    /// Takes more vectors into the model, and out of the residuals.
    fn extend(&mut self, more: Vec<Vec<f64>>) {
        for (mut row, own) in products(&more, &self.vectors).into_iter().zip(lower_products(&more)) {
            let size = own[row.len().abs_diff(self.cholesky.len())];
            row.extend(own);
            self.cholesky.push(&row, size);
        }
        self.vectors.extend(more);
        let products = Vec::from_iter(self.vectors.iter().map(|vector| dot(vector, &self.residuals)));
        let coefficients = self.cholesky.coefficients(self.cholesky.coordinates(&products));
        add_sum(&mut self.residuals, coefficients.iter().map(|it| -it).zip(&self.vectors));
    }

    pub fn whitened(&self, rows: &Rows, mut values: Vec<f64>) -> Vec<f64> {
        values.iter_mut().zip(&self.roots).for_each(|(value, root)| *value *= root);
        self.whitened_again(rows, values)
    }

    /// Centres values that are already times the roots.
    fn whitened_again(&self, rows: &Rows, mut values: Vec<f64>) -> Vec<f64> {
        if rows.strata.count() == 1 {
            let mean = dot(&values, &self.roots) / self.stratum_weights[0];
            add_sum(&mut values, [(-mean, &self.roots)]);
            return values;
        }
        let sums = rows.strata.sums(values.iter().zip(&self.roots).map(|(value, root)| value * root));
        for ((value, root), &stratum) in values.iter_mut().zip(&self.roots).zip(rows.strata.labels()) {
            *value -= root * sums[stratum as usize] / self.stratum_weights[stratum as usize];
        }
        values
    }
}
