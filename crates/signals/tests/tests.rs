//! The test of what a column adds holds its level, and the search names each cause.

use shadowsel_core::Random;
use shadowsel_signals::{Codes, Outcome, Rows, Study, StudyError, Variable};

fn normals(rows: usize, random: &mut Random) -> Vec<f64> {
    let mut normal =
        || (-2.0 * (1.0 - random.unit()).ln()).sqrt() * (std::f64::consts::TAU * random.unit()).cos();
    (0..rows).map(|_| normal()).collect()
}

fn variable(values: &[f64]) -> Variable {
    let code = |value: &f64| (128.0 + 25.0 * value).round().clamp(1.0, 255.0) as u8;
    Variable::new(&Codes::ordered(values.iter().map(code).collect()), f64::from)
}

fn sum(a: &[f64], factor: f64, b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a + factor * b).collect()
}

/// Of 100 tables, those in which a column that only follows the cause seems to add to it at 5%.
fn false_findings(rows: &Rows, noise: impl Fn(&mut Random) -> Vec<f64>, has_classes: bool) -> usize {
    let is_false = |&seed: &u64| {
        let random = &mut Random::new(seed);
        let cause = normals(400, random);
        let columns = [variable(&cause), variable(&sum(&cause, 0.5, &noise(random)))];
        let effect = Vec::from_iter(cause.iter().map(|&it| it.abs() + f64::from(it > 0.4)));
        let y = sum(&effect, 0.8, &noise(random));
        let outcome = if has_classes {
            Outcome::Class(y.iter().map(|&it| it > 1.2).collect())
        } else {
            Outcome::Numbers(y)
        };
        Study::new(&columns, vec![outcome], rows.clone()).unwrap().adds(1, &[0]) < 0.05
    };
    (0..100).filter(is_false).count()
}

#[test]
fn the_level_holds_under_each_structure_and_fails_if_that_is_ignored() {
    let labels = |size: u32| Vec::from_iter((0..400).map(|row| row / size));
    let shared = |size: usize| {
        move |random: &mut Random| {
            let effects = normals(400, random);
            sum(&Vec::from_iter((0..400).map(|row| effects[row / size])), 0.5, &normals(400, random))
        }
    };
    let series = |random: &mut Random| {
        let step = |last: &mut f64, fresh: f64| Some(std::mem::replace(last, 0.9 * *last + 0.44 * fresh));
        normals(400, random).into_iter().scan(0.0, step).collect()
    };
    let plain = Rows::new(400);
    for has_classes in [false, true] {
        assert!(false_findings(&plain, |random| normals(400, random), has_classes) <= 10);
        assert!(false_findings(&plain.clone().with_groups(labels(10)), shared(10), has_classes) <= 10);
        assert!(
            false_findings(&plain.clone().with_possible_groups(labels(10)), shared(10), has_classes) <= 10
        );
        assert!(false_findings(&plain.clone().with_times(&labels(1)), series, has_classes) <= 10);
    }
    assert!(false_findings(&plain.clone().with_strata(labels(2)), shared(2), false) <= 10);
    assert!(false_findings(&plain, shared(10), false) > 25);
    assert!(false_findings(&plain, series, false) > 25);
}

#[test]
fn a_curve_a_step_and_a_pair_are_named_among_their_near_copies() {
    let random = &mut Random::new(1);
    let causes = [(); 4].map(|()| normals(1500, random));
    let mut columns = Vec::from_iter(causes.iter().map(|it| variable(it)));
    columns.extend(causes.iter().map(|it| variable(&sum(it, 0.4, &normals(1500, random)))));
    columns.push(variable(&causes[0]));
    let [a, b, c, d] = &causes;
    let effect =
        Vec::from_iter((0..1500).map(|row| a[row].abs() + f64::from(b[row] > 0.3) + 0.6 * c[row] * d[row]));
    let y = sum(&effect, 0.7, &normals(1500, random));
    let study = Study::new(&columns, vec![Outcome::Numbers(y)], Rows::new(1500)).unwrap();
    let sets = |given: &[usize]| {
        let signals = study.signals((given, &[]), 0.001, &|| false).unwrap();
        let mut sets = Vec::from_iter(signals.into_iter().map(|it| [vec![it.lead], it.stand_ins].concat()));
        sets.sort();
        sets
    };
    assert_eq!(sets(&[]), [vec![0, 8], vec![1], vec![2], vec![3]]);
    assert_eq!(sets(&[0, 1]), [[2], [3]]);
    assert_eq!(study.signals((&[], &[]), 0.01, &|| true), None);
}

#[test]
fn parts_that_disagree_are_refused() {
    let columns = [variable(&[0.0, 1.0, 2.0])];
    let error =
        |values: &[f64], rows| Study::new(&columns, vec![Outcome::Numbers(values.to_vec())], rows).err();
    assert_eq!(error(&[0.0, 1.0], Rows::new(3)), Some(StudyError::Rows(3)));
    assert_eq!(error(&[0.0, 1.0, f64::NAN], Rows::new(3)), Some(StudyError::Values));
    assert_eq!(
        error(&[0.0, 1.0, 2.0], Rows::new(3).with_weights(&[1.0, 0.0, 1.0])),
        Some(StudyError::Values)
    );
}
