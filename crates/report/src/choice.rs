//! Which features to keep, given a result's decisions and its short list.

use std::collections::{HashMap, HashSet};

use crate::{Decision, Feature, Results};

impl Results {
    /// Every feature, the most worth keeping first: the short list and what would follow it, the other accepted
    /// features as [ranked](Self::ranked), then the tentative and the rejected ones by their q-values.
    pub fn best_first(&self) -> Vec<&Feature> {
        let steps = self.minimal.iter().flat_map(|list| list.steps.iter().chain(&list.further_steps));
        let position_of: HashMap<&String, usize> = steps.map(|step| &step.feature).zip(0..).collect();
        let key = |feature: &Feature| {
            let q_value = feature.q_value.filter(|_| feature.decision != Decision::Accepted);
            (
                position_of.get(&feature.name).copied().unwrap_or(usize::MAX),
                feature.decision,
                q_value.unwrap_or(f64::MAX),
            )
        };
        let mut features = self.ranked();
        features.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal));
        features
    }

    /// The columns that a subset of the table holds, for every front end: the kept ones and those of the accepted
    /// features, or of the short list if its length was asked for. Sets come whole.
    ///
    /// Tentative features join on request, the best first, as far as that length leaves room. Then the best of the
    /// rest fill the subset up to `fewest` columns.
    pub fn subset(&self, with_tentative: bool, fewest: usize) -> HashSet<&String> {
        let best_first = self.best_first();
        let with = |decision| best_first.iter().filter(move |feature| feature.decision == decision);
        let (accepted, room) =
            match self.minimal.as_ref().and_then(|list| Some((list.steps.len(), list.top?))) {
                Some((listed, top)) => (listed, top.saturating_sub(listed)),
                None => (usize::MAX, usize::MAX),
            };
        let tentative = with(Decision::Tentative).take(if with_tentative { room } else { 0 });
        let chosen = with(Decision::Accepted).take(accepted).chain(tentative);
        let mut columns: HashSet<&String> =
            chosen.flat_map(|feature| feature.column_names()).chain(&self.kept).collect();

        let set_aside = self.set_aside.iter().map(|column| std::slice::from_ref(&column.name));
        for next in best_first.iter().map(|feature| feature.column_names()).chain(set_aside) {
            if columns.len() < fewest {
                columns.extend(next);
            }
        }
        columns
    }
}
