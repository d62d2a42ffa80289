use rayon::prelude::*;
use statrs::distribution::{ContinuousCDF, Normal};

/// Each value's rank, as the quantile of a normal distribution: van der Waerden's scores. Ties share their mean rank.
///
/// The order stays, but no value can lie far out, so a few wild ones cannot drown the rest.
pub fn normal_scores(values: &[f64]) -> Vec<f64> {
    by_rank(values, normal_quantile)
}

/// Each value's rank, between 0 and 1.
pub(crate) fn rank_shares(values: &[f64]) -> Vec<f64> {
    by_rank(values, |share| share)
}

fn by_rank(values: &[f64], score_of: impl Fn(f64) -> f64 + Sync) -> Vec<f64> {
    let mut ascending: Vec<(f64, u32)> = values.iter().copied().zip(0..).collect();
    ascending.par_sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let (mut scores, mut below) = (vec![0.0; values.len()], 0.0);
    for tied in ascending.chunk_by(|a, b| a.0 == b.0) {
        let share = mid_rank_share(below, tied.len() as f64, values.len() as f64);
        tied.iter().for_each(|&(_, row)| scores[row as usize] = share);
        below += tied.len() as f64;
    }
    scores.par_iter_mut().with_min_len(4096).for_each(|score| *score = score_of(*score));
    scores
}

/// The mean rank of `tied` values with `below` under them, over one more than the `total`.
pub(crate) fn mid_rank_share(below: f64, tied: f64, total: f64) -> f64 {
    (below + (tied + 1.0) / 2.0) / (total + 1.0)
}

pub(crate) fn normal_quantile(share: f64) -> f64 {
    Normal::standard().inverse_cdf(share)
}

/// How far each residual is from the middle one, by rank.
pub fn residual_sizes(residuals: &[f64]) -> Vec<f64> {
    rank_shares(residuals).into_iter().map(|share| (share - 0.5).abs()).collect()
}
