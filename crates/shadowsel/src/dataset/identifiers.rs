//! Columns that name rows and measure nothing.

use shadowsel_core::Column;

/// In fewer rows, a measurement may have these patterns by chance.
const MIN_ROWS: usize = 20;

/// Whether a column is labels that almost never repeat, or whole numbers that never do and also run
/// in order, fill their range or are called an ID.
pub(crate) fn looks_like_id(name: &str, column: &Column) -> bool {
    match column {
        _ if column.rows() < MIN_ROWS => false,
        Column::Categories(labels) => labels.levels().len() * 10 >= column.rows() * 9,
        Column::Numbers(values) if values.iter().all(|value| value.fract() == 0.0) => {
            let (low, high) = values
                .iter()
                .fold((f64::MAX, f64::MIN), |(low, high), &value| (low.min(value), high.max(value)));
            let room = (high - low + 1.0) / values.len() as f64;
            values.is_sorted_by(|a, b| a < b)
                || values.is_sorted_by(|a, b| a > b)
                || (room >= 1.0 && (room <= 1.5 || is_called_id(name)) && all_differ(values))
        }
        _ => false,
    }
}

pub(crate) fn is_called_id(name: &str) -> bool {
    let is_id = |word: &str| ["id", "key", "index"].iter().any(|id| word.eq_ignore_ascii_case(id));
    name.ends_with("Id")
        || name.ends_with("ID")
        || name.split(|letter: char| !letter.is_alphabetic()).any(is_id)
}

fn all_differ(values: &[f64]) -> bool {
    let mut seen = std::collections::HashSet::new();
    values.iter().all(|value| seen.insert(value.to_bits()))
}
