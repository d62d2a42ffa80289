//! Matching a table's columns and labels to a model.

use shadowsel_import::{Column, ColumnError, Ensemble, Labels, Model, Origin, Source};

use crate::{edited, model_of};

fn labels(cells: &[&str]) -> Column {
    Column::Categories(Labels::new(cells.iter().map(|cell| Some(cell).filter(|cell| !cell.is_empty()))))
}

fn with_levels(levels: &[&str]) -> Model {
    let levels = levels.iter().map(ToString::to_string).collect();
    Model::new(Ensemble::new(1, vec![0.0]).unwrap()).with_levels(0, levels).unwrap()
}

fn shown(model: &Model, column: &Column) -> String {
    format!("{:?}", model.encode(0, column).unwrap())
}

#[test]
fn columns_match_by_name_in_any_order() {
    for file in ["xgboost3-levels.json", "lightgbm-levels.txt"] {
        let model = model_of(file);
        assert_eq!(model.match_columns(&["store", "y", "y", "kind", "net size"]), Ok(vec![4, 3, 0]));
        let missing = ColumnError::Missing { name: "kind".into(), missing: 2 };
        assert_eq!(model.match_columns(&["net size"]), Err(missing));
        let repeated = ColumnError::Repeated { name: "kind".into() };
        assert_eq!(model.match_columns(&["net size", "kind", "kind", "store"]), Err(repeated));
    }
}

#[test]
fn a_model_without_names_needs_exactly_its_columns() {
    for file in ["xgboost3-logistic.json", "lightgbm-forest.txt"] {
        let model = model_of(file);
        assert_eq!(model.match_columns(&["c", "b", "a"]), Ok(vec![0, 1, 2]));
        let error = ColumnError::Count { features: 3, columns: 4 };
        assert_eq!(model.match_columns(&["a", "b", "c", "y"]), Err(error));
    }
}

#[test]
fn labels_take_the_models_codes() {
    let model = with_levels(&["red", "blue"]);
    let column = labels(&["blue", "", "red", "mauve"]);
    assert_eq!(shown(&model, &column), "[1.0, NaN, 0.0, NaN]");
    assert_eq!(shown(&model.with_source(Source::XgBoost), &column), "[1.0, NaN, 0.0, 2.0]");
}

#[test]
fn numbers_are_labels_unless_all_levels_are_text() {
    let numbers = Column::Numbers(vec![1.0, 0.0, f64::NAN]);
    assert_eq!(shown(&with_levels(&["001", "x", "0.0"]), &numbers), "[0.0, 2.0, NaN]");
    assert_eq!(shown(&with_levels(&["True", "False"]), &numbers), "[0.0, 1.0, NaN]");
    assert_eq!(shown(&with_levels(&["a", "b"]), &numbers), "[1.0, 0.0, NaN]");
    assert_eq!(shown(&with_levels(&["7.0", "3.0"]), &labels(&["3", "7"])), "[1.0, 0.0]");
}

#[test]
fn what_cannot_be_read_surely_is_refused() {
    let twins = with_levels(&["01", "1"]);
    assert_eq!(shown(&twins, &labels(&["1", "01"])), "[1.0, 0.0]");
    assert!(matches!(twins.encode(0, &Column::Numbers(vec![1.0])), Err(ColumnError::AmbiguousLabel { .. })));

    let error = model_of("xgboost2-codes.json").encode(1, &labels(&["red"]));
    assert_eq!(error, Err(ColumnError::Text { name: "#1".into(), label: "red".into() }));

    let loose = edited("lightgbm-ordered-loose.txt", r#"["low", "mid", "high"]"#, "[10, 20, 30]");
    let error = Model::from_bytes(&loose).unwrap().encode(3, &Column::Numbers(vec![20.0]));
    assert_eq!(error, Err(ColumnError::AmbiguousLevels { name: "grade".into() }));
}

#[test]
fn a_gap_marker_becomes_a_gap() {
    let model = model_of("xgboost3-logistic.json");
    assert!(model.reads_plain_numbers(0));
    let model = model.with_missing_marker(-999.0);
    assert!(!model.reads_plain_numbers(0));
    assert_eq!(shown(&model, &Column::Numbers(vec![-999.0, 1.0])), "[NaN, 1.0]");
}

#[test]
fn a_label_is_matched_more_loosely_only_in_a_text_file() {
    let model = with_levels(&[" a", "NA", "b"]);
    let column = labels(&[" a", "NA", "b ", "None", "c", "c"]);
    for (origin, codes, unmatched) in [
        (Origin::TextFile, "[0.0, 1.0, 2.0, NaN, NaN, NaN]", 2),
        (Origin::TypedFile, "[0.0, 1.0, NaN, NaN, NaN, NaN]", 4),
    ] {
        let encoded = model.encode_from(origin, 0, &column).unwrap();
        assert!(encoded.warning().unwrap().contains(&format!("{unmatched} of 6 cell(s)")));
        assert_eq!((encoded.unmatched(), format!("{:?}", encoded.into_values())), (unmatched, codes.into()));
    }
}

#[test]
fn a_name_is_found_without_its_spaces_unless_it_is_another_features() {
    let named = |names: [&str; 2]| {
        Model::new(Ensemble::new(2, vec![0.0]).unwrap())
            .with_feature_names(names.map(String::from).into())
            .unwrap()
    };
    assert_eq!(named([" a", "Unnamed: 0"]).match_columns(&["column 1", "a"]), Ok(vec![1, 0]));
    let missing = ColumnError::Missing { name: " a".into(), missing: 1 };
    assert_eq!(named([" a", "a"]).match_columns(&["a"]), Err(missing));
}

#[test]
fn levels_that_xgboost_cut_are_matched_by_what_is_left_or_refused() {
    let of_xgboost = |levels: &[&str]| with_levels(levels).with_source(Source::XgBoost);
    let cut = of_xgboost(&["Köl", "nMain", "zUl"]);
    assert_eq!(shown(&cut, &labels(&["Ulm", "Mainz", "Köln"])), "[2.0, 1.0, 0.0]");
    assert_eq!(shown(&cut, &labels(&["zUl", "nMain"])), "[2.0, 1.0]");
    assert!(matches!(cut.encode(0, &labels(&["Ulm", "Uls"])), Err(ColumnError::CutLevels { .. })));
    assert!(cut.reads_frame_codes(0, &["Köln", "Mainz", "Ulm"].map(String::from)));
    assert!(!cut.reads_frame_codes(0, &["Mainz", "Köln", "Ulm"].map(String::from)));
}
