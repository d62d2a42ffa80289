//! Covariates, strata and groups, alone and together: what only follows them is rejected, and what acts is found.

use shadowsel::{Column, Data, Decision, ImportanceChoice, Labels, Results, Selector};

use crate::{Table, accepted, select};

fn quick() -> Selector {
    Selector::new().trees(10)
}

fn labels(rows: usize, label: impl Fn(usize) -> usize) -> Column {
    Column::Numbers((0..rows).map(|row| label(row) as f64).collect())
}

fn reason<'a>(results: &'a Results, name: &str) -> Option<&'a str> {
    results.features.iter().find(|feature| feature.name == name).unwrap().reason.map(|it| it.as_str())
}

#[test]
fn a_treatment_and_a_time_that_every_subject_shares_are_found_under_every_rule() {
    let mut table = Table::new(120, 1);
    let (levels, slopes) = (table.normals(), table.normals());
    let visit = table.add("visit", (0..120).map(|row| f64::from(row % 6)).collect());
    let treated = table.add("treated", (0..120).map(|row| f64::from(row % 2)).collect());
    table.add_noise(3);
    let y = table.around(0.5, |row| {
        10.0 * levels[row / 6] + (1.0 + 0.3 * slopes[row / 6]) * visit[row] - 3.0 * treated[row]
    });
    let named_metric = quick().importance(ImportanceChoice::Gain).strict(true);
    for selector in [quick(), quick().fdr(0.05), quick().strict(true), named_metric] {
        let results =
            select(selector, table.with_target(y.clone()).groups("subject", labels(120, |row| row / 6)));
        assert_eq!(accepted(&results), ["visit", "treated"]);
    }
}

#[test]
fn slopes_that_differ_among_subjects_and_average_0_are_no_effect() {
    let mut fooled = 0;
    for seed in 0..40 {
        let mut table = Table::new(400, seed);
        // The visits come in no order that the file shows.
        let time = table.normals();
        let own_slopes = |table: &mut Table| {
            let slopes = table.normals();
            table.around(0.2, |row| slopes[row % 20] * time[row])
        };
        for index in 0..10 {
            let noise = own_slopes(&mut table);
            table.add(&format!("noise{index}"), noise);
        }
        let y = own_slopes(&mut table);
        let data = table.with_target(y).groups("subject", labels(400, |row| row % 20));
        fooled += usize::from(!accepted(&select(quick().trees(2), data)).is_empty());
    }
    assert!(fooled <= 4, "{fooled} runs of 40");
}

#[test]
fn a_noisy_marker_of_what_is_constant_within_subjects_is_found() {
    let mut table = Table::new(400, 2);
    let is_ill = table.coins(0.5);
    let marker = table.around(1.0, |row| 1.5 * is_ill[row / 8]);
    table.add("marker", marker);
    table.add_noise(5);
    let data = table.with_target((0..400).map(|row| is_ill[row / 8]).collect());
    assert_eq!(accepted(&select(quick(), data.groups("subject", labels(400, |row| row / 8)))), ["marker"]);
}

#[test]
fn strata_that_cross_groups_or_lie_within_them_leave_the_groups_whole() {
    let mut table = Table::new(1500, 3);
    let x = table.add_normal("x");
    for index in 0..10 {
        let by_person = table.normals();
        table.add(&format!("noise{index}"), (0..1500).map(|row| by_person[row / 10]).collect());
    }
    let by_person = table.normals();
    let y = table.around(0.5, |row| by_person[row / 10] + 0.2 * x[row] + (row % 13) as f64);
    let people = || table.with_target(y.clone()).groups("person", labels(1500, |row| row / 10));
    let crossed = people().strata("year", labels(1500, |row| row % 13));
    assert_eq!(accepted(&select(quick(), crossed)), ["x"]);

    let y = table.around(0.5, |row| by_person[row / 10] + 0.2 * x[row]);
    let person = labels(1500, |row| row / 10);
    let results =
        select(quick(), table.with_target(y).groups("person", person.clone()).strata("person", person));
    assert_eq!((accepted(&results), reason(&results, "noise0")), (vec!["x"], Some("constant-within-strata")));
}

#[test]
fn a_column_that_follows_the_strata_gets_no_credit_for_their_interactions() {
    let mut table = Table::new(2000, 4);
    let (x, sign) = (table.add_normal("x"), |row: usize| (row % 4) as f64 - 1.0);
    table.add("exact", (0..2000).map(sign).collect());
    let near = table.around(0.3, sign);
    table.add("near", near);
    let y = table.around(1.0, |row| x[row] * sign(row));
    let results = select(quick(), table.with_target(y).strata("year", labels(2000, |row| row % 4)));
    assert_eq!((accepted(&results), reason(&results, "exact")), (vec!["x"], Some("constant-within-strata")));
}

#[test]
fn several_columns_of_strata_are_their_combinations() {
    let mut table = Table::new(300, 5);
    let x = table.add_normal("x");
    table.add_noise(3);
    let y = table.around(1.0, |row| x[row] + 3.0 * f64::from(row % 2 == row % 3));
    let data = || table.with_target(y.clone());
    let two = select(
        quick(),
        data().strata("a", labels(300, |row| row % 2)).strata("b", labels(300, |row| row % 3)),
    );
    assert_eq!(two.features, select(quick(), data().strata("c", labels(300, |row| row % 6))).features);
    assert_eq!(two.strata_names(), ["a", "b"]);
    assert!(two.command().contains("--strata a --strata b"), "{}", two.command());
}

#[test]
fn no_skew_wild_value_or_gap_in_a_covariate_lets_its_followers_in() {
    let mut table = Table::new(3000, 6);
    let cause = table.normals();
    let y = table.around(0.1, |row| 100.0 + cause[row]);
    let follower = table.around(0.3, |row| cause[row]);
    let spoiled = |value: fn(usize, f64) -> f64| {
        Vec::from_iter(cause.iter().enumerate().map(|(row, &it)| value(row, it)))
    };
    let cases = [
        (spoiled(|_, value| value), 3000),
        (spoiled(|_, value| (2.0 * value).exp()), 3000),
        (spoiled(|row, value| if row == 5 { 9999.0 } else { value }), 3000),
        (spoiled(|row, value| if row % 10 == 0 { f64::NAN } else { value }), 2700),
    ];
    for (covariate, rows) in cases {
        let builder = Data::builder("y", Column::Numbers(y.clone())).adjust(["covariate"]);
        let columns = [("covariate", covariate), ("same", cause.clone()), ("follower", follower.clone())];
        let features = columns.map(|(name, values)| builder.binner().feature(name, &Column::Numbers(values)));
        let results = select(quick(), builder.features(features));
        assert_eq!((accepted(&results), results.rows), (vec![], rows));
        assert_eq!(results.to_table().contains("300 rows lack a covariate"), rows < 3000);
    }
}

#[test]
fn two_columns_that_only_act_together_are_found_among_groups() {
    let mut table = Table::new(600, 7);
    let (a, b, by_subject) = (table.coins(0.5), table.coins(0.5), table.normals());
    let y = table.around(1.0, |row| by_subject[row / 5] + 1.5 * f64::from(a[row] != b[row]));
    table.add("a", a);
    table.add("b", b);
    table.add_noise(200);
    let results = select(quick(), table.with_target(y).groups("subject", labels(600, |row| row / 5)));
    assert_eq!(accepted(&results), ["a", "b"]);
}

#[test]
fn rows_of_next_to_no_weight_count_as_those_of_none() {
    let mut table = Table::new(600, 8);
    let (x, light) = (table.add_normal("x"), table.add_normal("light"));
    let y = table.around(1.0, |row| x[row] + if row < 300 { 5.0 * light[row] } else { 0.0 });
    let [tiny, zero] = [1e-9, 0.0].map(|weight| {
        let weights = Column::Numbers((0..600).map(|row| if row < 300 { weight } else { 1.0 }).collect());
        select(quick(), table.with_target(y.clone()).weights("w", weights))
    });
    assert_eq!((tiny.rows, &tiny.features), (300, &zero.features));
}

#[test]
fn noise_of_many_levels_does_not_hide_a_cause_of_rare_events() {
    let mut table = Table::new(1000, 9);
    let x = table.add_normal("x");
    let hospitals = Labels::new((0..1000).map(|_| Some(format!("H{}", table.random.below(100)))));
    table.columns.push(("hospital".to_owned(), Column::Categories(hospitals)));
    let times = x.iter().map(|risk| -(1.0 - table.random.unit()).ln() * (-risk).exp());
    let (times, events) = times.map(|time| (time.min(0.1), f64::from(time < 0.1))).unzip();
    let data = table.with_target(times).event("died", Column::Numbers(events));
    let results = select(Selector::new().importance(ImportanceChoice::OobShap), data);
    assert_eq!((accepted(&results), &results.ranked()[0].name[..]), (vec!["x"], "x"));
}

#[test]
fn a_lone_feature_is_found_beside_a_target_of_noise() {
    let mut table = Table::new(100, 10);
    let x = table.add_normal("x");
    let (y, other) = (table.around(0.2, |row| x[row]), table.normals());
    let data = table.with_target(y).target("other", Column::Numbers(other));
    let results = select(quick().importance(ImportanceChoice::Shap).strict(true), data);
    assert_eq!(results.features[0].decision, Decision::Accepted);
}

#[test]
fn covariates_that_the_strata_were_matched_on_take_nothing_away() {
    let mut table = Table::new(249, 2);
    let (ages, parities) = (table.normals(), table.normals());
    table.add("age", (0..249).map(|row| ages[row / 3]).collect());
    table.add("parity", (0..249).map(|row| parities[row / 3].round()).collect());
    let exposure = table.around(1.0, |row| f64::from(row % 3 == 0));
    table.add("exposure", exposure);
    table.add_noise(3);
    let cases = (0..249).map(|row| f64::from(row % 3 == 0)).collect();
    let data = table.with_target(cases).strata("set", labels(249, |row| row / 3)).adjust(["age", "parity"]);
    assert_eq!(accepted(&select(quick(), data)), ["exposure"]);
}

#[test]
fn a_treatment_that_changes_only_the_course_over_a_covariate_is_found_among_unlike_subjects() {
    let mut table = Table::new(600, 3);
    let levels = table.normals();
    let age = table.add("age", (0..600).map(|row| f64::from(row % 4) - 1.5).collect());
    let treated = table.add("treated", (0..600).map(|row| f64::from(row / 4 % 2) - 0.5).collect());
    table.add_noise(5);
    let y = table.around(1.0, |row| 4.0 * levels[row / 4] + treated[row] * age[row]);
    let data = table.with_target(y).groups("subject", labels(600, |row| row / 4)).adjust(["age"]);
    assert_eq!(accepted(&select(quick(), data)), ["treated"]);
}

#[test]
fn a_spread_that_follows_a_product_of_covariates_is_theirs() {
    let mut table = Table::new(1000, 50);
    let [first, second, wild] = ["first", "second", "wild"].map(|name| table.add_normal(name));
    for index in 0..4 {
        let follower = table.around(0.7, |row| first[row] * second[row]);
        table.add(&format!("noise{index}"), follower);
    }
    let errors = table.normals();
    let y = (0..1000).map(|row| (0.4 * (first[row] * second[row] + wild[row])).exp() * errors[row]).collect();
    let results = select(quick(), table.with_target(y).adjust(["first", "second"]));
    assert_eq!(accepted(&results), ["wild"]);
    assert!(results.to_table().contains("standard deviation: "));
}

#[test]
fn a_column_acts_within_subjects_that_are_strata_and_have_a_time() {
    let mut table = Table::new(800, 51);
    let (levels, periods) = (table.normals(), table.normals());
    let x = table.around(1.0, |row| levels[row / 8] + periods[row % 8]);
    let y = table.around(1.0, |row| 0.3 * x[row] + levels[row / 8] + periods[row % 8]);
    let follower = table.around(1.0, |row| periods[row % 8]);
    table.add("x", x);
    table.add("follower", follower);
    let subjects = || labels(800, |row| row / 8);
    let data = table.with_target(y).groups("id", subjects()).strata("id", subjects());
    assert_eq!(accepted(&select(quick(), data.time("year", labels(800, |row| row % 8)))), ["x"]);
}
