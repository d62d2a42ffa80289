//! The kernel against Shapley values taken straight from their definition.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use shadowsel_core::Random;
use shadowsel_treeshap::{Ensemble, ExplainError, Explainer, Interactions, Interventional, Scale};
use shadowsel_treeshap::{ShapeError, SimdLevel, Split, Tree, TreeBuilder};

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
        tree.split(
            cover,
            split.with_missing_left(random.below(2) == 0).with_zero_as_missing(random.below(5) == 0),
        );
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

/// Each output when only the features in a bit set are known, for every such set.
type Worths = Vec<Vec<f64>>;

fn worths_by_covers(model: &Ensemble, row: &[f64]) -> Worths {
    let worth = |known| {
        let mut outputs = model.base().to_vec();
        for (index, tree) in model.trees().iter().enumerate() {
            for output in 0..tree.outputs() {
                outputs[model.first_output(index) + output] += expectation(tree, 0, row, known, output);
            }
        }
        outputs
    };
    (0..1 << FEATURES).map(worth).collect()
}

fn worths_against(model: &Ensemble, row: &[f64], background: &[f64]) -> Worths {
    let worth = |known: usize| {
        let mut outputs = vec![0.0; model.outputs()];
        for other in background.chunks(FEATURES) {
            let mixed = model
                .predict(|feature| if known >> feature & 1 == 1 { row[feature] } else { other[feature] });
            outputs
                .iter_mut()
                .zip(mixed)
                .for_each(|(sum, it)| *sum += it * FEATURES as f64 / background.len() as f64);
        }
        outputs
    };
    (0..1 << FEATURES).map(worth).collect()
}

/// Shapley's value of one feature, or Grabisch and Roubens's interaction index of two, given as a bit set.
fn shapley_index(worths: &Worths, players: usize, output: usize) -> f64 {
    let factorial = |n: u32| (1..=n).product::<u32>() as f64;
    let others = FEATURES as u32 - players.count_ones();
    let term = |set: usize| {
        let (known, absent) = ((set & !players).count_ones(), (players & !set).count_ones());
        let weight = factorial(known) * factorial(others - known) / factorial(others + 1);
        weight * worths[set][output] * if absent % 2 == 0 { 1.0 } else { -1.0 }
    };
    (0..1 << FEATURES).map(term).sum()
}

fn shapley_values(worths: &Worths) -> Vec<f64> {
    let of_feature = |feature: usize| {
        (0..worths[0].len()).map(move |output| shapley_index(worths, 1_usize << feature, output))
    };
    (0..FEATURES).flat_map(of_feature).collect()
}

fn interaction_values(worths: &Worths) -> Vec<f64> {
    let half = |a: usize, b: usize, output| shapley_index(worths, 1 << a | 1 << b, output) / 2.0;
    let entry = |a: usize, b: usize, output| match a == b {
        false => half(a, b, output),
        true => {
            let shared = (0..FEATURES).filter(|&other| other != a).map(|other| half(a, other, output));
            shapley_index(worths, 1 << a, output) - shared.sum::<f64>()
        }
    };
    let outputs = worths[0].len();
    (0..FEATURES * FEATURES * outputs)
        .map(|at| entry(at / outputs / FEATURES, at / outputs % FEATURES, at % outputs))
        .collect()
}

fn brute_force(model: &Ensemble, row: &[f64]) -> Vec<f64> {
    shapley_values(&worths_by_covers(model, row))
}

fn worst_gap(found: impl IntoIterator<Item = f64>, expected: &[f64]) -> f64 {
    let missing_values: Vec<f64> = found.into_iter().zip(expected).map(|(a, b)| (a - b).abs()).collect();
    assert!(missing_values.len() == expected.len() && missing_values.iter().all(|gap| gap.is_finite()));
    missing_values.into_iter().fold(0.0, f64::max)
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
    fn interactions_equal_brute_force(seed: u64, outputs in 1..4usize) {
        let (model, cells) = random_case(seed, outputs, 3);
        let of_row = |row| interaction_values(&worths_by_covers(&model, row));
        let expected: Vec<f64> = cells.chunks(FEATURES).flat_map(of_row).collect();
        prop_assert!(worst_gap(Interactions::path_dependent(&model).values(&cells).unwrap(), &expected) < 1e-13);
    }

    #[test]
    fn values_and_interactions_against_a_background_equal_brute_force(seed: u64, outputs in 1..4usize, rows in 1..80usize) {
        let (model, cells) = random_case(seed, outputs, 2 + rows);
        let (cells, background) = cells.split_at(2 * FEATURES);
        let worths = Vec::from_iter(cells.chunks(FEATURES).map(|row| worths_against(&model, row, background)));
        let explainer = Interventional::new(&model, background, Scale::Raw).unwrap();
        prop_assert!(worst_gap(explainer.expected_value(0.0).unwrap(), &worths[0][0]) < 1e-13);
        let expected = Vec::from_iter(worths.iter().flat_map(shapley_values));
        prop_assert!(worst_gap(explainer.shap_values(cells, &[]).unwrap(), &expected) < 1e-13);
        let expected = Vec::from_iter(worths.iter().flat_map(interaction_values));
        let found = Interactions::interventional(&model, background).unwrap().values(cells).unwrap();
        prop_assert!(worst_gap(found, &expected) < 1e-13);
    }

    #[test]
    fn other_scales_rescale_the_values_against_each_background_row(seed: u64, label in 0..2u8) {
        let ((model, cells), y) = (random_case(seed, 1, 7), f64::from(label));
        let (row, background) = cells.split_at(FEATURES);
        let chance = |margin: f64| 1.0 / (1.0 + (-margin).exp());
        let scales: [(Scale, &dyn Fn(f64) -> f64); 3] = [
            (Scale::Probability, &chance),
            (Scale::LogLoss, &|margin| -chance(margin * (2.0 * y - 1.0)).ln()),
            (Scale::SquaredError, &|margin| (margin - y).powi(2)),
        ];
        for (scale, link) in scales {
            let mut expected = [0.0; FEATURES];
            for other in background.chunks(FEATURES) {
                let [own, others] = [row, other].map(|row| model.predict(|feature| row[feature])[0]);
                let slope = if own == others { 0.0 } else { (link(own) - link(others)) / (own - others) };
                let values = shapley_values(&worths_against(&model, row, other));
                expected.iter_mut().zip(values).for_each(|(sum, value)| *sum += slope * value / 6.0);
            }
            let found = Interventional::new(&model, background, scale).unwrap().shap_values(row, &[y]).unwrap();
            prop_assert!(worst_gap(found, &expected) < 1e-11, "{scale:?}");
        }
    }

    #[test]
    fn values_of_a_softmax_add_up_to_it(seed: u64) {
        let (model, cells) = random_case(seed, 3, 30);
        let (cells, background) = cells.split_at(20 * FEATURES);
        let labels = Vec::from_iter((0..20).map(|row| f64::from(row % 3)));
        for scale in [Scale::Probability, Scale::LogLoss] {
            let explainer = Interventional::new(&model, background, scale).unwrap();
            let (values, outputs) = (explainer.shap_values(cells, &labels).unwrap(), explainer.outputs());
            for ((row, phi), &label) in cells.chunks(FEATURES).zip(values.chunks(FEATURES * outputs)).zip(&labels) {
                let mut expected = model.predict(|feature| row[feature]);
                shadowsel_core::Link::Logit.invert(&mut expected);
                let expected = if scale == Scale::LogLoss { vec![-expected[label as usize].ln()] } else { expected };
                let base = explainer.expected_value(label).unwrap();
                let sums = (0..outputs).map(|k| base[k] + phi[k..].iter().step_by(outputs).sum::<f64>());
                prop_assert!(worst_gap(sums, &expected) < 1e-13);
                prop_assert!(worst_gap(explainer.predict(row, &[label]).unwrap(), &expected) < 1e-13);
            }
        }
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

#[test]
fn threads_batches_and_simd_levels_change_no_bit_of_any_mode() {
    let (model, cells) = random_case(3, 2, 2500);
    let (background, last) = (&cells[..90 * FEATURES], &cells[2499 * FEATURES..]);
    let at = |threads: usize, level: SimdLevel| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut all = Vec::new();
            for scale in [Scale::Raw, Scale::Probability] {
                let explainer = Interventional::new(&model, background, scale).unwrap().with_simd(level);
                all.extend(explainer.shap_values(&cells, &[]).unwrap());
                assert!(all.ends_with(&explainer.shap_values(last, &[]).unwrap()));
            }
            for pairs in [
                Interactions::path_dependent(&model),
                Interactions::interventional(&model, background).unwrap(),
            ] {
                let pairs = pairs.with_simd(level);
                all.extend(pairs.values(&cells).unwrap());
                assert!(all.ends_with(&pairs.values(last).unwrap()));
                all.extend(pairs.mean_abs(&cells).unwrap().into_iter().flat_map(|pair| pair.sizes));
            }
            all
        })
    };
    let (levels, mut threads) = (SimdLevel::available(), 2..);
    let expected = at(1, levels[0]);
    assert!(expected.iter().filter(|&&value| value != 0.0).count() > expected.len() / 2);
    levels
        .into_iter()
        .for_each(|level| assert!(at(threads.next().unwrap(), level) == expected, "{}", level.name()));
}

#[test]
fn the_mean_size_of_each_pair_is_that_of_the_rows_values() {
    let (model, cells) = random_case(3, 2, 1100);
    let pairs = Interactions::path_dependent(&model);
    let (mut found, mut expected) = ([0.0; FEATURES * FEATURES * 2], [0.0; FEATURES * FEATURES * 2]);
    for (at, value) in pairs.values(&cells).unwrap().into_iter().enumerate() {
        expected[at % found.len()] += value.abs() / 1100.0;
    }
    for pair in pairs.mean_abs(&cells).unwrap() {
        let [a, b] = pair.features;
        for at in [a * FEATURES + b, b * FEATURES + a] {
            found[2 * at..][..2].copy_from_slice(&pair.sizes);
        }
    }
    assert!(worst_gap(found, &expected) < 1e-13);
}

#[test]
fn a_chain_of_200_features_shares_its_output_evenly_against_a_background() {
    let explainer = Interventional::new(&chain(200, 0.5), &[0.0; 200], Scale::Raw).unwrap();
    assert!(worst_gap(explainer.shap_values(&[1.0; 200], &[]).unwrap(), &[1.0 / 200.0; 200]) < 1e-13);
}

#[test]
fn bad_backgrounds_labels_and_sizes_are_refused() {
    let model = stump(0, 0.5, [0.0, 1.0]);
    assert_eq!(Interventional::new::<f64>(&model, &[], Scale::Raw).unwrap_err(), ExplainError::NoBackground);
    let loss = Interventional::new(&model, &[0.0], Scale::LogLoss).unwrap();
    assert!(loss.shap_values(&[1.0, 0.0], &[1.0]).unwrap_err().to_string().contains("1 for 2 rows"));
    assert!(loss.shap_values(&[1.0, 0.0], &[1.0, 2.0]).unwrap_err().to_string().starts_with("row 1"));

    let wide = Interactions::path_dependent(&stump(9_999_999, 0.5, [0.0, 1.0]));
    let row = vec![1.0_f32; 10_000_000];
    assert!(wide.values(&row).unwrap_err().to_string().contains("mean size of each pair"));
    assert!((wide.mean_abs(&row).unwrap()[0].sizes[0] - 0.5).abs() < 1e-13);
}
