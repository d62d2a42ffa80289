//! Series that wander for longer than a block, such as trends and random walks.

use crate::dataset::Table;
use crate::strata::members;

/// A series whose values half a block apart correlate above this outlasts its blocks.
const PERSISTENT: f64 = 0.5;
/// A long table is judged on about this many pairs of rows.
const MOST_PAIRS: usize = 20_000;

/// The names of the target and of the features that outlast the table's blocks, if it has any.
pub(crate) fn outlasting_blocks(table: &Table) -> Vec<&String> {
    let Some(length) = table.roles.block else { return Vec::new() };
    let series = members(&table.observations().strata());
    let step = table.rows().div_ceil(MOST_PAIRS);
    let drifts =
        |value: &dyn Fn(usize) -> f64| correlation(&series, length.div_ceil(2), step, value) > PERSISTENT;

    let features = table.tested.iter().filter(|feature| !feature.codes.is_categorical());
    let features =
        features.filter(|feature| drifts(&|row| feature.codes.value(row))).map(|feature| &feature.name);
    let target = drifts(&|row| table.target().value(row, 0)).then_some(table.roles.target(0));
    target.into_iter().chain(features).collect()
}

pub(super) fn warning(table: &Table) -> Option<String> {
    let (length, names) = (table.roles.block?, outlasting_blocks(table));
    (!names.is_empty()).then(|| {
        format!(
            "Some series trend or wander like a random walk, for longer than a block of {length} rows: {}. \
             Unrelated series that do so look related; name their time in place of blocks, or use the changes from row to row.",
            shadowsel_report::quoted_list(&names)
        )
    })
}

/// The correlation of values `lag` rows apart within each series: 1 − E(x₀ − x₁)² / 2·Var x. Missing values are skipped.
fn correlation(series: &[Vec<usize>], lag: usize, step: usize, value: &dyn Fn(usize) -> f64) -> f64 {
    let (mut apart, mut spread) = (0.0, 0.0);
    for rows in series {
        let pairs = rows.iter().zip(rows.iter().skip(lag)).step_by(step).map(|(&a, &b)| [value(a), value(b)]);
        let pairs: Vec<[f64; 2]> = pairs.filter(|[a, b]| !a.is_nan() && !b.is_nan()).collect();
        let mean = pairs.iter().flatten().sum::<f64>() / (2 * pairs.len()) as f64;
        apart += pairs.iter().map(|[a, b]| (a - b).powi(2)).sum::<f64>();
        spread += pairs.iter().flatten().map(|value| (value - mean).powi(2)).sum::<f64>();
    }
    if spread > 0.0 { 1.0 - apart / spread } else { 0.0 }
}
