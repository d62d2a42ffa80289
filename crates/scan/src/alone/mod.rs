//! Each column by itself: a test for a trend over its codes, and a test for any difference among its ranges.

mod contrasts;
mod robust;
mod statistics;
mod sums;

use rayon::prelude::*;
use shadowsel_core::Codes;

use self::contrasts::Contrasts;
use self::statistics::Statistics;
pub use self::sums::Sums;
use crate::error::check_shape;
use crate::scan::Arrangement;
use crate::series::FAMILY;
use crate::{Response, Scan, ScanError, Shuffles};

/// Under a design, a column's statistics vary more or less than the textbook says, each column in its own way. It
/// takes this many shuffles to measure that, even if fewer are scored.
const FEWEST_SHUFFLES_FOR_A_SCALE: usize = 63;

/// The tests of some columns, each by itself.
///
/// An ordered column gets the better of two scores: for a trend over the normal scores of its codes, and, with a
/// handicap, for any difference among five ranges and the missing values. A categorical one gets the second test,
/// on its levels.
///
/// With groups, blocks or covariates, a score must also hold under a variance that assumes nothing but that the units
/// are independent. With groups or blocks, the tests are made both with and without an intercept for each.
#[derive(Debug, Clone)]
pub struct Alone {
    contrasts: Vec<Contrasts>,
}

impl Alone {
    /// Chooses each column's ranges. A sample of the rows will do.
    pub fn new(columns: &[&Codes]) -> Self {
        Self { contrasts: columns.par_iter().map(|codes| Contrasts::new(codes)).collect() }
    }

    /// The tests of these columns only.
    ///
    /// # Panics
    /// If an index is out of range.
    #[must_use]
    pub fn subset(&self, columns: &[usize]) -> Self {
        Self { contrasts: columns.iter().map(|&column| self.contrasts[column].clone()).collect() }
    }

    /// The same tests, blind to any shape of a number's effect but its trend.
    #[must_use]
    pub fn of_trends(mut self) -> Self {
        let numbers = self.contrasts.iter_mut().filter(|it| it.trend.iter().any(|&slope| slope != 0.0));
        numbers.flat_map(|it| &mut it.bin).for_each(|bin| *bin = 1.min(*bin));
        self
    }

    /// Scores the columns against the response and its shuffles.
    pub fn scan(
        &self,
        columns: &[&Codes],
        response: &Response,
        shuffles: Shuffles,
    ) -> Result<Scan, ScanError> {
        self.check(columns, response)?;
        let arrangements = arrangements(response, shuffles);
        // One family at a time bounds the sums that are held.
        let mut batches = arrangements.chunks(FAMILY).map(|batch| {
            let sums = Sums::by_view(&self.contrasts, columns, response, batch, shuffles.count());
            Vec::from_iter(sums.iter().map(|sums| Statistics::of_columns(&self.contrasts, sums)))
        });
        let mut by_view = batches.next().expect("the real target is an arrangement");
        for more in batches {
            by_view
                .iter_mut()
                .flatten()
                .zip(more.into_iter().flatten())
                .for_each(|(all, more)| all.extend(more));
        }

        let rescaled_shuffles = response.working_model.as_ref().map(|_| shuffles.count());
        let scans = by_view.iter().enumerate().map(|(view, statistics)| {
            let ceiling = |column: usize, test, degrees| match response.null_model() {
                Some(model) => {
                    let column = (columns[column], &self.contrasts[column]);
                    robust::score(model, column, (test, degrees), model.views()[view])
                }
                None => f64::INFINITY,
            };
            statistics::scores(statistics, rescaled_shuffles, arrangements.len(), ceiling)
        });
        Ok(scans.reduce(|best, scan| best.best_of(&scan)).expect("there is a view"))
    }

    /// The sums of one part of a table that is too long for one place. [Add](Sums::add) those of all parts, and
    /// [`finish`](Self::finish). Each part needs a seed of its own.
    ///
    /// Rows are compared only within a part, so each should be a random share of the rows or strata. Groups,
    /// blocks and covariates are refused.
    pub fn sums(
        &self,
        columns: &[&Codes],
        response: &Response,
        shuffles: Shuffles,
    ) -> Result<Sums, ScanError> {
        self.check(columns, response)?;
        if !response.is_exchangeable() {
            return Err(ScanError::NotInParts);
        }
        let arrangements = arrangements(response, shuffles);
        Ok(Sums::by_view(&self.contrasts, columns, response, &arrangements, shuffles.count()).remove(0))
    }

    /// The scan of all the rows whose sums these are.
    pub fn finish(&self, sums: &Sums) -> Result<Scan, ScanError> {
        if !sums.belongs_to(&self.contrasts) {
            return Err(ScanError::OtherSums);
        }
        let statistics = Statistics::of_columns(&self.contrasts, sums);
        Ok(statistics::scores(&statistics, sums.rescaled_shuffles, sums.arrangements(), |_, _, _| {
            f64::INFINITY
        }))
    }

    fn check(&self, columns: &[&Codes], response: &Response) -> Result<(), ScanError> {
        check_shape("columns", columns.len(), self.contrasts.len())?;
        columns.iter().try_for_each(|codes| check_shape("rows in a column", codes.rows(), response.rows()))
    }
}

fn arrangements(response: &Response, shuffles: Shuffles) -> Vec<Arrangement> {
    shuffles.arrangements(if response.working_model.is_some() { FEWEST_SHUFFLES_FOR_A_SCALE } else { 0 })
}
