//! Results to test with.

use serde_json::{Value, json};
use shadowsel_report::{Evidence, Method, Results, Stop};

pub const VERSION_1: &str = include_str!("fixtures/version-1.json");

/// Names that some reader of the output would run or obey.
pub const HOSTILE: [&str; 8] = [
    "<b>bold</b>",
    "</script><script>document.title='ran'</script>",
    "<!--<script>",
    "<img src=picture onerror=\"document.title='ran'\">",
    "\" onload=\"document.title='ran'",
    "a&amp;b ]]>",
    "=1+1",
    "\u{1b}[2J\u{9b}\u{202e}\0\u{ffff}",
];

pub fn from_value(value: Value) -> Results {
    serde_json::from_value(value).unwrap()
}

pub fn fixture() -> Results {
    Results::from_json(VERSION_1).unwrap()
}

/// A factor from 0.7 to 1.3 that looks random.
fn wobble(a: usize, b: usize) -> f64 {
    0.7 + 0.6 * ((a * 7919 + b * b * 104_729 + a * b * 31) % 101) as f64 / 101.0
}

/// Features x0, x1 and so on, of falling importance: ten accepted, five tentative, the others rejected.
pub fn sized(features: usize) -> Results {
    let feature = |index: usize| {
        let (decision, trials, median) = match index {
            ..10 => ("accepted", 20, 1.0 / (1 + index * index) as f64 + 0.02),
            10..15 => ("tentative", 20, 0.011 - 0.0001 * index as f64),
            _ => ("rejected", 12, 0.1 / index as f64),
        };
        let history: Vec<f64> = (0..trials).map(|trial| median * wobble(index, trial)).collect();
        let hits = history.iter().filter(|&&score| score > 0.01).count();
        json!({"name": format!("x{index}"), "decision": decision, "hits": hits, "trials": trials,
               "median_importance": median, "hit_p_value": 0.5f64.powi(hits as i32), "history": history})
    };
    let shadows = |trial: usize| {
        let [min, mean, median] = [1e-4, 2e-3, 1e-3].map(|score| score * wobble(3, trial));
        json!({"min": min, "mean": mean, "median": median, "max": 0.01, "threshold": 0.01})
    };
    from_value(json!({"format_version": 1, "target": "y", "rows": 500, "trials": 20, "rule": "binomial",
        "features": (0..features).map(feature).collect::<Vec<_>>(),
        "shadows": (0..20).map(shadows).collect::<Vec<_>>()}))
}

/// A default run of 20 trials on 12 features. Three are accepted on the model's scores and four below the
/// shadows' line, one wins on hits but not on its q-value, and one the other way round.
pub fn with_evidence() -> Results {
    // The name, the decision, the typical score, the q-value, what found it, and the trials in which a scan won.
    let rows = [
        ("income", "accepted", 0.4, 0.0004, "model alone", 20),
        ("age", "accepted", 0.12, 0.0004, "model alone residual", 20),
        ("debt ratio", "accepted", 0.03, 0.002, "model", 0),
        ("past fraud", "accepted", 0.0006, 0.0003, "alone", 20),
        ("tenure", "accepted", 0.007, 0.011, "residual", 18),
        ("branch", "accepted", 0.004, 0.001, "pair", 20),
        ("channel", "accepted", 0.003, 0.001, "pair", 20),
        ("postcode", "tentative", 0.014, 0.21, "", 0),
        ("dependants", "rejected", 0.006, 0.04, "alone", 2),
        ("weekday", "rejected", 0.003, 0.64, "", 0),
        ("browser", "rejected", 0.002, 0.93, "", 0),
        ("title", "rejected", 0.001, 1.0, "", 0),
    ];
    let mut results = sized(0);
    for (index, (name, decision, score, q_value, found_by, scan_wins)) in rows.into_iter().enumerate() {
        let history: Vec<f64> = (0..20).map(|trial| score * wobble(index, trial)).collect();
        let scan_hits: Vec<usize> = (0..scan_wins).filter(|&trial| history[trial] <= 0.01).collect();
        let hits = history.iter().filter(|&&score| score > 0.01).count() + scan_hits.len();
        let feature = json!({"name": name, "decision": decision, "hits": hits, "trials": 20,
            "median_importance": score, "hit_p_value": 0.5f64.powi(hits as i32), "q_value": q_value,
            "reason": (decision != "accepted").then_some(if q_value > 0.05 { "q-value" } else { "hits" }),
            "found_by": found_by.split_whitespace().collect::<Vec<_>>(), "history": history, "scan_hits": scan_hits});
        results.features.push(serde_json::from_value(feature).unwrap());
    }
    (results.features[5].partner, results.features[6].partner) =
        (Some("channel".into()), Some("branch".into()));
    results.evidence = vec![Evidence::Model, Evidence::Alone, Evidence::Residual, Evidence::Pair];
    (results.method, results.q_limit, results.stopped) =
        (Method::HitsAndQValue, Some(0.05), Stop::AllDecided);
    results.remarks = vec!["The target has heavy tails, so the forest was given its ranks.".into()];
    let settings =
        json!({"importance": "auto", "alpha": 0.01, "percentile": 100.0, "rough-fix": false, "trials": 100});
    results.settings = serde_json::from_value(settings).unwrap();
    results
}

/// The fixture with `text` in every place that holds a user's words.
pub fn worded(text: &str) -> Results {
    let mut results = fixture();
    let minimal = results.minimal.as_mut().unwrap();
    let set_aside = &mut results.set_aside[0];
    let places = [&mut results.version, &mut results.target, &mut results.classes[0], &mut results.kept[0]]
        .into_iter()
        .chain([&mut set_aside.name, &mut set_aside.reason, &mut results.warnings[0]])
        .chain([&mut minimal.score, &mut minimal.steps[0].feature])
        .chain(results.features.iter_mut().map(|feature| &mut feature.name));
    places.for_each(|place| *place = text.into());
    results.settings.insert("importance".into(), text.into());
    results.settings.insert(text.into(), true.into());
    results
}

/// Details with a curve, a category and a date, each with missing values, and with `text` for every name.
#[cfg(feature = "html")]
pub fn details(text: &str, classes: usize) -> shadowsel_report::Details {
    use shadowsel_report::{Bin, BinValues, CorrelatedGroup, Details, Effect, OutputEffect, Validation};

    let effect = |values: Vec<BinValues>| {
        let mut effect = Effect::default();
        effect.feature = text.into();
        for values in values.into_iter().chain([BinValues::Missing]) {
            let mut bin = Bin::default();
            (bin.values, bin.rows) = (values, 25);
            effect.bins.push(bin);
        }
        for class in 0..classes {
            let mut output = OutputEffect::default();
            output.class = text.into();
            output.range = [-0.3, 0.3];
            output.histogram = (0..24).map(|part| (part + 5 * class) % 24 * (24 - part)).collect();
            output.means =
                (0..effect.bins.len()).map(|bin| 0.2 * (bin as f64 / 4.0 + class as f64).sin()).collect();
            output.deviations = vec![0.03; effect.bins.len()];
            effect.outputs.push(output);
        }
        effect
    };
    let mut group = CorrelatedGroup::default();
    (group.features, group.correlation) = (vec![text.into(); 2], 0.93);
    let mut validation = Validation::default();
    (validation.score, validation.folds, validation.all, validation.selected) =
        (text.into(), 5, 4.321, 4.123);
    let mut details = Details::default();
    (details.correlated, details.validation) = (Some(vec![group]), Some(validation));
    details.correlation_rule = text.into();
    details.effects = vec![
        effect((0..16).map(|bin| BinValues::Number(2.5 * f64::from(bin))).collect()),
        effect(vec![BinValues::Level(text.into()); 4]),
        effect((0..8).map(|bin| BinValues::Time(1e9 + 1e7 * f64::from(bin))).collect()),
    ];
    details
}
