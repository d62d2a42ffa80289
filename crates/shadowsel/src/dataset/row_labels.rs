//! Columns that may tell which rows belong together, or in which order they came. Bins are too coarse for that.

use std::sync::Arc;

use shadowsel_core::Column;

use super::identifiers::is_called_id;

/// A column with at most this many values keeps them apart in its codes.
const MOST_CODES: usize = 254;
/// In a longer table, only a column that is called an ID or comes in runs is worth four more bytes a row.
const MOST_ROWS_FOR_ANY: usize = 200_000;

/// The rank of each row's value among the distinct ones. Missing values come last.
pub(crate) fn dense_ranks(column: &Column) -> Arc<[u32]> {
    let Column::Numbers(values) = column else {
        let labels = column.clone().into_labels();
        return labels.codes().iter().map(|&code| code.min(labels.levels().len() as u32)).collect();
    };
    // Whole numbers in a short range need no sorting.
    let (low, high) =
        values.iter().fold((f64::MAX, f64::MIN), |(low, high), &it| (low.min(it), high.max(it)));
    if high - low < 4.0 * values.len() as f64 && values.iter().all(|&value| value as i64 as f64 == value) {
        let mut ranks = vec![0; (high - low) as usize + 2];
        values.iter().for_each(|value| ranks[(value - low) as usize + 1] = 1);
        (1..ranks.len()).for_each(|index| ranks[index] += ranks[index - 1]);
        return values.iter().map(|value| ranks[(value - low) as usize]).collect();
    }
    // Adding 0 makes −0 and 0 one value, and `abs` all NaNs.
    let key = |value: f64| if value.is_nan() { f64::NAN.abs() } else { value + 0.0 };
    let mut ascending: Vec<(f64, u32)> = values.iter().map(|&value| key(value)).zip(0..).collect();
    ascending.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut ranks = vec![0; values.len()];
    for (rank, tied) in (0..).zip(ascending.chunk_by(|a, b| a.0.total_cmp(&b.0).is_eq())) {
        tied.iter().for_each(|&(_, row)| ranks[row as usize] = rank);
    }
    ranks.into()
}

/// The ranks of a column that could name more subjects than its codes tell apart. `has_merged_whole_numbers` says
/// that it holds whole numbers, of which some share a bin.
pub(super) fn subject_labels(
    name: &str,
    column: &Column,
    has_merged_whole_numbers: bool,
) -> Option<Arc<[u32]>> {
    let is_candidate = match column {
        Column::Categories(labels) => (MOST_CODES..column.rows() * 9 / 10).contains(&labels.levels().len()),
        Column::Numbers(values) if has_merged_whole_numbers => {
            let repeats = || values.windows(2).filter(|pair| pair[0] == pair[1]).count();
            values.len() <= MOST_ROWS_FOR_ANY || is_called_id(name) || 4 * repeats() > values.len()
        }
        _ => false,
    };
    let repeats_often = |ranks: &Arc<[u32]>| ranks.iter().all(|&rank| (rank as usize) < ranks.len() * 9 / 10);
    is_candidate.then(|| dense_ranks(column)).filter(repeats_often)
}
