//! The rough fix, applied to a result after its run.

use shadowsel_boruta as boruta;
use shadowsel_report::{Decision, Method, Reason, Results, Rule};

use crate::Error;

/// Settles the tentative features by their medians over the last trials. The list then has no error rate.
pub fn rough_fixed(mut results: Results, last_trials: usize) -> Result<Results, Error> {
    if results.method.rule() != Rule::Binomial {
        let allowed = "left out after a run that held to an error rate, which it would void";
        return Err(Error::parameter("the rough fix", "asked for", allowed));
    }
    let first = results.shadows.len().saturating_sub(last_trials);
    let shadows = &results.shadows[first..];
    let by_medians = boruta::RoughFix::new(shadows.iter().map(|trial| trial.max));
    for feature in results.features.iter_mut().filter(|feature| feature.decision == Decision::Tentative) {
        let scores = feature.history.get(first..).unwrap_or_default();
        let model_hits =
            scores.iter().zip(shadows).filter(|&(&score, trial)| score > trial.threshold).count();
        // Too high a q-value says that its hits in the scans may be luck.
        let counts = |&&trial: &&usize| trial >= first && feature.reason == Some(Reason::Hits);
        let scan_hits = feature.scan_hits.iter().filter(counts).count();
        feature.decision = match by_medians.decide(scores, model_hits + scan_hits, scan_hits) {
            boruta::Decision::Accepted => Decision::Accepted,
            _ => Decision::Rejected,
        };
        feature.reason = (feature.decision != Decision::Accepted).then_some(Reason::Hits);
        (feature.rough_fixed, feature.advice) = (true, None);
    }
    if results.method == Method::HitsAndQValue {
        (results.method, results.q_limit) = (Method::HitsAlone, None);
    }
    results.settings.insert("rough-fix".to_owned(), true.into());
    Ok(results)
}
