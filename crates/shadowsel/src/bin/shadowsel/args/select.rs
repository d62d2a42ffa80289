//! The flags of `select`.

use std::path::PathBuf;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use shadowsel::{
    CorrectionChoice, Cuts, Error, ImportanceChoice, LearnerChoice, Mtry, PresetChoice, SampleChoice,
    ScoreChoice, Selector, TaskChoice,
};

use crate::reading::Reading;

const EXAMPLES: &str = "\
COLUMNS is a comma list, a repeated flag, or @file with a name on each line.

Examples:
  shadowsel select houses.csv --target price --drop address,url --report report.html
  shadowsel select visits.parquet --target outcome --groups patient --keep age --strict
  shadowsel select genes.tsv --transpose --labels samples.csv --target tumour --strata batch
  shadowsel select big.csv.gz --target y --trials 500 --checkpoint run.ckpt --save result.json";

#[derive(Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Select {
    /// The table: CSV or TSV (plain or gzipped), Parquet or xlsx, or - for standard input
    pub file: PathBuf,
    #[command(flatten, next_help_heading = "Columns")]
    pub columns: Columns,
    #[command(flatten, next_help_heading = "Model")]
    pub model: Model,
    #[command(flatten, next_help_heading = "Decision")]
    pub rule: Rule,
    #[command(flatten, next_help_heading = "After the selection")]
    pub sequel: Sequel,
    #[command(flatten, next_help_heading = "Output")]
    pub output: Output,
    #[command(flatten, next_help_heading = "Reading")]
    pub reading: Reading,
}

#[derive(Args)]
pub struct Columns {
    /// The column to predict
    #[arg(long, value_name = "COLUMN")]
    pub target: String,
    /// auto takes text, two values, or up to 10 whole numbers as classes
    #[arg(long, default_value = "auto", value_parser = one_of::<TaskChoice>(TaskChoice::WORDS))]
    pub task: TaskChoice,
    /// Columns to leave out
    #[arg(long, value_name = "COLUMNS")]
    pub drop: Vec<String>,
    /// Columns to read as labels, even if they look like numbers
    #[arg(long, value_name = "COLUMNS")]
    pub categorical: Vec<String>,
    /// Columns that are always fitted and never tested
    #[arg(long, value_name = "COLUMNS")]
    pub keep: Vec<String>,
    /// The column that names the rows; it is not tested
    #[arg(long, value_name = "COLUMN")]
    pub id: Option<String>,
    /// The column of row weights
    #[arg(long, value_name = "COLUMN")]
    pub weights: Option<String>,
    /// The column of subjects, whose rows are drawn and shuffled together
    #[arg(long, value_name = "COLUMN")]
    pub groups: Option<String>,
    /// The column of batches, within which shadows are shuffled
    #[arg(long, value_name = "COLUMN")]
    pub strata: Option<String>,
    /// Rows are in time order; keep runs of N together
    #[arg(long, value_name = "N")]
    pub block: Option<usize>,
}

#[derive(Args)]
pub struct Model {
    /// Start from another tool's rule, metric and forest; other flags override it
    #[arg(long, value_parser = one_of::<PresetChoice>(PresetChoice::WORDS))]
    preset: Option<PresetChoice>,
    /// How columns are scored [default: auto]
    #[arg(long, value_name = "METRIC", value_parser = one_of::<ImportanceChoice>(ImportanceChoice::WORDS))]
    importance: Option<ImportanceChoice>,
    /// The model fitted in each trial [default: forest]
    #[arg(long, value_parser = one_of::<LearnerChoice>(LearnerChoice::WORDS))]
    learner: Option<LearnerChoice>,
    /// Trees in a trial, or rounds of boosting [default: by the table's shape]
    #[arg(long, value_name = "N")]
    trees: Option<usize>,
    /// The most splits from root to leaf [default: by the table's shape]
    #[arg(long, value_name = "N")]
    max_depth: Option<usize>,
    /// The fewest rows in a leaf [default: by the table's shape]
    #[arg(long, value_name = "N")]
    min_leaf: Option<usize>,
    /// Random thresholds tried on a column at a split: a count, or all [default: by the table's shape]
    #[arg(long, value_name = "N")]
    cuts: Option<Cuts>,
    /// Columns tried at a split: a count, a share such as 0.1, or sqrt [default: by the table's shape]
    #[arg(long, value_name = "N")]
    mtry: Option<Mtry>,
    /// Rows drawn for a tree [default: by the table's shape]
    #[arg(long, value_name = "N")]
    tree_rows: Option<usize>,
    /// Rows explained in a trial: auto, all, a count, isolation, isolation-weighted or kmeans
    #[arg(long, value_name = "ROWS")]
    sample: Option<SampleChoice>,
    /// The seed of every random choice [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

#[derive(Args)]
pub struct Rule {
    /// The most trials to run [default: 100]
    #[arg(long, value_name = "N")]
    trials: Option<usize>,
    /// The level of each one-sided test, or the error rate of --strict [default: 0.05]
    #[arg(long, value_name = "P")]
    alpha: Option<f64>,
    /// The percentile of the shadows' scores that a hit must beat [default: 100]
    #[arg(long, value_name = "P")]
    percentile: Option<f64>,
    /// How the tests allow for there being many features [default: bonferroni]
    #[arg(long, value_parser = one_of::<CorrectionChoice>(CorrectionChoice::WORDS))]
    correction: Option<CorrectionChoice>,
    /// The fewest shadows in a trial [default: by the table's shape]
    #[arg(long, value_name = "N")]
    min_shadows: Option<usize>,
    /// Bound the chance of any false acceptance by --alpha, with the max-T test
    #[arg(long)]
    strict: bool,
    /// Settle tentative features by their medians, without a test
    #[arg(long)]
    rough_fix: bool,
    /// Stop when N trials in a row decide nothing
    #[arg(long, value_name = "N")]
    patience: Option<usize>,
}

#[derive(Args)]
pub struct Sequel {
    /// Repeat the selection on N half-samples, to measure its stability
    #[arg(long, value_name = "N")]
    repeats: Option<usize>,
    /// Find a small subset of the accepted features, by cross-validated forward selection
    #[arg(long)]
    minimal: bool,
    /// The measure in cross-validation [default: log-loss for classes, rmse for numbers]
    #[arg(long, value_parser = one_of::<ScoreChoice>(ScoreChoice::WORDS))]
    score: Option<ScoreChoice>,
}

#[derive(Args)]
pub struct Output {
    /// The form of the result on standard output
    #[arg(long, default_value = "table")]
    pub format: Format,
    /// Write the result as JSON, for plot, report and subset
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Write the box plot: .svg or .png
    #[arg(long, value_name = "FILE")]
    pub plot: Option<PathBuf>,
    /// Write the HTML report
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
    /// Write the accepted, kept and named columns: .csv, .tsv, either with .gz, or .parquet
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

impl Select {
    /// The options that the library takes, unchecked.
    pub fn selector(&self) -> Selector {
        let Self { model, rule, sequel, .. } = self;
        Selector::new()
            .preset(model.preset)
            .importance(model.importance)
            .learner(model.learner)
            .trees(model.trees)
            .max_depth(model.max_depth)
            .min_leaf(model.min_leaf)
            .cuts(model.cuts)
            .mtry(model.mtry)
            .tree_rows(model.tree_rows)
            .sample(model.sample)
            .seed(model.seed)
            .trials(rule.trials)
            .alpha(rule.alpha)
            .percentile(rule.percentile)
            .correction(rule.correction)
            .min_shadows(rule.min_shadows)
            .strict(rule.strict)
            .rough_fix(rule.rough_fix)
            .patience(rule.patience)
            .repeats(sequel.repeats)
            .minimal(sequel.minimal)
            .score(sequel.score)
    }
}

/// Lets help and completions list the library's own words.
fn one_of<T>(words: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = Error> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(words).try_map(|word| word.parse())
}
