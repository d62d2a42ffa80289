//! The commands and flags as typed. Their comments are the help text.

mod select;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::report::PlotSize;
use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use clap_complete::Shell;

pub use self::select::{Format, Select};
use crate::cli::reading::Reading;

const EXAMPLES: &str = "\
Examples:
  shadowsel select houses.csv --target price --save result.json
  shadowsel plot result.json --out importance.svg
  shadowsel report result.json --data houses.csv --out report.html
  shadowsel subset result.json houses.csv --out selected.csv
  shadowsel explain houses.csv --model xgboost.json > shap.csv

Exit status: 0 on success, 2 on bad usage or input, 130 on Ctrl-C, 143 on SIGTERM.";

/// Finds the columns of a table that matter: Boruta feature selection, scored by exact TreeSHAP
#[derive(Parser)]
#[command(name = "shadowsel", version, propagate_version = true, max_term_width = 110, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Threads to use; they never change a result [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=4096))]
    pub threads: Option<u16>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Decide which columns matter for a target
    Select(Box<Select>),
    /// Draw the box plot of a saved result
    Plot(Plot),
    /// Write the HTML report of a saved result
    Report(Report),
    /// Write the columns of a table that a saved result accepted
    Subset(Subset),
    /// Print a model's exact SHAP values for each row of a table, as CSV
    Explain(Explain),
    /// Print a script that completes commands and flags in a shell
    #[command(after_help = "Example:\n  source <(shadowsel completions bash)")]
    Completions {
        /// The shell that will run the script
        shell: Shell,
    },
}

#[derive(Args)]
#[command(after_help = "Examples:\n  shadowsel plot result.json --out accepted.png --which accepted\n  \
    shadowsel plot result.json --out figure.pdf --top 12 --size 120x80mm --title 'What sets the price'")]
pub struct Plot {
    /// A file written by `select --save`, or - for standard input
    pub result: PathBuf,
    /// The picture to write: .svg, .png or .pdf
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// The features to show
    #[arg(long, default_value = "all")]
    pub which: Which,
    /// Use a linear axis in place of the log one
    #[arg(long)]
    pub linear: bool,
    /// Show only the first N of them, in the order of the ranked table
    #[arg(long, value_name = "N", value_parser = count_of_features, allow_negative_numbers = true)]
    pub top: Option<NonZeroUsize>,
    /// The title, or '' for none [default: it names the target]
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
    /// The size with its unit, such as 6x4in, 120x80mm or 1200x800px [default: as the features need]
    #[arg(long, value_name = "WxH")]
    pub size: Option<PlotSize>,
}

fn count_of_features(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse().map_err(|_| "give a whole number of features, 1 or more")
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Which {
    All,
    Accepted,
    Rejected,
    Tentative,
}

#[derive(Args)]
#[command(after_help = "Example:\n  shadowsel report result.json --data houses.csv --out report.html")]
pub struct Report {
    /// A file written by `select --save`, or - for standard input
    pub result: PathBuf,
    /// The HTML file to write
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// The table that was selected from; adds scores and each feature's effect
    #[arg(long, value_name = "FILE")]
    pub data: Option<PathBuf>,
    #[command(flatten, next_help_heading = "Reading (as the result records, unless given)")]
    pub reading: Reading,
}

#[derive(Args)]
#[command(after_help = "Example:\n  shadowsel subset result.json houses.csv --out selected.csv --tentative")]
pub struct Subset {
    /// A file written by `select --save`, or - for standard input
    pub result: PathBuf,
    /// The table that was selected from, or another with its columns
    pub file: PathBuf,
    /// The table to write: .csv, .tsv, either with .gz, .parquet, or - for standard output
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// Write the tentative features too
    #[arg(long)]
    pub tentative: bool,
    #[command(flatten, next_help_heading = "Reading (as the result records, unless given)")]
    pub reading: Reading,
}

#[derive(Args)]
#[command(
    after_help = "Example:\n  shadowsel explain houses.csv --model lightgbm.txt --id address > shap.csv"
)]
pub struct Explain {
    /// The rows to explain: CSV, TSV, Parquet, Feather or xlsx, or - for standard input
    pub file: PathBuf,
    /// A model saved by XGBoost (JSON or UBJSON), LightGBM (text), CatBoost (JSON) or shadowsel
    #[arg(long, value_name = "FILE")]
    pub model: PathBuf,
    /// A column to copy to the output, to name the rows
    #[arg(long, value_name = "COLUMN")]
    pub id: Option<String>,
    /// Columns to leave out, for a model that stores no names and takes the others in order
    #[arg(long, value_name = "COLUMNS")]
    pub drop: Vec<String>,
    /// Explain against all rows of this table, and not against the model's own counts of its training rows
    #[arg(long, value_name = "FILE")]
    pub background: Option<PathBuf>,
    /// What the values add up to; probability needs --background
    #[arg(long, value_name = "SCALE", default_value = "raw")]
    pub output: Explained,
    /// Print the mean size of each pair's interaction, in place of each row's values
    #[arg(long)]
    pub interactions: bool,
    #[command(flatten, next_help_heading = "Reading")]
    pub reading: Reading,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Explained {
    Raw,
    Probability,
}
