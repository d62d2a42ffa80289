//! shadowsel's own model format.

use serde_json::Value;
use shadowsel_import::{Ensemble, Model, Objective, Source, Split, TreeBuilder};
use shadowsel_treeshap::Explainer;

use crate::{bytes_of, model_of, readable_models};

#[test]
fn version_1_opens_and_is_what_we_write() {
    let model = model_of("shadowsel-v1.json");
    assert_eq!(model.feature_names().unwrap(), ["age", "colour"]);
    assert_eq!(model.levels(1).unwrap(), ["red", "green", "blue"]);
    assert_eq!(model.output_names(), ["no", "yes"]);
    let predict = |row: [f64; 2]| model.ensemble().predict(|feature| row[feature]);
    assert_eq!(predict([f64::INFINITY, 2.0]), [1.5, 9.25]);
    assert_eq!(predict([0.1, 1.0]), [1.5, 19.25]);
    assert_eq!(predict([0.0, 1.0]), [1.5, 29.25]);
    assert_eq!(predict([f64::NAN, f64::NAN]), [-1.5, 12.25]);

    let parsed = |bytes: Vec<u8>| serde_json::from_slice::<Value>(&bytes).unwrap();
    assert_eq!(parsed(model.to_bytes()), parsed(bytes_of("shadowsel-v1.json")));
}

#[test]
fn every_imported_model_survives_saving() {
    for name in readable_models() {
        let model = model_of(&name).with_missing_marker(-999.0);
        assert_eq!(Model::from_bytes(&model.to_bytes()).unwrap(), model, "{name}");
    }
}

#[test]
fn extreme_thresholds_an_empty_leaf_and_column_70_000_survive() {
    let mut ensemble = Ensemble::new(70_001, vec![0.1 + 0.2]).unwrap();
    for threshold in [f64::NEG_INFINITY, 5e-324, f64::MAX, f64::INFINITY] {
        let mut stump = TreeBuilder::new(1);
        stump.split(3.0, Split::at_most(70_000, threshold, [1, 2]));
        stump.leaf(0.0, &[1.0]);
        stump.leaf(3.0, &[0.0]);
        ensemble.push(stump.build().unwrap(), 0).unwrap();
    }
    let loaded = Model::from_bytes(&Model::new(ensemble.clone()).to_bytes()).unwrap();
    assert_eq!(loaded.ensemble(), &ensemble);
    let values = Explainer::<f64>::new(loaded.ensemble()).shap_values(&vec![1.0; 70_001]).unwrap();
    assert!((values[70_000] - 2.0).abs() < 1e-12);
}

#[test]
fn version_2_opens_and_is_what_we_write_for_a_model_with_an_objective() {
    let model = model_of("shadowsel-v2.json");
    assert_eq!((model.source(), model.objective()), (Source::CatBoost, Some(Objective::Logits)));
    assert_eq!(model.ensemble().predict(|_| 41.0), [2.5]);
    let parsed = |bytes: Vec<u8>| serde_json::from_slice::<Value>(&bytes).unwrap();
    assert_eq!(parsed(model.to_bytes()), parsed(bytes_of("shadowsel-v2.json")));
}
