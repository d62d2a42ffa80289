//! The search over random cuts, against trying each of them on each row.

use fearless_simd::dispatch;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use shadowsel_core::Random;

use super::{BatchCodes, NO_SPLIT, RandomCuts, Search};
use crate::cut::Side;
use crate::lanes::{LANES, Lanes};
use crate::node::{Channel, ClassRun, Node, NodeRows};
use crate::simd_tests::levels;

struct Row {
    codes: Lanes,
    class: usize,
    weight: i32,
    residual: i32,
    draws: i32,
}

/// Rows sorted by class. Lanes hold from 1 to 255 codes; with `missing`, the last has no value at all.
fn random_rows(seed: u64, rows: usize, classes: usize, heaviest: usize, missing: bool) -> Vec<Row> {
    let random = &mut Random::new(seed);
    let row = |row: usize| Row {
        codes: std::array::from_fn(|lane| match random.below(5) {
            draw if missing && (draw == 0 || lane == LANES - 1) => 0,
            _ => (1 + lane % 3 + random.below([1, 2, 9, 63, 255][lane % 5])).min(255) as u8,
        }),
        class: row * classes / rows,
        weight: 1 + random.below(heaviest) as i32,
        residual: random.below(2001) as i32 - 1000,
        draws: 1 + random.below(3) as i32,
    };
    (0..rows).map(row).collect()
}

/// The thresholds that a lane should try: 0, and the cuts at their fractions of its range.
fn thresholds(rows: &[Row], lane: usize, cuts: RandomCuts) -> Vec<u8> {
    let present = || rows.iter().map(|row| row.codes[lane]).filter(|&code| code > 0);
    let (Some(lowest), Some(highest)) = (present().min(), present().max()) else { return vec![0] };
    let space = 65_536 / cuts.count;
    let at = |cut: usize| {
        let in_256ths = (usize::from(cuts.offset) * space / 65_536 + cut * space) / 256;
        lowest + (usize::from(highest - lowest) * in_256ths / 256) as u8
    };
    std::iter::once(0).chain((0..cuts.count).map(at)).collect()
}

/// The score from its definition, unless a side is too small.
fn score(rows: &[Row], node: &Node, goes_left: impl Fn(&Row) -> bool) -> Option<f64> {
    let sides = |amount: &dyn Fn(&Row) -> i32| {
        let side = |is_left| rows.iter().filter(|row| goes_left(row) == is_left).map(amount).sum::<i32>();
        [true, false].map(|is_left| f64::from(side(is_left)))
    };
    let [w_left, w_right] = sides(&|row| row.weight);
    let sizes = if node.draws.is_some() { sides(&|row| row.draws) } else { [w_left, w_right] };
    let term = |[left, right]: [f64; 2]| {
        (left - w_left * (left + right) / (w_left + w_right)).powi(2) / (w_left * w_right)
    };
    let of_class = |class| term(sides(&|row| if row.class == class { row.weight } else { 0 }));
    sizes.iter().all(|&size| size >= f64::from(node.min_leaf)).then(|| match node.rows.classes.len() {
        1 => term(sides(&|row| row.residual)),
        2 => of_class(1),
        classes => (0..classes).map(of_class).sum(),
    })
}

fn class_runs(rows: &[Row]) -> Vec<ClassRun> {
    let run = |run: &[Row]| ClassRun {
        class: run[0].class as u32,
        start: rows.partition_point(|row| row.class < run[0].class) as u32,
        len: run.len() as u32,
        weight: run.iter().map(|row| row.weight).sum(),
    };
    rows.chunk_by(|a, b| a.class == b.class).map(run).collect()
}

fn check(rows: &[Row], has_missing: bool, has_draws: bool, min_leaf: i32, cuts: RandomCuts) {
    let column = |amount: fn(&Row) -> i32| Vec::from_iter(rows.iter().map(amount));
    let (weights, residuals, draws) =
        (column(|row| row.weight), column(|row| row.residual), column(|row| row.draws));
    let channel =
        |amounts, fits_bytes| Channel { start: 0, amounts, total: amounts.iter().sum(), fits_bytes };
    let (numbers, runs) = (Vec::from_iter(0..rows.len() as u32), class_runs(rows));
    let node = Node {
        rows: NodeRows {
            numbers: &numbers,
            weights: &weights,
            classes: &runs,
            total_weight: weights.iter().sum(),
        },
        weights_fit_bytes: weights.iter().all(|&weight| weight <= 255),
        residuals: (runs.len() == 1).then(|| channel(&residuals, false)),
        draws: has_draws.then(|| channel(&draws, true)),
        min_leaf,
        has_missing,
        score_unit: 1.0,
    };
    let codes = Vec::from_iter(rows.iter().map(|row| row.codes));
    let codes = BatchCodes { rows: &codes, lanes: LANES, highest: 255 };

    let mut search = Search::default();
    let found = Vec::from_iter(levels().into_iter().map(|level| {
        dispatch!(level, simd => {
            let best = search.best(simd, &node, codes, Some(cuts));
            let of_lane = |lane| (best.scores()[lane], best.threshold(lane), best.missing(lane));
            Vec::from_iter((0..LANES).map(of_lane))
        })
    }));
    assert!(found.iter().all(|at_level| *at_level == found[0]));

    for (lane, &(found_score, threshold, missing)) in found[0].iter().enumerate() {
        let score_of = |threshold: u8, missing: Side| {
            score(rows, &node, |row| match row.codes[lane] {
                0 => missing == Side::Left,
                code => code <= threshold,
            })
        };
        let tried = thresholds(rows, lane, cuts);
        let scores = tried
            .iter()
            .flat_map(|&threshold| [Side::Left, Side::Right].map(|side| score_of(threshold, side)));
        let Some(best) = scores.flatten().reduce(f64::max) else {
            assert_eq!(found_score, NO_SPLIT);
            continue;
        };
        let is_best = |score: f64| (score - best).abs() <= 1e-3 * best + 1e-9;
        assert!(is_best(found_score.into()), "lane {lane}: {found_score} is not {best}");
        assert!(tried.contains(&threshold) && score_of(threshold, missing).is_some_and(is_best));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    /// One class stands for regression.
    #[test]
    fn each_lane_gets_the_best_of_its_random_cuts(
        seed: u64, rows in 5..90usize, classes in 1..6usize,
        heaviest in prop::sample::select(vec![1usize, 255, 9000]),
        has_missing: bool, has_draws: bool, min_leaf in 1..8i32,
        count in prop_oneof![1..9usize, 9..=63usize], offset: u16,
    ) {
        let rows = random_rows(seed, rows, classes, heaviest, has_missing);
        check(&rows, has_missing, has_draws, min_leaf, RandomCuts { count, offset });
    }
}
