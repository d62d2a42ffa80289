//! Runs of equal length that nothing names, as when every subject has eight rows.

use super::values::{dot, standardised};

const LONGEST: usize = 64;
const FEWEST_RUNS: usize = 20;
/// In standard errors. It allows for trying every length.
const CLEAR: f64 = 5.0;

/// The length of the runs between which the target and the first few columns that resemble their past all jump.
pub fn run_length(target: &[f64], columns: impl Iterator<Item = Vec<f64>>) -> Option<usize> {
    const MOST_COLUMNS: usize = 16;
    let jumps = |values: Vec<f64>| {
        let values = standardised(values);
        let is_sticky = dot(&values, &values[1..]) > 0.1 * values.len() as f64;
        is_sticky.then(|| Vec::from_iter(values.windows(2).map(|pair| pair[1] - pair[0])))
    };
    let series: Vec<Vec<f64>> =
        [jumps(target.to_vec())?].into_iter().chain(columns.filter_map(jumps).take(MOST_COLUMNS)).collect();
    let score = |length: usize| {
        let excesses = Vec::from_iter(series.iter().map(|jumps| excess(jumps, length)));
        // The target must jump too, and not only some column.
        (excesses[0] > 1.0).then(|| excesses.iter().sum::<f64>() / (excesses.len() as f64).sqrt())
    };
    let scores =
        (2..=LONGEST.min(target.len() / FEWEST_RUNS)).filter_map(|length| Some((score(length)?, length)));
    scores.filter(|&(score, _)| score > CLEAR).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, length)| length)
}

/// By how many standard errors the jumps at the ends of such runs vary more than all do. A season's are large but alike.
fn excess(jumps: &[f64], length: usize) -> f64 {
    let at_ends: Vec<f64> = jumps.iter().copied().skip(length - 1).step_by(length).collect();
    let (count, mean_square) = (at_ends.len() as f64, dot(jumps, jumps) / jumps.len() as f64);
    let variance = dot(&at_ends, &at_ends) / count - (at_ends.iter().sum::<f64>() / count).powi(2);
    let spread =
        jumps.iter().map(|jump| (jump * jump - mean_square).powi(2)).sum::<f64>() / jumps.len() as f64;
    (variance - mean_square) / (spread / count).sqrt().max(f64::MIN_POSITIVE)
}
