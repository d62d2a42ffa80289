use shadowsel_sampling::ndarray::{Array2, s};
use shadowsel_sampling::{IsolationForest, SamplingError};

use crate::{reference, reference_matrix, table_with_gaps};

fn scores(data: &Array2<f32>) -> Vec<f64> {
    IsolationForest::new().fit(data.view(), 0).unwrap().scores(data.view()).unwrap()
}

/// The trees differ, so both sides grow enough of them for the scores to settle.
#[test]
fn agrees_with_scikit_learn() {
    let data = reference_matrix("heavy");
    let ours = IsolationForest::new().trees(4000).fit(data.view(), 0).unwrap().scores(data.view()).unwrap();
    let theirs: Vec<f64> = reference("isolation_scores");
    let errors = Vec::from_iter(ours.iter().zip(theirs).map(|(ours, theirs)| (ours - theirs).abs()));
    let (mean, worst) = (errors.iter().sum::<f64>() / 300.0, errors.iter().copied().fold(0.0, f64::max));
    assert!(errors.len() == 300 && mean < 0.002 && worst < 0.01, "{mean} {worst}");
}

#[test]
fn an_outlier_stands_out_among_gaps_infinities_and_constant_columns() {
    let mut data = table_with_gaps(200, 60);
    data.slice_mut(s![.., 3..]).fill(7.0);
    data.column_mut(4).fill(f32::NAN);
    data[[5, 0]] = f32::NEG_INFINITY;
    data.slice_mut(s![17, ..3]).fill(f32::MAX);
    let scores = scores(&data);
    assert!((0..200).all(|row| scores[row] > 0.0 && (row == 17 || scores[row] < scores[17] - 0.1)));
}

#[test]
fn identical_rows_are_all_ordinary() {
    for rows in [1, 2, 300] {
        assert!(scores(&Array2::ones((rows, 2))).iter().all(|score| (score - 0.5).abs() < 1e-12));
    }
}

#[test]
fn bad_shapes_and_settings_are_refused() {
    let (data, forest) = (table_with_gaps(5, 2), IsolationForest::new());
    let what = |result: Result<_, _>| match result {
        Err(SamplingError::Count { what, given: 0 }) => what,
        _ => "accepted",
    };
    assert_eq!(what(forest.fit(data.slice(s![..0, ..]), 0)), "rows");
    assert_eq!(what(forest.fit(data.slice(s![.., ..0]), 0)), "columns");
    assert_eq!(what(forest.trees(0).fit(data.view(), 0)), "trees");
    assert_eq!(what(forest.tree_rows(0).fit(data.view(), 0)), "rows for a tree");
    let scores = forest.fit(data.view(), 0).unwrap().scores(data.t());
    assert_eq!(scores, Err(SamplingError::Columns { given: 5, expected: 2 }));
}
