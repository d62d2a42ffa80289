//! Kinds of signal that must be found.

use shadowsel::{Column, Decision, ImportanceChoice, Labels, PresetChoice, Selector, report::Stop};

use crate::{Table, accepted, check, select};

#[test]
fn a_lone_relevant_feature_ends_the_run_early() {
    let mut table = Table::new(150, 1);
    let x = table.add_normal("x");
    let y = table.around(0.3, |row| x[row]);
    // 2⁻⁵ is the first power of a half below 0.05, and a q-value needs 20 trials.
    for (importance, trials) in [(ImportanceChoice::Shap, 5), (ImportanceChoice::Auto, 20)] {
        let results = select(Selector::new().importance(importance), table.with_target(y.clone()));
        assert_eq!(
            (accepted(&results), results.trials, results.stopped),
            (vec!["x"], trials, Stop::AllDecided)
        );
    }
}

#[test]
fn a_run_that_loses_patience_says_so() {
    let mut table = Table::new(150, 1);
    let x = table.add_normal("x");
    // Nothing can be decided before the fifth trial. Only a preset counts those before it.
    let select = |selector: Selector| select(selector.patience(2), table.with_target(x.clone()));
    assert_eq!(accepted(&select(Selector::new())), ["x"]);
    let results = select(Selector::new().preset(PresetChoice::BorutaPy));
    assert_eq!((results.trials, results.stopped), (3, Stop::NoChange));
    assert!(results.to_table().contains("--patience") && results.to_json().contains("no-change"));
}

#[test]
fn a_noisy_twin_and_an_exact_copy_are_both_kept() {
    for rows in [300, 20_000] {
        let mut table = Table::new(rows, 2);
        let x = table.add_normal("x");
        let twin = table.around(1.0, |row| x[row]);
        table.add("twin", twin);
        table.add("copy", x.clone());
        table.add_noise(6);
        let y = table.around(0.5, |row| x[row]);
        check(&select(Selector::new().trials(20), table.with_target(y)), &["x", "twin", "copy"]);
    }
}

#[test]
fn both_sides_of_an_exclusive_or_are_found_in_any_column_order() {
    let mut table = Table::new(500, 3);
    let (a, b) = (table.coins(0.5), table.coins(0.5));
    let y: Vec<f64> = a.iter().zip(&b).map(|(a, b)| f64::from(a != b)).collect();
    table.add("a", a);
    table.add("b", b);
    table.add_noise(10);
    check(&select(Selector::new(), table.with_target(y.clone())), &["a", "b"]);
    table.columns.reverse();
    check(&select(Selector::new(), table.with_target(y)), &["b", "a"]);
}

#[test]
fn a_risk_factor_of_a_rare_class_is_found() {
    let mut table = Table::new(5000, 4);
    let risk = table.coins(0.1);
    let y: Vec<f64> =
        risk.iter().map(|risk| f64::from(table.random.unit() < 0.0105 * (1.0 + 9.0 * risk))).collect();
    table.add("risk", risk);
    for index in 0..9 {
        let noise = table.coins(0.1);
        table.add(&format!("noise{index}"), noise);
    }
    for importance in [ImportanceChoice::Shap, ImportanceChoice::OobShap, ImportanceChoice::Permutation] {
        check(
            &select(Selector::new().importance(importance).trials(20), table.with_target(y.clone())),
            &["risk"],
        );
    }
}

#[test]
fn a_column_that_matters_only_in_rows_of_weight_zero_counts_as_noise() {
    let mut table = Table::new(600, 5);
    let (x, hidden, weights) = (table.add_normal("x"), table.add_normal("hidden"), table.coins(0.5));
    table.add_noise(5);
    let y = table.around(0.3, |row| if weights[row] == 0.0 { 3.0 * hidden[row] } else { x[row] });
    check(&select(Selector::new(), table.with_target(y.clone())), &["x", "hidden"]);
    let results = select(Selector::new(), table.with_target(y).weights("w", Column::Numbers(weights)));
    check(&results, &["x"]);
    assert!(results.features[1].q_value > Some(0.5));
}

#[test]
fn being_missing_is_a_signal() {
    let mut table = Table::new(300, 6);
    let y = table.coins(0.3);
    let x = table.around(1.0, |row| if y[row] == 1.0 { f64::NAN } else { 0.0 });
    table.add("x", x);
    table.add_noise(5);
    check(&select(Selector::new(), table.with_target(y)), &["x"]);
}

#[test]
fn noise_with_many_levels_neither_wins_nor_masks_a_weak_column() {
    let mut table = Table::new(1000, 7);
    let levels: Vec<usize> = (0..1000).map(|_| table.random.below(4)).collect();
    let text = |values: Vec<usize>| {
        Column::Categories(Labels::new(values.iter().map(|value| Some(format!("level {value}")))))
    };
    let many = (0..1000).map(|_| table.random.below(200)).collect();
    table.columns.extend([
        ("x".into(), text(levels.clone())),
        ("many".into(), text(many)),
        ("id".into(), text((0..1000).collect())),
    ]);
    let weak = table.add_normal("weak");
    let y = table.around(1.0, |row| (levels[row] % 2) as f64 + 0.25 * weak[row]);
    let results = select(Selector::new(), table.with_target(y));
    assert_eq!((accepted(&results), results.set_aside[0].name.as_str()), (vec!["x", "weak"], "id"));
}

#[test]
fn scale_changes_nothing_and_constants_are_rejected() {
    let run = |rescale: fn(f64) -> f64, target_scale: f64| {
        let mut table = Table::new(200, 8);
        let x: Vec<f64> = (0..200).map(|row| f64::from(row * 37 % 200)).collect();
        table.add("x", x.iter().map(|&x| rescale(x)).collect());
        table.add("constant", vec![1.0; 200]);
        table.add("empty", vec![f64::NAN; 200]);
        table.add_noise(3);
        let y = table.around(50.0, |row| x[row]).iter().map(|y| y * target_scale).collect();
        let results = select(Selector::new(), table.with_target(y));
        results.features.iter().map(|feature| (feature.decision, feature.hits)).collect::<Vec<_>>()
    };
    let plain = run(|x| x, 1.0);
    assert_eq!(plain[0].0, Decision::Accepted);
    assert_eq!(plain[1..3], [(Decision::Rejected, 0); 2]);
    assert_eq!(run(|x| x * 1e-12, 2f64.powi(-150)), plain);
    assert_eq!(run(|x| x + 1.7e9, 2f64.powi(150)), plain);
    assert_eq!(
        run(
            |x| [f64::NEG_INFINITY, x * 1e12, f64::INFINITY][usize::from(x > 0.0) + usize::from(x > 198.0)],
            1.0
        ),
        plain
    );
}

#[test]
fn four_classes_of_two_features_give_a_score_a_feature_and_class() {
    let mut table = Table::new(400, 9);
    let (a, b) = (table.add_normal("a"), table.add_normal("b"));
    // `b` parts only the last two classes.
    let class =
        |row: usize| if a[row] < 0.0 { f64::from(a[row] > -0.7) } else { 2.0 + f64::from(b[row] > 0.0) };
    let results = select(Selector::new(), table.with_target((0..400).map(class).collect()));
    assert_eq!(accepted(&results), ["a", "b"]);
    let of_b = &results.features[1].class_importance;
    assert!(of_b.len() == 4 && of_b[0].max(of_b[1]) < 0.3 * of_b[2].min(of_b[3]), "{of_b:?}");
}

#[test]
fn a_few_columns_are_found_among_many_more_than_rows() {
    let mut table = Table::new(80, 10);
    let y = table.coins(0.5);
    for name in ["a", "b"] {
        let shifted = table.around(1.0, |row| 2.0 * y[row]);
        table.add(name, shifted);
    }
    table.add_noise(600);
    assert_eq!(accepted(&select(Selector::new().strict(true), table.with_target(y))), ["a", "b"]);
}
