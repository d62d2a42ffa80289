//! What follows a selection on request: its repeats on half-samples, and a minimal subset.

use serde_json::{Value, json};
use shadowsel_boruta::Decision;
use shadowsel_core::derive_seed;
use shadowsel_report::Stability;

use crate::data::{MIN_ROWS, Table};
use crate::{CrossValidation, Error, Observer, Results, Run, ScoreChoice, Selector};

const MOST_REPEATS: usize = 10_000;
/// Keeps the repeats' seeds apart from the trials'.
const REPEATS_STREAM: u64 = u64::MAX;

impl Run {
    /// The results, with the stability and the minimal subset if the options ask for them. Call it
    /// once [`advance`](Self::advance) is done. The observer hears each half-sample's trials in turn.
    ///
    /// If the selection is unfinished or the observer cancels, a warning says what is left out.
    pub fn finish(&self, observer: &dyn Observer) -> Result<Results, Error> {
        let mut accepted = Vec::new();
        while accepted.len() < self.repeats() && self.selection().is_done() && !observer.is_cancelled() {
            let (_, mut run) = self.half_sample(accepted.len())?;
            run.advance(observer)?;
            if run.selection().is_done() {
                accepted.push(run.accepted());
            }
        }
        self.finish_with(&accepted, observer)
    }

    /// The number of half-samples that the options ask for.
    pub fn repeats(&self) -> usize {
        self.options().repeats.unwrap_or(0)
    }

    /// The ascending rows of a half-sample, counting from 0, and a fresh selection on them with the
    /// same features in the same order. It is for callers who score trials themselves.
    pub fn half_sample(&self, repeat: usize) -> Result<(Vec<u32>, Run), Error> {
        let seed =
            derive_seed(derive_seed(self.selection().settings().seed(), REPEATS_STREAM), repeat as u64);
        let data = &self.scorer().data;
        let rows = data.design().half(seed);
        let options = self.options().clone().repeats(None).minimal(None).seed(derive_seed(seed, 0));
        let run = options.start(&data.subset_rows(&rows)?)?;
        Ok((rows, run))
    }

    /// The numbers of the features that are accepted so far, ascending.
    pub fn accepted(&self) -> Vec<u32> {
        let outcome = self.selection().outcome();
        let features = (0..).zip(outcome.features());
        features
            .filter(|(_, feature)| feature.decision() == Decision::Accepted)
            .map(|(number, _)| number)
            .collect()
    }

    /// As [`finish`](Self::finish), given what each [`half_sample`](Self::half_sample) has [`accepted`](Self::accepted).
    pub fn finish_with(&self, accepted: &[Vec<u32>], observer: &dyn Observer) -> Result<Results, Error> {
        let (options, mut results) = (self.options(), self.results());
        let left_out = |what| format!("The run was interrupted, so {what} is left out.");
        if accepted.len() < self.repeats() {
            results.warnings.push(left_out("the stability over half-samples"));
        } else if !accepted.is_empty() {
            let shares = frequencies(accepted, results.features.len())?;
            let mut stability = Stability::default();
            (stability.repeats, stability.index) = (accepted.len(), nogueira(&shares, accepted.len()));
            results.stability = Some(stability);
            results
                .features
                .iter_mut()
                .zip(shares)
                .for_each(|(feature, share)| feature.stability = Some(share));
        }
        if options.minimal == Some(true) {
            let validation = CrossValidation::new().score(options.score).threads(options.threads);
            let validation = validation.seed(self.selection().settings().seed());
            let minimal = match self.selection().is_done() {
                true => {
                    validation.forward_selection(&self.scorer().data, &ranked_accepted(&results), observer)
                }
                false => Err(Error::Cancelled),
            };
            match minimal {
                Err(Error::Cancelled) => results.warnings.push(left_out("the minimal subset")),
                minimal => results.minimal = Some(minimal?),
            }
        }
        Ok(results)
    }

    fn options(&self) -> &Selector {
        &self.scorer().plan.options
    }
}

/// The accepted features' names, the most important first.
pub(crate) fn ranked_accepted(results: &Results) -> Vec<&str> {
    let accepted =
        results.ranked().into_iter().filter(|feature| feature.decision == crate::Decision::Accepted);
    accepted.map(|feature| feature.name.as_str()).collect()
}

/// Refuses, before any trial runs, what would fail after the last.
pub(crate) fn check(options: &Selector, table: &Table) -> Result<(), Error> {
    ScoreChoice::for_target(options.score, &table.target)?;
    let refuse = |name, given: &dyn ToString, allowed: String| {
        Err(Error::Parameter { name, given: given.to_string(), allowed })
    };
    match options.repeats {
        Some(repeats) if !(2..=MOST_REPEATS).contains(&repeats) => {
            refuse("repeats", &repeats, format!("from 2 to {MOST_REPEATS}"))
        }
        Some(repeats) if table.target.rows() < 2 * MIN_ROWS => {
            let rows = 2 * MIN_ROWS;
            refuse("repeats", &repeats, format!("left out for a table of under {rows} rows"))
        }
        _ => Ok(()),
    }
}

/// These options' entries in a result's settings.
pub(crate) fn settings(options: &Selector, table: &Table) -> impl Iterator<Item = (String, Value)> {
    let minimal = options.minimal == Some(true);
    let score = ScoreChoice::for_target(options.score, &table.target).ok();
    let score = score.filter(|_| minimal || options.score.is_some()).map(|score| score.to_string());
    [("repeats", json!(options.repeats)), ("minimal", json!(minimal)), ("score", json!(score))]
        .into_iter()
        .map(|(flag, value)| (flag.to_owned(), value))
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
