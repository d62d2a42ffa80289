//! Times the parts of a selection, for `cargo xtask compare` and for profiling. Figures are printed as JSON.

mod clock;
mod fit;
mod messy;
mod peak;
mod shap;
mod table;

use std::fs::File;
use std::io::BufWriter;
use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, Subcommand};

use clock::Clock;
use table::TableOptions;

/// Times the parts of a selection.
#[derive(Parser)]
struct Options {
    #[command(subcommand)]
    part: Part,
    /// The number of threads.
    #[arg(long, global = true, default_value_t = 2)]
    threads: usize,
    /// The number of timed runs, which follow one that warms up.
    #[arg(long, global = true, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    repeats: u32,
}

#[derive(Subcommand)]
enum Part {
    /// Writes a table as CSV.
    Write {
        #[command(flatten)]
        table: TableOptions,
        out: PathBuf,
    },
    /// Writes a CSV table with missing values, categories, a column `weight` and 2% positives.
    WriteMessy {
        #[arg(long)]
        rows: usize,
        #[arg(long)]
        columns: usize,
        out: PathBuf,
    },
    /// Times the fit of a forest of full trees, binning included.
    Fit(fit::Options),
    /// Times exact SHAP values of every row, building the explainer included.
    Shap(shap::Options),
    /// Measures this processor's peak rate of `f32` multiply-adds.
    Peak {
        /// The length of the loop.
        #[arg(long, default_value_t = 50_000_000)]
        rounds: usize,
    },
}

fn main() -> Result<()> {
    let options = Options::parse();
    let clock = Clock { repeats: options.repeats };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(options.threads).build()?;
    pool.install(|| {
        let figures = match options.part {
            Part::Write { table, out } => {
                return table::write_csv(&table.load()?, BufWriter::new(File::create(out)?));
            }
            Part::WriteMessy { rows, columns, out } => {
                return messy::write_csv(rows, columns, BufWriter::new(File::create(out)?));
            }
            Part::Fit(options) => fit::measure(&options, clock)?,
            Part::Shap(options) => shap::measure(&options, clock)?,
            Part::Peak { rounds } => peak::measure(rounds, clock)?,
        };
        println!("{figures}");
        Ok(())
    })
}
