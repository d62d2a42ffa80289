//! Each warning, and its nearest innocent case.

use crate::folder::Expect::{Omits, Says};
use crate::folder::check;
use crate::tables::{Table, signal, uniform};

/// Checks the warnings of a short run, on standard error and in the result.
#[track_caller]
fn warns(table: Table, flags: &str, expected: &[&str]) {
    let ran = check(table, &format!("--trials 12 --trees 2 {flags}"), &[]);
    let warnings = ran.results().warnings;
    assert_eq!(warnings.len(), expected.len(), "{warnings:?}");
    for (warning, expected) in warnings.iter().zip(expected) {
        assert!(warning.contains(expected), "{warning}");
        assert!(ran.err.contains(&format!("warning: {warning}\n")));
    }
}

#[test]
fn too_few_trials() {
    // Five features: 5/2⁷ is the first below 0.05.
    check(Table::plain(), "--trials 6", &[Says("at least 7 trials")]);
    check(Table::plain(), "--trials 7", &[Omits("warning")]);
}

#[test]
fn identifiers() {
    let with = |name, cell: fn(usize) -> usize| Table::plain().with(name, cell);
    warns(with("x", |row| 1000 + 3 * row), "", &["\"x\" looks like an ID"]);
    warns(with("x", |row| row * 37 % 200), "", &["\"x\" looks like an ID"]);
    warns(with("user_id", |row| row * 7919 % 100_003), "", &["\"user_id\" looks like an ID"]);
    warns(with("income", |row| row * 7919 % 100_003), "", &[]);
    warns(with("x", |row| row), "--id x", &[]);
}

#[test]
fn copies_of_the_target() {
    let is_high = |row| signal(row) > 1.0;
    let copy = ["\"x\" is nearly a copy of the target"];
    warns(Table::plain().with("x", |row| (-signal(row)).exp()), "", &copy);
    warns(
        Table::plain().with("y", is_high).with("x", |row| ["lo", "hi"][usize::from(is_high(row))]),
        "",
        &copy,
    );
    warns(Table::plain().with("x", |row| signal(row) + uniform(9, row)), "", &[]);
    warns(Table::plain().with("y", is_high).with("x", signal), "", &copy);
}

#[test]
fn duplicated_rows() {
    let thrice = || Table::plain().rows((0..150).map(|row| row % 50));
    warns(thrice(), "", &["100 of 150"]);
    warns(thrice().with("who", |row| row % 50), "--groups who", &[]);
    let bit = |stream| move |row| uniform(stream, row) < 0.5;
    warns(Table::new(500).with("a", bit(0)).with("b", bit(1)).with("y", bit(2)), "", &[]);
}

#[test]
fn series_that_outlast_their_blocks() {
    let series = |stream, memory: f64| {
        let mut level = 0.0;
        move |row| {
            level = memory * level + uniform(stream, row) - 0.5;
            level
        }
    };
    let table = |memory| Table::new(2000).with("x", series(0, memory)).noise(1).with("y", series(1, memory));
    warns(table(1.0), "--block 100", &["block of 100 rows: \"y\", \"x\"."]);
    warns(table(0.9), "--block 100", &[]);
    let shifted = Table::new(2000).noise(1).with("site", |row| row / 500);
    warns(shifted.with("y", |row| uniform(0, row) + (row / 500) as f64), "--block 20 --strata site", &[]);
}

#[test]
fn few_groups_or_blocks() {
    warns(Table::plain().with("g", |row| row % 4), "--groups g", &["very few groups (4)"]);
    warns(Table::plain(), "--block 50", &["very few blocks (4)"]);
}

#[test]
fn an_accepted_date() {
    let date = |stream| move |row| format!("{}-03-14", 1980 + (uniform(stream, row) * 40.0) as usize);
    let ran = check(Table::plain().with("a", date(0)), "", &[Says("A date column was accepted: \"a\"")]);
    assert_eq!(ran.results().warnings.len(), 1);
    check(Table::plain().with("n0", date(100)), "", &[Says("1 date"), Omits("warning")]);
}
