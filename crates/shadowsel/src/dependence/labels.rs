//! Columns as labels of their rows.

use shadowsel_scan::dependence::Grouping;

use crate::dataset::{BinnedColumn, Reading, Table};

/// The rows by their exact value in a column whose values repeat, if it has at least so many.
pub(super) fn grouping_by(column: &BinnedColumn, fewest: usize) -> Option<Grouping> {
    let has_exact_codes = match &column.reading {
        Reading::Levels(levels) => (fewest..usize::from(u8::MAX)).contains(levels),
        Reading::Discrete { exact, .. } => exact.len() > fewest && !column.reading.has_merged_whole_numbers(),
        // Dates have an order, which is examined by itself.
        Reading::Dates => return None,
        Reading::Continuous | Reading::YesNo => false,
    };
    let of_codes = || column.codes.cells().iter().map(|&code| code.into()).collect();
    let of_codes = || (has_exact_codes && column.codes.sparse().is_none()).then(of_codes);
    column.ranks.as_deref().map(<[u32]>::to_vec).or_else(of_codes).map(Grouping::new)
}

/// The column that makes a panel with these groups: its periods if they are subjects, and the other way round. Hardly
/// any two rows then agree in both, though a good part of all combinations occur.
pub(super) fn crossed_with<'a>(
    table: &'a Table,
    groups: &Grouping,
    is_eligible: impl Fn(&BinnedColumn) -> bool,
) -> Option<(&'a BinnedColumn, Grouping)> {
    const LEAST_FILLED: f64 = 0.25;
    const LEAST_DISTINCT: f64 = 0.99;
    let rows = table.rows() as f64;
    let is_crossed = |(_, other): &(_, Grouping)| {
        let combinations = (groups.count() * other.count()) as f64;
        (rows * LEAST_DISTINCT..=rows / LEAST_FILLED).contains(&combinations)
            && groups.cells_with(other) as f64 >= rows * LEAST_DISTINCT
    };
    let columns =
        table.row_names.iter().flatten().chain(table.columns()).filter(|column| is_eligible(column));
    let candidates = columns.filter_map(|column| Some((column, grouping_by(column, 2)?)));
    candidates.filter(is_crossed).min_by_key(|(_, other)| other.count())
}
