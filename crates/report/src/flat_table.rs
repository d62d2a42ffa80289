//! A result as one table with a row for each feature. The CSV, Python's `results_` and R's data frame all show it.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::{Value, json};

use crate::{Feature, Results};

/// What the cells of a [`TableColumn`] hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the names say it")]
pub enum CellKind {
    Text,
    Count,
    Number,
    Flag,
}

/// One column of [`Results::flat_table`].
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TableColumn {
    /// Its heading, such as `q_value`.
    pub name: String,
    /// What its cells hold.
    pub kind: CellKind,
    /// A cell for each of [`Results::features`], which is null if the feature has no value.
    pub cells: Vec<Value>,
    /// Whether a run of this kind can fill it. The CSV leaves out the others.
    pub applies: bool,
}

impl Results {
    /// Every figure that a feature has one of. A new column goes last, so that no other moves.
    pub fn flat_table(&self) -> Vec<TableColumn> {
        use CellKind::{Count, Flag, Number, Text};
        let column = |name: &str, kind, applies, cell: &dyn Fn(&Feature) -> Value| TableColumn {
            name: name.to_owned(),
            kind,
            cells: self.features.iter().map(cell).collect(),
            applies,
        };
        let any = |has: fn(&Feature) -> bool| self.features.iter().any(has);
        let mut table = vec![
            column("name", Text, true, &|it| json!(it.name)),
            column("decision", Text, true, &|it| json!(it.decision)),
            column("hits", Count, true, &|it| json!(it.hits)),
            column("trials", Count, true, &|it| json!(it.trials)),
            column("median_importance", Number, true, &|it| json!(it.median_importance)),
            column("hit_p_value", Number, true, &|it| json!(it.hit_p_value)),
            column("adjusted_p_value", Number, true, &|it| json!(it.adjusted_p_value)),
            column("rough_fixed", Flag, true, &|it| json!(it.rough_fixed)),
            column("stability", Number, any(|it| it.stability.is_some()), &|it| json!(it.stability)),
        ];
        let classes = self.classes.iter().filter(|_| any(|it| !it.class_importance.is_empty()));
        for (index, name) in classes.chain(self.targets.iter().map(|target| &target.name)).enumerate() {
            let score =
                |it: &Feature| json!(it.class_importance.get(index).or(it.target_importance.get(index)));
            table.push(column(&format!("importance_{name}"), Number, true, &score));
        }

        let has_evidence = !self.method.has_only_hits();
        let has_directions = has_evidence || any(|it| it.direction.is_some());
        let found_by =
            |it: &Feature| json!(Vec::from_iter(it.found_by.iter().map(|it| it.as_str())).join(" "));
        let groups = self.correlated.iter().flatten().zip(1..);
        let group_of: HashMap<&String, usize> =
            first_numbers(groups.flat_map(|(group, number)| group.iter().map(move |name| (name, number))));
        let signals = || self.signals.iter().flatten().zip(1..);
        let stand_ins =
            signals().flat_map(|(it, number)| it.stand_ins.iter().map(move |name| (name, number)));
        let signal_of = first_numbers(signals().map(|(it, number)| (&it.lead, number)).chain(stand_ins));
        let has_groups = !group_of.is_empty() || (has_evidence && self.correlated.is_some());
        let steps = self.minimal.iter().flat_map(|list| &list.steps);
        let rank_of: HashMap<&String, usize> = steps.map(|step| &step.feature).zip(1..).collect();
        let has_short_list = self.minimal.as_ref().is_some_and(|list| list.baseline.is_some());
        table.extend([
            column("q_value", Number, has_evidence, &|it| json!(it.q_value)),
            column("found_by", Text, has_evidence, &found_by),
            column("partner", Text, has_evidence, &|it| json!(it.partner)),
            column("direction", Text, has_directions, &|it| json!(it.direction)),
            column("marks", Text, has_directions, &|it| json!(it.marks)),
            column("level", Text, has_directions, &|it| json!(it.level)),
            column("target", Text, has_directions, &|it| json!(it.target)),
            column("columns", Text, self.has_sets(), &|it| json!(it.column_names().join(";"))),
            column("correlated_group", Count, has_groups, &|it| json!(group_of.get(&it.name))),
            column("short_list", Count, has_short_list, &|it| json!(rank_of.get(&it.name))),
            column("reason", Text, has_evidence, &|it| json!(it.reason)),
            column("drift", Text, self.settings.contains_key("time"), &|it| json!(it.drift)),
            column("observed", Count, has_directions, &|it| json!(it.observed)),
            column("through", Text, has_directions, &|it| json!(it.through)),
            column("effect_low", Number, has_directions, &|it| json!(it.effect).get("low").cloned().into()),
            column("effect_high", Number, has_directions, &|it| json!(it.effect).get("high").cloned().into()),
            column("effect_missing", Number, has_directions, &|it| {
                json!(it.effect).get("missing").cloned().into()
            }),
            column("triple_with", Text, any(|it| !it.triple_with.is_empty()), &|it| {
                json!(it.triple_with.join(";"))
            }),
            column("signal", Count, self.signals.is_some(), &|it| {
                json!(it.column_names().iter().filter_map(|name| signal_of.get(name)).min())
            }),
        ]);
        table
    }
}

/// A name may come with several numbers.
fn first_numbers<'a>(numbered: impl Iterator<Item = (&'a String, usize)>) -> HashMap<&'a String, usize> {
    Vec::from_iter(numbered).into_iter().rev().collect()
}
