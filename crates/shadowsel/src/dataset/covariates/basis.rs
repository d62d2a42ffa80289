//! How fine a model of the covariates a table bears.

use crate::Error;
use crate::dataset::Feature;
use crate::models::Term;

/// The time to solve for them grows with the cube.
const MOST_COEFFICIENTS: usize = 2000;
const MOST_SEGMENTS: usize = 32;
const ROWS_A_COEFFICIENT: usize = 10;

/// The terms of an additive model that is to be fitted as if on this many rows.
pub(super) fn terms<'a>(covariates: &[&'a Feature], rows: usize) -> Result<Vec<Term<'a>>, Error> {
    let affordable = (rows / ROWS_A_COEFFICIENT).min(MOST_COEFFICIENTS / 2) / covariates.len();
    let segments = ((rows as f64).cbrt() as usize).min(affordable).clamp(1, MOST_SEGMENTS);
    let terms: Vec<Term> = covariates.iter().map(|it| Term::new(&it.codes, &it.bins, segments)).collect();
    let (needed, most) = (degrees(&terms), MOST_COEFFICIENTS.min(covariates[0].codes.cells().len() / 2));
    if needed > most { Err(Error::TooManyCovariates { needed, most }) } else { Ok(terms) }
}

/// The coefficients beyond an intercept.
pub(super) fn degrees(terms: &[Term]) -> usize {
    terms.iter().map(|term| term.coefficients - 1).sum()
}
