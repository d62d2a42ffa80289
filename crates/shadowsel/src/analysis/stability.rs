//! How well selections on half-samples agree.

use shadowsel_report::{Results, Stability};

use crate::Error;

/// Adds the stability to a result, given the numbers of the features that each half-sample accepted.
pub(crate) fn add_stability(results: &mut Results, accepted: &[Vec<u32>]) -> Result<(), Error> {
    let shares = frequencies(accepted, results.features.len())?;
    // Constant columns are rejected everywhere, and that agreement would say nothing.
    let tested = results.features.iter().zip(&shares).filter(|(feature, _)| feature.reason.is_none());
    let tested: Vec<f64> = tested.map(|(_, &share)| share).collect();
    let mut stability = Stability::default();
    (stability.repeats, stability.index) = (accepted.len(), nogueira(&tested, accepted.len()));
    results.stability = Some(stability);
    results.features.iter_mut().zip(shares).for_each(|(feature, share)| feature.stability = Some(share));
    Ok(())
}

/// The share of the sets that hold each feature.
fn frequencies(sets: &[Vec<u32>], features: usize) -> Result<Vec<f64>, Error> {
    let mut counts = vec![0_usize; features];
    for set in sets {
        for &feature in set.iter().collect::<std::collections::BTreeSet<_>>() {
            *counts.get_mut(feature as usize).ok_or_else(|| Error::Parameter {
                name: "an accepted feature's number",
                given: feature.to_string(),
                allowed: format!("below {features}"),
            })? += 1;
        }
    }
    Ok(counts.into_iter().map(|count| count as f64 / sets.len() as f64).collect())
}

/// Definition 4 of Nogueira, Sechidis and Brown (2018): 1 − mean(s²) / (k̄/d · (1 − k̄/d)), where s² is the
/// sample variance of a feature's being selected, and k̄/d the mean share of the features that are.
fn nogueira(shares: &[f64], repeats: usize) -> Option<f64> {
    let (features, repeats) = (shares.len() as f64, repeats as f64);
    let selected = shares.iter().sum::<f64>() / features;
    let variance = shares.iter().map(|p| repeats / (repeats - 1.0) * p * (1.0 - p)).sum::<f64>() / features;
    Some(1.0 - variance / (selected * (1.0 - selected))).filter(|index| index.is_finite())
}
