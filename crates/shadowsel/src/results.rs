//! Fills in the stored result from a selection's outcome.

use serde_json::json;
use shadowsel_boruta::{self as boruta, Basis, FeatureOutcome, Outcome, ShadowSummary};
use shadowsel_report::{Advice, Decision, Feature, Results, Rule, SetAside, ShadowScores, Stop, Task};

use crate::TaskChoice;
use crate::data::Table;
use crate::plan::Plan;

pub(crate) fn assemble(table: &Table, plan: &Plan, outcome: &Outcome) -> Results {
    let (task, task_word) = match table.target.class_count() {
        Some(_) => (Task::Classification, TaskChoice::Classification),
        None => (Task::Regression, TaskChoice::Regression),
    };
    let is_strict = plan.rule.is_strict();
    let mut results = Results::default();
    results.version = env!("CARGO_PKG_VERSION").to_owned();
    results.target = table.roles.target.clone();
    results.task = task;
    results.classes = table.classes.clone();
    results.rows = table.roles.whole.map_or(table.target.rows(), |(rows, _)| rows);
    results.trials = outcome.trials();
    results.rule = if is_strict { Rule::MaxT } else { Rule::Binomial };
    results.stopped = match outcome.stop() {
        boruta::Stop::AllDecided => Stop::AllDecided,
        boruta::Stop::NoChange => Stop::NoChange,
        boruta::Stop::Unfinished => Stop::Interrupted,
        _ => Stop::TrialLimit,
    };
    results.settings.insert("task".to_owned(), json!(task_word.to_string()));
    results.settings.insert("block".to_owned(), json!(table.roles.block));
    results.settings.extend(plan.settings());
    results.settings.extend(crate::finish::settings(&plan.options, table));
    results.kept = table.kept.iter().map(|kept| kept.name.clone()).collect();
    results.weights = table.roles.weights.clone();
    results.groups = table.roles.groups.clone();
    results.strata = table.roles.strata.clone();
    results.set_aside = table.set_aside.iter().map(|(name, reason)| set_aside(name, reason)).collect();
    let features = table.features.iter().zip(outcome.features());
    results.features = features.map(|(column, outcome)| feature(&column.name, outcome, is_strict)).collect();
    results.shadows = outcome.shadows().iter().map(shadow_scores).collect();
    results
}

fn decision(decision: boruta::Decision) -> Decision {
    match decision {
        boruta::Decision::Accepted => Decision::Accepted,
        boruta::Decision::Tentative => Decision::Tentative,
        boruta::Decision::Rejected => Decision::Rejected,
    }
}

fn feature(name: &str, outcome: &FeatureOutcome, is_strict: bool) -> Feature {
    let mut feature = Feature::default();
    feature.name = name.to_owned();
    feature.decision = decision(outcome.decision());
    feature.hits = outcome.hits();
    feature.trials = outcome.trials();
    feature.median_importance = outcome.median_score().unwrap_or(0.0);
    feature.hit_p_value = outcome.hit_p_value();
    feature.adjusted_p_value = outcome.adjusted_p_value();
    feature.rough_fixed = outcome.basis() == Some(Basis::RoughFix);
    feature.class_importance = outcome.details().to_vec();
    feature.history = outcome.history().to_vec();
    feature.advice = outcome.advice().map(|given| {
        let mut advice = Advice::default();
        advice.rough_fix = (!is_strict).then(|| decision(given.rough_fix()));
        advice.more_trials = given.more_trials().map(|(trials, _)| trials);
        advice
    });
    feature
}

fn set_aside(name: &str, reason: &str) -> SetAside {
    let mut column = SetAside::default();
    (column.name, column.reason) = (name.to_owned(), reason.to_owned());
    column
}

fn shadow_scores(summary: &ShadowSummary) -> ShadowScores {
    let mut scores = ShadowScores::default();
    (scores.min, scores.mean, scores.median) = (summary.min(), summary.mean(), summary.median());
    (scores.max, scores.threshold) = (summary.max(), summary.bar());
    scores
}
