//! The kernel against Shapley values taken straight from their definition.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use shadowsel_core::Random;
use shadowsel_treeshap::{Ensemble, Explainer, ShapeError, SimdLevel, Split, Tree, TreeBuilder};

/// The last feature is never split on.
const FEATURES: usize = 7;

fn random_tree(random: &mut Random, outputs: usize) -> Tree {
    let mut tree = TreeBuilder::new(outputs);
    let mut waiting = std::collections::VecDeque::from([(1000.0, 0)]);
    let mut next = 1;
    while let Some((cover, depth)) = waiting.pop_front() {
        if depth == 8 || random.below(4) == 0 {
            tree.leaf(cover, &(0..outputs).map(|_| random.unit() - 0.5).collect::<Vec<_>>());
            continue;
        }
        let (feature, children) = (random.below(FEATURES - 1) as u32, [next, next + 1]);
        let split = match random.below(3) {
            0 => Split::among(feature, (0..5).filter(|_| random.below(2) == 0).collect(), children),
            _ => Split::at_most(feature, random.below(8) as f64 / 2.0, children),
        };
        tree.split(cover, split.with_gaps_left(random.below(2) == 0).with_zero_as_gap(random.below(5) == 0));
        let share = if random.below(10) == 0 { 0.0 } else { random.unit() };
        waiting.extend([(cover * share, depth + 1), (cover * (1.0 - share), depth + 1)]);
        next += 2;
    }
    tree.build().unwrap()
}

fn random_case(seed: u64, outputs: usize, rows: usize) -> (Ensemble, Vec<f64>) {
    let random = &mut Random::new(seed);
    let mut model = Ensemble::new(FEATURES, vec![0.25; outputs]).unwrap();
    model.push(random_tree(random, outputs), 0).unwrap();
    model.push(random_tree(random, outputs), 0).unwrap();
    model.push(random_tree(random, 1), outputs - 1).unwrap();
    let cells = (0..rows * FEATURES).map(|_| [0.0, 1.0, 2.0, 3.0, 4.0, f64::NAN][random.below(6)]).collect();
    (model, cells)
}

/// A tree's mean value when only the features in the bit set `known` are.
fn expectation(tree: &Tree, node: usize, row: &[f64], known: usize, output: usize) -> f64 {
    let Some(split) = tree.split(node) else { return tree.values(node)[output] };
    let below = |child| expectation(tree, child, row, known, output);
    if known >> split.feature() & 1 == 1 {
        return below(split.child(row[split.feature()]));
    }
    let [left, right] = split.children();
    let share = if tree.cover(node) > 0.0 { tree.cover(left) / tree.cover(node) } else { 0.5 };
    share * below(left) + (1.0 - share) * below(right)
}

fn brute_force(model: &Ensemble, row: &[f64]) -> Vec<f64> {
    let factorial = |n: usize| (1..=n).product::<usize>() as f64;
    let mut phi = vec![0.0; FEATURES * model.outputs()];
    for (index, tree) in model.trees().iter().enumerate() {
        for output in 0..tree.outputs() {
            let worth: Vec<f64> =
                (0..1 << FEATURES).map(|known| expectation(tree, 0, row, known, output)).collect();
            for feature in 0..FEATURES {
                for known in (0..1usize << FEATURES).filter(|known| known >> feature & 1 == 0) {
                    let size = known.count_ones() as usize;
                    let weight = factorial(size) * factorial(FEATURES - 1 - size) / factorial(FEATURES);
                    phi[feature * model.outputs() + model.first_output(index) + output] +=
                        weight * (worth[known | 1 << feature] - worth[known]);
                }
            }
        }
    }
    phi
}

fn worst_gap(found: impl IntoIterator<Item = f64>, expected: &[f64]) -> f64 {
    let gaps: Vec<f64> = found.into_iter().zip(expected).map(|(a, b)| (a - b).abs()).collect();
    assert!(gaps.len() == expected.len() && gaps.iter().all(|gap| gap.is_finite()));
    gaps.into_iter().fold(0.0, f64::max)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn equals_brute_force(seed: u64, outputs in 1..4usize) {
        let (model, cells) = random_case(seed, outputs, 5);
        let expected: Vec<f64> = cells.chunks(FEATURES).flat_map(|row| brute_force(&model, row)).collect();
        let double = Explainer::<f64>::new(&model).shap_values(&cells).unwrap();
        prop_assert!(worst_gap(double, &expected) < 1e-13);
        let single = Explainer::<f32>::new(&model).shap_values(&cells).unwrap();
        prop_assert!(worst_gap(single.into_iter().map(f64::from), &expected) < 1e-6);
    }

    #[test]
    fn adds_up_and_gives_unused_features_zero(seed: u64, outputs in 1..4usize, rows in 1..150usize) {
        let (model, cells) = random_case(seed, outputs, rows);
        let explainer = Explainer::<f64>::new(&model);
        let values = explainer.shap_values(&cells).unwrap();
        for (row, phi) in cells.chunks(FEATURES).zip(values.chunks(FEATURES * outputs)) {
            let sums = (0..outputs).map(|k| explainer.expected_value()[k] + phi[k..].iter().step_by(outputs).sum::<f64>());
            prop_assert!(worst_gap(sums, &model.predict(|feature| row[feature])) < 1e-13);
            prop_assert!(phi[(FEATURES - 1) * outputs..].iter().all(|&phi| phi == 0.0));
        }
    }

    #[test]
    fn every_simd_level_gives_the_portable_bits(seed: u64, outputs in 1..3usize) {
        let (model, cells) = random_case(seed, outputs, 70);
        let at = |level| {
            let single = Explainer::<f32>::new(&model).with_simd(level);
            let double = Explainer::<f64>::new(&model).with_simd(level);
            (single.shap_values(&cells), single.mean_abs(&cells), double.shap_values(&cells))
        };
        let levels = SimdLevel::available();
        let portable = at(levels[0]);
        for &level in &levels[1..] {
            prop_assert!(at(level) == portable, "{}", level.name());
        }
    }

    #[test]
    fn summaries_equal_sums_of_the_rows_values(seed: u64, rows in 1..150usize) {
        let (model, cells) = random_case(seed, 1, rows);
        let explainer = Explainer::<f64>::new(&model);
        let values = explainer.shap_values(&cells).unwrap();
        let total = |term: &dyn Fn(usize, f64) -> f64| -> Vec<f64> {
            (0..FEATURES).map(|j| (0..rows).map(|row| term(row, values[row * FEATURES + j])).sum()).collect()
        };
        prop_assert!(worst_gap(explainer.mean_abs(&cells).unwrap(), &total(&|_, phi| phi.abs() / rows as f64)) < 1e-13);
        let cell = |row: usize, feature: usize| cells[row * FEATURES + feature];
        let odd_rows = explainer.sum_signed(rows, cell, |_, row| row % 2 == 1, |row, _| row as f64);
        prop_assert!(worst_gap(odd_rows, &total(&|row, phi| phi * (row * (row % 2)) as f64)) < 1e-9);
    }
}

/// A tree that is 1 if all of `features` exceed 0, each with chance `r`, and otherwise 0.
fn chain(features: u32, r: f64) -> Ensemble {
    let mut tree = TreeBuilder::new(1);
    let mut cover = 1.0;
    for feature in 0..features {
        tree.split(cover, Split::at_most(feature, 0.0, [2 * feature + 1, 2 * feature + 2]));
        tree.leaf(cover * (1.0 - r), &[0.0]);
        cover *= r;
    }
    tree.leaf(cover, &[1.0]);
    let mut model = Ensemble::new(features as usize, vec![0.0]).unwrap();
    model.push(tree.build().unwrap(), 0).unwrap();
    model
}

#[test]
fn a_chain_of_200_features_shares_its_output_evenly() {
    // The features are interchangeable, so each gets a 200th of the output less its mean.
    for r in [0.5, 0.99] {
        let share = (1.0 - f64::powi(r, 200)) / 200.0;
        let values = Explainer::<f64>::new(&chain(200, r)).shap_values(&[1.0; 200]).unwrap();
        assert!(worst_gap(values, &[share; 200]) < 1e-13);
    }
}

fn stump(feature: u32, threshold: f64, values: [f64; 2]) -> Ensemble {
    let mut tree = TreeBuilder::new(1);
    tree.split(2.0, Split::at_most(feature, threshold, [1, 2]));
    values.iter().for_each(|&value| tree.leaf(1.0, &[value]));
    let mut model = Ensemble::new(feature as usize + 1, vec![0.0]).unwrap();
    model.push(tree.build().unwrap(), 0).unwrap();
    model
}

#[test]
fn rows_are_routed_in_their_own_precision() {
    let explainer = Explainer::<f32>::new(&stump(0, 0.1, [-1.0, 1.0]));
    assert_eq!(explainer.shap_values(&[0.1f64, 0.1f64.next_up()]).unwrap(), [-1.0, 1.0]);
    assert_eq!(explainer.shap_values(&[0.1f32.next_down(), 0.1f32]).unwrap(), [-1.0, 1.0]);
}

#[test]
fn single_precision_copes_with_a_large_offset_and_column_70000() {
    let explainer = Explainer::<f32>::new(&stump(70_000, 0.5, [1e12, 1e12 + 2.0]));
    assert_eq!(explainer.shap_values(&vec![1.0; 70_001]).unwrap()[70_000], 1.0);
}

#[test]
fn a_lone_leaf_only_moves_the_expected_value() {
    let mut tree = TreeBuilder::new(1);
    tree.leaf(0.0, &[3.0]);
    let mut model = Ensemble::new(2, vec![1.0]).unwrap();
    model.push(tree.build().unwrap(), 0).unwrap();
    let explainer = Explainer::<f64>::new(&model);
    assert_eq!(explainer.expected_value(), [4.0]);
    assert_eq!(explainer.shap_values(&[1.0, 2.0]).unwrap(), [0.0, 0.0]);
    assert_eq!(explainer.shap_values(&[1.0]), Err(ShapeError::Cells { cells: 1, features: 2 }));
}
