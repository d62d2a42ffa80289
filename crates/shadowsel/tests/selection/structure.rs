//! Rows that depend on each other fool a selection that takes them to be independent, and not one that is told of them.

use shadowsel::{Column, DataBuilder, Selector};

use crate::{Table, accepted, select};

const TABLES: u64 = 4;

/// `series` draws a column of structured noise. Only the column `x` is relevant.
#[track_caller]
fn check(
    rows: usize,
    slope: f64,
    series: fn(&mut Table) -> Vec<f64>,
    x: fn(&mut Table) -> Vec<f64>,
    declare: impl Fn(DataBuilder) -> DataBuilder,
) {
    let (mut fooled_plain, mut fooled_told) = (0, 0);
    for seed in 0..TABLES {
        let mut table = Table::new(rows, seed);
        let x = x(&mut table);
        let y: Vec<f64> = series(&mut table).iter().zip(&x).map(|(noise, x)| noise + slope * x).collect();
        table.add("x", x);
        for index in 0..10 {
            let noise = series(&mut table);
            table.add(&format!("noise{index}"), noise);
        }
        let selector = || Selector::new().trials(25).seed(seed);
        let told = select(selector(), declare(table.with_target(y.clone())));
        assert_eq!(accepted(&told).first(), Some(&"x"));
        fooled_told += accepted(&told).len() - 1;
        fooled_plain += accepted(&select(selector().independent(true), table.with_target(y))).len() - 1;
    }
    assert!(fooled_told <= 3 && fooled_plain >= 15, "{fooled_told} and {fooled_plain} noise columns of 40");
}

/// 30 subjects of 10, 20 and 30 rows in turn.
fn subject(row: usize) -> usize {
    row / 60 * 3 + usize::from(row % 60 >= 10) + usize::from(row % 60 >= 30)
}

#[test]
fn groups_of_unequal_size() {
    let per_subject = |table: &mut Table| {
        let values = table.normals();
        (0..600).map(|row| values[subject(row)]).collect()
    };
    let subjects = Column::Numbers((0..600).map(|row| subject(row) as f64).collect());
    check(600, 2.0, per_subject, per_subject, |data| data.groups("subject", subjects.clone()));
}

#[test]
fn batches() {
    let shifted = |table: &mut Table| table.around(1.0, |row| 2.0 * (row / 100) as f64);
    let batches = Column::Numbers((0..400).map(|row| f64::from(row / 100)).collect());
    check(400, 1.0, shifted, Table::normals, |data| data.strata("batch", batches.clone()));
}

#[test]
fn time_series() {
    let autoregressive = |table: &mut Table| {
        let mut series = table.normals();
        (1..series.len()).for_each(|step| series[step] += 0.9 * series[step - 1]);
        series
    };
    check(2000, 0.7, autoregressive, autoregressive, |data| data.block(100));
}

#[test]
fn batches_that_differ_in_class_balance_hide_nothing() {
    let mut table = Table::new(600, 1);
    let shift = |row: usize| 1.5 * (row / 200) as f64 - 1.5;
    let x = table.add_normal("x");
    for index in 0..10 {
        let noise = table.around(0.5, shift);
        table.add(&format!("noise{index}"), noise);
    }
    let y = table.around(1.0, |row| shift(row) + 0.7 * x[row]).iter().map(|&y| f64::from(y > 0.0)).collect();
    let data = table.with_target(y).strata("batch", Column::Numbers((0..600).map(shift).collect()));
    assert_eq!(accepted(&select(Selector::new().strict(true), data)), ["x"]);
}
