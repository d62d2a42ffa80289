use shadowsel_boruta::Evidence;
use shadowsel_report::Evidence as EvidenceKind;

use super::scanner::{Scanner, Task};
use crate::Error;

/// A test of every column beside the model. It waits for no other, so each can run in a place of its own.
pub(super) trait Scan: Sync {
    /// The kinds of evidence that it gives, each with its part of the error rate.
    fn shares(&self) -> &'static [(EvidenceKind, f64)];

    /// Whether it starts from a [glance](Scanner::glance).
    fn wants_a_glance(&self, _scanner: &Scanner) -> bool {
        false
    }

    /// Its evidence, in any number of pieces whose shares add up to at most the tasks'. There is a task for each kind.
    fn run(&self, scanner: &Scanner, tasks: &[Task], glance: &[f64]) -> Result<Vec<Evidence>, Error>;
}
