//! Each metric against a slow calculation from its definition.

use ndarray::{Array2, Array3, ArrayView2, Axis, concatenate};
use shadowsel_core::{Random, RowSet, Tree, derive_seed};
use shadowsel_importance::*;
use shadowsel_treeshap::Explainer;

const ROWS: usize = 700;
const COLUMNS: usize = 5;
const TREES: usize = 6;
/// In place of a count of classes.
const NUMBERS: usize = 0;

struct Case {
    codes: Vec<Codes>,
    target: Target,
    weights: Vec<f64>,
    ensemble: Ensemble,
    bags: Vec<RowSet>,
    design: Design,
}

/// A full tree of depth 5 that repeats features, with missing values and sets of levels.
fn random_tree(random: &mut Random, outputs: usize) -> Tree {
    let mut tree = TreeBuilder::new(outputs);
    for node in 0..31 {
        let (feature, children) = (random.below(COLUMNS - 1) as u32, [2 * node + 1, 2 * node + 2]);
        let split = match random.below(4) {
            0 => Split::among(feature, vec![1, 4, 5], children),
            _ => Split::at_most(feature, random.below(6) as f64, children),
        };
        tree.split(1.0, split.with_missing_left(random.below(2) == 0).with_gain(f64::from(feature)));
    }
    (0..32).for_each(|_| {
        tree.leaf(random.unit(), &Vec::from_iter((0..outputs).map(|_| random.unit() / TREES as f64)))
    });
    tree.build().unwrap()
}

impl Case {
    fn new(classes: usize) -> Self {
        let random = &mut Random::new(classes as u64);
        let target = match classes {
            NUMBERS => Target::numbers((0..ROWS).map(|_| random.unit()).collect()).unwrap(),
            _ => Target::classes((0..ROWS).map(|_| random.below(classes) as u32).collect()).unwrap(),
        };
        let mut ensemble = Ensemble::new(COLUMNS, vec![0.0; target.outputs()]).unwrap();
        (0..TREES).for_each(|_| ensemble.push(random_tree(random, target.outputs()), 0).unwrap());
        Self {
            codes: (0..COLUMNS)
                .map(|_| Codes::ordered((0..ROWS).map(|_| random.below(7) as u8).collect()))
                .collect(),
            weights: (0..ROWS).map(|_| random.unit()).collect(),
            bags: (0..TREES)
                .map(|_| RowSet::new(&Vec::from_iter((0..ROWS as u32).filter(|_| random.below(2) == 0))))
                .collect(),
            design: Design::new(ROWS).unwrap(),
            target,
            ensemble,
        }
    }

    fn score(&self, metric: impl Metric, fitted: &Fitted) -> Importance {
        let columns: Vec<&Codes> = self.codes.iter().collect();
        let data = Training::new(&columns, &self.target, Some(&self.weights)).unwrap();
        metric.importance(fitted, &ScoredRows::all(data, &self.design).unwrap(), 9).unwrap()
    }

    fn mean(&self, counts: impl Fn(usize) -> bool, value: impl Fn(usize) -> f64) -> f64 {
        let rows = || (0..ROWS).filter(|&row| counts(row));
        rows().map(|row| self.weights[row] * value(row)).sum::<f64>()
            / rows().map(|row| self.weights[row]).sum::<f64>()
    }

    /// The rise in one row's squared error when it takes `column` from its donor.
    fn rise(
        &self,
        predict: impl Fn(&dyn Fn(usize) -> f64) -> Vec<f64>,
        row: usize,
        donor: u32,
        column: usize,
    ) -> f64 {
        let error = |source: usize| -> f64 {
            let predictions =
                predict(&|feature| self.codes[feature].value(if feature == column { source } else { row }));
            predictions.iter().enumerate().map(|(k, p)| (p - self.target.value(row, k)).powi(2)).sum()
        };
        error(donor as usize) - error(row)
    }

    fn matrix(&self) -> Array2<f64> {
        Array2::from_shape_fn((ROWS, COLUMNS), |(row, column)| self.codes[column].value(row))
    }

    /// One tree's values, by row, feature and output.
    fn shap(&self, tree: usize) -> Vec<f64> {
        let mut alone = Ensemble::new(COLUMNS, self.ensemble.base().to_vec()).unwrap();
        alone.push(self.ensemble.trees()[tree].clone(), 0).unwrap();
        let cells: Vec<f64> =
            (0..ROWS * COLUMNS).map(|cell| self.codes[cell % COLUMNS].value(cell / COLUMNS)).collect();
        Explainer::<f64>::new(&alone).shap_values(&cells).unwrap()
    }
}

#[track_caller]
fn check(found: &[f64], tolerance: f64, expected: impl Fn(usize) -> f64) {
    assert_eq!(found.len(), COLUMNS);
    for (column, found) in found.iter().enumerate() {
        assert!(
            (found - expected(column)).abs() < tolerance,
            "column {column}: {found} is not {}",
            expected(column)
        );
    }
}

#[test]
fn out_of_bag_permutation_equals_predicting_every_row_again() {
    for case in [Case::new(2), Case::new(4)] {
        let fitted = Fitted::new(case.ensemble.clone()).with_bags(case.bags.clone());
        let rises = |column| -> Vec<f64> {
            let of_tree = |(index, tree): (usize, &Tree)| {
                let donors = case.design.shuffle(derive_seed(9, index as u64));
                let predict = |cell: &dyn Fn(usize) -> f64| {
                    tree.values(tree.leaf_from(0, cell)).iter().map(|v| v * TREES as f64).collect()
                };
                case.mean(
                    |row| !case.bags[index].contains(row),
                    |row| case.rise(predict, row, donors[row], column),
                )
            };
            case.ensemble.trees().iter().enumerate().map(of_tree).collect()
        };
        let mean = |values: &[f64]| values.iter().sum::<f64>() / TREES as f64;
        check(case.score(Permutation::default(), &fitted).scores(), 1e-12, |column| mean(&rises(column)));
        check(case.score(Permutation::standardised(), &fitted).scores(), 1e-8, |column| {
            let (rises, centre) = (rises(column), mean(&rises(column)));
            let variance = mean(&Vec::from_iter(rises.iter().map(|rise| (rise - centre).powi(2))));
            if variance == 0.0 { 0.0 } else { centre / (variance / TREES as f64).sqrt() }
        });
    }
}

#[test]
fn held_out_permutation_equals_predicting_every_row_again() {
    for case in [Case::new(2), Case::new(4)] {
        let (fitted, donors) = (Fitted::new(case.ensemble.clone()).with_logits(), case.design.shuffle(9));
        let rise = |column| {
            case.mean(|_| true, |row| case.rise(|cell| fitted.predict(cell), row, donors[row], column))
        };
        check(case.score(Permutation::default(), &fitted).scores(), 1e-12, rise);
    }
}

#[test]
fn shap_metrics_equal_sums_of_each_trees_values() {
    let case = Case::new(3);
    let fitted = Fitted::new(case.ensemble.clone()).with_bags(case.bags.clone());
    let values: Vec<Vec<f64>> = (0..TREES).map(|tree| case.shap(tree)).collect();
    let phi = |tree: usize, row: usize, column: usize, class: usize| {
        values[tree][(row * COLUMNS + column) * 3 + class]
    };

    let mean_abs = |column, class| {
        case.mean(|_| true, |row| (0..TREES).map(|tree| phi(tree, row, column, class)).sum::<f64>().abs())
    };
    let found = case.score(MeanAbsShap, &fitted);
    check(&found.by_class()[1], 1e-7, |column| mean_abs(column, 1));
    check(found.scores(), 1e-7, |column| (0..3).map(|class| mean_abs(column, class) / 3.0).sum());

    let agreement = |column, class| {
        let centre = case.mean(|_| true, |row| case.target.value(row, class));
        let of_row = |row: usize| {
            let unseen = Vec::from_iter((0..TREES).filter(|&tree| !case.bags[tree].contains(row)));
            let phi: f64 = unseen
                .iter()
                .map(|&tree| phi(tree, row, column, class) * TREES as f64 / unseen.len() as f64)
                .sum();
            phi * (case.target.value(row, class) - centre)
        };
        case.mean(|_| true, of_row)
    };
    check(case.score(OobShap, &fitted).scores(), 1e-7, |column| {
        (0..3).map(|class| agreement(column, class)).sum()
    });
}

#[test]
fn gain_and_split_count_add_up_the_splits() {
    let case = Case::new(2);
    let fitted = Fitted::new(case.ensemble.clone());
    let counts = case.score(SplitCount, &fitted).scores().to_vec();
    assert_eq!((counts.iter().sum::<f64>(), counts[COLUMNS - 1]), (31.0 * TREES as f64, 0.0));
    // Every split's gain is its feature's number.
    let total: f64 = counts.iter().zip(0..).map(|(count, gain)| count * f64::from(gain)).sum();
    check(case.score(Gain, &fitted).scores(), 1e-12, |column| counts[column] * column as f64 / total);
}

#[track_caller]
fn check_same(found: &Importance, tolerance: f64, expected: &Importance) {
    check(found.scores(), tolerance, |column| expected.scores()[column]);
    assert_eq!(found.by_class().len(), expected.by_class().len());
    for (found, expected) in found.by_class().iter().zip(expected.by_class()) {
        check(found, tolerance, |column| expected[column]);
    }
}

#[test]
fn given_shap_values_score_as_their_trees_do() {
    for case in [NUMBERS, 2, 3].map(Case::new) {
        let fitted = Fitted::new(case.ensemble.clone());
        let values = Explainer::<f64>::new(&case.ensemble).shap_values(case.matrix().as_slice().unwrap());
        let values = Array3::from_shape_vec((ROWS, COLUMNS, case.target.outputs()), values.unwrap()).unwrap();
        let mut forms = vec![values.clone()];
        if case.target.class_count() == Some(2) {
            forms.push(concatenate![Axis(2), &values * f64::NAN, values]);
        }
        for values in forms {
            let found = MeanAbsShap::of_values(values.view(), &case.weights).unwrap();
            check_same(&found, 1e-7, &case.score(MeanAbsShap, &fitted));
            let found = OobShap::of_values(values.view(), &case.target, &case.weights).unwrap();
            check_same(&found, 1e-7, &case.score(OobShap, &fitted));
        }
    }
}

#[test]
fn given_shap_values_must_fit_their_weights_and_target() {
    let (values, target) = (Array3::zeros((2, 1, 2)), Target::numbers(vec![0.0, 1.0]).unwrap());
    let shape = |what, found, expected| Err(ImportanceError::Shape { what, found, expected });
    assert_eq!(MeanAbsShap::of_values(values.view(), &[1.0]), shape("weights", 1, 2));
    let negative = MeanAbsShap::of_values(values.view(), &[1.0, -1.0]);
    assert_eq!(negative, Err(ImportanceError::Weight { row: 1, weight: -1.0 }));
    let no_outputs = MeanAbsShap::of_values(Array3::zeros((2, 1, 0)).view(), &[1.0; 2]);
    assert_eq!(no_outputs, shape("outputs in the SHAP values", 0, 1));
    let two_numbers = OobShap::of_values(values.view(), &target, &[1.0; 2]);
    assert_eq!(two_numbers, shape("outputs in the SHAP values", 2, 1));
    let too_few_rows = OobShap::of_values(values.view(), &target.take(&[0]), &[1.0; 2]);
    assert_eq!(too_few_rows, shape("rows in the target", 1, 2));
}

#[test]
fn permutation_by_predictions_scores_as_the_trees_do() {
    for case in [NUMBERS, 2, 3].map(Case::new) {
        let (fitted, x) = (Fitted::new(case.ensemble.clone()), case.matrix());
        let predict = |x: ArrayView2<f64>| {
            let cells = x.outer_iter().flat_map(|row| fitted.predict(|column| row[column])).collect();
            Array2::from_shape_vec((x.nrows(), case.target.outputs()), cells).unwrap()
        };
        let (target, weights) = (&case.target, Some(case.weights.as_slice()));
        let plain = permutation_importance(predict, x.view(), target, weights, &case.design, 9).unwrap();
        check_same(&plain, 1e-12, &case.score(Permutation::default(), &fitted));

        for gives_both_classes in [false, target.class_count() == Some(2)] {
            let predict = |x: ArrayView2<f64>| match predict(x) {
                second if gives_both_classes => Ok(concatenate![Axis(1), 1.0 - &second, second]),
                predictions => Ok::<_, ImportanceError>(predictions),
            };
            let stacked = try_permutation_importance(predict, x.view(), target, weights, &case.design, 9);
            assert_eq!(stacked.unwrap(), plain);
        }
    }
}

#[test]
fn shuffled_copies_are_stacked_up_to_a_bound() {
    // 20 copies of these 100,000 cells fit in a call.
    let random = &mut Random::new(1);
    let x = Array2::from_shape_simple_fn((2000, 50), || random.unit());
    let (y, design) = (Target::numbers(x.column(45).to_vec()).unwrap(), Design::new(2000).unwrap());
    let sum = |x: ArrayView2<f64>| x.sum_axis(Axis(1)).insert_axis(Axis(1));
    let mut copies = Vec::new();
    let predict = |stack: ArrayView2<f64>| {
        assert_eq!(stack == x, copies.is_empty());
        copies.push(stack.nrows() / x.nrows());
        Ok::<_, ImportanceError>(sum(stack))
    };
    let stacked = try_permutation_importance(predict, x.view(), &y, None, &design, 3);
    assert_eq!(stacked, permutation_importance(sum, x.view(), &y, None, &design, 3));
    assert_eq!(copies, [1, 20, 20, 10]);
}

#[test]
fn a_failed_or_misshapen_prediction_ends_the_permutation() {
    let case = Case::new(3);
    let failure = |answer: fn() -> Result<Array2<f64>, Box<dyn std::error::Error>>| {
        let (x, target) = (case.matrix(), &case.target);
        let result = try_permutation_importance(|_| answer(), x.view(), target, None, &case.design, 0);
        result.unwrap_err().to_string()
    };
    assert_eq!(failure(|| Err("interrupted".into())), "interrupted");
    assert!(failure(|| Ok(Array2::zeros((ROWS, 2)))).contains("predicted outputs is 2"));
    assert!(failure(|| Ok(Array2::zeros((ROWS, 3)))).contains("predicted rows is 700, but should be 3500"));
}
