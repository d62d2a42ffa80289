use std::sync::Arc;

use shadowsel_core::Target;
use shadowsel_resample::Design;
use shadowsel_scan::normal_scores;

use super::target::{Relabelled, Response};
use crate::Error;
use crate::strata::strata_of;

/// With fewer rows, no tree has both a split to make and a row to be judged by.
pub(crate) const MIN_ROWS: usize = 5;

/// One target in some rows, with their weights and design. Every row has a weight above 0.
#[derive(Debug, Clone)]
pub(crate) struct Observations {
    pub response: Arc<dyn Response>,
    pub weights: Option<Vec<f64>>,
    pub design: Design,
}

impl Observations {
    pub fn rows(&self) -> usize {
        self.design.rows()
    }

    /// These ascending rows.
    pub fn take(&self, rows: &[u32]) -> Self {
        Self {
            response: self.response.take(rows),
            weights: self.weights_of(rows),
            design: self.design.subset(rows),
        }
    }

    pub fn weights_of(&self, rows: &[u32]) -> Option<Vec<f64>> {
        self.weights.as_ref().map(|all| rows.iter().map(|&row| all[row as usize]).collect())
    }

    /// The target and weights that an ordinary model fits.
    pub fn plain(&self) -> Relabelled {
        self.response.plain(self.weights.as_deref())
    }

    /// The target and weights that a built-in learner fits.
    pub fn relabel(&self, as_ranks: bool) -> Result<Relabelled, Error> {
        let ranked = if as_ranks { self.response.ranked()? } else { None };
        let response = ranked.as_ref().unwrap_or(&self.response);
        match self.design.strata() {
            Some(strata) => Ok(response.relabel(self.weights.as_deref(), &strata)?),
            None => Ok(response.plain(self.weights.as_deref())),
        }
    }

    /// Each row's stratum. Without strata, all are in the first.
    pub fn strata(&self) -> Vec<usize> {
        strata_of(&self.design)
    }

    /// If it has two classes, the one that results speak of.
    pub fn rarer_of_two(&self) -> Option<usize> {
        let [first, second] = self.class_sizes()[..] else { return None };
        Some(usize::from(second <= first))
    }

    /// If its classes have an order, the normal score of each.
    pub fn class_scores(&self) -> Option<Vec<f64>> {
        let (grades, labels) = (self.response.grades()?, self.response.columns().labels()?);
        let by_row = normal_scores(&Vec::from_iter(labels.iter().map(|&class| grades[class as usize])));
        let mut scores = vec![0.0; grades.len()];
        labels.iter().zip(by_row).for_each(|(&class, score)| scores[class as usize] = score);
        Some(scores)
    }

    /// The number of rows in each class; none without classes.
    pub fn class_sizes(&self) -> Vec<f64> {
        let target = self.response.columns();
        let mut sizes = vec![0.0; target.class_count().unwrap_or(0)];
        target.labels().unwrap_or_default().iter().for_each(|&class| sizes[class as usize] += 1.0);
        sizes
    }
}

/// What columns are tested against: a target, or what covariates leave of it.
#[derive(Debug, Clone)]
pub(crate) struct Outcome {
    /// The number of the target.
    pub target: usize,
    /// The class that it is about, if it is what covariates leave of one.
    pub class: Option<usize>,
    pub observations: Observations,
}

/// Each row's class as a score. `outcomes` are those of one target: itself, or what covariates leave of each class.
pub(crate) fn scored_classes(outcomes: &[&Observations], scores: &[f64]) -> Vec<f64> {
    let of_row = |row: usize| match outcomes[0].response.columns().labels() {
        Some(labels) => scores[labels[row] as usize],
        None => {
            outcomes.iter().zip(scores).map(|(it, score)| score * it.response.columns().value(row, 0)).sum()
        }
    };
    (0..outcomes[0].rows()).map(of_row).collect()
}

/// A row's class or quantity as one number, by which rows can be told equal.
pub(crate) fn target_number(target: &Target, row: usize) -> f64 {
    target.labels().map_or_else(|| target.value(row, 0), |labels| labels[row].into())
}

/// The rows that count, unless all do. One whose weight is next to nothing does not: it moves no mean, but a tree
/// would still split on it.
pub(crate) fn rows_with_weight(weights: &[f64]) -> Option<Vec<u32>> {
    const LEAST_SHARE_OF_THE_MEAN: f64 = 1e-5;
    let least =
        weights.iter().map(|weight| weight / weights.len() as f64).sum::<f64>() * LEAST_SHARE_OF_THE_MEAN;
    let counted = (0..).zip(weights).filter(|(_, weight)| **weight > least).map(|(row, _)| row);
    Some(Vec::from_iter(counted)).filter(|rows| rows.len() < weights.len())
}
