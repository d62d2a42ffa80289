//! How fine a model of the covariates a table bears.

use std::collections::HashSet;

use shadowsel_core::Codes;
use shadowsel_resample::{Design, Term};
use shadowsel_scan::normal_scores;

use crate::Error;
use crate::dataset::BinnedColumn;

/// The time to solve for them grows with the cube.
const MOST_COEFFICIENTS: usize = 2000;
const MOST_SEGMENTS: usize = 32;
const ROWS_A_COEFFICIENT: usize = 10;

/// The terms of an additive model that is to be fitted as if on this many of the design's rows.
///
/// A number gets a broken line through its ranks, which no skew or wild value can spoil. It gets a straight one through
/// its values too, since that is the commonest effect of all, and ranks follow it only roughly in the tails.
pub(super) fn terms(covariates: &[&BinnedColumn], design: &Design, rows: usize) -> Result<Vec<Term>, Error> {
    let mut terms = Vec::new();
    for covariate in covariates {
        if covariate.codes.is_categorical() {
            terms.push(Term::levels(&covariate.codes));
            continue;
        }
        let values = covariate.numbers();
        let segments = segments(rows.min(sightings(&covariate.codes, design)), covariates.len());
        terms.push(Term::broken_line(&normal_scores(&values), segments));
        if segments > 1 && covariate.codes.counts().iter().filter(|&&rows| rows > 0).count() > segments + 1 {
            terms.push(Term::broken_line(&values, 1));
        }
    }
    let (needed, most) = (terms.iter().map(Term::degrees).sum(), MOST_COEFFICIENTS.min(design.rows() / 2));
    if needed > most { Err(Error::TooManyCovariates { needed, most }) } else { Ok(terms) }
}

/// How often a column has been observed anew. A code that a group or block repeats counts once.
fn sightings(codes: &Codes, design: &Design) -> usize {
    if !design.has_clusters() {
        return design.rows();
    }
    let cells = codes.to_dense();
    HashSet::<_>::from_iter((0..).zip(cells.iter()).map(|(row, code)| (design.unit_of(row), code))).len()
}

/// The segments that each of so many lines can have.
pub(super) fn segments(rows: usize, lines: usize) -> usize {
    let affordable = (rows / ROWS_A_COEFFICIENT).min(MOST_COEFFICIENTS / 4) / lines;
    ((rows as f64).cbrt() as usize).min(affordable).clamp(1, MOST_SEGMENTS)
}

/// A rough term for a column that is known only by its codes, and may have missing values.
pub(crate) fn term_of_codes(codes: &Codes, segments: usize) -> Term {
    if codes.is_categorical() {
        return Term::levels(codes);
    }
    let value = |&code: &u8| if code == Codes::MISSING { f64::NAN } else { f64::from(code) };
    Term::broken_line(&Vec::from_iter(codes.to_dense().iter().map(value)), segments)
}
