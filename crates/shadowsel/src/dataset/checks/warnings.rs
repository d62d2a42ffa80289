//! Signs that a selection will mislead. Together they cost about one pass over the codes.

use std::collections::HashSet;

use shadowsel_boruta::Settings;

use super::{drift, duplicates};
use crate::dataset::Table;
use crate::{BinnedColumn, Role};

/// With fewer groups or blocks, shadows have too few ways to differ from their sources.
const FEW_UNITS: usize = 10;

/// `is_examined` says that the run allows for copies of rows by itself.
pub(crate) fn warnings(table: &Table, rule: &Settings, is_examined: bool) -> Vec<String> {
    let named = |is_suspect: &dyn Fn(&BinnedColumn) -> bool| -> Vec<&str> {
        let features = table.tested.iter().filter(|feature| is_suspect(feature));
        let mut seen = HashSet::new();
        features.map(|feature| feature.name.as_str()).filter(|&name| seen.insert(name)).collect()
    };
    let set_aside: Vec<&str> = table.set_aside.iter().map(|(name, _)| name.as_str()).collect();
    let warnings = [
        too_few_trials(table.varying_features(), rule),
        about(&set_aside, "an ID, since every value is different. Such a column is set aside and not tested"),
        about(
            &named(&|feature| feature.looks_like_id),
            "an ID or a row counter. If the rows are sorted or were numbered over time, such a column may be \
             accepted and still be useless on new rows; name it as the ID, or drop it",
        ),
        if is_examined || table.roles.has(Role::Counts) { None } else { duplicates::warning(table) },
        if rule.method().has_error_rate() { None } else { drift::warning(table) },
        few_units(table),
        few_events(table),
        lone_classes(table),
    ];
    table.warnings.iter().cloned().chain(warnings.into_iter().flatten()).collect()
}

fn too_few_trials(features: usize, rule: &Settings) -> Option<String> {
    if let Some(rate) = rule.fdr() {
        let needed = (1.0 / rate).ceil() as usize;
        return (rule.trials() < needed && !rule.method().combines_evidence()).then(|| {
            format!(
                "Few trials: with a limit of {}, a feature can reach a q-value of {rate} only beside others that do. \
                 By itself it needs {needed} trials.",
                rule.trials()
            )
        });
    }
    let (trials, needed) = (rule.trials(), rule.trials_needed(features.max(1)));
    let noun = if features == 1 { "feature" } else { "features" };
    (features > 0 && trials < needed).then(|| {
        format!(
            "Too few trials: the tests can decide nothing with a limit of {trials}. Among {features} \
             {noun}, a decision needs at least {needed} trials."
        )
    })
}

fn few_events(table: &Table) -> Option<String> {
    const FEW_EVENTS: usize = 10;
    let events = table.event.as_ref()?.count;
    (events < FEW_EVENTS)
        .then(|| format!("There are very few events ({events}), so only a huge effect can show."))
}

fn lone_classes(table: &Table) -> Option<String> {
    let classes = table.targets.iter().flat_map(|it| it.response.classes().iter().zip(it.class_sizes()));
    let lone: Vec<&String> = classes.filter(|&(_, rows)| rows == 1.0).map(|(class, _)| class).collect();
    (!lone.is_empty()).then(|| {
        format!(
            "Nothing can be learnt of a class with only one row: {}. If that is a typing error, mend it.",
            shadowsel_report::quoted_list(lone)
        )
    })
}

fn few_units(table: &Table) -> Option<String> {
    let (what, advice) = match (table.roles.get(Role::Groups), table.roles.block) {
        (Some(_), _) => ("groups", "if they are batches and not subjects, give them as strata"),
        (_, Some(_)) => ("blocks", "shorter blocks give more of them"),
        _ => return None,
    };
    let units = table.design().units();
    (units < FEW_UNITS).then(|| {
        format!("There are very few {what} ({units}), so the decisions rest on little evidence; {advice}.")
    })
}

fn about(columns: &[&str], likeness: &str) -> Option<String> {
    let verb = if columns.len() == 1 { "looks" } else { "each look" };
    let noun = if columns.len() == 1 { "Column" } else { "Columns" };
    (!columns.is_empty())
        .then(|| format!("{noun} {} {verb} like {likeness}.", shadowsel_report::quoted_list(columns)))
}
