use std::cell::Cell;
use std::convert::Infallible;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use shadowsel_boruta::{
    Decision, Observer, Preset, Progress, Record, RunError, Scores, SelectionError, Settings,
    SettingsBuilder, Stop, Trial,
};
use shadowsel_core::{Random, derive_seed};

use crate::{finish, letters, run_script, scripted, start};

/// Scores that rise with the feature, and like a model's depend on all of the trial.
fn noisy(trial: &Trial) -> Scores {
    let columns =
        trial.features().iter().copied().chain(trial.shadows().iter().map(|shadow| shadow.source()));
    let mut random = Random::new(columns.map(u64::from).fold(trial.seed(), derive_seed));
    let real: Vec<f64> =
        trial.features().iter().map(|&feature| 0.1 * f64::from(feature) + random.unit()).collect();
    Scores::new(real.clone(), trial.shadows().iter().map(|_| random.unit()).collect())
        .with_details(vec![real])
}

fn any_rule() -> impl Strategy<Value = SettingsBuilder> {
    let presets = [Preset::R, Preset::BorutaPy, Preset::BorutaShap].map(Settings::preset);
    let own = [Settings::builder().rough_fix(true), Settings::builder().strict(true)];
    let rules = prop::sample::select([&presets[..], &own].concat());
    (rules, any::<u64>()).prop_map(|(rule, seed)| rule.trials(40).seed(seed))
}

fn through_json<T: serde::Serialize + serde::de::DeserializeOwned>(value: T) -> T {
    serde_json::from_str(&serde_json::to_string(&value).unwrap()).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn any_order_of_tells_gives_the_outcome_of_one_by_one(rule in any_rule(), features in 1..14usize, order: u64) {
        let (mut selection, mut random) = (start(features, rule.clone()), Random::new(order));
        let (mut out, mut told) = (Vec::new(), 0);
        while !selection.is_done() {
            out.extend(selection.ask(8 - out.len()));
            let trial = through_json(out.swap_remove(random.below(out.len())));
            for _ in 0..=random.below(2) {
                selection.tell(&trial, through_json(noisy(&trial))).unwrap();
                told += 1;
            }
        }
        prop_assert_eq!(selection.outcome(), finish(&mut start(features, rule), noisy));
        prop_assert_eq!(selection.dropped(), told - selection.records().len());
    }

    #[test]
    fn certain_trials_are_never_wasted(rule in any_rule(), features in 1..14usize) {
        let mut selection = start(features, rule);
        while !selection.is_done() {
            let trials = selection.ask(selection.certain());
            prop_assert!(!trials.is_empty());
            trials.iter().rev().for_each(|trial| selection.tell(trial, noisy(trial)).unwrap());
        }
        prop_assert_eq!((selection.dropped(), selection.certain(), selection.ask(1).len()), (0, 0, 0));
    }

    #[test]
    fn a_replay_ends_as_an_unbroken_run_at_any_limit(rule in any_rule(), kept in 0..50usize, limit in 20..90usize) {
        let mut first = start(12, rule.clone());
        finish(&mut first, noisy);
        let records: Vec<Record> = through_json(first.records().iter().take(kept).cloned().collect());
        let mut resumed = start(12, rule.clone().trials(limit));
        let used = resumed.replay(records.clone()).unwrap();
        if !resumed.settings().method().is_strict() {
            prop_assert_eq!(used, records.len().min(limit));
        }
        prop_assert_eq!(finish(&mut resumed, noisy), finish(&mut start(12, rule.trials(limit)), noisy));
    }
}

#[test]
fn certain_reaches_the_first_possible_rejection() {
    let mut selection = start(500, Settings::builder());
    assert_eq!(selection.certain(), 14);
    for trial in selection.ask(2) {
        selection.tell(&trial, scripted(&trial, |_, trial| trial == 0)).unwrap();
    }
    // 500 · P(at most 1 hit) is 0.069 at 17 trials and 0.036 at 18.
    assert_eq!(selection.certain(), 16);
    assert_eq!(start(500, Settings::builder().strict(true)).certain(), 5);
    assert_eq!(start(500, Settings::preset(Preset::BorutaPy).patience(3)).certain(), 4);
}

#[test]
fn patience_counts_from_the_first_trial_that_can_decide() {
    // 30 · 2⁻¹⁰ is the first such p-value below 0.05. Features that hit every other time are never decided.
    let undecided = run_script(30, Settings::builder().patience(5), |_, trial| trial % 2 == 0);
    assert_eq!((undecided.trials(), undecided.stop()), (14, Stop::NoChange));
    let clear = run_script(30, Settings::builder().patience(1), |feature, _| feature == 0);
    assert_eq!((clear.trials(), clear.with_decision(Decision::Accepted)), (10, vec![0]));
}

#[test]
fn a_blank_trial_goes_with_any_number_of_classes() {
    let outcome = finish(&mut start(1, Settings::builder().trials(4)), |trial| match trial.index() % 2 {
        0 => Scores::blank(trial),
        _ => scripted(trial, |_, _| true).with_details(vec![vec![4.0]; 3]),
    });
    assert_eq!((outcome.features()[0].hits(), outcome.features()[0].details()), (2, &[2.0; 3][..]));
}

#[test]
fn bad_scores_are_refused_and_change_nothing() {
    let mut selection = start(2, Settings::builder().min_shadows(0));
    let trials = selection.ask(2);
    let good = || Scores::new(vec![1.0, 2.0], vec![0.0, 0.0]);
    selection.tell(&trials[1], good()).unwrap();
    for (scores, words) in [
        (Scores::new(vec![1.0], vec![0.0, 0.0]), "got 1 scores of features, and needs 2"),
        (Scores::new(vec![1.0, 2.0], vec![]), "got 0 scores of shadows, and needs 2"),
        (Scores::new(vec![1.0, f64::NAN], vec![0.0, 0.0]), "NaN as the score of feature 1"),
        (Scores::new(vec![1.0, 2.0], vec![f64::INFINITY, 0.0]), "inf as the score of a shadow of feature 0"),
        (good().with_details(vec![vec![1.0]]), "got 1 scores for a class, and needs 2"),
        (good().with_details(vec![vec![1.0, 2.0]]), "got 1 lists of details, and needs 0"),
    ] {
        let message = selection.tell(&trials[0], scores).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    assert_eq!(selection.progress().trials, 0);
    selection.tell(&trials[0], good()).unwrap();
    assert_eq!(selection.progress().trials, 2);
}

#[test]
fn another_selections_work_is_refused() {
    let mut ours = start(6, Settings::builder());
    let new = Settings::builder;
    for (features, settings) in
        [(7, new()), (6, new().seed(1)), (6, new().percentile(90.0)), (6, new().strict(true))]
    {
        let mut other = start(features, settings);
        let trial = other.ask(1).remove(0);
        other.tell(&trial, noisy(&trial)).unwrap();
        assert_eq!(ours.tell(&trial, noisy(&trial)), Err(SelectionError::Foreign(0)));
        assert_eq!(ours.replay(other.records().to_vec()), Err(SelectionError::Foreign(0)));
    }
}

struct CancelsAfterNine(Cell<Option<Progress>>);

impl Observer for CancelsAfterNine {
    fn progress(&self, progress: Progress) {
        self.0.set(Some(progress));
    }

    fn is_cancelled(&self) -> bool {
        self.0.get().is_some_and(|progress| progress.trials == 9)
    }
}

#[test]
fn a_cancelled_or_failed_run_keeps_what_is_decided() {
    let scores = |trial: &Trial| scripted(trial, |feature, trial| [true, false, false, trial > 2][feature]);
    let (mut selection, observer) = (start(4, Settings::builder()), CancelsAfterNine(Cell::new(None)));
    let outcome = selection.run(|trial: &Trial| Ok::<_, Infallible>(scores(trial)), &observer).unwrap();
    assert_eq!((letters(&outcome).as_str(), outcome.trials(), outcome.stop()), ("ARRT", 9, Stop::Unfinished));
    let progress = observer.0.get().unwrap();
    assert_eq!((progress.accepted, progress.rejected, progress.tentative), (1, 2, 1));

    assert_eq!(selection.run(|_: &Trial| Err("no model"), &()), Err(RunError::Source("no model")));
    assert_eq!(letters(&finish(&mut selection, scores)), "ARRA");
}

/// Checkpoints hold records, and resume into trials that must be those of the run that wrote them.
#[test]
fn a_stored_record_still_replays_into_the_same_next_trial() {
    let (record, next): (Record, Trial) = serde_json::from_str(include_str!("fixtures/stored.json")).unwrap();
    let mut selection = start(3, Settings::builder().seed(7));
    assert_eq!(selection.replay([record]), Ok(1));
    assert_eq!((selection.outcome().features()[2].hits(), selection.ask(1)), (1, vec![next]));
}
