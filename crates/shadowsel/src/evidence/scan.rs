use shadowsel_boruta::Evidence;
use shadowsel_report::Evidence as EvidenceKind;

use super::scanner::{Scanner, Task};
use crate::Error;

/// A test of every column beside the model.
pub(super) trait Scan: Sync {
    fn kind(&self) -> EvidenceKind;

    /// Its part of the error rate.
    fn share(&self) -> f64;

    /// Its evidence, in any number of pieces whose shares add up to at most the task's.
    fn run(&self, scanner: &Scanner, task: Task, alone: &FoundAlone) -> Result<Vec<Evidence>, Error>;
}

/// What the columns showed alone, from which the other scans start.
pub(super) struct FoundAlone {
    /// Each column's score.
    pub scores: Vec<f64>,
    pub evidence: Evidence,
}
