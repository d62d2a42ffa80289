use std::io::Write;

use anyhow::{Context, Result, bail, ensure};
use shadowsel::forest::{Random, Target};
use shadowsel::ndarray::Array2;
use shadowsel::{Column, Labels};
use shadowsel_bench_suite::{Synthetic, madelon, signal, workload};
use shadowsel_table::{Reader, Source};

#[derive(clap::Args)]
pub struct TableOptions {
    /// A workload, such as madelon, wide or tall, or a CSV file of numbers whose last column holds two classes.
    table: String,
    /// The rows of madelon or signal.
    #[arg(long)]
    rows: Option<usize>,
    /// The columns of signal.
    #[arg(long, requires = "rows")]
    columns: Option<usize>,
    /// Adds a shuffled copy of each column.
    #[arg(long)]
    shadows: bool,
    /// The seed of the workload and of the shadows.
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

/// Columns of numbers, and a target of two classes.
pub struct Table {
    names: Vec<String>,
    pub columns: Vec<Vec<f32>>,
    labels: Labels,
}

impl TableOptions {
    pub fn load(&self) -> Result<Table> {
        let mut table = match (self.table.as_str(), self.rows, self.columns) {
            ("signal", Some(rows), Some(columns @ 11..)) => signal(rows, columns, self.seed).into(),
            ("madelon", Some(rows), None) => madelon(rows, self.seed).into(),
            (name, None, None) => {
                workload(name, self.seed).map_or_else(|| Table::read(name), |table| Ok(table.into()))?
            }
            _ => bail!("only madelon (--rows) and signal (--rows, and --columns from 11) can be sized"),
        };
        ensure!(table.labels.levels().len() == 2, "the target of {} must have two classes", self.table);
        if self.shadows {
            table.add_shadows(&mut Random::new(self.seed));
        }
        Ok(table)
    }
}

impl From<Synthetic> for Table {
    fn from(table: Synthetic) -> Self {
        let names = (0..table.columns.len()).map(|column| table.name(column)).collect();
        Self { names, columns: table.columns, labels: table.target.into_labels() }
    }
}

impl Table {
    fn read(path: &str) -> Result<Self> {
        let table = Reader::new(Source::open(path)?).read()?;
        let (_, names) = table.names().split_last().context("the table has no columns")?;
        let numbers = |column: usize| match table.take(column) {
            Some(Column::Numbers(values)) => Ok(values.into_iter().map(|value| value as f32).collect()),
            _ => bail!("the column {} must hold numbers", names[column]),
        };
        Ok(Self {
            names: names.to_vec(),
            columns: (0..names.len()).map(numbers).collect::<Result<_>>()?,
            labels: table.take_labels(names.len()).context("the table has no target")?,
        })
    }

    fn add_shadows(&mut self, random: &mut Random) {
        for column in 0..self.columns.len() {
            let mut shadow = self.columns[column].clone();
            random.shuffle(&mut shadow);
            self.columns.push(shadow);
            self.names.push(format!("shadow{column}"));
        }
    }

    /// The features, row by row.
    pub fn matrix(&self) -> Array2<f32> {
        let shape = (self.labels.codes().len(), self.columns.len());
        Array2::from_shape_fn(shape, |(row, column)| self.columns[column][row])
    }

    pub fn target(&self) -> Result<Target> {
        Ok(Target::classes(self.labels.codes().to_vec())?)
    }

    /// The target is named `y`, and its classes are written as 0 and 1, which every tool takes.
    pub fn write_csv(&self, mut out: impl Write) -> Result<()> {
        writeln!(out, "{},y", self.names.join(","))?;
        for (row, class) in self.labels.codes().iter().enumerate() {
            self.columns.iter().try_for_each(|column| write!(out, "{},", column[row]))?;
            writeln!(out, "{class}")?;
        }
        Ok(out.flush()?)
    }
}
