//! The flags of `select`.

use std::path::PathBuf;

use crate::{Selector, TaskChoice};
use clap::{Args, ValueEnum};

use crate::cli::reading::Reading;

const EXAMPLES: &str = "\
COLUMNS is a comma list, a repeated flag, or @file with a name on each line.

Examples:
  shadowsel select houses.csv --target price --drop address,url --report report.html
  shadowsel select visits.parquet --target outcome --groups patient --adjust age --strict
  shadowsel select trial.csv --target days --event died --sets pathways.gmt
  shadowsel select genes.tsv --transpose --labels samples.csv --target tumour --strata batch --fdr 0.1
  shadowsel select big.csv.gz --target y --trials 500 --checkpoint run.ckpt --save result.json";

#[derive(Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Select {
    /// The table: CSV or TSV (plain, gzip, zstd or zip), Parquet, Feather or xlsx, or - for standard input
    pub file: PathBuf,
    #[command(flatten, next_help_heading = "Columns")]
    pub columns: Columns,
    #[command(flatten)]
    pub selector: Selector,
    #[command(flatten, next_help_heading = "Output")]
    pub output: Output,
    #[command(flatten, next_help_heading = "Reading")]
    pub reading: Reading,
}

#[derive(Args)]
pub struct Columns {
    /// The column to predict. Repeat the flag for several; a column is then relevant if it matters to any
    #[arg(long, value_name = "COLUMN", required = true)]
    pub target: Vec<String>,
    /// The target is a survival time, and this column says whether it ended in the event: 0/1, true/false or 1/2
    #[arg(long, value_name = "COLUMN")]
    pub event: Option<String>,
    /// The value that counts as the event; all others are censored
    #[arg(long, value_name = "VALUE", requires = "event")]
    pub event_value: Option<String>,
    /// With --event, the time at which each row came under observation. With --groups, a subject may have a row for each interval
    #[arg(long, value_name = "COLUMN", requires = "event")]
    pub entry: Option<String>,
    /// auto takes text, two values, or up to 10 whole numbers as classes
    #[arg(long, default_value = "auto")]
    pub task: TaskChoice,
    /// Columns to leave out
    #[arg(long, value_name = "COLUMNS")]
    pub drop: Vec<String>,
    /// Columns to read as labels, even if they look like numbers
    #[arg(long, value_name = "COLUMNS")]
    pub categorical: Vec<String>,
    /// Columns that are always fitted and never tested. Others that only follow them are still accepted; see --adjust
    #[arg(long, value_name = "COLUMNS")]
    pub keep: Vec<String>,
    /// Covariates: they are kept, and a column is accepted only for what it adds to them. Rows that lack one are left out
    #[arg(long, value_name = "COLUMNS")]
    pub adjust: Vec<String>,
    /// Columns that are tested as one: a GMT file, or a table of column,set
    #[arg(long, value_name = "FILE")]
    pub sets: Option<PathBuf>,
    /// The column that names the rows; it is not tested
    #[arg(long, value_name = "COLUMN")]
    pub id: Option<String>,
    /// The column of sampling weights. They are no counts: each row stays one observation
    #[arg(long, value_name = "COLUMN")]
    pub weights: Option<String>,
    /// Each row stands for this many independent rows, as in a contingency table
    #[arg(long, value_name = "COLUMN")]
    pub counts: Option<String>,
    /// The column of subjects, whose rows may depend on each other in any way
    #[arg(long, value_name = "COLUMN")]
    pub groups: Option<String>,
    /// The column of batches, within which rows are compared. Repeat the flag for a stratum for each combination
    #[arg(long, value_name = "COLUMN")]
    pub strata: Vec<String>,
    /// When each row was observed: dates or numbers, in any order and with ties. It is not tested
    #[arg(long, value_name = "COLUMN")]
    pub time: Option<String>,
    /// Rows are in time order; keep runs of N together
    #[arg(long, value_name = "N")]
    pub block: Option<usize>,
}

#[derive(Args)]
pub struct Output {
    /// The form of the result on standard output
    #[arg(long, default_value = "table")]
    pub format: Format,
    /// Write the result as JSON, for plot, report and subset
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Write the box plot: .svg, .png or .pdf
    #[arg(long, value_name = "FILE")]
    pub plot: Option<PathBuf>,
    /// Write the HTML report
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
    /// Write the accepted (or --top), kept and named columns: .csv, .tsv, either with .gz, or .parquet
    #[arg(long, value_name = "FILE")]
    pub subset: Option<PathBuf>,
    /// Record each trial in this file, and carry on from those that it holds
    #[arg(long, value_name = "FILE")]
    pub checkpoint: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Table,
    Csv,
    Json,
}
