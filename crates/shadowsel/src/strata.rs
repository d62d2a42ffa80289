//! Work within strata, which are numbered from 0.

use shadowsel_resample::Design;

/// Each row's stratum. Without strata, all are in the first.
pub(crate) fn strata_of(design: &Design) -> Vec<usize> {
    design.strata().unwrap_or_else(|| vec![0; design.rows()])
}

pub(crate) fn stratum_count(strata: &[usize]) -> usize {
    strata.iter().max().map_or(0, |last| last + 1)
}

/// Whether the strata are too small for a model to learn each one's level, as matched sets are.
pub(crate) fn has_small_strata(strata: &[usize]) -> bool {
    const ROWS_A_STRATUM: usize = 20;
    stratum_count(strata) > (strata.len() / ROWS_A_STRATUM).max(1)
}

/// The ascending rows of each stratum.
pub(crate) fn members(strata: &[usize]) -> Vec<Vec<usize>> {
    let mut members = vec![Vec::new(); stratum_count(strata)];
    strata.iter().enumerate().for_each(|(row, &stratum)| members[stratum].push(row));
    members
}

/// Each value less the weighted mean of its stratum.
pub(crate) fn centred(mut values: Vec<f64>, weights: Option<&[f64]>, strata: &[usize]) -> Vec<f64> {
    let mut sums = vec![0.0; stratum_count(strata)];
    let mut totals = sums.clone();
    // A stratum's rows often stand together, and their sums then stay in registers.
    let mut start = 0;
    for run in strata.chunk_by(usize::eq) {
        let weight = |row: usize| weights.map_or(1.0, |weights| weights[row]);
        let add =
            |(sum, total): (f64, f64), row: usize| (sum + weight(row) * values[row], total + weight(row));
        (sums[run[0]], totals[run[0]]) = (start..start + run.len()).fold((sums[run[0]], totals[run[0]]), add);
        start += run.len();
    }
    sums.iter_mut().zip(totals).for_each(|(sum, total)| *sum = if total > 0.0 { *sum / total } else { 0.0 });
    values.iter_mut().zip(strata).for_each(|(value, &stratum)| *value -= sums[stratum]);
    values
}

/// Whether any stratum holds two different values.
pub(crate) fn varies_within<T: Copy + PartialEq>(strata: &[usize], values: impl Iterator<Item = T>) -> bool {
    let mut first = Vec::new();
    strata.iter().zip(values).any(|(&stratum, value)| {
        first.resize(first.len().max(stratum + 1), None);
        *first[stratum].get_or_insert(value) != value
    })
}

/// Each stratum cut into ranges of the values, with about equal rows. Equal values stay together. `rows_a_unit` is the
/// mean size of a group or block, since a range must hold many of those.
pub(crate) fn cut_by(values: &[f64], strata: &[usize], rows_a_unit: usize) -> Vec<usize> {
    const MOST_RANGES: usize = 20;
    const UNITS_A_RANGE: usize = 30;
    let (mut ranges, mut next) = (vec![0; values.len()], 0);
    for mut rows in members(strata) {
        rows.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
        let (count, mut below) = ((rows.len() / rows_a_unit / UNITS_A_RANGE).clamp(1, MOST_RANGES), 0);
        for tied in rows.chunk_by(|&a, &b| values[a] == values[b]) {
            tied.iter().for_each(|&row| ranges[row] = next + (below + tied.len() / 2) * count / rows.len());
            below += tied.len();
        }
        next += count;
    }
    ranges
}
