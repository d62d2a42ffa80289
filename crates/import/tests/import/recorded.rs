//! Margins and SHAP values equal those that each library gave.

use serde::Deserialize;
use serde_json::Value;
use shadowsel_import::{Column, Ensemble, Labels, Model, SklearnTree};
use shadowsel_treeshap::Explainer;

use crate::{bytes_of, fixture_names, model_of, text_of};

#[derive(Deserialize)]
struct Case {
    models: Vec<String>,
    names: Option<Vec<String>>,
    columns: Vec<Vec<Value>>,
    margins: Vec<f64>,
    contributions: Vec<f64>,
    arrays: Option<Arrays>,
}

#[derive(Deserialize)]
struct Arrays {
    children_left: Vec<i64>,
    children_right: Vec<i64>,
    feature: Vec<i64>,
    threshold: Vec<String>,
    weighted_n_node_samples: Vec<f64>,
    missing_go_to_left: Vec<u8>,
    value: Vec<f64>,
}

impl Case {
    fn read(name: &str) -> Self {
        serde_json::from_slice(&bytes_of(name)).unwrap()
    }

    fn encoded_columns(&self, model: &Model) -> Vec<Vec<f64>> {
        let numbers = |cells: &[Value]| cells.iter().map(|cell| cell.as_f64().unwrap_or(f64::NAN)).collect();
        let Some(names) = &self.names else {
            let encode = |(feature, cells): (usize, Vec<f64>)| model.encode_array(feature, &cells).unwrap();
            return self.columns.iter().map(|cells| numbers(cells)).enumerate().map(encode).collect();
        };
        let column = |cells: &Vec<Value>| match cells.iter().any(Value::is_string) {
            true => Column::Categories(Labels::new(cells.iter().map(Value::as_str))),
            false => Column::Numbers(numbers(cells)),
        };
        let places = model.match_columns(names).unwrap().into_iter().enumerate();
        places.map(|(feature, place)| model.encode(feature, &column(&self.columns[place])).unwrap()).collect()
    }

    fn check(&self, label: &str, model: &Model, tolerance: f64) {
        let (ensemble, columns) = (model.ensemble(), self.encoded_columns(model));
        let (features, outputs) = (ensemble.features(), ensemble.outputs());
        let explainer = Explainer::<f64>::new(ensemble);
        let (mut margins, mut sums, mut contributions) = (Vec::new(), Vec::new(), Vec::new());
        for row in 0..columns[0].len() {
            let cells: Vec<f64> = columns.iter().map(|column| column[row]).collect();
            margins.extend(ensemble.predict(|feature| cells[feature]));
            let values = explainer.shap_values(&cells).unwrap();
            for (output, &base) in explainer.expected_value().iter().enumerate() {
                let terms = (0..features).map(|feature| values[feature * outputs + output]).chain([base]);
                sums.push(terms.clone().sum());
                contributions.extend(terms);
            }
        }
        contributions.truncate(self.contributions.len());
        for (what, ours, theirs) in [
            ("margin", margins, &self.margins),
            ("sum", sums, &self.margins),
            ("contribution", contributions, &self.contributions),
        ] {
            assert_eq!(ours.len(), theirs.len(), "{label}");
            for (place, (ours, theirs)) in ours.iter().zip(theirs).enumerate() {
                assert!((ours - theirs).abs() < tolerance, "{label}: {what} {place} is {ours}, not {theirs}");
            }
        }
    }
}

fn check_library(prefix: &str, tolerance: f64) {
    for name in fixture_names(|name| name.starts_with(prefix) && name.ends_with(".case.json")) {
        let case = Case::read(&name);
        assert!(!case.models.is_empty());
        for file in &case.models {
            case.check(file, &model_of(file), tolerance);
        }
    }
}

#[test]
fn xgboost_3() {
    check_library("xgboost3", 2e-6);
}

#[test]
fn xgboost_2() {
    check_library("xgboost2", 2e-6);
}

#[test]
fn xgboost_1() {
    check_library("xgboost1", 2e-6);
}

#[test]
fn lightgbm() {
    check_library("lightgbm", 1e-12);
}

#[test]
fn scikit_learn() {
    let case = Case::read("sklearn-tree.case.json");
    let arrays = case.arrays.as_ref().unwrap();
    let thresholds: Vec<f64> = arrays.threshold.iter().map(|text| text.parse().unwrap()).collect();
    let missing_left: Vec<bool> = arrays.missing_go_to_left.iter().map(|&flag| flag == 1).collect();
    let children = [&arrays.children_left[..], &arrays.children_right[..]];
    let tree = SklearnTree::new(children, &arrays.feature, &thresholds, &arrays.weighted_n_node_samples);
    let mut ensemble = Ensemble::new(3, vec![0.0]).unwrap();
    ensemble.push(tree.with_missing_left(&missing_left).build(&arrays.value).unwrap(), 0).unwrap();
    case.check("scikit-learn", &Model::new(ensemble), 1e-12);
}

#[test]
fn both_xgboost_encodings_give_one_model() {
    for name in fixture_names(|name| name.ends_with(".ubj")) {
        assert_eq!(model_of(&name), model_of(&name.replace(".ubj", ".json")), "{name}");
    }
}

#[test]
fn fixtures_hold_each_spelling_of_the_base_score() {
    assert!(text_of("xgboost2-thresholds.json").contains(r#""base_score":"5E-1""#));
    assert!(text_of("xgboost3-thresholds.json").contains(r#""base_score":"[5E-1]""#));
    let classes = model_of("xgboost3-classes.json");
    assert_ne!(classes.ensemble().base()[0], classes.ensemble().base()[1]);
}

#[test]
fn lightgbm_files_may_have_windows_line_ends() {
    let windows = text_of("lightgbm-levels.txt").replace('\n', "\r\n");
    assert_eq!(Model::from_bytes(windows.as_bytes()).unwrap(), model_of("lightgbm-levels.txt"));
}
