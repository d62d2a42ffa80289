//! What a trial draws: no mix of row structures hides a plain signal, and what has no say changes nothing.

use std::sync::{Arc, Mutex};

use shadowsel::forest::{Design, FitError, Fitted, Forest, Learner, Training};
use shadowsel::{BinnedColumn, Column, Data, DataBuilder, ImportanceChoice, Results, SampleChoice, Selector};

use crate::{Table, accepted, select};

const ROWS: usize = 4800;

fn by_row(rows: usize, value: impl Fn(usize) -> usize) -> Column {
    Column::Numbers((0..rows).map(|row| value(row) as f64).collect())
}

/// The forest's scores alone decide, so that nothing else can make up for a faulty trial.
fn by_forest() -> Selector {
    Selector::new().importance(ImportanceChoice::Shap).trees(12).trials(20)
}

#[derive(Debug, Clone, Copy)]
enum Units {
    Rows,
    Groups(usize),
    Blocks(usize),
}

#[test]
fn a_plain_signal_is_found_under_any_mix_of_structures() {
    use Units::{Blocks, Groups, Rows};
    let mut seed = 0;
    for units in [Rows, Groups(3), Groups(200), Blocks(4), Blocks(200)] {
        let size = if let Groups(size) | Blocks(size) = units { size } else { 1 };
        for units_a_stratum in [None, Some(2), Some(12)] {
            for (is_weighted, tree_rows) in
                [(false, None), (false, Some(120)), (true, None), (true, Some(120))]
            {
                seed += 1;
                let mut table = Table::new(ROWS, seed);
                let x = table.add_normal("x");
                table.add_noise(2);
                let y = table.around(0.1, |row| x[row]);
                let has_classes = table.random.below(2) == 0;
                let mut data = table.with_target(if has_classes {
                    y.iter().map(|&y| f64::from(y > 0.0)).collect()
                } else {
                    y
                });
                if let Some(count) = units_a_stratum {
                    data = data.strata("s", by_row(ROWS, |row| row / size / count));
                }
                if is_weighted {
                    // Whole pairs of rows have no weight, so every unit and stratum keeps some.
                    data =
                        data.weights("w", by_row(ROWS, |row| if size > 4 { row % 4 } else { row / 24 % 4 }));
                }
                data = match units {
                    Rows => data,
                    Groups(size) => data.groups("g", by_row(ROWS, |row| row / size)),
                    Blocks(size) => data.block(if is_weighted && size > 4 { size * 3 / 4 } else { size }),
                };
                let selector = by_forest().tree_rows(tree_rows).sample(tree_rows.map(SampleChoice::Count));
                let results = select(selector.seed(seed), data);
                let case = format!(
                    "{units:?}, {units_a_stratum:?} a stratum, weighted: {is_weighted}, {tree_rows:?} rows"
                );
                assert_eq!(accepted(&results).first(), Some(&"x"), "{case}");
            }
        }
    }
}

#[test]
fn a_column_that_is_constant_within_a_few_large_groups_is_found_by_small_trees() {
    let mut table = Table::new(ROWS, 0);
    let of_group = table.normals();
    let x = table.add("x", (0..ROWS).map(|row| of_group[row / 200]).collect());
    table.add_noise(2);
    let y = table.around(0.1, |row| x[row]);
    let data = table.with_target(y).groups("g", by_row(ROWS, |row| row / 200));
    assert_eq!(accepted(&select(by_forest().tree_rows(25).sample(SampleChoice::All), data)), ["x"]);
}

fn variations() -> [Selector; 4] {
    let brief = Selector::new().trees(10).trials(20);
    let sampled = by_forest().sample(SampleChoice::KMeans);
    [
        brief.clone().repeats(2).minimal(true),
        brief.strict(true),
        by_forest().tree_rows(20).sample(SampleChoice::Count(20)),
        sampled,
    ]
}

#[test]
fn rows_of_weight_zero_change_nothing() {
    for (seed, selector) in (0..).zip(variations()) {
        let mut table = Table::new(600, seed);
        let weights: Vec<f64> = (0..600).map(|_| table.random.below(8).saturating_sub(5) as f64).collect();
        // Where they have no weight, values are wild and there is a third class.
        let spoilt = |values: Vec<f64>| {
            values.iter().zip(&weights).map(|(x, &w)| if w > 0.0 { *x } else { 1e3 + x }).collect()
        };
        let x = table.normals();
        let y = table.around(0.2, |row| x[row]).iter().map(|&y| f64::from(y > 0.0)).collect();
        let [x, noise, y] = [x, table.normals(), y].map(|values| Column::Numbers(spoilt(values)));

        let results_on = |rows: &[u32]| {
            let data =
                Data::builder("y", y.take(rows)).weights("w", Column::Numbers(weights.clone()).take(rows));
            let features =
                [("x", &x), ("noise", &noise)].map(|(name, it)| data.binner().feature(name, &it.take(rows)));
            select(
                selector.clone(),
                data.features(features).groups("g", by_row(600, |row| row / 3).take(rows)),
            )
        };
        let counted: Vec<u32> = (0..600).filter(|&row| weights[row as usize] > 0.0).collect();
        assert_eq!(results_on(&Vec::from_iter(0..600)), results_on(&counted));
    }
}

#[test]
fn rows_of_weight_zero_keep_their_numbers() {
    let mut table = Table::new(100, 0);
    let x = table.add_normal("x");
    let data = table.with_target(x).weights("w", by_row(100, |row| row % 2)).build().unwrap();
    assert_eq!((data.rows(), data.design().rows(), data.counted_rows()), (100, 100, 50));
    assert_eq!(data.subset_rows(&Vec::from_iter(0..20)).unwrap().counted_rows(), 10);
}

#[test]
fn constant_columns_change_nothing() {
    for (seed, selector) in (0..).zip(variations()) {
        let mut table = Table::new(60, seed);
        let x = table.add_normal("x");
        table.add_noise(2);
        let y = table.around(0.2, |row| x[row]);
        let plain = select(selector.clone(), table.with_target(y.clone()));

        let constant = |index| BinnedColumn::new(format!("constant{index}"), &Column::Numbers(vec![1.0; 60]));
        let padded =
            Data::builder("y", Column::Numbers(y)).features((0..70).map(constant)).keep(["constant0"]);
        let padded =
            padded.features(table.columns.iter().map(|(name, column)| BinnedColumn::new(name, column)));
        let mut padded: Results = select(selector, padded);
        let added: Vec<_> = padded.features.drain(..69).collect();
        assert!(added.iter().all(
            |it| it.reason == Some(shadowsel::report::Reason::Constant) && it.median_importance.is_nan()
        ));
        padded.kept.clear();
        assert_eq!(padded, plain);
    }
}

/// Notes the second class's share of the weight that it is fitted on.
#[derive(Clone, Default)]
struct Shares(Arc<Mutex<Vec<f64>>>);

impl Learner for Shares {
    fn fit(&self, data: &Training, design: &Design, seed: u64) -> Result<Fitted, FitError> {
        let total =
            |of: &dyn Fn(usize) -> f64| (0..data.rows()).map(|row| data.weight(row) * of(row)).sum::<f64>();
        self.0.lock().unwrap().push(total(&|row| data.target().value(row, 0)) / total(&|_| 1.0));
        Forest::single_tree().fit(data, design, seed)
    }
}

#[test]
fn weights_that_balance_the_classes_are_not_compounded_with_a_balanced_draw() {
    let mut table = Table::new(20_000, 0);
    table.add_noise(1);
    let data =
        || -> DataBuilder { table.with_target((0..20_000).map(|row| f64::from(row % 20 == 0)).collect()) };
    // In the table, the rare class has 1 row in 20. Its weights make that 1 in 2, or 3 in 4.
    for (weight, expected) in [(1, 0.5), (19, 0.5), (57, 0.75)] {
        let shares = Shares::default();
        let weights = by_row(20_000, |row| if row % 20 == 0 { weight } else { 1 });
        select(
            Selector::new().custom_learner(shares.clone()).tree_rows(300).trials(1),
            data().weights("w", weights),
        );
        let found = shares.0.lock().unwrap()[0];
        assert!((found - expected).abs() < 1e-9, "{found} with weight {weight}");
    }
}
