use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use shadowsel::forest::Target;
use shadowsel::ndarray::Array2;
use shadowsel::{BinnedColumn, Column, Data};
use shadowsel_table::{Reader, Source};

use crate::Synthetic;

/// The relevant columns of the real Madelon, as published by Kursa and Rudnicki (2010).
const MADELON_RELEVANT: [usize; 20] =
    [29, 49, 65, 106, 129, 154, 242, 282, 319, 337, 339, 379, 434, 443, 452, 454, 456, 473, 476, 494];

/// A table of numbers, read or generated, whose target is a quantity or has two classes.
#[derive(Debug, Clone)]
pub struct Dataset {
    /// The features' names.
    pub names: Vec<String>,
    /// The features' values. NaN is a missing value.
    pub columns: Vec<Vec<f32>>,
    /// The features that are known to be relevant, if any are.
    pub relevant: Vec<String>,
    target: (String, Column),
}

impl From<Synthetic> for Dataset {
    fn from(table: Synthetic) -> Self {
        let names: Vec<String> = (0..table.columns.len()).map(|column| table.name(column)).collect();
        let relevant = names[..table.relevant].to_vec();
        Self { names, columns: table.columns, relevant, target: ("y".to_owned(), table.target) }
    }
}

impl Dataset {
    /// Reads the rows that have a target, which is the last column unless one is named. A relative path
    /// starts at the repository's root.
    pub fn read(path: impl AsRef<Path>, target: Option<&str>) -> Result<Self> {
        let table = Reader::new(Source::open(repository().join(path))?).read()?;
        let mut names = table.names().to_vec();
        let position = target.map_or(Ok(names.len().saturating_sub(1)), |name| table.find(name))?;
        let target = table.take(position).context("the table has no target")?;
        let numbers = |column: usize| match table.take(column) {
            Some(Column::Numbers(values)) => Ok(values.into_iter().map(|value| value as f32).collect()),
            _ => bail!("the column {:?} must hold numbers", names[column]),
        };
        let columns =
            (0..names.len()).filter(|&column| column != position).map(numbers).collect::<Result<_>>()?;
        let all = Self { target: (names.remove(position), target), names, columns, relevant: Vec::new() };
        Ok(all.filter(|row| !all.target.1.is_missing(row)))
    }

    /// Reads the real Madelon, and marks its published columns as relevant.
    pub fn real_madelon(path: &Path) -> Result<Self> {
        let mut table = Self::read(std::path::absolute(path)?, None)?;
        let is_whole =
            table.columns.len() == 500 && table.columns.iter().flatten().all(|value| value.is_finite());
        ensure!(
            is_whole && table.target()?.class_count() == Some(2),
            "{} must hold Madelon's 500 columns of numbers, then its two classes",
            path.display()
        );
        table.relevant = MADELON_RELEVANT.iter().map(|number| table.names[number - 1].clone()).collect();
        Ok(table)
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.target.1.rows()
    }

    /// The rows that pass a test.
    pub fn filter(&self, keeps: impl Fn(usize) -> bool) -> Self {
        let rows: Vec<u32> = (0..self.rows() as u32).filter(|&row| keeps(row as usize)).collect();
        let take = |column: &Vec<f32>| rows.iter().map(|&row| column[row as usize]).collect();
        Self {
            names: self.names.clone(),
            columns: self.columns.iter().map(take).collect(),
            relevant: self.relevant.clone(),
            target: (self.target.0.clone(), self.target.1.take(&rows)),
        }
    }

    /// The table, binned for a selection.
    pub fn data(&self) -> Result<Data> {
        let feature = |(name, values): (&String, &Vec<f32>)| {
            BinnedColumn::new(name, &Column::Numbers(values.iter().map(|&value| value.into()).collect()))
        };
        let features: Vec<BinnedColumn> = self.names.par_iter().zip(&self.columns).map(feature).collect();
        Ok(Data::builder(&self.target.0, self.target.1.clone()).features(features).build()?)
    }

    /// The features, row by row.
    pub fn matrix(&self) -> Array2<f32> {
        Array2::from_shape_fn((self.rows(), self.columns.len()), |(row, column)| self.columns[column][row])
    }

    /// The target, as a learner takes it.
    pub fn target(&self) -> Result<Target> {
        let labels = self.target.1.clone().into_labels();
        Ok(match &self.target.1 {
            _ if labels.levels().len() == 2 => Target::classes(labels.codes().to_vec())?,
            Column::Numbers(values) => Target::numbers(values.clone())?,
            _ => bail!("the target {:?} must hold numbers or two classes", self.target.0),
        })
    }
}

/// The root of the repository that this package was built in.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this package is in crates/")
}
