//! Our forest and booster against the held-out scores that `scores.py` recorded from their peers.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Deserialize;
use shadowsel::forest::{Boosting, Forest, Learner, Model};
use shadowsel_bench_suite::Dataset;

const FOLDS: u64 = 5;

#[derive(Deserialize)]
struct Recording {
    cases: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    file: String,
    target: String,
    repeats: u64,
    scores: BTreeMap<String, f64>,
}

/// Accuracy or R², in points, on one fold.
fn held_out_score(table: &Dataset, learner: &dyn Learner, split: u64) -> Result<f64> {
    let fold_of =
        |row: usize| ((row as u64 + 1).pow(2) * (2 * (split / FOLDS) + 1)).wrapping_mul(2_654_435_761) as u32;
    let is_held = |row: usize| (u64::from(fold_of(row)) * FOLDS) >> 32 == split % FOLDS;
    let (train, test) = (table.filter(|row| !is_held(row)), table.filter(is_held));
    let model = Model::builder().seed(split).fit(learner, train.matrix().view(), &train.target()?)?;
    let (predicted, target) = (model.predict(test.matrix().view())?, test.target()?);

    let mean = |value: &dyn Fn(f64, f64) -> f64| {
        (0..test.rows()).map(|row| value(target.value(row, 0), predicted[[row, 0]])).sum::<f64>()
            / test.rows() as f64
    };
    let centre = mean(&|y, _| y);
    let score = match target.class_count() {
        Some(_) => mean(&|y, chance| f64::from((y > 0.5) == (chance > 0.5))),
        None => 1.0 - mean(&|y, guess| (y - guess).powi(2)) / mean(&|y, _| (y - centre).powi(2)),
    };
    Ok(100.0 * score)
}

#[test]
fn held_out_scores_are_at_most_a_point_below_the_peers() -> Result<()> {
    let other = std::env::var_os("PEER_SCORES").map(std::fs::read_to_string).transpose()?;
    let recording: Recording = serde_json::from_str(other.as_deref().unwrap_or(include_str!("scores.json")))?;
    let learners: [(&str, &dyn Learner); 2] =
        [("forest", &Forest::random()), ("boosting", &Boosting::default())];
    let mut leads = Vec::new();
    for case in &recording.cases {
        let (table, splits) = (Dataset::read(&case.file, Some(&case.target))?, case.repeats * FOLDS);
        for (kind, learner) in learners {
            let total: f64 =
                (0..splits).map(|split| held_out_score(&table, learner, split)).sum::<Result<_>>()?;
            let ours = total / splits as f64;
            for (peer, theirs) in case.scores.iter().filter(|(peer, _)| peer.ends_with(kind)) {
                println!("{}: ours {ours:.2}, {peer} {theirs:.2}", case.file);
                leads.push(ours - theirs);
            }
        }
    }
    assert!(leads.len() >= 3 && leads.iter().all(|&lead| lead >= -1.0), "{leads:.2?}");
    Ok(())
}
