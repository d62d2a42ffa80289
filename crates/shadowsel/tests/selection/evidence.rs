//! Columns that the model alone would miss, and the rules that give an error rate.

use shadowsel::report::{Evidence, Feature, Method};
use shadowsel::{
    Column, DataBuilder, Decision, ImportanceChoice, LearnerChoice, PresetChoice, Results, Selector,
};

use crate::{Table, check, select};

fn quick() -> Selector {
    Selector::new().trees(20)
}

fn feature<'a>(results: &'a Results, name: &str) -> &'a Feature {
    results.features.iter().find(|feature| feature.name == name).unwrap()
}

/// A flag in 10 of 5,000 rows, beside an ordinary column.
fn rare_flag() -> (Table, Vec<f64>) {
    let mut table = Table::new(5000, 1);
    let x = table.add_normal("x");
    let flag = table.add("flag", (0..5000).map(|row| f64::from(row % 500 == 7)).collect());
    table.add_noise(8);
    let y = table.around(1.0, |row| x[row] + 5.0 * flag[row]);
    (table, y)
}

#[test]
fn a_rare_flag_is_found_alone_under_every_rule_and_not_by_the_classic_contest() {
    let (table, y) = rare_flag();
    for selector in
        [quick(), quick().strict(true), quick().fdr(0.01), quick().learner(LearnerChoice::Boosting)]
    {
        let results = select(selector, table.with_target(y.clone()));
        check(&results, &["x", "flag"]);
        let flag = feature(&results, "flag");
        assert_eq!(flag.found_by, [Evidence::Alone]);
        assert!(flag.q_value.unwrap() < 0.01 && flag.scan_hits.len() == flag.trials);
        assert!(results.verdict().contains("relies on 1 of"), "{}", results.verdict());
    }
    let classic = select(quick().importance(ImportanceChoice::Shap), table.with_target(y));
    let flag = feature(&classic, "flag");
    assert_eq!((flag.decision, flag.q_value, classic.evidence.len()), (Decision::Rejected, None, 0));
}

#[test]
fn a_rare_flag_is_found_under_every_row_structure() {
    let (table, y) = rare_flag();
    let labels = |label: fn(u32) -> u32| Column::Numbers((0..5000).map(label).map(f64::from).collect());
    let structures: [&dyn Fn(DataBuilder) -> DataBuilder; 4] = [
        &|data| data.groups("g", labels(|row| row / 10)),
        &|data| data.strata("s", labels(|row| row % 7)),
        &|data| data.block(50),
        &|data| data.weights("w", labels(|row| 1 + row % 3)),
    ];
    for structure in structures {
        check(&select(quick(), structure(table.with_target(y.clone()))), &["x", "flag"]);
    }
}

#[test]
fn mistyped_targets_hide_nothing() {
    let mut table = Table::new(500, 7);
    let (a, b) = (table.add_normal("a"), table.add_normal("b"));
    table.add_noise(8);
    let mut y = table.around(1.0, |row| a[row] + b[row]);
    assert_eq!(select(quick(), table.with_target(y.clone())).remarks, [""; 0]);
    y[..2].fill(9999.0);
    let results = select(quick(), table.with_target(y));
    check(&results, &["a", "b"]);
    assert!(feature(&results, "a").found_by.contains(&Evidence::Model));
    assert!(results.to_table().contains("fitted on its ranks"));
}

#[test]
fn a_weak_column_shows_against_the_residuals_of_a_dominant_or_a_kept_one() {
    let mut table = Table::new(600, 3);
    let (dominant, weak) = (table.add_normal("dominant"), table.add_normal("weak"));
    table.add_noise(20);
    let y = table.around(0.3, |row| 10.0 * dominant[row] + 0.3 * weak[row]);
    for data in [table.with_target(y.clone()), table.with_target(y).keep(["dominant"])] {
        let results = select(quick(), data);
        let weak = feature(&results, "weak");
        assert_eq!(weak.decision, Decision::Accepted);
        assert!(weak.found_by.contains(&Evidence::Residual) && !weak.found_by.contains(&Evidence::Alone));
    }
}

#[test]
fn two_of_many_columns_that_only_act_together_name_each_other() {
    let mut table = Table::new(400, 4);
    table.add("constant", vec![1.0; 400]);
    table.add_noise(200);
    let (a, b) = (table.coins(0.5), table.coins(0.5));
    let y = table.around(1.0, |row| 1.5 * f64::from(a[row] != b[row]));
    table.add("a", a);
    table.add("b", b);
    let results = select(quick().trees(5), table.with_target(y));
    check(&results, &["a", "b"]);
    for (name, partner) in [("a", "b"), ("b", "a")] {
        let found = feature(&results, name);
        assert_eq!((&found.found_by[..], found.partner.as_deref()), (&[Evidence::Pair][..], Some(partner)));
    }
    assert_eq!((feature(&results, "constant").q_value, results.remarks.len()), (None, 0));
}

#[test]
fn a_pair_among_too_many_for_the_full_test_is_screened_and_what_is_left_out_is_mentioned() {
    let mut table = Table::new(300, 5);
    table.add_noise(1100);
    let (a, b) = (table.add_normal("a"), table.add_normal("b"));
    let y = table.around(0.7, |row| (a[row] * b[row]).signum());
    let results = select(quick().trees(5), table.with_target(y));
    check(&results, &["a", "b"]);
    assert_eq!(feature(&results, "b").partner.as_deref(), Some("a"));
    assert!(results.remarks[0].contains("cut at their medians") && results.remarks[1].starts_with("Triples"));
}

#[test]
fn three_columns_that_only_act_all_together_are_found_under_each_design() {
    let mut table = Table::new(900, 7);
    table.add_noise(70);
    let [a, b, c, age] = ["a", "b", "c", "age"].map(|name| table.add_normal(name));
    let y = table.around(1.0, |row| (a[row] * b[row] * c[row]).signum() + 0.5 * age[row]);
    let labels = |size: usize| Column::Numbers((0..900).map(|row| (row / size) as f64).collect());
    let data = || table.with_target(y.clone()).keep(["age"]);
    for data in
        [data(), data().adjust(["age"]), data().groups("id", labels(3)), data().strata("site", labels(300))]
    {
        let results = select(quick().trees(5), data);
        check(&results, &["a", "b", "c"]);
        let found = feature(&results, "b");
        assert!(found.found_by.contains(&Evidence::Triple) && found.triple_with == ["a", "c"], "{found:?}");
        assert!(results.to_table().contains("triple with a and c"));
    }
}

#[test]
fn a_column_that_moves_only_the_spread_is_found_and_one_that_follows_a_covariate_of_the_spread_is_not() {
    let mut table = Table::new(1200, 8);
    table.add_noise(10);
    let [strong, wild, age] = ["strong", "wild", "age"].map(|name| table.add_normal(name));
    let follower = table.around(0.5, |row| age[row]);
    table.add("follower", follower);
    let errors = table.normals();
    let y = Vec::from_iter(
        (0..1200).map(|row| 3.0 * strong[row] + (0.4 * (wild[row] + age[row])).exp() * errors[row]),
    );
    check(&select(quick(), table.with_target(y.clone())), &["strong", "wild", "age", "follower"]);
    let results = select(quick(), table.with_target(y).adjust(["age"]));
    check(&results, &["strong", "wild"]);
    assert_eq!(feature(&results, "wild").found_by, [Evidence::Spread]);
    assert!(!feature(&results, "strong").found_by.contains(&Evidence::Spread));
}

#[test]
fn a_false_discovery_rate_works_with_any_metric_or_preset() {
    let mut table = Table::new(200, 6);
    let x = table.add_normal("x");
    table.add_noise(9);
    let y = table.around(0.5, |row| x[row]);
    let metrics = [ImportanceChoice::OobShap, ImportanceChoice::Gain, ImportanceChoice::Permutation];
    let presets = [PresetChoice::BorutaPy, PresetChoice::BorutaShap].map(|preset| quick().preset(preset));
    for selector in metrics.map(|metric| quick().importance(metric)).into_iter().chain(presets) {
        let results = select(selector.fdr(0.05), table.with_target(y.clone()));
        check(&results, &["x"]);
        assert_eq!(
            (results.method, results.q_limit, results.evidence.len()),
            (Method::ClassicFdr, Some(0.05), 0)
        );
        assert!(
            results
                .features
                .iter()
                .all(|it| (it.decision == Decision::Accepted) == (it.q_value.unwrap() <= 0.05))
        );
        assert_eq!(results.features[0].found_by, [Evidence::Model]);
    }
}
