use shadowsel_sampling::{SamplingError, ks_test};

use crate::reference;

#[derive(Debug, serde::Deserialize)]
struct Case {
    m: u64,
    n: u64,
    shift: f64,
    levels: u64,
    statistic: f64,
    p_value: f64,
}

#[test]
fn agrees_with_scipy_from_one_value_to_a_million_with_and_without_ties() {
    let cases: Vec<Case> = reference("ks");
    assert_eq!(cases.len(), 26);
    for case in cases {
        let sample = |size: u64, step: u64, shift: f64| {
            Vec::from_iter(
                (0..size).map(|i| (i * i % 1_000_003 * step % 1_000_003 % case.levels) as f64 + shift),
            )
        };
        let ours = ks_test(&sample(case.m, 7919, 0.0), &sample(case.n, 104_729, case.shift)).unwrap();
        assert!((ours.statistic() - case.statistic).abs() < 1e-12, "{ours:?} for {case:?}");
        let tolerance = if case.m * case.n <= 100_000_000 { 1e-9 } else { 5e-3 };
        assert!((ours.p_value() / case.p_value - 1.0).abs() < tolerance, "{ours:?} for {case:?}");
    }
}

#[test]
fn equal_distributions_have_no_distance() {
    let values = [f64::NEG_INFINITY, -0.0, 1.0, f64::INFINITY];
    for copies in [1, 250_000] {
        let result =
            ks_test(&values.repeat(copies), &values.map(|value| value + 0.0).repeat(copies + 1)).unwrap();
        assert_eq!((result.statistic(), result.p_value()), (0.0, 1.0));
    }
}

#[test]
fn empty_samples_and_gaps_are_refused() {
    assert!(matches!(ks_test(&[], &[1.0]), Err(SamplingError::Count { given: 0, .. })));
    assert_eq!(
        ks_test(&[1.0], &[1.0, f64::NAN]),
        Err(SamplingError::NotANumber { sample: "second", index: 1 })
    );
}
