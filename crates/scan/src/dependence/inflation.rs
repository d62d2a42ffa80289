//! By how much dependent rows make a plain test too bold.

use crate::ranks::normal_quantile;
use crate::tails::ChiSquare;

/// A variance that is inflated by less than this leaves a test nearly right.
const NOTICEABLE: f64 = 1.15;

/// How many times too small the variance of a plain test is.
#[derive(Debug, Clone, Copy)]
pub(super) struct Inflation {
    pub factor: f64,
    /// What it would be for an independent column.
    pub standard_error: f64,
}

impl Inflation {
    /// The factor, if it is noticeable and beyond its error.
    pub fn if_clear(self) -> Option<f64> {
        (self.factor > NOTICEABLE.max(1.0 + self.standard_error)).then_some(self.factor)
    }
}

/// A plain test's p-value, once its variance is allowed to be inflated. That holds for an effect of any shape.
pub fn deflated(p_value: f64, inflation: f64) -> f64 {
    let z = normal_quantile(p_value.clamp(1e-300, 1.0) / 2.0);
    (-ChiSquare::new(1).score(z * z / inflation)).exp()
}
