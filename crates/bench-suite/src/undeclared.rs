//! Tables whose rows depend on each other, though nothing says so. The target's noise is of the same kind as each column.

use std::f32::consts::TAU;

use shadowsel::Column;
use shadowsel::forest::Random;

use crate::draws::{add, normal, normals, numbered};
use crate::synthetic::{Generator, Structure, Synthetic};

pub(crate) const UNDECLARED: &[(&str, Generator)] = &[
    ("ar-0.5-null", |random| table(random, 0, |random| autoregressive(random, 0.5))),
    ("ar-0.9-null", |random| table(random, 0, |random| autoregressive(random, 0.9))),
    ("ar-0.99-null", |random| table(random, 0, |random| autoregressive(random, 0.99))),
    ("walks-null", |random| table(random, 0, |random| autoregressive(random, 1.0))),
    ("trends-null", |random| table(random, 0, trend)),
    ("seasons-null", |random| table(random, 0, seasons)),
    ("shifts-null", |random| table(random, 0, level_shifts)),
    ("runs-null", |random| table(random, 0, subjects)),
    ("panel-null", |random| panel(random, 0)),
    ("bootstrap-null", |random| bootstrap(random, 0, 3)),
    ("small-bootstrap-null", |random| bootstrap(random, 0, 1)),
    ("volatility-null", |random| changing_spread(random, 0, |random| autoregressive(random, 0.95), 0.15)),
    ("uneven-runs-null", |random| changing_spread(random, 0, subjects, 0.5)),
    ("volatility", |random| changing_spread(random, 1, |random| autoregressive(random, 0.7), 0.4)),
    ("ar-0.9", |random| table(random, 3, |random| autoregressive(random, 0.9))),
    ("walks", |random| table(random, 3, |random| autoregressive(random, 1.0))),
    ("panel", |random| panel(random, 3)),
    ("bootstrap", |random| bootstrap(random, 3, 3)),
];

const ROWS: usize = 480;
const COLUMNS: usize = 20;
const VISITS: usize = 8;

fn table(random: &mut Random, relevant: usize, series: impl Fn(&mut Random) -> Vec<f32>) -> Synthetic {
    let columns: Vec<Vec<f32>> = (0..COLUMNS).map(|_| series(random)).collect();
    let mut target = series(random);
    columns[..relevant].iter().for_each(|column| add(&mut target, |row| 0.5 * column[row]));
    Synthetic::new(columns, relevant, Column::Numbers(target.into_iter().map(f64::from).collect()))
}

/// The target is white noise. Only its spread follows such a series, whose slope on the logarithm is given.
fn changing_spread(
    random: &mut Random,
    relevant: usize,
    series: fn(&mut Random) -> Vec<f32>,
    slope: f32,
) -> Synthetic {
    let columns: Vec<Vec<f32>> = (0..COLUMNS).map(|_| series(random)).collect();
    let mut level = series(random);
    columns[..relevant].iter().for_each(|column| add(&mut level, |row| column[row]));
    let target = level.into_iter().map(|level| f64::from(slope * level).exp() * normal(random)).collect();
    Synthetic::new(columns, relevant, Column::Numbers(target))
}

fn autoregressive(random: &mut Random, coefficient: f32) -> Vec<f32> {
    let mut series = normals(random, 2 * ROWS);
    (1..series.len()).for_each(|step| series[step] += coefficient * series[step - 1]);
    series.split_off(ROWS)
}

fn around(random: &mut Random, mean: impl Fn(usize) -> f32) -> Vec<f32> {
    let mut series = normals(random, ROWS);
    add(&mut series, mean);
    series
}

fn trend(random: &mut Random) -> Vec<f32> {
    let rise = 4.0 * normal(random) as f32;
    around(random, |row| rise * row as f32 / ROWS as f32)
}

/// A weekly pattern and a yearly wave.
fn seasons(random: &mut Random) -> Vec<f32> {
    let (weekdays, phase) = (normals(random, 7), random.unit() as f32);
    around(random, |row| weekdays[row % 7] + 1.5 * (TAU * (row as f32 / 365.0 + phase)).sin())
}

fn level_shifts(random: &mut Random) -> Vec<f32> {
    let (starts, sizes) = ([(); 4].map(|()| random.below(ROWS)), normals(random, 4));
    around(random, |row| {
        starts.iter().zip(&sizes).filter(|(start, _)| **start <= row).map(|(_, size)| 2.0 * size).sum()
    })
}

/// Runs of rows that no column names.
fn subjects(random: &mut Random) -> Vec<f32> {
    let intercepts = normals(random, ROWS / VISITS);
    around(random, |row| intercepts[row / VISITS])
}

/// Subjects and periods both have effects, The time is declared, and the subjects are only numbered by a last column.
fn panel(random: &mut Random, relevant: usize) -> Synthetic {
    let series = |random: &mut Random| {
        let (mut series, periods) = (subjects(random), normals(random, VISITS));
        add(&mut series, |row| 0.5 * periods[row % VISITS]);
        series
    };
    let periods = numbered((0..ROWS).map(|row| row % VISITS));
    let mut table = Synthetic { structure: Structure::Time(periods), ..table(random, relevant, series) };
    table.columns.push((0..ROWS).map(|row| (row / VISITS) as f32).collect());
    table
}

/// Independent rows, drawn again with replacement to so many times their number.
fn bootstrap(random: &mut Random, relevant: usize, times: usize) -> Synthetic {
    let table = table(random, relevant, |random| normals(random, ROWS));
    let rows: Vec<u32> = (0..times * ROWS).map(|_| random.below(ROWS) as u32).collect();
    let drawn = |column: &Vec<f32>| rows.iter().map(|&row| column[row as usize]).collect();
    Synthetic::new(table.columns.iter().map(drawn).collect(), relevant, table.target.take(&rows))
}
