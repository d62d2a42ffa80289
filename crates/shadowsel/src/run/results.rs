//! Fills in the stored result from a selection's outcome.

use rayon::prelude::*;
use shadowsel_boruta::{self as boruta, Basis, FeatureDecision, Selection, ShadowSummary};
use shadowsel_report::{
    Advice, Decision, Evidence, Feature, Leak, Method, Reason, Results, SetAside, ShadowScores, Stop, Target,
};

use crate::analysis::{add_correlated, add_directions, possible_leaks, row_totals_remark};
use crate::budget::COLUMNS_IN_TRIPLES;
use crate::dataset::{Observations, Table, TestedFeature, table_digest, weights_remark};
use crate::dependence::{Examination, add_drift};
use crate::evidence::{kind_of, model_share};
use crate::trial::{Scorer, TrialModel};
use crate::{Error, Role};

pub(super) fn assemble(scorer: &Scorer, selection: &Selection, examination: &Examination) -> Results {
    let (table, plan) = (&*scorer.data.table, &*scorer.plan);
    let (outcome, is_strict) = (selection.outcome(), plan.rule.method().is_strict());
    let scans: Vec<Option<Evidence>> = selection.evidence().iter().map(kind_of).collect();
    let mut results = Results::default();
    results.version = env!("CARGO_PKG_VERSION").to_owned();
    results.task = table.task();
    results.targets = several_targets(table);
    results.event = table.event.clone();
    results.classes = table.classes().to_vec();
    results.has_ordered_classes = plan.rule.method().combines_evidence()
        && table.targets.iter().any(|it| it.response.grades().is_some());
    results.rows = table.shape().rows;
    results.trials = outcome.trials();
    results.method = method(plan.rule.method());
    results.q_limit = plan.rule.q_limit();
    if plan.rule.method().combines_evidence() {
        results.evidence = kinds(true, scans.iter());
    }
    results.remarks = [table.remarks.clone(), remarks(scorer, selection)].concat();
    results.stopped = match outcome.stop() {
        boruta::Stop::AllDecided => Stop::AllDecided,
        boruta::Stop::NoChange => Stop::NoChange,
        boruta::Stop::Unfinished => Stop::Interrupted,
        _ => Stop::TrialLimit,
    };
    results.settings = plan.to_settings();
    table.roles.record(&mut results);
    results.set_aside = table.set_aside.iter().map(|(name, reason)| set_aside(name, reason)).collect();
    let features = (0..).zip(table.features.iter().zip(outcome.features()));
    let with_evidence = |(number, (column, outcome)): (u32, (&TestedFeature, &FeatureDecision))| {
        let mut feature = feature(&column.name, outcome, is_strict);
        feature.reason = table.obstacle(column).or(feature.reason);
        feature.found_by =
            kinds(outcome.is_found_by_model(), outcome.found_by().iter().map(|&index| &scans[index]));
        let partner = outcome.partner().and_then(|partner| table.features.get(partner as usize));
        feature.partner = partner.map(|partner| partner.name.clone());
        let teammates =
            outcome.found_by().iter().flat_map(|&index| selection.evidence()[index].teammates(number));
        feature.triple_with = teammates.take(2).map(|it| table.features[it as usize].name.clone()).collect();
        if table.has_sets() {
            feature.columns = table.tested[column.columns.clone()].iter().map(|it| it.name.clone()).collect();
        }
        if table.targets.len() > 1 {
            feature.target_importance = by_target(table, &std::mem::take(&mut feature.class_importance));
        }
        feature
    };
    results.features = features.map(with_evidence).collect();
    results.shadows = outcome.shadows().iter().map(shadow_scores).collect();
    let of_spread = scorer.on_rayon_threads(|| Examination::of_spread(table, plan, &results.features));
    examination.review(
        of_spread.unwrap_or_else(|_| Examination::failed()),
        selection,
        &outcome,
        &mut results,
    );
    results
}

/// Adds what the rows say of the decided features. It needs a pool of threads.
pub(super) fn describe(table: &Table, results: &mut Results) -> Result<(), Error> {
    // A sample does not know how many rows of its table have a value.
    if table.represented_rows == table.rows() {
        let observed =
            |set: &TestedFeature| table.tested[set.columns.clone()].iter().map(|it| it.codes.present()).max();
        (&table.features, &mut results.features)
            .into_par_iter()
            .for_each(|(set, it)| it.observed = observed(set));
    }
    add_drift(table, results);
    (results.table_digest, _) = rayon::join(|| table_digest(table), || add_directions(table, results));
    results.leaks = possible_leaks(table, results);
    results.warnings.splice(..0, results.leaks.iter().map(Leak::sentence));
    results.remarks.extend([weights_remark(table), row_totals_remark(table, results)].into_iter().flatten());
    add_correlated(table, results)
}

fn several_targets(table: &Table) -> Vec<Target> {
    let describe = |(name, observations): (&String, &Observations)| {
        let mut target = Target::default();
        (target.name, target.task) = (name.clone(), observations.response.task());
        target
    };
    let targets = table.roles.all(Role::Target).zip(&table.targets);
    targets.filter(|_| table.targets.len() > 1).map(describe).collect()
}

/// Each target's mean score, from one for each outcome. A feature that was in no trial has none.
fn by_target(table: &Table, by_outcome: &[f64]) -> Vec<f64> {
    let scores: Vec<_> = table.outcomes.iter().map(|outcome| outcome.target).zip(by_outcome).collect();
    let mean = |scores: &[(usize, &f64)]| scores.iter().map(|it| it.1).sum::<f64>() / scores.len() as f64;
    scores.chunk_by(|a, b| a.0 == b.0).map(mean).collect()
}

fn remarks(Scorer { data, plan, model, .. }: &Scorer, selection: &Selection) -> Vec<String> {
    let table = &data.table;
    let is_ranked = (plan.ranks_target && matches!(model, TrialModel::BuiltIn(_)))
        || (table.has_heavy_tails() && !table.roles.adjust.is_empty());
    let ranks = match table.targets.len() {
        1 => "The target has heavy tails, so the model was fitted on its ranks. Importance is on that scale.",
        _ => "A target has heavy tails, so ranks stand in for numbers. Importance is on that scale.",
    };
    let joined =
        "Median importance is a feature's best score for any target or class, where a typical column has 1.";
    let rule = &plan.rule;
    let needed = (1.0 / rule.alpha() / model_share()).round() as usize - 1;
    let too_few_trials = (rule.method() == boruta::Method::Strict && rule.trusts_model() && rule.trials() < needed).then(|| {
        format!("The model's own evidence needs {needed} trials to reach this error rate. The scans need no more.")
    });
    let of_scans = selection.evidence().iter().filter_map(boruta::Evidence::remark);
    let left_out = match table.rows_without_covariates {
        0 => None,
        1 => Some("1 row lacks a covariate, and was left out.".to_owned()),
        rows => Some(format!("{rows} rows lack a covariate, and were left out.")),
    };
    let own = [left_out.as_deref(), is_ranked.then_some(ranks), (table.outcomes.len() > 1).then_some(joined)];
    let mut remarks: Vec<String> = own.into_iter().flatten().chain(of_scans).map(str::to_owned).collect();
    // Each outcome's scan of pairs says the same.
    remarks.dedup();
    let lacks_triples = !selection.evidence().is_empty()
        && table.tested.len() > COLUMNS_IN_TRIPLES
        && !selection.evidence().iter().any(|it| kind_of(it) == Some(Evidence::Triple));
    remarks.extend(lacks_triples.then(|| {
        format!("Triples are sought among at most {COLUMNS_IN_TRIPLES} columns, so three that only act together are missed.")
    }));
    remarks.into_iter().chain(too_few_trials).collect()
}

/// Each kind once, though a scan may have had several rounds.
fn kinds<'a>(has_model: bool, scans: impl Iterator<Item = &'a Option<Evidence>>) -> Vec<Evidence> {
    let mut kinds: Vec<Evidence> =
        has_model.then_some(Evidence::Model).into_iter().chain(scans.flatten().copied()).collect();
    kinds.dedup();
    kinds
}

fn method(method: boruta::Method) -> Method {
    match method {
        boruta::Method::Classic => Method::Classic,
        boruta::Method::ClassicStrict => Method::ClassicStrict,
        boruta::Method::ClassicFdr => Method::ClassicFdr,
        boruta::Method::HitsAndQValue => Method::HitsAndQValue,
        boruta::Method::HitsAlone => Method::HitsAlone,
        boruta::Method::Fdr => Method::Fdr,
        boruta::Method::Strict => Method::Strict,
    }
}

fn decision(decision: boruta::Decision) -> Decision {
    match decision {
        boruta::Decision::Accepted => Decision::Accepted,
        boruta::Decision::Tentative => Decision::Tentative,
        boruta::Decision::Rejected => Decision::Rejected,
    }
}

fn feature(name: &str, outcome: &FeatureDecision, is_strict: bool) -> Feature {
    let mut feature = Feature::default();
    feature.name = name.to_owned();
    feature.decision = decision(outcome.decision());
    feature.hits = outcome.hits();
    feature.trials = outcome.trials();
    feature.median_importance = outcome.median_score().unwrap_or(f64::NAN);
    feature.hit_p_value = outcome.hit_p_value();
    feature.adjusted_p_value = outcome.adjusted_p_value();
    feature.q_value = outcome.q_value();
    feature.scan_hits = outcome.evidence_hits().to_vec();
    feature.rough_fixed = outcome.basis() == Basis::RoughFix;
    let reason = if outcome.basis() == Basis::ErrorRate { Reason::QValue } else { Reason::Hits };
    feature.reason = (feature.decision != Decision::Accepted).then_some(reason);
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
    (scores.max, scores.threshold) = (summary.max(), summary.threshold());
    scores
}
