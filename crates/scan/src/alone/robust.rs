//! A column's two tests once more, by the [sandwich](crate::sandwich).

use shadowsel_core::Codes;

use super::contrasts::Contrasts;
use super::statistics::Test;
use crate::working_model::{View, WorkingModel};

/// Binning alone leaves about this much of a column that is a function of a covariate, such as its logarithm. A test
/// of that remainder would only look for flaws in the model of the covariate.
const LEAST_OWN_SHARE: f64 = 0.005;

pub(super) fn score(
    model: &WorkingModel,
    (codes, contrasts): (&Codes, &Contrasts),
    (test, degrees): (Test, usize),
    view: View,
) -> f64 {
    let (cells, weights) = (codes.to_dense(), model.projection.weights());
    let indices = || cells.iter().map(|&code| usize::from(code).min(contrasts.codes() - 1));
    let slopes: Vec<f64> = indices().map(|code| f64::from(contrasts.trend[code])).collect();
    let own_slopes = model.projection.residuals(slopes.clone());
    if model.design.has_covariates()
        && variance(&own_slopes, weights) < LEAST_OWN_SHARE * variance(&slopes, weights)
    {
        return 0.0;
    }
    let effect = |residuals: &Vec<f64>| match test {
        Test::Trend => {
            let slope: f64 = own_slopes.iter().zip(residuals).map(|(slope, residual)| slope * residual).sum();
            own_slopes.iter().map(|own| slope * own).collect()
        }
        Test::Shape => {
            let bins = || indices().map(|code| usize::from(contrasts.bin[code]));
            let mut sums = vec![(0.0, f64::MIN_POSITIVE); contrasts.bins()];
            for ((bin, residual), weight) in bins().zip(residuals).zip(weights) {
                sums[bin] = (sums[bin].0 + residual, sums[bin].1 + weight * weight);
            }
            model.projection.residuals(bins().map(|bin| sums[bin].0 / sums[bin].1).collect())
        }
    };
    model.robust_score(&Vec::from_iter(model.residuals_in(view).iter().map(effect)), degrees, view)
}

fn variance(values: &[f64], weights: &[f64]) -> f64 {
    let mean = |value: &dyn Fn(f64) -> f64| {
        values.iter().zip(weights).map(|(&it, weight)| weight * value(it)).sum::<f64>() / values.len() as f64
    };
    mean(&|value| value * value) - mean(&|value| value).powi(2)
}
