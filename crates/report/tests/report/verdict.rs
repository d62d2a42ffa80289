//! What the verdict and the notes claim under each rule, and what they must not.

use serde_json::json;
use shadowsel_report::{Advice, Decision, Mention, Method, Reason, Results, Spelling, Stop};

use crate::samples::{sized, with_evidence};

#[track_caller]
fn check(results: &Results, said: &[&str], unsaid: &[&str]) {
    let table = results.to_table();
    assert!(table.contains(&results.verdict()));
    for phrase in said {
        assert!(table.contains(phrase), "\"{phrase}\" is missing from\n{table}");
    }
    for phrase in unsaid {
        assert!(!table.contains(phrase), "\"{phrase}\" is in\n{table}");
    }
}

#[test]
fn the_classic_verdict_is_one_sentence_under_either_rule() {
    let mut results = sized(20);
    results.settings.insert("alpha".into(), json!(0.01));
    for method in [Method::Classic, Method::ClassicStrict] {
        results.method = method;
        assert_eq!(
            results.verdict(),
            "Of 20 features tested against \"y\": 10 accepted, 5 tentative, 5 rejected."
        );
        check(&results, &[], &["q-value", "no error rate"]);
    }
}

#[test]
fn fdr_gives_the_noise_to_expect_and_leaves_the_hits_out_of_it() {
    let mut results = with_evidence();
    (results.method, results.q_limit) = (Method::Fdr, Some(0.3));
    results.features[7..9].iter_mut().for_each(|feature| feature.decision = Decision::Accepted);
    let said = ["at most 30% of the accepted to be noise, which is about 3 features", "relies on 4 of the 9"];
    check(&results, &said, &["would accept", "hit in most trials", "no error rate"]);

    results.features.drain(..9);
    check(&results, &["No q-value was low enough"], &["Expect", "relies"]);
}

#[test]
fn strict_gives_the_chance_of_any_noise() {
    let mut results = with_evidence();
    (results.method, results.q_limit) = (Method::Strict, None);
    let said =
        ["any accepted feature is noise is about 1% or less", "measured, not proved", "relies on 3 of the 7"];
    check(&results, &said, &["Expect", "--fdr", "hit in most trials", "no error rate"]);
}

#[test]
fn a_lenient_run_names_its_leniency_and_claims_no_rate() {
    let cases = [
        (json!({"percentile": 90.0}), "With --percentile below 100, the hits alone decided"),
        (json!({"rough-fix": true}), "With --rough-fix, the hits alone decided"),
        (json!({"trials": 19}), "With --trials below 20, the hits alone decided"),
        (json!({"trials": 10, "rough-fix": true}), "With --rough-fix and --trials below 20, the hits"),
        (json!({"trials": 20}), "The hits alone decided"),
    ];
    for (settings, note) in cases {
        let mut results = with_evidence();
        (results.method, results.q_limit) = (Method::HitsAlone, None);
        results.settings.extend(settings.as_object().unwrap().clone());
        check(
            &results,
            &[note, "this list has no error rate", "relies on 3"],
            &["Expect", "--fdr", "hit in most trials"],
        );
    }
}

#[test]
fn a_run_interrupted_before_its_q_values_claims_no_rate() {
    let mut results = with_evidence();
    results.stopped = Stop::Interrupted;
    results.features.iter_mut().for_each(|feature| feature.q_value = None);
    check(&results, &["ended before it had q-values"], &["Expect", "q-value ", "hit in most trials"]);
    assert!(results.to_csv().lines().nth(1).unwrap().contains(",,model alone,,,,,,"));
}

#[test]
fn more_trials_are_not_promised_where_the_q_value_is_too_high() {
    let mut results = with_evidence();
    results.features.drain(..7);
    check(&results, &["its q-value is above the limit"], &["More trials may", "every feature was decided"]);

    let mut advice = Advice::default();
    advice.more_trials = Some(5);
    (results.features[0].advice, results.stopped) = (Some(advice), Stop::TrialLimit);
    (results.features[0].q_value, results.features[0].reason) = (Some(0.05), Some(Reason::Hits));
    check(&results, &["about 5 more trials should decide it", "would accept 2 more features"], &["cannot"]);
}

#[test]
fn the_model_relies_on_what_beats_the_shadows_in_more_than_half_of_its_trials() {
    let mut results = with_evidence();
    results.features.truncate(1);
    results.features[0].history[..9].fill(0.01);
    check(&results, &["itself relies on the accepted feature"], &[]);
    results.features[0].history[9] = 0.01;
    check(&results, &["does not rely on the accepted feature"], &[]);
}

#[test]
fn fdr_is_suggested_in_the_front_ends_spelling() {
    let spelling = Spelling::new(|mention| match mention {
        Mention::Choice(name, value) => format!("{name}={value}"),
        _ => "an option".into(),
    });
    check(&with_evidence().with_spelling(spelling), &["fdr=0.05 would accept 1 more feature,"], &["--"]);
}
