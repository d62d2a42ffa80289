//! Ranks features on one fold's training rows, by fitting a model, dropping those that it needs least, and repeating.

use std::collections::HashMap;

use super::reliance::Contributions;
use crate::Error;
use crate::analysis::validation::{Folds, HeldOut, model_columns};
use crate::dataset::Table;

/// The lengths at which a model is fitted, from `features` down to 1. A `wanted` length is among them.
pub(super) fn lengths(features: usize, wanted: Option<usize>) -> Vec<usize> {
    /// A step drops a third of a list that is longer than this, and a seventh of any other, or one feature.
    const LONG: usize = 64;
    let shorter = |&length: &usize| {
        let next = length - (length / if length > LONG { 3 } else { 7 }).max(1);
        Some(wanted.filter(|wanted| (next..length).contains(wanted)).unwrap_or(next)).filter(|&next| next > 0)
    };
    std::iter::successors((features > 0).then_some(features), shorter).collect()
}

/// One fold's way from all features to one.
pub(super) struct Elimination<'a> {
    /// The last to be dropped comes first.
    pub ranking: Vec<&'a str>,
    /// What the model of each length predicted.
    pub held_out: Vec<HeldOut>,
}

/// `after_fit` is called once for each length, and may end the work with an error.
pub(super) fn eliminate<'a>(
    table: &Table,
    (folds, fold): (&Folds, usize),
    features: &[&'a str],
    lengths: &[usize],
    after_fit: impl Fn() -> Result<(), Error>,
) -> Result<Elimination<'a>, Error> {
    let (mut left, mut dropped, mut held_out) = (features.to_vec(), Vec::new(), Vec::new());
    let kept = table.kept.iter().map(|kept| kept.name.as_str());
    for shorter in lengths.iter().skip(1).copied().chain([0]).take(lengths.len()) {
        let columns = model_columns(table, &left)?;
        let models = folds.fit(fold, &columns)?;
        held_out.push(folds.predict(fold, &columns, &models));

        let position_of: HashMap<&str, usize> = columns.iter().map(|it| it.name.as_str()).zip(0..).collect();
        let members = table.columns_of(&Vec::from_iter(left.iter().copied().chain(kept.clone())))?;
        let members: Vec<Vec<usize>> = (members.into_iter())
            .map(|columns| {
                columns.iter().filter_map(|it| position_of.get(it.name.as_str()).copied()).collect()
            })
            .collect();
        let contributions = Contributions::measure(
            folds.training(fold).zip(&models),
            &folds.encoded(fold, &columns),
            &members,
        );
        let mut cheapest = contributions.cheapest(left.len(), left.len() - shorter);
        dropped.extend(cheapest.iter().map(|&position| left[position]));
        cheapest.sort_unstable();
        cheapest.into_iter().rev().for_each(|position| _ = left.remove(position));
        after_fit()?;
    }
    dropped.reverse();
    Ok(Elimination { ranking: dropped, held_out })
}
