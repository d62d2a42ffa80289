//! Each column by itself: a test for a trend over its codes, and a test for any difference among its ranges.

mod contrasts;
mod statistics;
mod sums;

use rayon::prelude::*;
use shadowsel_core::Codes;

use self::contrasts::Contrasts;
use self::statistics::Statistics;
pub use self::sums::Sums;
use crate::error::check_shape;
use crate::scan::Arrangement;
use crate::{Response, Scan, ScanError, Shuffles};

/// With groups, strata or blocks, a column's statistics vary more or less than the textbook says, each column
/// in its own way. This many further shuffles measure that, and are used for nothing else.
const PILOT_SHUFFLES: usize = 128;
/// Bounds the sums that are held at once.
const SHUFFLES_AT_ONCE: usize = 64;

/// The tests of some columns, each by itself.
///
/// An ordered column gets the better of two scores: for a trend over the normal scores of its codes, and, with a
/// handicap, for any difference among five ranges and the missing values. A categorical one gets the second test,
/// on its levels.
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

    /// Scores the columns against the response and its shuffles.
    pub fn scan(
        &self,
        columns: &[&Codes],
        response: &Response,
        shuffles: Shuffles,
    ) -> Result<Scan, ScanError> {
        self.check(columns, response)?;
        let (arrangements, pilots) = arrangements(response, shuffles);
        let mut batches = arrangements.chunks(SHUFFLES_AT_ONCE).map(|batch| {
            Statistics::of_columns(
                &self.contrasts,
                &Sums::new(&self.contrasts, columns, response, batch, pilots),
            )
        });
        let mut statistics = batches.next().expect("the real target is an arrangement");
        batches.for_each(|more| statistics.iter_mut().zip(more).for_each(|(all, more)| all.extend(more)));
        Ok(statistics::scores(&statistics, arrangements.len(), pilots))
    }

    /// The sums of one part of a table that is too long for one place. [Add](Sums::add) those of all parts, and
    /// [`finish`](Self::finish). Each part needs a seed of its own.
    ///
    /// Rows are compared only within a part, so each should be a random share of the rows, groups or strata.
    pub fn sums(
        &self,
        columns: &[&Codes],
        response: &Response,
        shuffles: Shuffles,
    ) -> Result<Sums, ScanError> {
        self.check(columns, response)?;
        let (arrangements, pilots) = arrangements(response, shuffles);
        Ok(Sums::new(&self.contrasts, columns, response, &arrangements, pilots))
    }

    /// The scan of all the rows whose sums these are.
    pub fn finish(&self, sums: &Sums) -> Result<Scan, ScanError> {
        if !sums.belongs_to(&self.contrasts) {
            return Err(ScanError::OtherSums);
        }
        Ok(statistics::scores(
            &Statistics::of_columns(&self.contrasts, sums),
            sums.arrangements(),
            sums.pilots,
        ))
    }

    fn check(&self, columns: &[&Codes], response: &Response) -> Result<(), ScanError> {
        check_shape("columns", columns.len(), self.contrasts.len())?;
        columns.iter().try_for_each(|codes| check_shape("rows in a column", codes.rows(), response.rows()))
    }
}

/// All arrangements, and how many at their end are pilots.
fn arrangements(response: &Response, shuffles: Shuffles) -> (Vec<Arrangement>, usize) {
    let pilots = if response.has_plain_rows() { 0 } else { PILOT_SHUFFLES };
    (shuffles.arrangements(pilots), pilots)
}
