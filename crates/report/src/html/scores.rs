//! Cross-validated scores: in plain words for the first screen, and in full further down.

use super::parts::{note, plain_table};
use crate::markup::{element, escaped};
use crate::number::{count, counted, figure};
use crate::text::shortened;
use crate::{Decision, Dependence, DependenceKind, Details, Results, Validation};

/// A difference counts from this size on, and from so many standard errors: Student's t at 5% for five folds.
const SMALLEST_GAP: f64 = 0.005;
const STANDARD_ERRORS: f64 = 2.78;

/// A score's name for a reader, and what it means if it is a familiar one.
fn described(validation: &Validation) -> (String, &'static str) {
    let (name, meaning) = match validation.score.as_str() {
        "auc" => (
            "AUC",
            "AUC is how often a model puts two rows of different classes in the right order: 0.5 is guessing and 1 is perfect.",
        ),
        "accuracy" => ("accuracy", "Accuracy is the share of rows whose class a model gets right."),
        "r2" => {
            ("R²", "R² is the share of the target's variation that a model explains: 0 is none and 1 is all.")
        }
        "c-index" => (
            "C-index",
            "The C-index is how often a model tells which of two rows has the event first: 0.5 is guessing and 1 is perfect.",
        ),
        other => (other, if validation.higher_is_better { "Higher is better." } else { "Lower is better." }),
    };
    (shortened(name, 30), meaning)
}

/// Each set of columns with its score, from the largest set to the smallest.
fn lines(results: &Results, validation: &Validation) -> [(String, Option<f64>); 4] {
    let accepted = results.accepted_names().len();
    let listed = results.minimal.as_ref().map_or(0, |list| list.steps.len());
    let baseline = match (results.kept.is_empty(), &results.strata) {
        (false, _) => "Kept columns only (the baseline)",
        (_, Some(_)) => "Strata only (the baseline)",
        _ => "No columns (the baseline)",
    };
    [
        (format!("All {} tested", count(results.features.len())), Some(validation.all)),
        ("Those selected in each fold".into(), (accepted > 0).then_some(validation.selected)),
        (format!("Each fold's short list of {}", count(listed)), validation.short_list),
        (baseline.into(), validation.baseline),
    ]
}

pub(super) fn cost(results: &Results, details: Option<&Details>) -> String {
    let Some(details) = details else {
        return element("p", "That needs the table, and this report was made without it.")
            + &note(
                "Give the table to shadowsel report with --data, or in Python to the call that makes the report.",
            );
    };
    let is_scored = |it: &&Validation| it.all.is_finite() && it.selected.is_finite();
    // Accuracy may not show what a model knows of a rare class.
    let shows_a_gain = |it: &&Validation| {
        it.is_guessing || it.baseline.is_none_or(|none| (it.all > none) == it.higher_is_better)
    };
    let scored = || details.familiar_validation.iter().chain(&details.validation).filter(is_scored);
    let Some(validation) = scored().find(shows_a_gain).or(scored().next()) else {
        return element("p", "That could not be measured, since these rows gave no cross-validated score.");
    };
    let (name, meaning) = described(validation);
    let is_share = ["auc", "r2", "c-index"].contains(&validation.score.as_str());
    let shown = |score: f64| match validation.score.as_str() {
        "accuracy" => format!("{:.1}%", 100.0 * score),
        // Rounding first keeps a tiny negative score from reading -0.000.
        _ if is_share && score.abs() < 1e3 => format!("{:.3}", (1e3 * score).round() / 1e3 + 0.0),
        _ => figure(score, 4),
    };
    let [all, selected] = [validation.all, validation.selected].map(shown);
    let gain = (validation.selected - validation.all) * if validation.higher_is_better { 1.0 } else { -1.0 };
    let is_clear = gain.abs() > SMALLEST_GAP * if is_share { 1.0 } else { validation.all.abs() }
        && validation.standard_error.is_some_and(|error| gain.abs() > STANDARD_ERRORS * error);
    let others = results.features.iter().filter(|it| it.decision != Decision::Accepted).count();
    let without = format!(
        "Without the {}, a model predicts",
        counted(others, &format!("other {}", results.tested_noun()))
    );
    let sentence = match others {
        _ if validation.is_guessing && results.kept.is_empty() => {
            "No model beats guessing, with or without these columns, so dropping them costs nothing.".into()
        }
        _ if validation.is_guessing => {
            "No model beats that of the kept columns, so dropping the others costs nothing.".into()
        }
        0 => format!("Every column was accepted, so there is none to drop. The {name} is {all}."),
        _ if !is_clear => {
            format!("{without} about as well: its {name} is {selected}, against {all} with them.")
        }
        _ if gain < 0.0 => format!("{without} less well: its {name} goes from {all} to {selected}."),
        _ => format!("{without} better: its {name} goes from {all} to {selected}."),
    };
    let row = |(columns, score): (String, Option<f64>)| {
        Some(vec![columns, shown(score.filter(|it| it.is_finite())?)])
    };
    element("p", &sentence)
        + &plain_table(&["columns", &name], lines(results, validation).into_iter().filter_map(row))
        + &note(&format!(
            "{meaning} Columns are selected anew in each fold, without the rows that score them."
        ))
}

pub(super) fn in_full(results: &Results, details: &Details) -> String {
    let mut measures: Vec<&Validation> =
        details.validation.iter().chain(&details.familiar_validation).collect();
    measures.dedup_by_key(|validation| validation.score.clone());
    let Some(first) = measures.first() else { return String::new() };
    let heading = |it: &&Validation| {
        format!("{} ({} is better)", described(it).0, if it.higher_is_better { "higher" } else { "lower" })
    };
    let headings: Vec<String> = ["columns".into()].into_iter().chain(measures.iter().map(heading)).collect();
    let lines: Vec<_> = measures.iter().map(|validation| lines(results, validation)).collect();
    let row = |line: usize| {
        let scores = lines.iter().map(|lines| figure(lines[line].1.unwrap_or(f64::NAN), 4));
        lines[0][line].1.map(|_| [escaped(&lines[0][line].0)].into_iter().chain(scores).collect())
    };
    let is_undeclared = |found: &Dependence| found.kind != DependenceKind::Order || !first.is_forward;
    let scope = match results.dependence.iter().any(is_undeclared) {
        true => {
            " The folds follow only the declared design, so the scores hold for more rows like these. For new \
                 subjects or later times, declare the groups or the time."
        }
        false => "",
    };
    note(&format!(
        "From {}-fold cross-validation{}, with the built-in models. The whole selection is run again in each \
         fold, so no row has a say in the columns that predict it.{scope}",
        first.folds,
        if first.is_forward { ", always on later rows than the model saw" } else { "" }
    )) + &plain_table(&Vec::from_iter(headings.iter().map(String::as_str)), (0..4).filter_map(row))
}
