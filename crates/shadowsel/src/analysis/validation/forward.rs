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

/// A feature that may be added: one column, or a whole set.
pub(super) struct Candidate<'a> {
    pub name: &'a str,
    pub columns: Vec<&'a Feature>,
    /// What it gained when it was last tried.
    pub gain: f64,
}

impl<'a> Candidate<'a> {
    /// Sets may overlap, so some of its columns may be among the chosen already.
    fn added_to(&self, chosen: &[&'a Feature]) -> Vec<&'a Feature> {
        let new = self.columns.iter().filter(|column| chosen.iter().all(|it| it.name != column.name));
        chosen.iter().chain(new).copied().collect()
    }
}

/// Adds to the `chosen` columns from among the `waiting`.
pub(super) fn search<'a>(
    folds: &Folds,
    mut chosen: Vec<&'a Feature>,
    mut waiting: Vec<Candidate<'a>>,
    most_steps: usize,
    cancellation: &Cancellation,
) -> Result<Minimal, Error> {
    let sign = if folds.score.higher_is_better() { 1.0 } else { -1.0 };
    let mut minimal = Minimal::default();
    minimal.score = folds.score.to_string();

    let start = folds.evaluate(&chosen, cancellation)?;
    let (mut latest, mut best, mut counted) = (start, start, 0);
    // Until some step beats a model of no candidates, the search goes on for as long as its score improves.
    let mut hopeful = 0;
    while !waiting.is_empty() && minimal.steps.len() < most_steps.min(counted.max(hopeful) + PATIENCE) {
        let tries = waiting.len().min(if minimal.steps.is_empty() { FIRST_TRIES } else { LATER_TRIES });
        let try_adding =
            |candidate: &Candidate<'a>| folds.evaluate(&candidate.added_to(&chosen), cancellation);
        let scores: Vec<f64> = waiting[..tries].par_iter().map(try_adding).collect::<Result<_, _>>()?;
        waiting
            .iter_mut()
            .zip(&scores)
            .for_each(|(candidate, score)| candidate.gain = sign * (score - latest));
        let winner = (1..tries)
            .fold(0, |best, next| if waiting[next].gain > waiting[best].gain { next } else { best });
        let added = waiting.remove(winner);
        waiting.sort_by(|a, b| b.gain.total_cmp(&a.gain));

        if counted == 0 && added.gain > 0.0 {
            hopeful = minimal.steps.len() + 1;
        }
        latest = scores[winner];
        chosen = added.added_to(&chosen);
        let mut step = MinimalStep::default();
        (step.feature, step.score) = (added.name.to_owned(), latest);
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
