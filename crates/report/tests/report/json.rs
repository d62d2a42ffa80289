//! The stored format.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use shadowsel_report::{Decision, Method, ReadError, Results, Stop};

use crate::samples::{HOSTILE, VERSION_1, fixture, sized, with_evidence, worded};

#[test]
fn version_1_opens_and_is_written_back_with_keys_only_added() {
    let results = fixture();
    assert_eq!((results.rows, results.stopped, results.id.as_deref()), (1200, Stop::TrialLimit, Some("tag")));
    assert_eq!(results.features[2].advice.unwrap().rough_fix, Some(Decision::Rejected));
    // Settings are written in the order of their keys, and the fixture has them in another.
    let lines =
        |json: &str| BTreeSet::from_iter(json.lines().map(|line| line.trim_end_matches(',').to_owned()));
    let mut expected = lines(VERSION_1);
    expected.extend(
        [
            r#"  "evidence": []"#,
            r#"  "q_limit": null"#,
            r#"  "remarks": []"#,
            r#"  "method": "classic""#,
            r#"  "dependence": []"#,
        ]
        .map(String::from),
    );
    let (written, added) = (results.to_json(), r#""q_value":null,"found_by":[],"#);
    assert_eq!(written.matches(added).count(), results.features.len());
    assert_eq!(lines(&written.replace(added, "").replace(r#""reason":"hits","#, "")), expected);
}

#[test]
fn few_keys_are_needed_and_unknown_ones_are_ignored() {
    let json = r#"{"format_version": 1, "rows": 9, "trials": 8, "rule": "max-t", "later": [1], "features": [
        {"name": "a", "decision": "accepted", "hits": 7, "trials": 8, "median_importance": 2,
         "hit_p_value": 0.035, "adjusted_p_value": 0.22, "later": {}}]}"#;
    let results = Results::from_json(json).unwrap();
    assert_eq!(results.features[0].adjusted_p_value, Some(0.22));
    assert!(results.to_table().lines().next().unwrap().contains("adjusted p-value"));
}

#[test]
fn a_file_cut_at_any_byte_is_called_cut_off() {
    let bytes = VERSION_1.trim_end().as_bytes();
    for length in 0..bytes.len() {
        assert_eq!(Results::from_json(&bytes[..length]), Err(ReadError::CutOff), "at {length}");
    }
}

#[test]
fn other_files_are_not_results() {
    for text in ["a,b\n1,2\n", "[1, 2]", "[1]", "{\"learner\": {}}", "null", "{\"format_version\": \"1\"}"] {
        assert!(matches!(Results::from_json(text), Err(ReadError::NotAResult(_))), "{text}");
    }
    let model = r#"{"format_version": 1, "trees": []}"#;
    assert!(matches!(Results::from_json(model), Err(ReadError::NotAResult(_))));
}

#[test]
fn a_newer_version_is_named_whatever_its_shape() {
    let newer = Results::from_json(r#"{"features": 3, "format_version": 2}"#);
    assert_eq!(newer, Err(ReadError::NewerVersion { found: 2 }));
}

#[test]
fn inconsistent_content_is_named() {
    let damage = [
        (r#""hits":3"#, r#""hits":5"#, "\"größe\" has more hits than trials"),
        (r#""hits":3"#, r#""hits":-1"#, "line 48"),
        ("[0.4,0.42,", "[0.4,0.4,0.42,", "\"leaf width\" has more trials than the run"),
        ("[0.5,0.33,0.4]", "[0.5]", "one importance for each class"),
        ("0.6875", "1.6875", "outside 0 to 1"),
        ("\"slope\"", "\"größe\"", "appears twice"),
        ("\"trials\": 4,\n  \"rule", "\"trials\": 5,\n  \"rule", "5 trials but shadows for 4"),
        ("\"tentative\"", "\"\\u001b[2J\"", r"unknown variant `\u{1b}[2J`"),
        ("\"format_version\": 1", "\"format_version\": 0", "unknown format_version 0"),
    ];
    for (good, bad, message) in damage {
        let error = Results::from_json(VERSION_1.replace("\r\n", "\n").replace(good, bad)).unwrap_err();
        assert!(matches!(&error, ReadError::Damaged(text) if text.contains(message)), "{bad}: {error}");
    }
}

#[test]
fn evidence_is_stored_in_words_and_reads_back() {
    let mut results = with_evidence();
    results.method = Method::Fdr;
    assert_eq!(Results::from_json(results.to_json()).unwrap(), results);

    let stored: Value = serde_json::from_str(&results.to_json()).unwrap();
    assert_eq!([&stored["rule"], &stored["q_limit"]], [&json!("fdr"), &json!(0.05)]);
    assert_eq!(stored["evidence"], json!(["model", "alone", "residual", "pair"]));
    let (income, branch) = (&stored["features"][0], &stored["features"][5]);
    assert_eq!([&branch["found_by"], &branch["partner"]], [&json!(["pair"]), &json!("channel")]);
    assert_eq!([income.get("partner"), income.get("scan_hits")], [None, None]);
}

#[test]
fn impossible_evidence_is_named() {
    let damage = [
        (r#""q_value":0.21"#, r#""q_value":1.21"#, "\"postcode\" has a q-value outside 0 to 1"),
        (r#""q_value":0.21"#, r#""q_value":-0.1"#, "\"postcode\" has a q-value outside 0 to 1"),
        (r#""q_limit": 0.05"#, r#""q_limit": 5"#, "limit on q-values is outside 0 to 1"),
        (r#""scan_hits":[0,1]"#, r#""scan_hits":[0,20]"#, "a trial that did not run"),
        (r#""scan_hits":[0,1]"#, r#""scan_hits":[0,1,2]"#, "more hits from scans"),
    ];
    for (good, bad, message) in damage {
        let error = Results::from_json(with_evidence().to_json().replace(good, bad)).unwrap_err();
        assert!(matches!(&error, ReadError::Damaged(text) if text.contains(message)), "{bad}: {error}");
    }
}

#[test]
fn a_score_that_is_not_a_number_reads_back_as_one() {
    let mut results = fixture();
    (results.features[0].median_importance, results.features[0].history[1]) = (f64::NAN, f64::INFINITY);
    let feature = &Results::from_json(results.to_json()).unwrap().features[0];
    assert!(feature.median_importance.is_nan() && feature.history[1].is_nan());
}

#[test]
fn names_survive_unchanged_yet_cannot_steer_a_terminal() {
    for name in HOSTILE {
        let results = worded(name);
        let json = results.to_json();
        assert!(!json.contains(['\u{1b}', '\u{9b}', '\u{202e}']));
        assert_eq!(serde_json::from_str::<Results>(&json).unwrap(), results);
    }
}

#[test]
fn a_feature_takes_one_line_and_keeps_every_digit() {
    let (small, large) = (sized(20), sized(1020));
    assert_eq!(large.to_json().lines().count() - small.to_json().lines().count(), 1000);
    assert_eq!(Results::from_json(large.to_json()).unwrap(), large);
}
