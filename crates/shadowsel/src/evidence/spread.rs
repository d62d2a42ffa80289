//! The size of the residuals, as a response that a column may move.

use shadowsel_core::{Codes, Target, Training};
use shadowsel_resample::{Design, Term};
use shadowsel_scan::dependence::column_scores;
use shadowsel_scan::{Alone, Response, Shuffles, residual_sizes};

use super::scanner::Scanner;
use crate::helper_forest::out_of_bag_predictions;
use crate::{Error, budget};

/// The covariates' forest is fitted to at most so many suspects, and each prediction gets a line of so many segments.
const MOST_SUSPECTS: usize = 6;
const SEGMENTS: usize = 3;

impl Scanner<'_> {
    /// The tests of these columns against the spread. Subjects' own slopes spread the target and their columns out
    /// together, at both ends, so with groups or blocks only a trend counts.
    pub(super) fn spread_tests(&self, columns: &[usize]) -> Alone {
        let tests = self.tests.subset(columns);
        if self.outcomes[0].design.has_clusters() { tests.of_trends() } else { tests }
    }

    /// The response of the residuals' sizes, for a scan of these columns.
    ///
    /// A design's covariates add up, and the spread may follow their product. So if any column stands out, what a
    /// forest of the covariates predicts of it and of the sizes counts among them.
    pub(super) fn sizes(
        &self,
        residuals: &[f64],
        weights: Option<&[f64]>,
        design: &Design,
        others: &[usize],
    ) -> Result<Response, Error> {
        let sizes = Target::numbers(residual_sizes(residuals))?;
        let response = Response::new(&sizes, weights, design)?;
        if self.covariates.len() < 2 {
            return Ok(response);
        }
        let columns: Vec<&Codes> = others.iter().map(|&column| self.columns[column]).collect();
        let scan = self.spread_tests(others).scan(&columns, &response, Shuffles::new(0, self.seed(0)))?;
        let mut suspects = Vec::from_iter(
            scan.observed().iter().zip(columns).filter(|it| *it.0 > (10.0 * others.len() as f64).ln()),
        );
        if suspects.is_empty() {
            return Ok(response);
        }
        suspects.sort_by(|a, b| b.0.total_cmp(a.0));
        let suspects =
            suspects.iter().take(MOST_SUSPECTS).map(|(_, codes)| Target::numbers(column_scores(codes)));
        let predicted = |values: Result<Target, _>| {
            let values = values?;
            let data = Training::new(&self.covariates, &values, weights)?;
            let predictions = out_of_bag_predictions(&data, design, budget::RESIDUAL_FOREST, self.seed(0))?;
            Ok(Term::broken_line(&predictions, SEGMENTS))
        };
        let terms: Vec<Term> =
            suspects.chain([Ok(sizes.clone())]).map(predicted).collect::<Result<_, Error>>()?;
        Ok(Response::new(&sizes, weights, &design.clone().with_covariates(terms)?)?)
    }
}
