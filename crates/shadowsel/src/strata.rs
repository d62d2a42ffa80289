//! Takes the differences between strata out of the target.
//!
//! A shadow that is shuffled within batches still tells which batch a row is in. If that predicted
//! the target, the shadows would score high and hide the columns that matter within batches.

use shadowsel_core::{DataError, Target};

/// A numeric target less its mean in the row's stratum.
pub(crate) fn centred(
    target: &Target,
    weights: Option<&[f64]>,
    strata: &[usize],
) -> Result<Target, DataError> {
    let mut totals = vec![(0.0, 0.0); count(strata)];
    for (row, &stratum) in strata.iter().enumerate() {
        let weight = weights.map_or(1.0, |weights| weights[row]);
        totals[stratum] = (totals[stratum].0 + weight * target.value(row, 0), totals[stratum].1 + weight);
    }
    let mean = |(sum, weight): (f64, f64)| if weight > 0.0 { sum / weight } else { 0.0 };
    Target::numbers(
        strata
            .iter()
            .enumerate()
            .map(|(row, &stratum)| target.value(row, 0) - mean(totals[stratum]))
            .collect(),
    )
}

/// Weights under which the classes of a stratum weigh the same. A stratum counts for more the more
/// mixed it is, and for nothing if it holds one class.
pub(crate) fn balancing_weights(
    labels: &[u32],
    classes: usize,
    weights: Option<&[f64]>,
    strata: &[usize],
) -> Vec<f64> {
    let weight = |row: usize| weights.map_or(1.0, |weights| weights[row]);
    let cell = |row: usize| strata[row] * classes + labels[row] as usize;
    let mut totals = vec![0.0; count(strata) * classes];
    (0..labels.len()).for_each(|row| totals[cell(row)] += weight(row));
    let mixture = |totals: &[f64]| {
        let total = totals.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        totals.iter().map(|part| part * (1.0 - part / total)).sum()
    };
    let mixtures: Vec<f64> = totals.chunks_exact(classes).map(mixture).collect();
    let balanced =
        |row: usize| weight(row) / totals[cell(row)].max(f64::MIN_POSITIVE) * mixtures[strata[row]];
    (0..labels.len()).map(balanced).collect()
}

fn count(strata: &[usize]) -> usize {
    strata.iter().max().map_or(0, |last| last + 1)
}
