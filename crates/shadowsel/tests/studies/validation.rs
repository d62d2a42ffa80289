use std::sync::atomic::AtomicBool;

use shadowsel::{Column, CrossValidation, Data, Error, ScoreChoice};

use super::tables::{feature, planted, quick, uniform};

const NO_FEATURES: [&str; 0] = [];

fn r2(data: &Data, features: &[&str]) -> f64 {
    CrossValidation::new().score(ScoreChoice::R2).evaluate(data, features, &()).unwrap()
}

#[test]
fn the_score_is_the_share_of_variance_that_the_features_carry() {
    let data = planted(600, None).build().unwrap();
    assert!((r2(&data, &["a"]) - 0.8).abs() < 0.07);
    assert!(r2(&data, &["a", "b"]) > 0.97);
    assert!(r2(&data, &["noise"]) < 0.02);
    assert!(r2(&data, &NO_FEATURES).abs() < 0.02);
    assert!(r2(&planted(600, None).keep(["a"]).build().unwrap(), &["b"]) > 0.97);
}

#[test]
fn a_subject_is_never_on_both_sides_of_a_fold() {
    let by_subject = |seed| uniform(40, seed).into_iter().flat_map(|value| [value; 20]).collect::<Vec<_>>();
    let table = Data::builder("y", Column::Numbers(by_subject(1))).features([feature("x", by_subject(2))]);
    assert!(r2(&table.clone().build().unwrap(), &["x"]) > 0.9);
    assert!(r2(&table.clone().groups("id", Column::Numbers(by_subject(3))).build().unwrap(), &["x"]) < 0.1);
    assert!(r2(&table.block(20).build().unwrap(), &["x"]) < 0.1);
}

#[test]
fn rows_of_weight_zero_count_for_nothing() {
    let x = uniform(400, 1);
    let y = x.iter().enumerate().map(|(row, x)| if row % 2 == 0 { *x } else { -x }).collect();
    let table = Data::builder("y", Column::Numbers(y)).features([feature("x", x)]);
    let weights = Column::Numbers((0..400).map(|row| f64::from(row % 2)).collect());
    assert!(r2(&table.clone().build().unwrap(), &["x"]) < 0.1);
    assert!(r2(&table.weights("w", weights).build().unwrap(), &["x"]) > 0.95);
}

#[test]
fn a_sample_of_a_long_table_keeps_a_rare_class_at_its_share() {
    let y = Column::Numbers((0..50_000).map(|row| f64::from(row % 100 == 0)).collect());
    let data = Data::builder("y", y).features([feature("x", uniform(50_000, 1))]).build().unwrap();
    let entropy = -(0.01 * 0.01_f64.ln() + 0.99 * 0.99_f64.ln());
    assert!((CrossValidation::new().evaluate(&data, &NO_FEATURES, &()).unwrap() - entropy).abs() < 1e-6);
}

#[test]
fn a_rare_class_keeps_all_its_columns_in_the_minimal_subset() {
    let [a, b, luck] = [1, 2, 3].map(|seed| uniform(50_000, seed));
    let y = (0..50_000).map(|row| f64::from(luck[row] < 0.2 * (a[row] * b[row]).powi(3))).collect();
    let data =
        Data::builder("y", Column::Numbers(y)).features([feature("a", a), feature("b", b)]).build().unwrap();
    let minimal = quick().minimal(true).select(&data).unwrap().minimal.unwrap();
    assert_eq!(minimal.steps.len(), 2);
    assert!(minimal.all_accepted < CrossValidation::new().evaluate(&data, &NO_FEATURES, &()).unwrap());
}

#[test]
fn a_selection_inside_the_folds_sees_only_their_training_rows() {
    let data = planted(200, Some(2)).build().unwrap();
    let mut times_seen = [0; 200];
    let select = |train: &Data, rows: &[u32]| {
        assert_eq!(train.rows(), rows.len());
        rows.iter().for_each(|&row| times_seen[row as usize] += 1);
        Ok::<_, Error>(vec!["a".to_owned()])
    };
    let validation = CrossValidation::new();
    let nested = validation.evaluate_selection(&data, select, &()).unwrap();
    assert_eq!(nested, validation.evaluate(&data, &["a"], &()).unwrap());
    assert_eq!(times_seen, [4; 200]);
}

#[test]
fn the_minimal_subset_holds_one_of_two_twins_at_any_thread_count() {
    let data = planted(400, None).build().unwrap();
    let [one, three] = [1, 3].map(|threads| quick().minimal(true).threads(threads).select(&data).unwrap());
    assert_eq!(one.to_json(), three.to_json());
    let minimal = one.minimal.unwrap();
    let names: Vec<&str> = minimal.steps.iter().map(|step| step.feature.as_str()).collect();
    assert!(matches!(names[..], ["a" | "twin", "b"]), "{names:?}");
    assert!(minimal.score == "rmse" && minimal.steps[1].score < minimal.steps[0].score / 2.0);
    assert!(one.settings["minimal"] == true && one.settings["score"] == "rmse");

    let kept = planted(400, None).keep(["a"]).build().unwrap();
    let minimal = quick().minimal(true).select(&kept).unwrap().minimal.unwrap();
    assert_eq!(minimal.steps.iter().map(|step| &step.feature).collect::<Vec<_>>(), ["b"]);
}

#[test]
fn what_cannot_work_is_refused_at_the_start() {
    let (numbers, classes) = (planted(50, None).build().unwrap(), planted(50, Some(2)).build().unwrap());
    for (options, data, name) in [
        (quick().score(ScoreChoice::Auc), &numbers, "score"),
        (quick().score(ScoreChoice::Rmse), &classes, "score"),
        (quick().repeats(1), &numbers, "repeats"),
        (quick().repeats(2), &planted(9, None).build().unwrap(), "repeats"),
    ] {
        assert!(options.start(data).err().unwrap().to_string().starts_with(name));
    }
    let cancelled = CrossValidation::new().evaluate(&numbers, &["a"], &AtomicBool::new(true));
    assert!(matches!(cancelled, Err(Error::Cancelled)));
}

#[test]
fn subsets_keep_the_table_in_order_and_refuse_what_it_lacks() {
    let data = planted(50, None).keep(["twin"]).build().unwrap();
    let part = data.subset_rows(&[0, 2, 4, 6, 8, 49]).unwrap();
    assert_eq!((part.rows(), part.feature_names().collect::<Vec<_>>()), (6, vec!["a", "b", "noise"]));
    assert!(matches!(CrossValidation::new().evaluate(&part, &["c"], &()), Err(Error::NoSuchColumn { .. })));
    for rows in [&[0, 1, 2, 3, 50][..], &[0, 1, 1, 2, 3], &[0, 1]] {
        assert!(data.subset_rows(rows).is_err());
    }
}
