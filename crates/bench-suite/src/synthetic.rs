use std::io::{self, Write};

use rayon::prelude::*;
use shadowsel::forest::Random;
use shadowsel::{BinnedColumn, Column, Data, DataBuilder};

use crate::question::Question;

pub(crate) type Generator = fn(&mut Random) -> Synthetic;

/// A generated table whose relevant columns are known. They are named `rel…`, and the others `noise…`.
#[derive(Debug, Clone)]
pub struct Synthetic {
    /// The features' values, relevant ones first.
    pub columns: Vec<Vec<f32>>,
    /// How many are relevant.
    pub relevant: usize,
    /// The target.
    pub target: Column,
    /// How its rows depend on each other.
    pub structure: Structure,
    /// What is asked of it, if more than which columns matter.
    pub question: Question,
    /// Whether the features' values are the numbers of unordered levels.
    pub(crate) is_categorical: bool,
}

/// How rows depend on each other, or differ in weight.
#[derive(Debug, Clone)]
pub enum Structure {
    /// Rows are independent, and count alike.
    Independent,
    /// Each row's subject.
    Groups(Column),
    /// Each row's batch.
    Strata(Column),
    /// Rows are in time order, and blocks have this length.
    Blocks(usize),
    /// Each row's time.
    Time(Column),
    /// Each row's weight, which is never 0.
    Weights(Column),
}

impl Structure {
    /// Tells a table of this structure.
    pub fn declare(&self, data: DataBuilder) -> DataBuilder {
        match self {
            Self::Independent => data,
            Self::Groups(groups) => data.groups("subject", groups.clone()),
            Self::Strata(strata) => data.strata("batch", strata.clone()),
            Self::Blocks(length) => data.block(*length),
            Self::Time(times) => data.time("time", times.clone()),
            Self::Weights(weights) => data.weights("weight", weights.clone()),
        }
    }
}

impl Synthetic {
    pub(crate) fn new(columns: Vec<Vec<f32>>, relevant: usize, target: Column) -> Self {
        Self {
            columns,
            relevant,
            target,
            structure: Structure::Independent,
            question: Question::default(),
            is_categorical: false,
        }
    }

    /// A feature's name.
    pub fn name(&self, column: usize) -> String {
        format!("{}{column}", if column < self.relevant { "rel" } else { "noise" })
    }

    /// A feature's values, as a selection takes them.
    pub fn column(&self, column: usize) -> Column {
        let numbers = Column::Numbers(self.columns[column].iter().map(|&value| value.into()).collect());
        if self.is_categorical { Column::Categories(numbers.into_labels()) } else { numbers }
    }

    /// The table, binned, with its structure declared.
    pub fn data(&self) -> DataBuilder {
        let feature = |column: usize| BinnedColumn::new(self.name(column), &self.column(column));
        let features: Vec<BinnedColumn> = (0..self.columns.len()).into_par_iter().map(feature).collect();
        self.question
            .declare(self.structure.declare(Data::builder("y", self.target.clone()).features(features)))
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
