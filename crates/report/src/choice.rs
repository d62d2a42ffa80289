//! Which features to keep, given a result's decisions and its short list.

use std::collections::{HashMap, HashSet};

use crate::{Decision, Feature, Results};

impl Results {
    /// Every feature, the most worth keeping first: the short list and what would follow it, the other accepted
    /// features as [ranked](Self::ranked), then the tentative and the rejected ones by their q-values.
    pub fn best_first(&self) -> Vec<&Feature> {
        let steps = self.minimal.iter().flat_map(|list| list.steps.iter().chain(&list.further_steps));
        let place_of: HashMap<&String, usize> = steps.map(|step| &step.feature).zip(0..).collect();
        let key = |feature: &Feature| {
            let q_value = feature.q_value.filter(|_| feature.decision != Decision::Accepted);
            (
                place_of.get(&feature.name).copied().unwrap_or(usize::MAX),
                feature.decision,
                q_value.unwrap_or(f64::MAX),
            )
        };
        let mut features = self.ranked();
        features.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal));
        features
    }

    /// The features that a subset of the table holds: those of the short list if a length was asked for, and
    /// otherwise all the accepted. They are in the file's column order.
    pub fn chosen(&self) -> impl Iterator<Item = &Feature> {
        let top = self.minimal.as_ref().filter(|list| list.top.is_some());
        let top: Option<HashSet<&String>> = top.map(|list| list.steps.iter().map(|it| &it.feature).collect());
        let is_listed = move |feature: &&Feature| top.as_ref().is_none_or(|top| top.contains(&feature.name));
        self.with_decision(Decision::Accepted).filter(is_listed)
    }
}
