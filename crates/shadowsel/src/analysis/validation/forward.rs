//! Stepwise forward selection.

use rayon::prelude::*;
use shadowsel_report::{Decision, Minimal, MinimalStep, Results};

use super::folds::Folds;
use crate::threads::Cancellation;
use crate::{Error, Feature};

/// A step counts if it adds this share to what the steps before it have gained.
const WORTHWHILE: f64 = 0.01;
/// The search ends after this many steps in a row that do not count. A column may help only beside another.
const PATIENCE: usize = 3;
/// The first step tries this many candidates. Each later one tries those that helped most when last tried.
const FIRST_TRIES: usize = 500;
const LATER_TRIES: usize = 40;

/// Adds to the first `kept` columns from among the others.
pub(super) fn search(
    folds: &Folds,
    columns: &[&Feature],
    kept: usize,
    most_steps: usize,
    cancellation: &Cancellation,
) -> Result<Minimal, Error> {
    let sign = if folds.score.higher_is_better() { 1.0 } else { -1.0 };
    let mut minimal = Minimal::default();
    minimal.score = folds.score.to_string();
    minimal.all_accepted = folds.evaluate(columns, cancellation)?;

    let mut chosen = columns[..kept].to_vec();
    // Each candidate, with what it gained when it was last tried.
    let mut waiting: Vec<(&Feature, f64)> = columns[kept..].iter().map(|&column| (column, 0.0)).collect();
    let start = folds.evaluate(&chosen, cancellation)?;
    let (mut latest, mut best, mut counted) = (start, start, 0);
    while !waiting.is_empty() && minimal.steps.len() < most_steps.min(counted + PATIENCE) {
        let tries = waiting.len().min(if minimal.steps.is_empty() { FIRST_TRIES } else { LATER_TRIES });
        let try_adding =
            |&(column, _): &(&Feature, f64)| folds.evaluate(&[&chosen[..], &[column]].concat(), cancellation);
        let scores: Vec<f64> = waiting[..tries].par_iter().map(try_adding).collect::<Result<_, _>>()?;
        waiting.iter_mut().zip(&scores).for_each(|((_, gain), score)| *gain = sign * (score - latest));
        let winner =
            (1..tries).fold(0, |best, next| if waiting[next].1 > waiting[best].1 { next } else { best });
        let (column, _) = waiting.remove(winner);
        waiting.sort_by(|a, b| b.1.total_cmp(&a.1));

        latest = scores[winner];
        chosen.push(column);
        let mut step = MinimalStep::default();
        (step.feature, step.score) = (column.name.clone(), latest);
        minimal.steps.push(step);
        if sign * (latest - best) > WORTHWHILE * sign * (best - start) {
            (best, counted) = (latest, minimal.steps.len());
        }
    }
    minimal.steps.truncate(counted);
    Ok(minimal)
}

/// The accepted features' names, the most important first.
pub(crate) fn ranked_accepted(results: &Results) -> Vec<&str> {
    let accepted = results.ranked().into_iter().filter(|feature| feature.decision == Decision::Accepted);
    accepted.map(|feature| feature.name.as_str()).collect()
}
