//! The test of a pair or a triple once more, by the [sandwich](crate::sandwich). Counting bits takes the rows to be independent, and
//! would credit a column that only follows a stratum or a covariate with that one's interactions.

use shadowsel_core::Codes;

use crate::dependence::dot;
use crate::working_model::{View, WorkingModel};

/// What is less rare than this among its column's pairs or triples makes no discovery, and is not worth the time.
pub(super) const PROMISING: f64 = 0.05;

/// One of the columns that act together.
pub(super) struct Member<'a> {
    pub codes: &'a Codes,
    /// The range of each code, unless that is the last.
    pub range_of: [Option<usize>; 256],
    /// A covariate has no part of its own, and counts whole.
    pub is_known: bool,
}

/// −ln p for the products of the columns' own parts.
pub(super) fn score(model: &WorkingModel, members: &[Member]) -> f64 {
    let product = |first: &[f64], second: &[f64]| first.iter().zip(second).map(|(a, b)| a * b).collect();
    let crossed = |earlier: Vec<Vec<f64>>, next: Vec<Vec<f64>>| {
        earlier.iter().flat_map(|first| next.iter().map(move |second| product(first, second))).collect()
    };
    let products = members.iter().map(|member| basis(model, member)).reduce(crossed).unwrap_or_default();
    let effect = |residuals: &Vec<f64>| {
        let mut effect = vec![0.0; residuals.len()];
        for product in &products {
            let slope = dot(product, residuals) / dot(product, product).max(f64::MIN_POSITIVE);
            effect.iter_mut().zip(product).for_each(|(sum, value)| *sum += slope * value);
        }
        model.projection.residuals(effect)
    };
    let degrees = products.len() * (model.residuals.len() - 1).max(1);
    let in_view = |&view: &View| {
        model.robust_score(&Vec::from_iter(model.residuals_in(view).iter().map(effect)), degrees, view)
    };
    let views = model.views();
    (views.iter().map(in_view).fold(0.0, f64::max) - (views.len() as f64).ln()).max(0.0)
}

/// Up to two uncorrelated vectors that tell a column's ranges apart.
fn basis(model: &WorkingModel, &Member { codes, ref range_of, is_known }: &Member) -> Vec<Vec<f64>> {
    /// Less than this share of an indicator is rounding.
    const ROUNDING: f64 = 1e-9;
    let cells = codes.to_dense();
    let mut basis: Vec<Vec<f64>> = vec![vec![1.0; cells.len()]];
    for range in 0..2 {
        let indicator: Vec<f64> =
            cells.iter().map(|&code| f64::from(range_of[usize::from(code)] == Some(range))).collect();
        let size = dot(&indicator, &indicator);
        let mut left = if is_known { indicator } else { model.projection.residuals(indicator) };
        // Residuals are centred already, and by their weights.
        for earlier in &basis[usize::from(!is_known)..] {
            let slope = dot(&left, earlier) / dot(earlier, earlier);
            left.iter_mut().zip(earlier).for_each(|(value, earlier)| *value -= slope * earlier);
        }
        if dot(&left, &left) > ROUNDING * size {
            basis.push(left);
        }
    }
    basis.split_off(1)
}
