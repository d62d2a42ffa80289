//! Finds the rows that say nothing new: synthetic ones, and copies.

use shadowsel_core::{Codes, derive_seed};
use shadowsel_scan::dependence::{Grouping, MOST_ROWS_A_CLASS, Quantity, copies, synthetic_rows};

use super::rows::Rows;
use crate::dataset::{BinnedColumn, MIN_ROWS, Table, target_number};

/// The table's real rows, unless all are.
pub(super) fn without_synthetic_rows(table: &Table) -> Option<Table> {
    let classes = table.target().labels()?;
    let numbers = measured_columns(table).filter(|column| !column.codes.is_categorical());
    let synthetic = synthetic_rows(&Vec::from_iter(numbers.map(quantity)), classes);
    let real = (0..table.rows() as u32).filter(|row| synthetic.binary_search(row).is_err());
    (!synthetic.is_empty()).then(|| table.take(&Vec::from_iter(real)))
}

/// Whether a class is as large as the largest, as SMOTE leaves it, and too large to be searched.
pub(super) fn may_hide_synthetic_rows(table: &Table) -> bool {
    let sizes = table.observations().class_sizes();
    let largest = sizes.iter().copied().fold(0.0, f64::max);
    largest > MOST_ROWS_A_CLASS as f64 && sizes.iter().filter(|&&size| size == largest).count() > 1
}

/// The table with one row of each set of copies, if they could mislead a test.
pub(super) fn without_copies(rows: &Rows) -> Option<Table> {
    /// Copies inflate every column's test at once, so less of it is harmless than with other dependence.
    const HARMLESS: f64 = 1.05;
    let table = rows.table;
    let digest = |row: usize| {
        let targets =
            table.targets.iter().map(|target| target_number(target.response.columns(), row).to_bits());
        targets.fold(0, derive_seed)
    };
    let columns: Vec<&Codes> = measured_columns(table).map(|column| &column.codes).collect();
    let sets = Grouping::new(copies(&columns, &Vec::from_iter((0..table.rows()).map(digest))));
    if !(MIN_ROWS..table.rows()).contains(&sets.count()) {
        return None;
    }
    // Copies within a subject count once as it is.
    if rows.subjects.as_ref().is_some_and(|it| it.cells_with(&sets) == sets.count()) {
        return None;
    }
    if rows.targets.iter().all(|target| sets.inflation_of_copies(target) < HARMLESS) {
        return None;
    }
    // The first of each set would put the rows with many copies at the top of a shuffled file, as if in a trend.
    let mut chosen: Vec<u32> = (0..table.rows() as u32).collect();
    for (row, &set) in (0..).zip(sets.labels()) {
        let chosen = &mut chosen[set as usize];
        *chosen = std::cmp::min_by_key(*chosen, row, |&row| derive_seed(0, row.into()));
    }
    let kept =
        (0..).zip(sets.labels()).filter(|&(row, &set)| chosen[set as usize] == row).map(|(row, _)| row);
    Some(table.take(&Vec::from_iter(kept)))
}

/// A counter of rows would tell apart even exact copies.
fn measured_columns(table: &Table) -> impl Iterator<Item = &BinnedColumn> {
    table.columns().filter(|column| !column.looks_like_id)
}

fn quantity(column: &BinnedColumn) -> Quantity<'_> {
    // A synthetic number may have been cut down to a whole one.
    let slack = if column.reading.has_fractions() { 0.0 } else { 1.0 };
    let range = move |code: u8| match usize::from(code) {
        0 => [f64::NEG_INFINITY, f64::INFINITY],
        code => [column.bins.upper_edge(code - 1), column.bins.upper_edge(code) + slack],
    };
    Quantity { codes: &column.codes, range: Box::new(range) }
}
