//! Sums within strata, which are numbered from 0.

pub(crate) fn stratum_count(strata: &[usize]) -> usize {
    strata.iter().max().map_or(0, |last| last + 1)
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
    for (row, &stratum) in strata.iter().enumerate() {
        let weight = weights.map_or(1.0, |weights| weights[row]);
        sums[stratum] += weight * values[row];
        totals[stratum] += weight;
    }
    let weighty = values.iter_mut().zip(strata).filter(|(_, stratum)| totals[**stratum] > 0.0);
    weighty.for_each(|(value, &stratum)| *value -= sums[stratum] / totals[stratum]);
    values
}
