use shadowsel_boruta::Evidence;
use shadowsel_report::Evidence as EvidenceKind;
use shadowsel_scan::Screen;

use super::scan::Scan;
use super::scanner::{Scanner, Task};
use crate::{Error, budget};

/// Three columns that act only all together.
pub(super) struct Triples;

impl Scan for Triples {
    fn shares(&self) -> &'static [(EvidenceKind, f64)] {
        &[(EvidenceKind::Triple, 0.01)]
    }

    fn run(&self, scanner: &Scanner, tasks: &[Task], _: &[f64]) -> Result<Vec<Evidence>, Error> {
        let (responses, task) = (&scanner.responses, tasks[0]);
        if !(3..=budget::COLUMNS_IN_TRIPLES).contains(&scanner.dense_columns()) {
            return Ok(Vec::new());
        }
        let screen = Screen::triples().with_most_bits(budget::SCREENED_TRIPLES / responses.len() as f64);
        responses
            .iter()
            .map(|response| scanner.screened(screen, response, task.one_of(responses.len())))
            .collect()
    }
}
