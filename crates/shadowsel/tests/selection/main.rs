//! Whole selections on tables whose answers are known.

mod dependence;
mod designs;
mod evidence;
mod invariances;
mod methods;
mod signals;
mod structure;
mod trials;
mod wiring;

use shadowsel::forest::Random;
use shadowsel::{BinnedColumn, Column, Data, DataBuilder, Decision, Results, Selector};

/// Named columns of one length.
#[derive(Clone)]
struct Table {
    rows: usize,
    random: Random,
    columns: Vec<(String, Column)>,
}

impl Table {
    fn new(rows: usize, seed: u64) -> Self {
        Self { rows, random: Random::new(seed), columns: Vec::new() }
    }

    /// Roughly normal numbers, with mean 0 and variance 1.
    fn normals(&mut self) -> Vec<f64> {
        (0..self.rows).map(|_| (0..12).map(|_| self.random.unit()).sum::<f64>() - 6.0).collect()
    }

    fn coins(&mut self, chance: f64) -> Vec<f64> {
        (0..self.rows).map(|_| f64::from(self.random.unit() < chance)).collect()
    }

    fn add(&mut self, name: &str, values: Vec<f64>) -> Vec<f64> {
        self.columns.push((name.to_owned(), Column::Numbers(values.clone())));
        values
    }

    fn add_normal(&mut self, name: &str) -> Vec<f64> {
        let values = self.normals();
        self.add(name, values)
    }

    fn add_noise(&mut self, count: usize) {
        (0..count).for_each(|index| drop(self.add_normal(&format!("noise{index}"))));
    }

    /// `mean` plus noise of this size.
    fn around(&mut self, size: f64, mean: impl Fn(usize) -> f64) -> Vec<f64> {
        self.normals().into_iter().enumerate().map(|(row, noise)| mean(row) + size * noise).collect()
    }

    fn with_target(&self, y: Vec<f64>) -> DataBuilder {
        let features = self.columns.iter().map(|(name, column)| BinnedColumn::new(name, column));
        Data::builder("y", Column::Numbers(y)).features(features)
    }
}

fn select(selector: Selector, data: DataBuilder) -> Results {
    selector.select(&data.build().unwrap()).unwrap()
}

fn accepted(results: &Results) -> Vec<&str> {
    results.with_decision(Decision::Accepted).map(|feature| feature.name.as_str()).collect()
}

/// Every relevant column is accepted. The default rule lets a lucky noise column through now and
/// then, so one of those is allowed.
#[track_caller]
fn check(results: &Results, relevant: &[&str]) {
    let (noise, others): (Vec<&str>, Vec<&str>) =
        accepted(results).into_iter().partition(|name| name.starts_with("noise"));
    assert_eq!(others, relevant);
    assert!(noise.len() <= 1, "{}", results.to_table());
}
