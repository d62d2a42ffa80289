//! Counts, as of reads or taxa, all rise with their row's total. If the totals go with the target, so does every column.

use shadowsel_core::Codes;
use shadowsel_report::{Decision, Results};
use shadowsel_scan::normal_scores;

use crate::BinnedColumn;
use crate::dataset::{Reading, Table};
use crate::strata::centred;

const FEWEST_COLUMNS: usize = 20;
/// Some count must reach this, which answers on a scale and genotypes do not.
const LARGE_COUNT: f64 = 30.0;
const STANDARD_ERRORS: f64 = 3.0;
const MOST_ROWS: usize = 5000;

pub(crate) fn row_totals_remark(table: &Table, results: &Results) -> Option<String> {
    let is_counts = |column: &&BinnedColumn| {
        matches!(column.reading, Reading::Discrete { is_whole: true, .. }) && column.bins.value(1) >= 0.0
    };
    let counts: Vec<&BinnedColumn> = table.tested.iter().filter(is_counts).collect();
    let is_table_of_counts = counts.len() >= FEWEST_COLUMNS.max(table.tested.len() * 4 / 5);
    if !is_table_of_counts || results.with_decision(Decision::Accepted).next().is_none() {
        return None;
    }
    let rows = Vec::from_iter((0..table.rows() as u32).step_by(table.rows().div_ceil(MOST_ROWS)));
    let (mut totals, mut large_columns) = (vec![0.0; rows.len()], 0);
    for column in &counts {
        let mut add = |index: usize, code: u8| {
            let count = if code == Codes::MISSING { 0.0 } else { column.bins.value(code) };
            totals[index] += count;
            count >= LARGE_COUNT
        };
        let is_large = match column.codes.sparse() {
            Some(sparse) => (sparse.exceptions().iter())
                .filter_map(|(row, code)| Some((rows.binary_search(row).ok()?, *code)))
                .fold(false, |any, (index, code)| any | add(index, code)),
            None => (0..rows.len())
                .fold(false, |any, index| any | add(index, column.codes.code(rows[index] as usize))),
        };
        large_columns += usize::from(is_large);
    }
    let is_related = |outcome: &crate::dataset::Outcome| {
        let observations = outcome.observations.take(&rows);
        let strata = observations.design.cells().unwrap_or_else(|| observations.strata());
        let (totals, target) = (centred(normal_scores(&totals), None, &strata), observations.plain());
        (0..target.columns.outputs()).any(|output| {
            let values = centred(target.values(output), None, &strata);
            let dot = shadowsel_scan::dependence::dot;
            dot(&totals, &values).powi(2) * rows.len() as f64
                > STANDARD_ERRORS.powi(2) * dot(&totals, &totals) * dot(&values, &values)
        })
    };
    (large_columns >= FEWEST_COLUMNS / 4 && table.outcomes.iter().any(is_related)).then(|| {
        "The columns look like counts, and the rows' totals are related to the target, so any column may pass for that \
         alone. If they count parts of one whole, as reads do, add a column of the totals and give it to --adjust as a covariate."
            .to_owned()
    })
}
