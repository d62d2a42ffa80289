//! From scores and their shadows' scores to p-values and q-values.

/// Each score's p-value against one pool of all features' shadows: (1 + those at or above it) / (1 + all).
pub(crate) fn pooled_p_values(scores: &[f64], pool: impl Iterator<Item = f64>) -> Vec<f64> {
    let (counts, size) = exceedances(scores, pool);
    counts.into_iter().map(|count| (1 + count) as f64 / (1 + size) as f64).collect()
}

/// Each score's p-value against the best shadow of each shuffle, which allows for testing all features.
pub(crate) fn max_t_p_values(scores: &[f64], best_shadows: &[f64]) -> Vec<f64> {
    pooled_p_values(scores, best_shadows.iter().copied())
}

/// For each score, how many of the pool are at or above it; and the pool's size. The pool is the longer by far,
/// so it is read once and never sorted.
fn exceedances(scores: &[f64], pool: impl Iterator<Item = f64>) -> (Vec<usize>, usize) {
    let order = ascending(scores);
    let sorted: Vec<f64> = order.iter().map(|&index| scores[index]).collect();
    let mut reaching = vec![0; scores.len() + 1];
    pool.for_each(|shadow| reaching[sorted.partition_point(|&score| score <= shadow)] += 1);
    let (mut counts, mut at_or_above) = (vec![0; scores.len()], 0);
    for (rank, &index) in order.iter().enumerate().rev() {
        at_or_above += reaching[rank + 1];
        counts[index] = at_or_above;
    }
    (counts, at_or_above + reaching[0])
}

/// Benjamini and Hochberg's q-values: the least false discovery rate at which each p-value is a discovery.
pub(crate) fn q_values(p_values: &[f64]) -> Vec<f64> {
    let (mut q_values, mut least) = (vec![1.0; p_values.len()], 1.0_f64);
    for (rank, &index) in ascending(p_values).iter().enumerate().rev() {
        least = least.min(p_values[index] * p_values.len() as f64 / (rank + 1) as f64);
        q_values[index] = least;
    }
    q_values
}

fn ascending(values: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_unstable_by(|&a, &b| values[a].total_cmp(&values[b]));
    order
}
