//! Orders a category's levels, so that trees can split it like a number.

use shadowsel_core::{Codes, Training};

/// How many standard deviations above chance the levels must differ to be ordered by the target.
/// Ordering a noise column with many levels would make it look like the strongest of all.
const EVIDENCE: f64 = 3.5;

/// Each code's rank, from 1. A missing value stays 0, and so does a code that no row has.
pub(crate) fn rank_levels(codes: &Codes, data: &Training) -> [u8; 256] {
    let (counts, cells) = (codes.counts(), codes.to_dense());
    let mut levels: Vec<usize> = (1..256).filter(|&code| counts[code] > 0).collect();

    let clearest = (0..data.target().outputs())
        .filter_map(|output| smoothed_means(&cells, data, output))
        .max_by(|a, b| a.0.total_cmp(&b.0));
    if let Some((_, means)) = clearest {
        levels.sort_by(|&a, &b| means[a].total_cmp(&means[b]));
    }
    let mut ranks = [0; 256];
    levels.into_iter().zip(1..=u8::MAX).for_each(|(code, rank)| ranks[code] = rank);
    ranks
}

/// The variance ratio between levels and each level's shrunken mean, if the levels clearly differ.
fn smoothed_means(cells: &[u8], data: &Training, output: usize) -> Option<(f64, [f64; 256])> {
    let rows = || (0..data.rows()).map(|row| (data.weight(row), data.target().value(row, output)));
    let total: f64 = rows().map(|(weight, _)| weight).sum();
    let mean = rows().map(|(weight, y)| weight * y).sum::<f64>() / total;

    let (mut sums, mut weights, mut squared_weights) = ([0.0; 256], [0.0; 256], [0.0; 256]);
    let (mut counts, mut squares, mut fourth_powers) = ([0.0; 256], 0.0, 0.0);
    for ((weight, y), &code) in rows().zip(cells) {
        let (code, term) = (usize::from(code), weight * (y - mean));
        sums[code] += term;
        weights[code] += weight;
        squared_weights[code] += weight * weight;
        counts[code] += 1.0;
        squares += term * term;
        fourth_powers += term.powi(4);
    }
    // A level's sum varies by its rows' weights. But where those follow the target, as with survival, a level that
    // has only light rows by chance varies as much as any other of its size.
    let (rows, all_squared_weights) = (data.rows() as f64, squared_weights.iter().sum::<f64>());
    let variance =
        |code: usize| squares * f64::max(squared_weights[code] / all_squared_weights, counts[code] / rows);
    let present = || (1..256).filter(|&code| squared_weights[code] > 0.0);
    let levels = present().count() as f64;
    let ratio = present().map(|code| sums[code] * sums[code] / variance(code)).sum::<f64>() / levels;
    // Small levels of a rare outcome make the ratio vary more than a chi-square statistic does.
    let excess_kurtosis = (fourth_powers * rows / (squares * squares) - 3.0).max(0.0);
    let spread = present().map(|code| 2.0 + excess_kurtosis / counts[code]).sum::<f64>().sqrt() / levels;
    let is_clear = ratio > 1.0 + EVIDENCE * spread;
    // The empirical Bayes prior: the less the levels differ, the more their means shrink.
    let prior_weight = total / levels / (ratio - 1.0);
    is_clear.then(|| (ratio, std::array::from_fn(|code| sums[code] / (weights[code] + prior_weight))))
}
