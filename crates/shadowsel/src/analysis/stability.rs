//! How well selections on half-samples agree.

use shadowsel_report::{Reason, Results, Stability};

/// Adds the stability to a result, given the numbers of the features that each half-sample accepted.
pub(crate) fn add_stability(results: &mut Results, accepted: &[Vec<usize>]) {
    let mut counts = vec![0_u32; results.features.len()];
    accepted.iter().flatten().for_each(|&feature| counts[feature] += 1);
    let shares: Vec<f64> = counts.into_iter().map(|count| f64::from(count) / accepted.len() as f64).collect();
    // Constant columns are rejected everywhere, and that agreement would say nothing.
    let tested = results
        .features
        .iter()
        .zip(&shares)
        .filter(|(feature, _)| !feature.reason.is_some_and(Reason::precludes_a_test));
    let tested: Vec<f64> = tested.map(|(_, &share)| share).collect();
    let mut stability = Stability::default();
    (stability.repeats, stability.index) = (accepted.len(), nogueira(&tested, accepted.len()));
    results.stability = Some(stability);
    results.features.iter_mut().zip(shares).for_each(|(feature, share)| feature.stability = Some(share));
}

/// Definition 4 of Nogueira, Sechidis and Brown (2018): 1 − mean(s²) / (k̄/d · (1 − k̄/d)), where s² is the
/// sample variance of a feature's being selected, and k̄/d the mean share of the features that are.
fn nogueira(shares: &[f64], repeats: usize) -> Option<f64> {
    let (features, repeats) = (shares.len() as f64, repeats as f64);
    let selected = shares.iter().sum::<f64>() / features;
    let variance = shares.iter().map(|p| repeats / (repeats - 1.0) * p * (1.0 - p)).sum::<f64>() / features;
    Some(1.0 - variance / (selected * (1.0 - selected))).filter(|index| index.is_finite())
}

#[cfg(test)]
mod tests {
    use super::nogueira;

    /// The sample variances are 0, 1/3, 1/3 and 0, with mean 1/6. Half of the features are selected on average, so
    /// the index is 1 − (1/6) / (1/2 · 1/2). The paper's bounds are 1 and −1 / (repeats − 1).
    #[test]
    fn the_index_is_nogueiras() {
        let index = |counts: [f64; 4]| nogueira(&counts.map(|count| count / 3.0), 3);
        assert!((index([3.0, 2.0, 1.0, 0.0]).unwrap() - 1.0 / 3.0).abs() < 1e-12);
        assert_eq!(index([0.0, 3.0, 0.0, 3.0]), Some(1.0));
        assert!((index([1.0; 4]).unwrap() + 0.5).abs() < 1e-12);
        assert_eq!((index([0.0; 4]), index([3.0; 4])), (None, None));
    }
}
