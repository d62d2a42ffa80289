use shadowsel_boruta::Evidence;
use shadowsel_report::Evidence as EvidenceKind;
use shadowsel_scan::{Response, Shuffles, Sums};

use super::scan::{FoundAlone, Scan};
use super::scanner::{Scanner, Task, best_scan};
use crate::{Error, budget};

/// With the real target, these counts fill the scan's batches.
const FEWEST_SHUFFLES: usize = 63;
const MOST_SHUFFLES: usize = 1023;
/// Making a shuffle costs as much as this many more columns, and scoring a column as much as this many more rows.
const COLUMNS_A_SHUFFLE: usize = 100;
const ROWS_A_SCORE: usize = 2500;

/// Each column by itself.
pub(super) struct Alone;

impl Scan for Alone {
    fn kind(&self) -> EvidenceKind {
        EvidenceKind::Alone
    }

    /// Most relevant columns show alone, and this much keeps nearly all the power of a plain rank test.
    fn share(&self) -> f64 {
        0.7
    }

    fn run(&self, _: &Scanner, _: Task, alone: &FoundAlone) -> Result<Vec<Evidence>, Error> {
        Ok(vec![alone.evidence.clone()])
    }
}

impl Alone {
    /// The scan of the rows at hand. With `others`, the sums of all other rows of a partitioned table are added.
    pub fn find(scanner: &Scanner, task: Task, others: Option<Sums>) -> Result<FoundAlone, Error> {
        let remark = (scanner.rows() < scanner.table.shape().rows).then(|| {
            let scans = if others.is_some() { "Residuals and pairs were" } else { "The columns were" };
            format!("{scans} scanned in a random {} of the rows.", scanner.rows())
        });
        let scan = match others {
            Some(mut sums) => {
                sums.add(&Self::sums(scanner, task, 0)?)?;
                scanner.tests.finish(&sums)?
            }
            None => {
                let shuffles = shuffles(scanner, task, 0);
                let scan = |response: &Response| scanner.tests.scan(&scanner.columns, response, shuffles);
                let (best, first) = (best_scan(&scanner.responses, scan)?, scanner.outcomes[0]);
                match first.response.crossing(first.weights.as_deref(), &first.design)? {
                    Some(crossing) => best.best_of(&scan(&crossing)?),
                    None => best,
                }
            }
        };
        let evidence = scanner.evidence(task, &scan, std::iter::empty(), <[f64]>::to_vec);
        Ok(FoundAlone { scores: scan.observed().to_vec(), evidence: evidence.with_remark(remark) })
    }

    pub fn sums(scanner: &Scanner, task: Task, part: usize) -> Result<Sums, Error> {
        Ok(scanner.tests.sums(&scanner.columns, &scanner.responses[0], shuffles(scanner, task, part))?)
    }
}

fn shuffles(scanner: &Scanner, task: Task, part: usize) -> Shuffles {
    let rows = scanner.table.shape().rows * scanner.responses.iter().map(Response::outputs).sum::<usize>();
    let work = if scanner.plan.rule.method().is_strict() { budget::ALONE_STRICT } else { budget::ALONE };
    let affordable = work / (scanner.columns.len() + COLUMNS_A_SHUFFLE) / (rows + ROWS_A_SCORE);
    task.shuffles(
        affordable.clamp(FEWEST_SHUFFLES, MOST_SHUFFLES).max(scanner.shuffles_needed(task.share)),
        part,
    )
}
