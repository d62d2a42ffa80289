use shadowsel_boruta::Decision::{Accepted, Rejected};
use shadowsel_boruta::{Basis, Correction, Preset, Scores, Settings, SettingsError, Stop, Trial};

use crate::{finish, letters, run_script, scripted, start};

/// Spreads `hits` evenly over every `trials` trials.
fn evenly(hits: usize, trials: usize, trial: usize) -> bool {
    (trial + 1) * hits / trials > trial * hits / trials
}

#[test]
fn the_worked_example_of_20_trials_at_half_a_percent() {
    let settings = Settings::builder().trials(20).alpha(0.005).correction(Correction::None);
    let hits = [20, 4, 0, 3, 16, 17];
    // The rarer result comes first, so that no earlier trial decides the borderline features.
    let outcome = run_script(6, settings, |feature, trial| match hits[feature] {
        few @ ..10 => trial < few,
        many => trial >= 20 - many,
    });
    assert_eq!(letters(&outcome), "ATRRTA");
    assert_eq!((outcome.trials(), outcome.stop()), (20, Stop::TrialLimit));
}

#[test]
fn p_values_are_binomial_tails() {
    let settings = || Settings::builder().alpha(1e-300);
    let outcome = run_script(2, settings().trials(10), |feature, _| feature == 0);
    let [always, never] = outcome.features() else { panic!() };
    assert_eq!((always.hit_p_value(), never.hit_p_value()), (1.0 / 1024.0, 1.0));

    let outcome = run_script(101, settings(), |feature, trial| trial < feature);
    let (mut ways, mut at_most) = (1u128, 0);
    for (hits, feature) in (0..).zip(outcome.features()) {
        let at_least = (1 << 100) - at_most;
        at_most += ways;
        ways = ways * (100 - hits) / (hits + 1);
        assert!(
            (feature.hit_p_value() * 2f64.powi(100) / at_least as f64 - 1.0).abs() < 1e-12,
            "{hits} hits"
        );
    }
}

#[test]
fn a_run_stops_at_the_deciding_trial() {
    for (features, hit, needed, decisions) in [(4, true, 7, "AAAA"), (4, false, 7, "RRRR"), (1, true, 5, "A")]
    {
        let outcome = run_script(features, Settings::builder(), |_, _| hit);
        assert_eq!((letters(&outcome).as_str(), outcome.stop()), (decisions, Stop::AllDecided));
        assert_eq!((outcome.trials(), outcome.features()[0].decided_at()), (needed, Some(needed)));
    }
    assert_eq!(run_script(0, Settings::builder(), |_, _| true).stop(), Stop::AllDecided);
}

#[test]
fn trials_needed_is_when_a_perfect_feature_is_accepted() {
    let presets = [Preset::R, Preset::BorutaPy, Preset::BorutaShap].map(Settings::preset);
    for settings in presets.into_iter().chain([Settings::builder().correction(Correction::None)]) {
        for features in [1, 13, 500] {
            let needed = settings.clone().build().unwrap().trials_needed(features);
            assert_eq!(run_script(features, settings.clone(), |_, _| true).trials(), needed);
        }
    }
    // 4 · 2⁻⁶ equals alpha, and so is not below it.
    assert_eq!(Settings::builder().alpha(0.0625).build().unwrap().trials_needed(4), 7);
}

#[test]
fn the_rough_fix_applies_only_when_asked_for_and_at_the_end() {
    let hits = |feature: usize, trial| evenly([3, 7][feature % 2], 10, trial);
    let settings = Settings::builder().trials(10);
    assert_eq!(letters(&run_script(50, settings.clone(), hits)), "T".repeat(50));

    let mut selection = start(50, settings.rough_fix(true));
    for trial in selection.ask(9) {
        selection.tell(&trial, scripted(&trial, hits)).unwrap();
    }
    assert_eq!(letters(&selection.outcome()), "T".repeat(50));
    let fixed = finish(&mut selection, |trial| scripted(trial, hits));
    assert_eq!(letters(&fixed), "RA".repeat(25));
    assert!(fixed.features().iter().all(|feature| feature.basis() == Basis::RoughFix));
}

#[test]
fn advice_comes_true() {
    let hits = |feature: usize, trial| evenly([14, 10, 7][feature], 20, trial);
    let short = run_script(3, Settings::builder().trials(20), hits);
    let long = run_script(3, Settings::builder().trials(500), hits);
    assert_eq!((letters(&short).as_str(), letters(&long).as_str()), ("TTT", "ATR"));
    assert_eq!(short.features()[1].advice().unwrap().more_trials(), None);
    for (feature, decision) in [(0, Accepted), (2, Rejected)] {
        let advice = short.features()[feature].advice().unwrap();
        let (more, foreseen) = advice.more_trials().unwrap();
        assert_eq!((foreseen, advice.rough_fix()), (decision, decision));
        let actual = long.features()[feature].decided_at().unwrap();
        assert!((20 + more).abs_diff(actual) <= actual / 4, "{more} more, decided at {actual}");
    }
}

#[test]
fn equal_scores_earn_no_hits() {
    for (score, percentile) in [(0.0, 100.0), (0.1, 33.0), (-f64::MAX, 80.0)] {
        let equal = |trial: &Trial| Scores::new(vec![score; 7], vec![score; trial.shadows().len()]);
        let outcome = finish(&mut start(7, Settings::builder().percentile(percentile)), equal);
        assert!(outcome.features().iter().all(|feature| feature.hits() == 0));
    }
}

#[test]
fn history_and_details_stay_with_their_features_after_a_rejection() {
    let score = |feature: u32, trial: usize| match feature {
        0 => -(trial as f64),
        1 => [0.0, 50.0][trial % 2],
        _ => 100.0 + trial as f64,
    };
    let outcome = finish(&mut start(3, Settings::builder().trials(12).percentile(90.0)), |trial| {
        let real: Vec<f64> = trial.features().iter().map(|&feature| score(feature, trial.index())).collect();
        let details = [2.0, -4.0].map(|factor| real.iter().map(|score| score * factor).collect());
        Scores::new(real, vec![3.0, 20.0, 1.0, 4.0, 2.0]).with_details(details.to_vec())
    });
    assert_eq!(letters(&outcome), "RTA");
    for ((feature, found), (trials, hits, middle)) in
        (0..).zip(outcome.features()).zip([(6, 0, -2.5), (12, 6, 25.0), (12, 12, 105.5)])
    {
        assert_eq!(found.history(), Vec::from_iter((0..trials).map(|trial| score(feature, trial))));
        assert_eq!((found.hits(), found.median_score()), (hits, Some(middle)));
        assert!(
            (found.details()[0] - 2.0 * middle).abs() + (found.details()[1] + 4.0 * middle).abs() < 1e-12
        );
    }
    let shadows = outcome.shadows()[11];
    assert_eq!([shadows.min(), shadows.median(), shadows.max()], [1.0, 3.0, 20.0]);
    assert!((shadows.mean() - 6.0).abs() + (shadows.threshold() - 13.6).abs() < 1e-12);
}

#[test]
fn the_strict_rule_allows_four_misses_in_100_trials() {
    let outcome = run_script(4, Settings::builder().strict(true), |feature, trial| {
        [true, trial >= 4, trial >= 4 && trial != 50, false][feature]
    });
    assert_eq!(letters(&outcome), "AARR");
    let found =
        outcome.features().iter().map(|feature| (feature.trials(), feature.adjusted_p_value().unwrap()));
    assert_eq!(Vec::from_iter(found), [(100, 1.0 / 101.0), (100, 5.0 / 101.0), (51, 6.0 / 52.0), (5, 1.0)]);
    assert_eq!(run_script(1, Settings::builder(), |_, _| true).features()[0].adjusted_p_value(), None);
}

#[test]
fn the_strict_rule_needs_enough_trials_to_reach_alpha() {
    for (alpha, needed) in [(0.05, 19), (0.01, 99), (0.03, 33), (0.001, 999), (0.5, 1)] {
        let settings = Settings::builder().strict(true).alpha(alpha);
        assert_eq!(letters(&run_script(1, settings.clone().trials(needed), |_, _| true)), "A");
        if needed > 1 {
            let trials = needed - 1;
            assert_eq!(
                settings.trials(trials).build(),
                Err(SettingsError::TooFewTrials { trials, alpha, needed })
            );
        }
    }
}

#[test]
fn bad_settings_are_refused_by_name() {
    let new = Settings::builder;
    for (settings, words) in [
        (new().trials(0), "trials is 0"),
        (new().trials(usize::MAX), "from 1 to 100,000"),
        (new().alpha(0.0), "alpha is 0"),
        (new().alpha(0.6), "alpha is 0.6"),
        (new().alpha(f64::NAN), "alpha is NaN"),
        (new().percentile(0.0), "percentile is 0"),
        (new().percentile(101.0), "percentile is 101"),
        (new().min_shadows(usize::MAX), "min_shadows"),
        (new().patience(0), "patience"),
        (new().strict(true).percentile(99.0), "strict cannot be combined with percentile"),
        (new().strict(true).rough_fix(true), "rough_fix"),
        (new().strict(true).patience(5), "patience"),
        (new().strict(true).alpha(1e-320), "needs at least"),
    ] {
        let message = settings.build().unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}
