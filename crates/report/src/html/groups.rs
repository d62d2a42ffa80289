//! Groups of accepted features that can stand in for one another.

use super::parts::{chips, note, plain_table};
use crate::{Decision, Details, Results};

pub(super) fn correlated(results: &Results, details: Option<&Details>) -> String {
    let measured =
        details.and_then(|details| Some((details.correlated.as_ref()?, &details.correlation_rule)));
    let rows: Vec<Vec<String>> = match (measured, &results.correlated) {
        (Some((groups, _)), _) => groups
            .iter()
            .map(|it| vec![chips(it.features.iter()), format!("{:.2}", it.correlation)])
            .collect(),
        (None, Some(groups)) => groups.iter().map(|group| vec![chips(group.iter())]).collect(),
        (None, None) => return String::new(),
    };
    let rule = measured.map(|(_, rule)| rule.clone()).filter(|rule| !rule.is_empty());
    let rule = rule.unwrap_or_else(|| format!("an association of {} or more", Results::CORRELATED_FROM));
    let Some(first) = rows.first() else {
        let has_pairs = results.with_decision(Decision::Accepted).count() > 1;
        return if has_pairs {
            note(&format!("No two accepted features are linked by {rule}."))
        } else {
            String::new()
        };
    };
    let headings = &["group, best first", "mean association"][..first.len()];
    note(&format!(
        "Every two features in a group are linked by {rule}. Boruta keeps every relevant column, even one that \
         repeats another, and such columns share their importance. A small model may need only one of each group."
    )) + &plain_table(headings, rows.into_iter())
}
