//! The list of scans, and how the error rate and the seeds are dealt out among them.

use std::ops::Range;

use rayon::prelude::*;
use shadowsel_boruta::Evidence;
use shadowsel_report::Evidence as EvidenceKind;
use shadowsel_scan::Sums;

use super::alone::Alone;
use super::pairs::Pairs;
use super::residual::Residuals;
use super::scan::Scan;
use super::scanner::{Scanner, Task};
use super::triples::Triples;
use crate::Error;

/// A scan's position gives its seeds, so a new one goes last.
const SCANS: [&dyn Scan; 4] = [&Alone, &Residuals, &Pairs, &Triples];
pub(crate) const ALL_SCANS: Range<usize> = 0..SCANS.len();

fn shares() -> impl Iterator<Item = (EvidenceKind, f64)> {
    SCANS.iter().flat_map(|scan| scan.shares()).copied()
}

/// The part of the error rate that the scans leave to the model. Below a fifth, 100 trials could not make a lone
/// discovery at 5%.
pub(crate) fn model_share() -> f64 {
    1.0 - shares().map(|(_, share)| share).sum::<f64>()
}

pub(crate) fn kind_of(evidence: &Evidence) -> Option<EvidenceKind> {
    shares().map(|(kind, _)| kind).find(|kind| kind.as_str() == evidence.kind())
}

impl Scanner<'_> {
    /// Runs these scans on the rows at hand.
    pub fn gather(&self, scans: Range<usize>) -> Result<Vec<Evidence>, Error> {
        let wants_a_glance = SCANS[scans.clone()].iter().any(|scan| scan.wants_a_glance(self));
        let glance = if wants_a_glance { self.glance()? } else { Vec::new() };
        let run = |index: usize| SCANS[index].run(self, &self.tasks(index), &glance);
        Ok(scans.into_par_iter().map(run).collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// The sums of the rows at hand, which are this one of the parts of a partitioned table. That has one outcome.
    pub fn sums(&self, part: usize) -> Result<Sums, Error> {
        Alone::sums(self, self.tasks(0)[0], part)
    }

    fn tasks(&self, index: usize) -> Vec<Task> {
        let task = |&(kind, share): &(EvidenceKind, f64)| Task { kind, share, seed: self.seed(1 + index) };
        SCANS[index].shares().iter().map(task).collect()
    }
}
