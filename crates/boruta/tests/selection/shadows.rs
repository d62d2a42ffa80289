use std::collections::BTreeSet;

use shadowsel_boruta::{Basis, Design, Selection, SelectionError, Settings, SettingsBuilder, Shadow, Trial};

use crate::{finish, letters, scripted, start};

/// The trials of a run in which features 0 and 1 stay live and the others are rejected.
fn trials(features: usize, settings: SettingsBuilder) -> Vec<Trial> {
    let mut trials = Vec::new();
    finish(&mut start(features, settings), |trial| {
        trials.push(trial.clone());
        scripted(trial, |feature, trial| feature == 0 || (feature == 1 && trial % 2 == 0))
    });
    trials
}

fn sources(trial: &Trial) -> Vec<u32> {
    trial.shadows().iter().map(Shadow::source).collect()
}

fn shuffles(trials: &[Trial]) -> usize {
    let design = Design::new(30).unwrap();
    BTreeSet::from_iter(trials.iter().flat_map(Trial::shadows).map(|shadow| shadow.rows(&design))).len()
}

#[test]
fn rejected_features_fill_the_floor_afresh_in_each_trial() {
    let trials = trials(20, Settings::builder().min_shadows(8));
    assert_eq!(sources(&trials[0]), Vec::from_iter(0..20));
    for trial in &trials[20..] {
        assert_eq!((trial.features(), &sources(trial)[..2]), (&[0, 1][..], &[0, 1][..]));
        assert_eq!((trial.shadows().len(), BTreeSet::from_iter(sources(trial)).len()), (8, 8));
    }
    assert_eq!(BTreeSet::from_iter(trials[20..].iter().flat_map(sources)).len(), 20);
}

#[test]
fn few_features_repeat_evenly_and_every_shadow_has_its_own_shuffle() {
    let trials = trials(3, Settings::builder().min_shadows(10));
    for trial in &trials {
        let mut copies =
            [0, 1, 2].map(|feature| sources(trial).iter().filter(|&&source| source == feature).count());
        copies.sort_unstable();
        assert_eq!((copies, trial.shares_one_shuffle()), ([3, 3, 4], false));
    }
    assert_eq!(shuffles(&trials), 100 * 10);
    assert_eq!(BTreeSet::from_iter(trials.iter().map(Trial::seed)).len(), 100);
}

#[test]
fn a_strict_trial_shadows_every_feature_under_one_shuffle() {
    let trials = trials(3, Settings::builder().strict(true));
    assert_eq!(trials[99].features(), [0]);
    assert!(trials.iter().all(|trial| sources(trial) == [0, 1, 2] && trial.shares_one_shuffle()));
    assert_eq!((shuffles(&trials[99..]), shuffles(&trials)), (1, 100));
}

#[test]
fn excluded_features_take_no_part() {
    for (strict, trials) in [(false, 6), (true, 100)] {
        let settings = Settings::builder().strict(strict).build().unwrap();
        let mut selection = Selection::excluding(5, &[3, 0, 3, 2], settings).unwrap();
        let outcome = finish(&mut selection, |trial| {
            assert!(sources(trial).iter().all(|source| [1, 4].contains(source)));
            scripted(trial, |feature, _| feature < 4)
        });
        assert_eq!((letters(&outcome).as_str(), outcome.trials()), ("RARRR", trials));
        let excluded = &outcome.features()[2];
        assert_eq!(
            (excluded.basis(), excluded.trials(), excluded.median_score()),
            (Basis::Excluded, 0, None)
        );
    }
    let error = Selection::excluding(5, &[5], Settings::default()).unwrap_err();
    assert_eq!(error, SelectionError::NoSuchFeature { feature: 5, count: 5 });
}
