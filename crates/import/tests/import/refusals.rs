//! Damaged and unsupported models get an error that says what is wrong.

use shadowsel_import::{Model, SklearnTree};

use crate::{bytes_of, edited, readable_models};

#[track_caller]
fn refused(bytes: &[u8], words: &str) {
    let message = Model::from_bytes(bytes).expect_err(words).to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn unsupported_models_are_named() {
    refused(&bytes_of("refused-linear.txt"), "LightGBM linear tree is not supported");
    refused(&bytes_of("refused-gblinear.json"), "\"gblinear\" is not supported");
    refused(&bytes_of("refused-vector-leaves.json"), "vector leaves and no covers");
    refused(&edited("xgboost3-poisson.json", "count:poisson", "count:new"), "objective \"count:new\"");
    refused(&edited("shadowsel-v1.json", "version\": 1", "version\": 3"), "version 3");
    refused(br#"{"name": "tree", "tree_info": []}"#, "LightGBM's JSON dump");
    refused(b"\x80\x04\x95", "pickle");
    refused(b"binf\0\0", "old binary format");
    refused(b"CBM1", "CatBoost");
    for other in [&b""[..], b"a,b\n1,2\n", b"{}"] {
        refused(other, "this is not an XGBoost model");
    }
}

#[test]
fn cut_off_files_are_refused() {
    for name in readable_models() {
        let bytes = bytes_of(&name);
        for tenths in 1..10 {
            refused(&bytes[..bytes.len() * tenths / 10], "damaged or cut off");
        }
    }
}

#[test]
fn bad_children_are_refused() {
    let xgboost = |to| edited("xgboost3-logistic.json", "\"left_children\":[1,3,", to);
    refused(&xgboost("\"left_children\":[1,99,"), "has child 99, but the tree has only 7 nodes (in tree 0)");
    refused(&xgboost("\"left_children\":[1,-2,"), "child -2 is out of range");
    refused(&xgboost("\"left_children\":[1,0,"), "cycle");

    let lightgbm = |to| edited("lightgbm-forest.txt", "left_child=1 ", to);
    refused(&lightgbm("left_child=5 "), "child 5 is out of range");
    refused(&lightgbm("left_child=-99 "), "but the tree has only 11 nodes");
    refused(&lightgbm("left_child=0 "), "cycle");

    refused(&edited("shadowsel-v1.json", "[3, 4]", "[3, 0]"), "cycle or share a child (in tree 1)");

    let sklearn = SklearnTree::new([&[1, -1, -1], &[0, -1, -1]], &[0; 3], &[0.0; 3], &[1.0; 3]);
    assert!(sklearn.build(&[0.0; 3]).unwrap_err().to_string().contains("cycle"));
    assert!(sklearn.build(&[0.0; 4]).unwrap_err().to_string().contains("value has 4 entries"));
}

#[test]
fn declared_sizes_are_checked_before_use() {
    refused(&edited("xgboost3-logistic.json", "num_class\":\"0", "num_class\":\"4000000000"), "the limit is");
    refused(
        &edited("lightgbm-forest.txt", "max_feature_idx=2", "max_feature_idx=4000000000"),
        "the limit is",
    );
    refused(&edited("lightgbm-forest.txt", "num_leaves=6", "num_leaves=4000000000"), "leaf_value has 6");
    refused(b"{i\x01a[$d#L\x7f\0\0\0\0\0\0\0", "ends early");
    refused(b"{i\x01a[$Z#i\x01}", "no content");
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    let nested = |start: &[u8], step: &[u8]| [start, &step.repeat(100_000)].concat();
    refused(&nested(b"{i\x01a", b"["), "nested too deeply");
    refused(&nested(b"{\"learner\":", b"["), "damaged");
    let boosters = nested(b"{\"learner\":{\"gradient_booster\":", b"{\"gbtree\":");
    refused(&[&boosters[..], b"null", &b"}".repeat(100_002)].concat(), "recursion limit");
}

#[test]
fn messages_carry_no_terminal_escapes() {
    let file = edited("shadowsel-v1.json", "\"base\"", "\"\\u001b[2J\"");
    assert!(!Model::from_bytes(&file).unwrap_err().to_string().contains('\x1b'));
}
