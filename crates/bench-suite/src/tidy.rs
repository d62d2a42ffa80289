//! Tidy tables: mostly Gaussian columns, without missing values or wild values.

use std::f32::consts::PI;

use shadowsel::Column;
use shadowsel::forest::Random;

use crate::draws::{add, normal_columns, normals, numbered, two_classes, with_noise};
use crate::madelon::madelon;
use crate::synthetic::{Generator, Structure, Synthetic};

/// Each kind's name and generator.
pub(crate) const TIDY: &[(&str, Generator)] = &[
    ("null", |random| noise_target(normal_columns(random, 300, 50), random)),
    ("null-blocks", |random| noise_target(modules(random, 300, 10, 5, 2.0), random)),
    ("null-mixed", mixed),
    ("grouped-null", |random| grouped(random, 0)),
    ("batched-null", |random| batched(random, 0)),
    ("ar1-null", |random| autoregressive(random, 0)),
    ("grouped", |random| grouped(random, 1)),
    ("batched", |random| batched(random, 1)),
    ("ar1", |random| autoregressive(random, 1)),
    ("omics-null", |random| omics(random, 0)),
    ("signal", |random| signal(1000, 50, random.bits())),
    ("cardinality", cardinality),
    ("friedman", friedman),
    ("xor", exclusive_or),
    ("wide", |random| shifted_means(random, 200, 10_000)),
    ("omics", |random| omics(random, 30)),
    ("tall", |random| signal(100_000, 50, random.bits())),
    ("rare", |random| shifted_signal(random, 100_000, 50, 0.0, 4.7)),
    ("faint", |random| shifted_signal(random, 100_000, 50, 0.1, 0.0)),
    ("huge", |random| signal(1_000_000, 100, random.bits())),
    ("madelon", |random| madelon(2000, random.bits())),
];

/// Two classes and ten relevant columns, of at least 11: one strong, an interacting pair, one periodic and six weak.
pub fn signal(rows: usize, columns: usize, seed: u64) -> Synthetic {
    shifted_signal(&mut Random::new(seed), rows, columns, 0.0, 0.0)
}

/// `faint` is the slope of an eleventh relevant column; a high `threshold` makes one class rare.
fn shifted_signal(random: &mut Random, rows: usize, columns: usize, faint: f32, threshold: f32) -> Synthetic {
    let x = normal_columns(random, rows, columns);
    let score = |row: usize| {
        let weak: f32 = x[4..10].iter().map(|column| 0.5 * column[row]).sum();
        x[0][row] + x[1][row] * x[2][row] + (2.0 * x[3][row]).sin() + weak + faint * x[10][row] - threshold
    };
    let target = two_classes(with_noise(random, rows, score));
    Synthetic::new(x, if faint > 0.0 { 11 } else { 10 }, target)
}

fn noise_target(x: Vec<Vec<f32>>, random: &mut Random) -> Synthetic {
    let target = two_classes(with_noise(random, x[0].len(), |_| 0.0));
    Synthetic::new(x, 0, target)
}

/// Groups of `size` columns that share a factor of this `strength`.
fn modules(random: &mut Random, rows: usize, count: usize, size: usize, strength: f32) -> Vec<Vec<f32>> {
    let factors = normal_columns(random, rows, count);
    let mut x = normal_columns(random, rows, count * size);
    x.iter_mut()
        .enumerate()
        .for_each(|(index, column)| add(column, |row| strength * factors[index / size][row]));
    x
}

fn even_classes(random: &mut Random, rows: usize, classes: usize) -> Vec<usize> {
    let mut labels: Vec<usize> = (0..rows).map(|row| row % classes).collect();
    random.shuffle(&mut labels);
    labels
}

/// 120 × 22,000 in correlated modules, with three classes. Each relevant column marks one class.
fn omics(random: &mut Random, relevant: usize) -> Synthetic {
    let mut x = modules(random, 120, 1100, 20, 1.0);
    let classes = even_classes(random, 120, 3);
    for (index, column) in x[..relevant].iter_mut().enumerate() {
        *column = normals(random, 120);
        add(column, |row| if classes[row] == index % 3 { 1.3 } else { 0.0 });
    }
    Synthetic::new(x, relevant, numbered(classes))
}

/// Twenty columns, of at least as many, shift with the class by 0.5 to 1.2 standard deviations.
pub fn wide(rows: usize, columns: usize, seed: u64) -> Synthetic {
    shifted_means(&mut Random::new(seed), rows, columns)
}

fn shifted_means(random: &mut Random, rows: usize, columns: usize) -> Synthetic {
    let mut x = normal_columns(random, rows, columns);
    let classes = even_classes(random, rows, 2);
    for (index, column) in x[..20].iter_mut().enumerate() {
        let shift = 0.25 + 0.35 * index as f32 / 19.0;
        add(column, |row| if classes[row] == 1 { shift } else { -shift });
    }
    Synthetic::new(x, 20, numbered(classes))
}

/// Five relevant 0/1 columns beside 45 continuous ones, which have far more places to split.
fn cardinality(random: &mut Random) -> Synthetic {
    let mut x = normal_columns(random, 1000, 50);
    x[..5].iter_mut().flatten().for_each(|value| *value = f32::from(*value > 0.0));
    let score = |row: usize| x[..5].iter().map(|column| 0.5 * (column[row] - 0.5)).sum();
    let target = two_classes(with_noise(random, 1000, score));
    Synthetic::new(x, 5, target)
}

/// Nothing is relevant; two of the ten columns are 0/1, so few shadows are of their kind.
fn mixed(random: &mut Random) -> Synthetic {
    let mut x = normal_columns(random, 200, 10);
    x[..2].iter_mut().flatten().for_each(|value| *value = f32::from(*value > 0.0));
    noise_target(x, random)
}

/// Two 0/1 columns that each say nothing alone, beside 10 continuous ones.
fn exclusive_or(random: &mut Random) -> Synthetic {
    let mut x = normal_columns(random, 300, 12);
    x[..2].iter_mut().flatten().for_each(|value| *value = f32::from(*value > 0.0));
    let target = numbered((0..300).map(|row| usize::from(x[0][row] != x[1][row])));
    Synthetic::new(x, 2, target)
}

/// Friedman's first regression problem, among 100 columns.
fn friedman(random: &mut Random) -> Synthetic {
    let x: Vec<Vec<f32>> = (0..100).map(|_| (0..500).map(|_| random.unit() as f32).collect()).collect();
    let mean = |row: usize| {
        10.0 * (PI * x[0][row] * x[1][row]).sin()
            + 20.0 * (x[2][row] - 0.5).powi(2)
            + 10.0 * x[3][row]
            + 5.0 * x[4][row]
    };
    let target = Column::Numbers(with_noise(random, 500, mean));
    Synthetic::new(x, 5, target)
}

/// A numeric target that is `noise` plus `slope` times each of the first `relevant` columns.
fn planted(
    x: Vec<Vec<f32>>,
    relevant: usize,
    slope: f32,
    mut noise: Vec<f32>,
    structure: Structure,
) -> Synthetic {
    x[..relevant].iter().for_each(|column| add(&mut noise, |row| slope * column[row]));
    let target = Column::Numbers(noise.into_iter().map(f64::from).collect());
    Synthetic { structure, ..Synthetic::new(x, relevant, target) }
}

/// 30 subjects of 20 rows. The target and all 20 columns are constant within a subject.
fn grouped(random: &mut Random, relevant: usize) -> Synthetic {
    let mut per_subject =
        || normals(random, 30).into_iter().flat_map(|value| [value; 20]).collect::<Vec<f32>>();
    let x = (0..20).map(|_| per_subject()).collect();
    planted(x, relevant, 2.0, per_subject(), Structure::Groups(numbered((0..600).map(|row| row / 20))))
}

/// Four batches of 100 rows shift the target and 20 columns.
fn batched(random: &mut Random, relevant: usize) -> Synthetic {
    let mut x = normal_columns(random, 400, relevant + 21);
    for column in &mut x[relevant..] {
        let shifts = normals(random, 4);
        add(column, |row| 1.5 * shifts[row / 100]);
    }
    let noise = x.pop().unwrap_or_default();
    planted(x, relevant, 0.6, noise, Structure::Strata(numbered((0..400).map(|row| row / 100))))
}

/// The target's noise and 10 columns are AR(1) series of 2,000 steps, with coefficient 0.9.
fn autoregressive(random: &mut Random, relevant: usize) -> Synthetic {
    let mut x = normal_columns(random, 2000, 11);
    for series in &mut x {
        (1..series.len()).for_each(|step| series[step] += 0.9 * series[step - 1]);
    }
    let noise = x.pop().unwrap_or_default();
    planted(x, relevant, 0.6, noise, Structure::Blocks(100))
}
