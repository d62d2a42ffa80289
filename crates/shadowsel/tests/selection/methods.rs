//! Which method the options choose, what it stores, and what it says of each feature.

use shadowsel::forest::Boosting;
use shadowsel::report::{Evidence, Method, Reason};
use shadowsel::{DataBuilder, Decision, ImportanceChoice, LearnerChoice, PresetChoice, Results, Selector};

use crate::{Table, accepted, select};

/// Causes of falling strength, a constant and some noise.
fn graded() -> DataBuilder {
    let mut table = Table::new(1000, 1);
    let slopes = [1.0, 0.5, 0.2, 0.15, 0.13, 0.11];
    let causes: Vec<Vec<f64>> =
        (0..slopes.len()).map(|index| table.add_normal(&format!("x{index}"))).collect();
    table.add("constant", vec![1.0; 1000]);
    table.add_noise(4);
    let y = table.around(1.0, |row| causes.iter().zip(slopes).map(|(cause, slope)| slope * cause[row]).sum());
    table.with_target(y)
}

fn quick() -> Selector {
    Selector::new().trees(10)
}

#[test]
fn each_method_is_stored_with_a_reason_for_every_feature_that_it_does_not_accept() {
    let classic = || quick().importance(ImportanceChoice::Shap);
    let cases = [
        (quick(), Method::HitsAndQValue, Reason::QValue),
        (quick().rough_fix(true).trials(20), Method::HitsAlone, Reason::Hits),
        (quick().fdr(0.1), Method::Fdr, Reason::QValue),
        (quick().strict(true), Method::Strict, Reason::QValue),
        (classic(), Method::Classic, Reason::Hits),
        (classic().strict(true).trials(19), Method::ClassicStrict, Reason::Hits),
        (classic().fdr(0.1), Method::ClassicFdr, Reason::QValue),
    ];
    for (selector, method, reason_for_noise) in cases {
        let results = select(selector, graded());
        assert_eq!(results.method, method);
        assert!(results.features.iter().all(|it| it.reason.is_none() == (it.decision == Decision::Accepted)));
        let reasons = [6, 10].map(|feature| results.features[feature].reason);
        assert_eq!(reasons, [Some(Reason::Constant), Some(reason_for_noise)], "{method:?}");

        // A result from before methods and reasons were stored opens with the same ones.
        let mut stored = serde_json::to_value(&results).unwrap();
        stored.as_object_mut().unwrap().remove("method");
        for feature in stored["features"].as_array_mut().unwrap().iter_mut().filter(|it| it["trials"] != 0) {
            feature.as_object_mut().unwrap().remove("reason");
        }
        assert_eq!(
            Results::from_json(stored.to_string()).unwrap().to_json(),
            results.to_json(),
            "{method:?}"
        );
    }
}

#[test]
fn a_stricter_alpha_limits_the_q_values_and_keeps_the_strong_columns() {
    let usual = select(quick(), graded());
    let results = select(quick().alpha(1e-6), graded());
    assert_eq!(results.q_limit, Some(1e-6));
    assert!(results.with_decision(Decision::Accepted).all(|feature| feature.q_value.unwrap() <= 1e-6));
    assert_eq!(accepted(&results)[..2], ["x0", "x1"]);
    assert!(accepted(&results).len() < accepted(&usual).len());
    assert_eq!(select(quick().alpha(0.2), graded()).q_limit, Some(0.05));
}

#[test]
fn a_learner_of_ones_own_gets_the_scans_and_q_values_unless_a_metric_is_named() {
    let own = || Selector::new().custom_learner(Boosting::default().with_rounds(5)).trials(20);
    let results = select(own(), graded());
    assert_eq!(results.method, Method::HitsAndQValue);
    assert!(results.features[0].found_by.starts_with(&[Evidence::Model, Evidence::Alone]));
    assert_eq!(select(own().importance(ImportanceChoice::Gain), graded()).method, Method::Classic);
}

#[test]
fn twins_do_not_cancel_each_other_in_the_classic_contest() {
    let mut table = Table::new(300, 2);
    let minutes = table.add_normal("minutes");
    table.add("charge", minutes.iter().map(|minutes| 0.17 * minutes).collect());
    table.add_noise(3);
    let y = table.around(0.5, |row| f64::from(minutes[row] > 0.0) * 3.0);
    let classic = || Selector::new().importance(ImportanceChoice::Gain);
    let selectors = [
        classic().trees(20),
        classic().learner(LearnerChoice::Boosting).trees(10).mtry(shadowsel::Mtry::Share(1.0)),
        classic().learner(LearnerChoice::Tree).max_depth(2),
        Selector::new().preset(PresetChoice::BorutaPy).trees(20),
    ];
    for (index, selector) in selectors.into_iter().enumerate() {
        let results = select(selector, table.with_target(y.clone()));
        assert!(accepted(&results).iter().any(|name| ["minutes", "charge"].contains(name)), "{index}");
    }
}
