//! The metrics on fitted and imported models, with matrices of their own values.

use ndarray::{Array2, Array3, ArrayView2, array};
use shadowsel_core::Random;
use shadowsel_forest::{Boosting, Forest, Learner};
use shadowsel_importance::*;
use shadowsel_treeshap::Explainer;

const ROWS: usize = 200;

fn metrics_of_rows() -> [Box<dyn ValueMetric>; 3] {
    [Box::new(MeanAbsShap), Box::new(OobShap), Box::new(Permutation::default())]
}

/// Values far from any code, some missing. The target follows column 1; `classes` of 0 is regression.
fn table(seed: u64, classes: u32) -> (Array2<f64>, Target) {
    let random = &mut Random::new(seed);
    let x = Array2::from_shape_fn((ROWS, 3), |(row, column)| match column {
        2 if row % 5 == 0 => f64::NAN,
        _ => -1000.0 * random.unit(),
    });
    let signal = x.column(1).into_iter().map(|value| value / -1000.0);
    let target = match classes {
        0 => Target::numbers(signal.collect()),
        _ => Target::classes(signal.map(|value| (value * f64::from(classes)) as u32).collect()),
    };
    (x, target.unwrap())
}

/// One split of the only feature, between 0 and 1.
fn stump(left: &[f64], right: &[f64]) -> shadowsel_import::Model {
    let mut tree = TreeBuilder::new(left.len());
    tree.split(2.0, Split::at_most(0, 0.5, [1, 2]).with_missing_left(true));
    tree.leaf(1.0, left);
    tree.leaf(1.0, right);
    let mut ensemble = Ensemble::new(1, vec![0.0; left.len()]).unwrap();
    ensemble.push(tree.build().unwrap(), 0).unwrap();
    shadowsel_import::Model::new(ensemble)
}

#[track_caller]
fn check_close(found: &Importance, expected: &Importance) {
    let all = |scores: &Importance| [scores.scores(), &scores.by_class().concat()].concat();
    let (found, expected) = (all(found), all(expected));
    assert_eq!(found.len(), expected.len());
    assert!(found.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-5), "{found:?} is not {expected:?}");
}

#[test]
fn a_fitted_model_scores_as_its_own_values_and_predictions_do() {
    let learners: [&dyn Learner; 2] =
        [&Forest::random().with_trees(10), &Boosting::default().with_rounds(10)];
    for (learner, classes) in learners.into_iter().flat_map(|learner| [0, 2, 3].map(|k| (learner, k))) {
        let ((x, y), (new_x, new_y)) = (table(1, classes), table(2, classes));
        let model = shadowsel_forest::Model::builder().fit(learner, x.view(), &y).unwrap();
        let weights = Vec::from_iter((0..ROWS).map(|row| (row % 4) as f64));
        let design = Design::new(ROWS).unwrap().with_blocks(10).unwrap();
        let rows = ValueRows::new(new_x.view(), &new_y).unwrap();
        let rows = rows.with_weights(&weights).unwrap().with_design(&design).unwrap();

        let values = Explainer::<f64>::new(model.ensemble()).shap_values(new_x.as_slice().unwrap()).unwrap();
        let values = Array3::from_shape_vec((ROWS, 3, y.outputs()), values).unwrap();
        let predict = |x: ArrayView2<f64>| model.predict(x).unwrap();
        let cases: [(&dyn ValueMetric, _); 5] = [
            (&Gain, Ok(Gain::of_trees(model.ensemble()))),
            (&SplitCount, Ok(SplitCount::of_trees(model.ensemble()))),
            (&MeanAbsShap, MeanAbsShap::of_values(values.view(), &weights)),
            (&OobShap, OobShap::of_values(values.view(), &new_y, &weights)),
            (
                &Permutation::default(),
                permutation_importance(predict, new_x.view(), &new_y, Some(&weights), &design, 4),
            ),
        ];
        for (metric, expected) in cases {
            check_close(&metric.of_model(&model, &rows, 4).unwrap(), &expected.unwrap());
        }
        for metric in metrics_of_rows() {
            let found = metric.of_model(&model, &rows, 4).unwrap();
            assert!(found.scores()[1] > found.scores()[0].max(found.scores()[2]), "{found:?}");
        }
    }
}

#[test]
fn an_imported_model_reads_the_matrix_in_its_own_way() {
    let y = Target::classes(vec![0, 1, 0, 1, 1, 0]).unwrap();
    let score = |metric: &dyn ValueMetric, model: &shadowsel_import::Model, [first, second]: [f64; 2]| {
        let x = array![[first], [second], [first], [second], [second], [first]];
        metric.of_model(&model.with_link(Link::Identity), &ValueRows::new(x.view(), &y).unwrap(), 1)
    };
    let plain = stump(&[0.0], &[1.0]);
    let with_levels =
        |levels: [&str; 2]| plain.clone().with_levels(0, levels.map(String::from).into()).unwrap();
    for metric in metrics_of_rows() {
        let expected = score(&*metric, &plain, [0.0, 1.0]).unwrap();
        assert!(expected.scores()[0] > 0.0);
        check_close(&score(&*metric, &with_levels(["30", "20"]), [30.0, 20.0]).unwrap(), &expected);
        check_close(
            &score(&*metric, &plain.clone().with_missing_marker(99.0), [99.0, 1.0]).unwrap(),
            &expected,
        );
        check_close(&score(&*metric, &stump(&[7.0, 0.0], &[0.0, 1.0]), [0.0, 1.0]).unwrap(), &expected);
        let ambiguous = score(&*metric, &with_levels(["1", "1.0"]), [0.0, 1.0]);
        assert!(matches!(ambiguous, Err(ImportanceError::Column { column: 0, .. })), "{ambiguous:?}");
    }
}

#[test]
fn permutation_needs_the_link_of_an_imported_model() {
    let x = Array2::from_shape_fn((ROWS, 1), |(row, _)| (row % 2) as f64);
    let y = Target::classes((0..ROWS as u32).map(|row| row % 2).collect()).unwrap();
    let rows = ValueRows::new(x.view(), &y).unwrap();
    let score = |model: &dyn ValueModel| Permutation::default().of_model(model, &rows, 0);
    // All three models give chances of 1/4 and 3/4.
    let log_odds = stump(&[-3f64.ln()], &[3f64.ln()]);
    let logarithms = stump(&[0.25f64.ln()], &[0.75f64.ln()]);
    let expected = score(&stump(&[0.25], &[0.75]).with_link(Link::Identity)).unwrap();
    assert_eq!(score(&log_odds), Err(ImportanceError::UnknownLink));
    check_close(&score(&log_odds.with_link(Link::Logit)).unwrap(), &expected);
    check_close(&score(&logarithms.with_link(Link::Log)).unwrap(), &expected);
}

#[test]
fn rows_must_fit_the_model_and_each_other() {
    let (x, y) = table(1, 3);
    let rows = ValueRows::new(x.view(), &y).unwrap();
    let one_column = ValueRows::new(x.slice(ndarray::s![.., ..1]), &y).unwrap();
    for metric in metrics_of_rows() {
        let refusal = |rows| metric.of_model(&stump(&[0.0], &[1.0]), rows, 0).unwrap_err().to_string();
        assert!(refusal(&rows).contains("features is 1, but should be 3"));
        assert!(refusal(&one_column).contains("outputs is 1, but should be 3"));
    }
    assert!(ValueRows::new(x.t(), &y).is_err());
    assert!(ValueRows::new(Array2::zeros((0, 3)).view(), &y.take(&[])).is_err());
    assert!(rows.clone().with_weights(&[f64::NAN; ROWS]).is_err());
    assert!(rows.with_design(&Design::new(1).unwrap()).is_err());
}

#[test]
fn trees_that_read_values_are_not_scored_on_codes() {
    let (codes, y) = (Codes::ordered(vec![0, 1, 0, 1]), Target::classes(vec![0, 1, 0, 1]).unwrap());
    let (columns, design) = ([&codes], Design::new(4).unwrap());
    let rows = ScoredRows::all(Training::new(&columns, &y, None).unwrap(), &design).unwrap();
    let x = array![[0.0], [1.0], [0.0], [1.0]];
    let own = shadowsel_forest::Model::builder().fit(&Forest::single_tree(), x.view(), &y).unwrap();
    let imported = shadowsel_import::Model::from_bytes(&stump(&[0.0], &[1.0]).to_bytes()).unwrap();

    for ensemble in [own.ensemble(), imported.ensemble()] {
        let fitted = Fitted::new(ensemble.clone());
        for metric in [&MeanAbsShap as &dyn Metric, &OobShap, &Permutation::default()] {
            assert_eq!(metric.importance(&fitted, &rows, 0), Err(ImportanceError::ReadsValues));
        }
        // Counting splits compares no threshold with anything.
        assert_eq!(SplitCount.importance(&fitted, &rows, 0).unwrap().scores(), [1.0]);
        let declared = fitted.reading_codes();
        assert_eq!(declared.ensemble(), ensemble);
        assert_eq!(MeanAbsShap.importance(&declared, &rows, 0).unwrap().scores(), [0.5]);
    }
}
