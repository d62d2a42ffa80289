//! The list of scans, and how the error rate and the seeds are dealt out among them.

use rayon::prelude::*;
use shadowsel_boruta::Evidence;
use shadowsel_report::Evidence as EvidenceKind;
use shadowsel_scan::Sums;

use super::alone::Alone;
use super::pairs::Pairs;
use super::residual::Residuals;
use super::scan::Scan;
use super::scanner::{Scanner, Task};
use crate::Error;

/// A scan's position gives its seeds, so a new one goes last. The others start from what the first finds.
const SCANS: [&dyn Scan; 3] = [&Alone, &Residuals, &Pairs];

/// The part of the error rate that the scans leave to the model. Below a fifth, 100 trials could not make a lone
/// discovery at 5%.
pub(crate) fn model_share() -> f64 {
    1.0 - SCANS.iter().map(|scan| scan.share()).sum::<f64>()
}

pub(crate) fn kind_of(evidence: &Evidence) -> Option<EvidenceKind> {
    SCANS.iter().map(|scan| scan.kind()).find(|kind| kind.as_str() == evidence.kind())
}

impl Scanner<'_> {
    /// Runs all scans on the rows at hand. The test of columns alone also takes in the sums of any `other_rows`.
    pub fn gather(&self, other_rows: Option<Sums>) -> Result<Vec<Evidence>, Error> {
        let alone = Alone::find(self, self.task(0), other_rows)?;
        let run = |(index, scan): (usize, &&dyn Scan)| scan.run(self, self.task(index), &alone);
        let evidence: Vec<Vec<Evidence>> = SCANS.par_iter().enumerate().map(run).collect::<Result<_, _>>()?;
        Ok(evidence.concat())
    }

    /// The sums of the rows at hand, which are this one of the parts of a partitioned table. That has one outcome.
    pub fn sums(&self, part: usize) -> Result<Sums, Error> {
        Alone::sums(self, self.task(0), part)
    }

    fn task(&self, index: usize) -> Task {
        Task { kind: SCANS[index].kind(), share: SCANS[index].share(), seed: self.seed(1 + index) }
    }
}
