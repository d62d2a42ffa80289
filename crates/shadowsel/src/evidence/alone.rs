use shadowsel_report::Evidence as Kind;
use shadowsel_scan::{Response, Scan, Shuffles, Sums};

use super::scanner::{Scanner, Shares, best_scan};
use crate::Error;

/// The additions that a scan may spend on its shuffles, which take about a tenth of a second.
const WORK: usize = 1 << 30;
/// The strict rule looks only at the best score of each shuffle, so it needs more of them.
const STRICT_WORK: usize = 8 * WORK;
/// With the real target, these counts fill the scan's batches.
const FEWEST_SHUFFLES: usize = 63;
const MOST_SHUFFLES: usize = 1023;
/// Making a shuffle costs as much as this many more columns, and scoring a column as much as this many more rows.
const COLUMNS_A_SHUFFLE: usize = 100;
const ROWS_A_SCORE: usize = 2500;
/// Most effects on a hazard keep their sign, and this leaves them most of the error rate.
const CROSSING_HANDICAP: f64 = 1.5;

impl Scanner<'_> {
    /// The scan of the rows at hand. With `others`, the sums of all other rows of a partitioned table are added.
    pub(super) fn alone(&self, others: Option<Sums>) -> Result<Scan, Error> {
        let Some(mut sums) = others else {
            let scan = |response: &Response| self.tests.scan(&self.columns, response, self.shuffles(0));
            let (best, first) = (best_scan(&self.responses, scan)?, self.outcomes[0]);
            return Ok(match first.response.crossing(first.weights.as_deref(), &first.design)? {
                Some(crossing) => best.best_of(&scan(&crossing)?, CROSSING_HANDICAP),
                None => best,
            });
        };
        sums.add(&self.sums(0)?)?;
        Ok(self.tests.finish(&sums)?)
    }

    /// The sums of the rows at hand, which are this one of the parts of a partitioned table. That has one outcome.
    pub fn sums(&self, part: usize) -> Result<Sums, Error> {
        Ok(self.tests.sums(&self.columns, &self.responses[0], self.shuffles(part))?)
    }

    fn shuffles(&self, part: usize) -> Shuffles {
        let rows = self.table.shape().rows * self.responses.iter().map(Response::outputs).sum::<usize>();
        let work = if self.plan.rule.is_strict() { STRICT_WORK } else { WORK };
        let affordable = work / (self.columns.len() + COLUMNS_A_SHUFFLE) / (rows + ROWS_A_SCORE);
        let count = affordable.clamp(FEWEST_SHUFFLES, MOST_SHUFFLES).max(self.shuffles_needed(Shares::ALONE));
        Shuffles::new(count, self.seed(Kind::Alone, part))
    }
}
