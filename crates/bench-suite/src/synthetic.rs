use std::io::{self, Write};

use rayon::prelude::*;
use shadowsel::forest::Random;
use shadowsel::{Column, Data, DataBuilder, Feature};

/// A generated table whose relevant columns are known. They are named `rel…`, and the others `noise…`.
#[derive(Debug, Clone)]
pub struct Synthetic {
    /// The features' values, relevant ones first.
    pub columns: Vec<Vec<f32>>,
    /// How many are relevant.
    pub relevant: usize,
    /// The target.
    pub target: Column,
    pub(crate) structure: Structure,
}

/// How rows depend on each other.
#[derive(Debug, Clone)]
pub(crate) enum Structure {
    Independent,
    Groups(Column),
    Strata(Column),
    Blocks(usize),
}

impl Synthetic {
    pub(crate) fn new(columns: Vec<Vec<f32>>, relevant: usize, target: Column) -> Self {
        Self { columns, relevant, target, structure: Structure::Independent }
    }

    /// A feature's name.
    pub fn name(&self, column: usize) -> String {
        format!("{}{column}", if column < self.relevant { "rel" } else { "noise" })
    }

    /// The table, binned, with its groups, strata or blocks declared.
    pub fn data(&self) -> DataBuilder {
        let feature = |(index, values): (usize, &Vec<f32>)| {
            Feature::new(
                self.name(index),
                &Column::Numbers(values.iter().map(|&value| value.into()).collect()),
            )
        };
        let features: Vec<Feature> = self.columns.par_iter().enumerate().map(feature).collect();
        let data = Data::builder("y", self.target.clone()).features(features);
        match &self.structure {
            Structure::Independent => data,
            Structure::Groups(groups) => data.groups("subject", groups.clone()),
            Structure::Strata(strata) => data.strata("batch", strata.clone()),
            Structure::Blocks(length) => data.block(*length),
        }
    }

    /// Writes the features and the target `y` as CSV.
    pub fn write_csv(&self, mut out: impl Write) -> io::Result<()> {
        (0..self.columns.len()).try_for_each(|column| write!(out, "{},", self.name(column)))?;
        writeln!(out, "y")?;
        let labels = self.target.clone().into_labels();
        for (row, &code) in labels.codes().iter().enumerate() {
            self.columns.iter().try_for_each(|column| write!(out, "{},", column[row]))?;
            writeln!(out, "{}", labels.levels()[code as usize])?;
        }
        out.flush()
    }
}

/// A standard normal number, by the Box-Muller transform.
pub(crate) fn normal(random: &mut Random) -> f64 {
    (-2.0 * (1.0 - random.unit()).ln()).sqrt() * (std::f64::consts::TAU * random.unit()).cos()
}

pub(crate) fn normals(random: &mut Random, rows: usize) -> Vec<f32> {
    (0..rows).map(|_| normal(random) as f32).collect()
}

pub(crate) fn normal_columns(random: &mut Random, rows: usize, columns: usize) -> Vec<Vec<f32>> {
    let seeds: Vec<u64> = (0..columns).map(|_| random.bits()).collect();
    seeds.into_par_iter().map(|seed| normals(&mut Random::new(seed), rows)).collect()
}
