use shadowsel_resample::{Design, DesignError, Fold};

use crate::{assert_uniform, labels, plain, tally};

fn tested_by(labels: &[u32], fold: &Fold) -> Vec<usize> {
    let mut all = [fold.train(), fold.test()].concat();
    all.sort_unstable();
    assert!(
        fold.train().is_sorted() && fold.test().is_sorted() && all.into_iter().eq(0..labels.len() as u32)
    );
    tally(fold.test().iter().map(|&row| labels[row as usize])).into_values().collect()
}

#[test]
fn folds_and_splits_are_stratified_by_class_and_stratum() {
    let (classes, strata) = (labels(100, |row| u32::from(row >= 80)), labels(100, |row| row % 2));
    let cells = labels(100, |row| classes[row as usize] * 2 + row % 2);
    let design = plain(100).with_classes(&classes).unwrap().with_strata(&strata).unwrap();
    for seed in 0..20 {
        let folds = design.folds(5, seed).unwrap();
        assert_eq!(tally(folds.iter().flat_map(Fold::test)).len(), 100);
        folds.iter().for_each(|fold| assert_eq!(tested_by(&cells, fold), [8, 8, 2, 2]));
        assert_eq!(tested_by(&cells, &design.split(0.3, seed)), [12, 12, 3, 3]);
    }
}

#[test]
fn no_unit_is_on_both_sides() {
    let groups = labels(60, |row| row % 12);
    let grouped = plain(60).with_groups(&groups).unwrap().with_classes(&labels(60, |row| row % 7)).unwrap();
    for (design, units) in [(grouped, groups), (plain(60).with_blocks(5).unwrap(), labels(60, |row| row / 5))]
    {
        for fold in design.folds(4, 1).unwrap().iter().chain([&design.split(0.25, 1)]) {
            assert_eq!(tested_by(&units, fold), [5, 5, 5]);
        }
        assert_eq!(design.subset(&design.half(1)).units(), 6);
    }
}

#[test]
fn both_sides_get_a_unit_at_any_share() {
    for share in [f64::NAN, -1.0, 0.0, 0.01, 0.99, 1.0, f64::INFINITY] {
        let fold = plain(2).split(share, 0);
        assert_eq!((fold.train().len(), fold.test().len()), (1, 1));
    }
    assert_eq!(plain(1).split(0.5, 0).train(), [0]);
}

#[test]
fn every_half_is_equally_likely() {
    assert_uniform(20, |seed| plain(6).half(seed));
    let lone_strata = plain(6).with_strata(&labels(6, |row| row)).unwrap();
    assert_uniform(20, |seed| lone_strata.half(seed));
}

#[test]
fn impossible_folds_are_refused() {
    for folds in [0, 1, 4] {
        let error = plain(9).with_blocks(3).unwrap().folds(folds, 0).unwrap_err();
        assert_eq!(error, DesignError::FoldCount { folds, units: 3 });
    }
}

#[test]
fn folds_by_time_test_only_on_later_rows_and_split_no_period() {
    let times: Vec<u32> = (0..120).map(|row| row * 7 % 30).collect();
    let folds = Design::forward_folds_by(&times, 5);
    assert_eq!(folds.len(), 5);
    for (number, fold) in folds.iter().enumerate() {
        let of = |rows: &[u32]| Vec::from_iter(rows.iter().map(|&row| times[row as usize]));
        assert!(of(fold.train()).iter().max() < of(fold.test()).iter().min());
        assert_eq!((fold.train().len(), fold.test().len()), (20 * (number + 1), 20));
    }
}
