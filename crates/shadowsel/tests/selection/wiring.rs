//! Every learner, metric and sampler works with every other, and threads change nothing.

use std::sync::{Arc, Mutex};

use shadowsel::forest::{Design, FitError, Fitted, Forest, Learner, Training};
use shadowsel::importance::{Importance, ImportanceError, Metric, ScoredRows};
use shadowsel::ndarray::Array2;
use shadowsel::{Column, DataBuilder, Error, ImportanceChoice, LearnerChoice, PresetChoice, Selector};

use crate::{Table, accepted, check, select};

/// `classes` of 0 is regression.
fn easy(rows: usize, classes: usize) -> DataBuilder {
    let mut table = Table::new(rows, 1);
    let x = table.add_normal("x");
    table.add_noise(4);
    let y = table.around(0.1, |row| x[row]);
    let class = |y: f64| (y + classes as f64 / 2.0).clamp(0.0, classes as f64 - 1.0).floor();
    table.with_target(if classes == 0 { y } else { y.into_iter().map(class).collect() })
}

#[test]
fn every_metric_works_with_every_learner() {
    let learners =
        LearnerChoice::WORDS.iter().filter(|&&word| word != "smartcore" || cfg!(feature = "smartcore"));
    for (index, learner) in learners.enumerate() {
        for (place, importance) in ImportanceChoice::WORDS[1..].iter().enumerate() {
            let selector = Selector::new().learner(learner.parse().ok()).importance(importance.parse().ok());
            let results =
                select(selector.trees(10).max_depth(4).trials(12), easy(200, [0, 2, 3][(index + place) % 3]));
            assert_eq!(results.ranked()[0].name, "x", "{learner} with {importance}");
            assert!(results.features[0].hits >= 6, "{learner} with {importance}");
        }
    }
}

#[test]
fn every_sampler_and_preset_finds_a_clear_signal() {
    for sample in ["all", "40", "isolation", "isolation-weighted", "kmeans"] {
        for learner in [LearnerChoice::Forest, LearnerChoice::Boosting] {
            let selector = Selector::new()
                .sample(sample.parse().ok())
                .learner(learner)
                .importance(ImportanceChoice::OobShap);
            check(&select(selector.trees(20).trials(12), easy(300, 0)), &["x"]);
        }
    }
    let held_out = Selector::new().learner(LearnerChoice::Tree).importance(ImportanceChoice::Permutation);
    check(&select(held_out.sample("isolation".parse().ok()).trials(12), easy(100, 0)), &["x"]);
    for preset in PresetChoice::WORDS {
        assert!(
            accepted(&select(Selector::new().preset(preset.parse().ok()).trials(15), easy(150, 2)))
                .contains(&"x")
        );
    }
}

#[test]
fn a_learner_keeps_its_kind_under_a_preset() {
    let settings = |learner| {
        let selector = Selector::new().preset(PresetChoice::R).learner(learner).trials(1);
        select(selector, easy(50, 2)).settings
    };
    assert_eq!(settings(LearnerChoice::Forest)["trees"], 500);
    assert_eq!(settings(LearnerChoice::Tree)["trees"], 1);
    assert_eq!(settings(LearnerChoice::ExtraTrees)["cuts"], 1);
    assert_eq!(settings(LearnerChoice::Boosting)["max-depth"], 6);
}

#[test]
fn a_name_without_a_column_is_refused() {
    let x = Array2::from_shape_fn((20, 2), |(row, column)| (row * (column + 1)) as f64);
    let built = easy(20, 0).matrix(x.view(), ["a", "b", "y"]).build();
    assert!(matches!(built, Err(Error::SurplusName { name }) if name == "y"));
}

#[test]
fn a_single_group_is_refused() {
    let built = easy(20, 0).groups("site", Column::Numbers(vec![1.0; 20])).build();
    assert!(matches!(built, Err(Error::OneGroup { groups }) if groups == "site"));
}

#[test]
fn threads_change_nothing() {
    // The long table's trials each draw their own rows.
    for (rows, strict) in [(200, false), (200, true), (6000, false)] {
        let run = |threads| {
            select(Selector::new().strict(strict).trees(10).trials(30).threads(threads), easy(rows, 3))
        };
        let alone = run(1);
        assert!(run(2) == alone && run(7) == alone);
        for shadows in &alone.shadows {
            assert!(shadows.min <= shadows.median && shadows.median <= shadows.max);
        }
    }
}

#[test]
fn a_kept_column_is_fitted_and_not_tested() {
    let mut table = Table::new(400, 2);
    let (a, b) = (table.coins(0.5), table.coins(0.5));
    let y = a.iter().zip(&b).map(|(a, b)| f64::from(a != b)).collect();
    table.add("a", a);
    table.add("b", b);
    // `b` alone says nothing of the target.
    let results = select(Selector::new(), table.with_target(y).keep(["a"]));
    assert_eq!((accepted(&results), results.features.len(), results.kept[0].as_str()), (vec!["b"], 1, "a"));
}

/// Notes the targets of the rows that were fitted on and of those that were scored.
#[derive(Clone, Default)]
struct Spy(Arc<Mutex<Vec<Vec<f64>>>>);

impl Learner for Spy {
    fn fit(&self, data: &Training, design: &Design, seed: u64) -> Result<Fitted, FitError> {
        self.0.lock().unwrap().push((0..data.rows()).map(|row| data.target().value(row, 0)).collect());
        Forest::single_tree().fit(data, design, seed)
    }
}

impl Metric for Spy {
    fn importance(&self, _: &Fitted, rows: &ScoredRows, _: u64) -> Result<Importance, ImportanceError> {
        self.0
            .lock()
            .unwrap()
            .push(rows.rows().iter().map(|&row| rows.data().target().value(row as usize, 0)).collect());
        Ok(Importance::new(rows.data().columns().iter().map(|_| 0.0).collect()))
    }

    fn needs_unseen_rows(&self) -> bool {
        true
    }
}

#[test]
fn each_trial_holds_out_new_rows_and_zero_scores_earn_no_hits() {
    let spy = Spy::default();
    let results = select(
        Selector::new().custom_learner(spy.clone()).custom_metric(spy.clone()).trials(2).threads(1),
        easy(100, 0),
    );
    let seen = spy.0.lock().unwrap();
    let [fitted, scored, _, scored_next] = seen.as_slice() else { panic!("{} calls", seen.len()) };
    assert_eq!((fitted.len(), scored.len()), (70, 30));
    assert!(scored.iter().all(|y| !fitted.contains(y)) && scored != scored_next);
    assert!(results.features.iter().all(|feature| feature.hits == 0));
}
