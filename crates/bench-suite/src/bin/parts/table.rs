use std::io::Write;

use anyhow::{Context, Result, bail, ensure};
use shadowsel::forest::Random;
use shadowsel_bench_suite::{Dataset, madelon, signal, wide, workload};

#[derive(clap::Args)]
pub struct TableOptions {
    /// A workload, such as madelon, wide or tall, or a CSV file of numbers whose last column holds two classes.
    table: String,
    /// The rows of madelon, signal or wide.
    #[arg(long)]
    rows: Option<usize>,
    /// The columns of signal or wide.
    #[arg(long, requires = "rows")]
    columns: Option<usize>,
    /// Adds a shuffled copy of each column.
    #[arg(long)]
    shadows: bool,
    /// The seed of the workload and of the shadows.
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

impl TableOptions {
    /// Columns of numbers, and a target of two classes.
    pub fn load(&self) -> Result<Dataset> {
        let mut table: Dataset = match (self.table.as_str(), self.rows, self.columns) {
            ("signal", Some(rows), Some(columns @ 11..)) => signal(rows, columns, self.seed).into(),
            ("wide", Some(rows), Some(columns @ 20..)) => wide(rows, columns, self.seed).into(),
            ("madelon", Some(rows), None) => madelon(rows, self.seed).into(),
            (name, None, None) => match workload(name, self.seed) {
                Some(table) => table.into(),
                None => Dataset::read(std::path::absolute(name)?, None)?,
            },
            _ => bail!("madelon takes --rows; signal and wide take that and --columns, from 11 and from 20"),
        };
        ensure!(
            table.target()?.class_count() == Some(2),
            "the target of {} must have two classes",
            self.table
        );
        if self.shadows {
            add_shadows(&mut table, &mut Random::new(self.seed));
        }
        Ok(table)
    }
}

fn add_shadows(table: &mut Dataset, random: &mut Random) {
    for column in 0..table.columns.len() {
        let mut shadow = table.columns[column].clone();
        random.shuffle(&mut shadow);
        table.columns.push(shadow);
        table.names.push(format!("shadow{column}"));
    }
}

/// The target is named `y`, and its classes are written as 0 and 1, which every tool takes.
pub fn write_csv(table: &Dataset, mut out: impl Write) -> Result<()> {
    writeln!(out, "{},y", table.names.join(","))?;
    for (row, class) in table.target()?.labels().context("the target has no classes")?.iter().enumerate() {
        table.columns.iter().try_for_each(|column| write!(out, "{},", column[row]))?;
        writeln!(out, "{class}")?;
    }
    Ok(out.flush()?)
}
