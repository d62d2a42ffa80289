//! Trees against a brute-force search, and the promises of each learner.

use ndarray::{Array2, ArrayView2};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use shadowsel_forest::{Bins, Boosting, Column, FitError, Forest, Labels, Learner, Model, Random, Target};

struct Case {
    x: Array2<f64>,
    target: Target,
    weights: Vec<f64>,
}

/// `classes` of 0 is regression. Columns have few enough values for binning to lose nothing.
fn random_case(
    seed: u64,
    rows: usize,
    columns: usize,
    classes: usize,
    missing: bool,
    weighted: bool,
) -> Case {
    let mut random = Random::new(seed);
    let x = Array2::from_shape_fn((rows, columns), |(_, column)| match random.below(6) {
        0 if missing => f64::NAN,
        _ => random.below(2 + column * 7 % 50) as f64,
    });
    let target = match classes {
        0 => Target::numbers((0..rows).map(|_| 1e6 + random.unit()).collect()),
        _ => Target::classes((0..rows).map(|_| random.below(classes) as u32).collect()),
    };
    let weights = (0..rows).map(|_| if weighted { 0.1 + random.unit() } else { 1.0 }).collect();
    Case { x, target: target.unwrap(), weights }
}

impl Case {
    /// The weighted sum of squares about the mean: for classes, Gini impurity times the weight.
    fn impurity(&self, rows: &[usize]) -> f64 {
        let weight: f64 = rows.iter().map(|&row| self.weights[row]).sum();
        let of_output = |output| {
            let y = |row: usize| self.target.value(row, output);
            let mean = rows.iter().map(|&row| self.weights[row] * y(row)).sum::<f64>() / weight;
            rows.iter().map(|&row| self.weights[row] * (y(row) - mean).powi(2)).sum::<f64>()
        };
        let mirror = if self.target.class_count() == Some(2) { 2.0 } else { 1.0 };
        mirror * (0..self.target.outputs()).map(of_output).sum::<f64>()
    }

    fn gain(&self, rows: &[usize], min_leaf: usize, goes_left: impl Fn(usize) -> bool) -> Option<f64> {
        let (left, right): (Vec<usize>, Vec<usize>) = rows.iter().partition(|&&row| goes_left(row));
        (left.len().min(right.len()) >= min_leaf)
            .then(|| self.impurity(rows) - self.impurity(&left) - self.impurity(&right))
    }

    fn best_gain(&self, rows: &[usize], min_leaf: usize) -> Option<f64> {
        let mut gains = Vec::new();
        for column in self.x.columns() {
            for (threshold, missing_go_left) in
                (0..52).flat_map(|code| [(f64::from(code), false), (f64::from(code), true)])
            {
                gains.extend(self.gain(rows, min_leaf, |row| {
                    column[row] <= threshold || (column[row].is_nan() && missing_go_left)
                }));
            }
        }
        gains.into_iter().reduce(f64::max)
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn every_split_is_the_best_there_is(
        seed: u64, rows in 5..130usize, columns in 1..36usize, classes in prop::sample::select(vec![0usize, 2, 3, 5]),
        missing: bool, weighted: bool, min_leaf in 1..6usize,
    ) {
        let case = random_case(seed, rows, columns, classes, missing, weighted);
        let builder = if weighted { Model::builder().weights(case.weights.clone()) } else { Model::builder() };
        let learner = Forest::single_tree().with_min_leaf(min_leaf);
        let model = builder.seed(seed).fit(&learner, case.x.view(), &case.target).unwrap();
        let tree = &model.ensemble().trees()[0];

        let mut waiting = vec![(0, Vec::from_iter(0..rows))];
        while let Some((node, rows)) = waiting.pop() {
            let weight: f64 = rows.iter().map(|&row| case.weights[row]).sum();
            prop_assert!((tree.cover(node) - weight).abs() < 1e-5 * weight);
            let best = case.best_gain(&rows, min_leaf).filter(|_| case.impurity(&rows) > 1e-12);
            let Some(split) = tree.split(node) else {
                prop_assert_eq!(best, None);
                let mean = rows.iter().map(|&row| case.weights[row] * case.target.value(row, 0)).sum::<f64>() / weight;
                prop_assert!((tree.values(node)[0] - mean).abs() < 1e-5);
                continue;
            };
            let goes_left = |row: usize| split.goes_left(case.x[[row, split.feature()]]);
            let gain = case.gain(&rows, min_leaf, goes_left).unwrap();
            prop_assert!((gain - best.unwrap()).abs() < 1e-4 && (gain - split.gain()).abs() < 1e-4);
            let (left, right) = rows.iter().partition(|&&row| goes_left(row));
            waiting.extend(split.children().into_iter().zip([left, right]));
        }
    }
}

fn learners() -> [Box<dyn Learner>; 4] {
    [
        Box::new(Forest::random()),
        Box::new(Forest::extra_trees()),
        Box::new(Forest::single_tree()),
        Box::new(Boosting::default()),
    ]
}

fn worst_error(model: &Model, x: ArrayView2<f64>, target: &Target) -> f64 {
    let predictions = model.predict(x).unwrap();
    predictions
        .indexed_iter()
        .map(|((row, output), p)| (p - target.value(row, output)).abs())
        .fold(0.0, f64::max)
}

#[test]
fn one_seed_gives_one_model_on_any_threads() {
    let case = random_case(1, 300, 40, 3, true, true);
    for learner in learners() {
        let fit = |threads, seed| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let builder = Model::builder().seed(seed).weights(case.weights.clone()).categorical([3]);
            pool.install(|| builder.fit(&*learner, case.x.view(), &case.target).unwrap().ensemble().clone())
        };
        assert!(fit(1, 7) == fit(3, 7));
    }
}

#[test]
fn every_learner_learns_from_levels_and_from_missing_values() {
    let mut random = Random::new(2);
    let x = Array2::from_shape_fn((900, 2), |(row, column)| match column {
        0 => random.below(30) as f64 * 10.0,
        _ => [f64::NAN, f64::NEG_INFINITY, 1.0][row % 3],
    });
    let class = |row: usize| if x[[row, 1]].is_nan() { 2 } else { (x[[row, 0]] as u32 / 10) % 2 };
    let target = Target::classes((0..900).map(class).collect()).unwrap();
    for learner in learners() {
        let model = Model::builder().categorical([0]).fit(&*learner, x.view(), &target).unwrap();
        assert!(worst_error(&model, x.view(), &target) < 0.3);
    }
}

#[test]
fn copies_of_a_column_are_split_on_equally_often() {
    let x = Array2::from_shape_fn((100, 40), |(row, _)| row as f64);
    let target = Target::classes((0..100).map(|row| row / 50).collect()).unwrap();
    let model =
        Model::builder().fit(&Forest::random().with_trees(8000).with_mtry(20), x.view(), &target).unwrap();
    let mut roots = [0; 40];
    model.ensemble().trees().iter().for_each(|tree| roots[tree.split(0).unwrap().feature()] += 1);
    // 200 are expected, with a standard deviation of 14.
    assert!(roots.iter().all(|count| (145..255).contains(count)), "{roots:?}");
}

#[test]
fn a_node_draws_on_past_columns_that_cannot_split_it() {
    let x = Array2::from_shape_fn((64, 64), |(row, column)| f64::from(row == column));
    let target = Target::numbers((0..64).map(f64::from).collect()).unwrap();
    let model = Model::builder().fit(&Forest::single_tree().with_mtry(1), x.view(), &target).unwrap();
    assert_eq!(model.ensemble().trees()[0].leaves(), 64);
}

#[test]
fn rows_of_weight_zero_teach_nothing() {
    let x = Array2::from_shape_fn((100, 1), |(row, _)| row as f64);
    let target =
        Target::numbers((0..100).map(|row| if row < 50 { 3.0 } else { f64::from(row) }).collect()).unwrap();
    let weights: Vec<f64> = (0..100).map(|row| f64::from(row < 50)).collect();
    for learner in learners() {
        let model = Model::builder().weights(weights.clone()).fit(&*learner, x.view(), &target).unwrap();
        assert!(model.predict(x.view()).unwrap().iter().all(|y| (y - 3.0).abs() < 1e-9));
    }
}

#[test]
fn bad_input_is_refused_by_name() {
    let (x, y) = (Array2::from_elem((3, 1), 0.5), Target::classes(vec![0, 1, 0]).unwrap());
    let refusal = |result: Result<Model, FitError>| result.unwrap_err().to_string();
    assert!(
        refusal(Model::builder().fit(&Forest::random().with_trees(0), x.view(), &y)).contains("trees is 0")
    );
    assert!(
        refusal(Model::builder().categorical([0]).fit(&Forest::random(), x.view(), &y))
            .contains("row 0 holds 0.5")
    );
    assert!(
        refusal(Model::builder().weights(vec![1.0, -1.0, 1.0]).fit(&Forest::random(), x.view(), &y))
            .contains("row 1")
    );
    assert!(refusal(Model::builder().fit(&Forest::random(), x.t(), &y)).contains("has 1 rows"));
}

fn codes(values: impl IntoIterator<Item = f64>) -> Vec<u8> {
    Bins::fit_encode(&Column::Numbers(values.into_iter().collect())).1.cells().to_vec()
}

#[test]
fn bins_depend_on_ranks_alone() {
    for rows in [40, 200, 3000, 20_000] {
        let mut random = Random::new(rows);
        let ranks: Vec<f64> = (0..rows).map(|_| random.below(10_000) as f64).collect();
        let expected = codes(ranks.clone());
        assert!(ranks.iter().zip(&expected).all(|(a, code)| (*a < ranks[0]) >= (*code < expected[0])));
        for rescale in [|x| x * 1e-12, |x| x * 1e12, |x| x + 1.7e9] as [fn(f64) -> f64; 3] {
            assert_eq!(codes(ranks.iter().map(|&rank| rescale(rank))), expected);
        }
    }
}

#[test]
fn rare_values_and_infinities_get_bins_of_their_own() {
    assert_eq!(codes([f64::INFINITY, 0.0, -0.0, f64::NAN, f64::NEG_INFINITY]), [3, 2, 2, 0, 1]);
    let rare = codes((0..100_000).map(|row| [1.0, 2.0].get(row).copied().unwrap_or(0.0)));
    assert_eq!(rare[..3], [2, 3, 1]);
    let mostly_zero = codes((0..10_000).map(|row| f64::from(row.min(500) % 500)));
    assert!(mostly_zero[499] > 40);
}

#[test]
fn the_rarest_levels_share_a_code() {
    let names = (0..300).chain(0..254).map(|level| Some(format!("level {level}")));
    let (bins, codes) = Bins::fit_encode(&Column::Categories(Labels::new(names)));
    assert_eq!(bins.level(codes.cells()[253]), Some("level 253"));
    assert!(codes.cells()[254..300].iter().all(|&code| code == 255));
}
