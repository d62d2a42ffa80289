//! The rules that begin with pooled trials.

use shadowsel_boruta::{
    Decisions, Evidence, FeatureDecision, Scores, Selection, SelectionError, Settings, SettingsBuilder, Trial,
};
use shadowsel_core::Random;

use crate::{finish, letters, run_script, scripted, start};

fn combined() -> SettingsBuilder {
    Settings::builder().combined_evidence(true)
}

/// Evidence whose 999 shuffles give every feature the scores 1 to 999, so that a score of 1,000 beats them all.
fn evidence(kind: &str, share: f64, scores: &[f64]) -> Evidence {
    let shuffled: Vec<Vec<f64>> =
        (1..1000).map(|score| vec![f64::from(score * 400 % 999 + 1); scores.len()]).collect();
    Evidence::new(kind, share, scores, &shuffled, 100.0)
}

fn run_with(
    settings: SettingsBuilder,
    evidence: &[Evidence],
    hits: impl Fn(usize, usize) -> bool,
) -> Decisions {
    finish(&mut start(evidence[0].adjusted_p_values().len(), settings), |trial| {
        scripted(trial, &hits).with_evidence(if trial.wants_evidence() {
            evidence.to_vec()
        } else {
            Vec::new()
        })
    })
}

/// The shadows of 20 trials score 1 to 200, so the p-values are these counts over 201. The answers are those
/// of `scipy.stats.false_discovery_control`.
#[test]
fn q_values_are_scipys() {
    let counts = [1, 41, 4, 201, 12, 12, 151, 2, 90, 30];
    let expected =
        [0.049751, 0.291400, 0.066335, 1.0, 0.119403, 0.119403, 0.834715, 0.049751, 0.559701, 0.248756];
    let outcome = finish(&mut start(10, Settings::builder().fdr(0.1)), |trial| {
        let shadows = (1..=10).map(|shadow| (10 * trial.index() + shadow) as f64).collect();
        Scores::new(counts.map(|count| 201.5 - f64::from(count)).into(), shadows)
    });
    assert_eq!((letters(&outcome).as_str(), outcome.trials()), ("ARARRRRARR", 20));
    for (feature, expected) in outcome.features().iter().zip(expected) {
        assert!((feature.q_value().unwrap() - expected).abs() < 1e-6, "{feature:?}");
    }
}

#[test]
fn scores_that_only_equal_the_shadows_are_no_discoveries() {
    for score in [0.0, 0.1, 1.0 / 3.0, -0.7] {
        let outcome = finish(&mut start(7, Settings::builder().fdr(0.5)), |trial| {
            Scores::new(vec![score; 7], vec![score; trial.shadows().len()])
        });
        assert!(outcome.features().iter().all(|feature| feature.q_value() == Some(1.0)));
    }
}

#[test]
fn pooled_trials_keep_every_feature_under_shared_shuffles() {
    for (floor, sets) in [(0, 1), (10, 3)] {
        let mut selection = start(4, combined().min_shadows(floor));
        assert_eq!(selection.certain(), 20);
        for trial in selection.ask(20) {
            assert_eq!((trial.features().len(), trial.shadows().len()), (4, 4 * sets));
            assert_eq!((trial.shares_one_shuffle(), trial.wants_evidence()), (sets == 1, trial.index() == 0));
            assert!(!selection.is_outdated(&trial));
            selection.tell(&trial, scripted(&trial, |feature, _| feature == 0)).unwrap();
            assert_eq!(selection.is_outdated(&trial), trial.index() == 19);
        }
        assert_eq!(letters(&selection.outcome()), "ARRR");
    }
}

#[test]
fn a_feature_needs_both_its_hits_and_its_q_value() {
    // The third is luckier than 9 shuffles in 10. That wins hits, and is no surprise among eight features.
    let scan = evidence("alone", 0.5, &[0.0, 1000.0, 900.0, 300.0, 0.0, 0.0, 0.0, 1000.0]);
    let outcome = run_with(combined(), std::slice::from_ref(&scan), |feature, _| feature % 7 == 0);
    assert_eq!((letters(&outcome).as_str(), outcome.trials()), ("AATRRRRA", 20));
    let [by_model, by_scan, held, lost, .., by_both] = outcome.features() else { unreachable!() };
    let found_by = |feature: &FeatureDecision| (feature.is_found_by_model(), feature.found_by().len());
    assert_eq!(
        [by_model, by_scan, lost, by_both].map(found_by),
        [(true, 0), (false, 1), (false, 0), (true, 1)]
    );
    assert_eq!([by_model, by_scan, by_both].map(|feature| feature.evidence_hits().len()), [0, 20, 0]);
    assert!(held.q_value().unwrap() > 0.05 && held.advice().is_none() && held.decided_at().is_none());

    let minor = scan.clone().with_hits_within(0.05);
    assert_eq!(letters(&run_with(combined(), &[minor], |feature, _| feature % 7 == 0)), "AARRRRRA");

    for lenient in [combined().rough_fix(true), combined().percentile(99.0), combined().trials(19)] {
        assert_eq!(lenient.clone().build().unwrap().q_limit(), None);
        let outcome = run_with(lenient, std::slice::from_ref(&scan), |feature, _| feature % 7 == 0);
        assert!(letters(&outcome).starts_with("AAA"), "{}", letters(&outcome));
    }
}

#[test]
fn the_pool_grows_until_a_lone_feature_can_be_a_discovery() {
    // The model has a fifth of the error rate, so one feature in ten needs a pool of 1,000 and two need 500.
    for (strong, trials) in [(1, 100), (2, 50), (5, 20)] {
        let outcome =
            run_with(combined(), &[evidence("alone", 0.8, &[0.0; 10])], |feature, _| feature < strong);
        assert_eq!((letters(&outcome).matches('A').count(), outcome.trials()), (strong, trials));
    }
}

#[test]
fn the_strict_rule_joins_max_t_p_values_by_their_shares() {
    let scan = evidence("alone", 0.5, &[0.0, 975.5, 974.5, 1000.0]);
    let outcome = run_with(combined().strict(true), &[scan], |feature, _| feature == 0);
    assert_eq!((letters(&outcome).as_str(), outcome.trials()), ("AARA", 40));
    for (feature, expected) in outcome.features().iter().zip([2.0 / 41.0, 0.05, 0.052, 0.002]) {
        assert!((feature.adjusted_p_value().unwrap() - expected).abs() < 1e-12);
    }
}

/// Each feature's luck is the same in every trial, and each shadow's is drawn afresh.
#[test]
fn lasting_luck_fools_the_hits_and_not_the_q_values() {
    let fooled = |settings: SettingsBuilder| {
        let is_fooled = |&seed: &u64| {
            let mut random = Random::new(seed);
            let luck: Vec<f64> = (0..30).map(|_| random.unit()).collect();
            let outcome = finish(&mut start(30, settings.clone()), |trial| {
                let real = trial.features().iter().map(|&feature| luck[feature as usize]).collect();
                Scores::new(real, trial.shadows().iter().map(|_| random.unit()).collect())
            });
            letters(&outcome).contains('A')
        };
        (0..600).filter(is_fooled).count()
    };
    assert!(fooled(Settings::builder()) > 150);
    for settings in [combined(), combined().strict(true), Settings::builder().fdr(0.05)] {
        // 30 are expected, with a standard deviation of 5.3.
        assert!((14..=46).contains(&fooled(settings)));
    }
}

#[test]
fn stored_records_carry_the_pool_and_the_evidence() {
    let scores = |trial: &Trial| {
        let scans =
            Vec::from_iter(trial.wants_evidence().then(|| evidence("alone", 0.6, &[0.0, 1000.0, 0.0])));
        scripted(trial, |feature, _| feature == 0).with_evidence(scans)
    };
    let whole = finish(&mut start(3, combined()), scores);
    for limit in [3, 19, 25] {
        let mut first = start(3, combined().trials(limit));
        finish(&mut first, scores);
        let stored: Vec<_> = serde_json::from_str(&serde_json::to_string(first.records()).unwrap()).unwrap();
        let mut resumed = start(3, combined());
        assert_eq!(resumed.replay(stored), Ok(first.records().len()));
        assert_eq!(finish(&mut resumed, scores), whole);
    }
}

#[test]
fn evidence_that_cannot_be_used_is_refused() {
    let cases = [
        (Settings::builder(), evidence("x", 0.5, &[1.0, 2.0]), "combines evidence"),
        (combined(), evidence("x", 0.5, &[1.0]), "one entry for each"),
        (combined(), evidence("x", 1.0, &[1.0, 2.0]), "below 1"),
        (combined(), evidence("x", 0.5, &[1.0, f64::NAN]), "finite"),
        (combined(), Evidence::new("x", 0.5, &[1.0, 2.0], [[0.0; 2]; 0], 100.0), "at least one shuffle"),
    ];
    for (settings, evidence, words) in cases {
        let mut selection: Selection = start(2, settings);
        let trial = selection.ask(1).remove(0);
        let refusal =
            selection.tell(&trial, Scores::blank(&trial).with_evidence(vec![evidence])).unwrap_err();
        assert!(
            matches!(refusal, SelectionError::Evidence { .. }) && refusal.to_string().contains(words),
            "{refusal}"
        );
    }
    assert_eq!(letters(&run_script(2, combined(), |feature, _| feature == 1)), "RA");
}
