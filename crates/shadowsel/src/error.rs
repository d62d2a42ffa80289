use std::io;

use shadowsel_boruta::{SelectionError, SettingsError};
use shadowsel_core::DataError;
use shadowsel_forest::FitError;
use shadowsel_importance::ImportanceError;
use shadowsel_resample::DesignError;
use shadowsel_sampling::SamplingError;
use shadowsel_scan::ScanError;

/// Why a selection could not run. Rows count from 0.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("there are only {rows} rows (n_samples = {rows}); a selection needs at least {needed}")]
    TooFewRows { rows: usize, needed: usize },
    #[error(
        "only {rows} of the rows have a weight above 0 in {weights:?}; a selection needs at least {needed}"
    )]
    TooFewWeightedRows { weights: String, rows: usize, needed: usize },
    #[error(
        "only {rows} of the rows have every covariate up to {covariate:?}, and a selection needs at least {needed}; \
         fill it in, or do not adjust for it"
    )]
    #[non_exhaustive]
    TooFewAdjustedRows { covariate: String, rows: usize, needed: usize },
    #[error("there is no column to test; give at least one besides the target and the kept columns")]
    NoFeatures,
    #[error("two columns are named {name:?}; rename or drop one")]
    DuplicateName { name: String },
    #[error(
        "the matrix has no column for the name {name:?}; give one name a column, and leave out the target's"
    )]
    SurplusName { name: String },
    #[error("there is no feature named {name:?} to keep")]
    NoSuchFeature { name: String },
    #[error("the data has no usable column named {name:?}; give the table that the selection ran on")]
    NoSuchColumn { name: String },
    #[error("the selection needs {0}; use fewer rows or columns, or fewer or smaller trees")]
    Memory(#[from] shadowsel_core::memory::Shortage),
    #[error("the work was cancelled")]
    Cancelled,
    #[error("column {column:?} has no value in row {row} (counting from 0); fill it in or drop the row")]
    Missing { column: String, row: usize },
    #[error("the target {target:?} has only one class, {class:?}; there is nothing to predict")]
    OneClass { target: String, class: String },
    #[error(
        "{count} classes of the target {target:?} have only one row each; merge rare classes, or set the task to \
         regression if the target is a quantity"
    )]
    LoneRows { target: String, count: usize },
    #[error(
        "the target {target:?} never varies within a stratum of {strata:?}, so its effects cannot be told from \
         the strata's; use coarser strata or none, or give that column as groups if it names subjects"
    )]
    ConstantWithinStrata { target: String, strata: String },
    #[error(
        "{groups:?} puts every row in one group, so no shadow can be shuffled; give the subjects' column, or none"
    )]
    OneGroup { groups: String },
    #[error(
        "each stratum of {strata:?} holds a single {unit}, so no shadow can be shuffled; \
         use smaller {unit}s, or coarser strata or none"
    )]
    NothingToShuffle { strata: String, unit: &'static str },
    #[error(
        "the rows are not in the order of the dates in {column:?}, so blocks of them keep no period together"
    )]
    #[non_exhaustive]
    OutOfOrder { column: String },
    #[error(
        "the target {target:?} runs from {low:e} to {high:e}; rescale it to a range between 1e-100 and 1e100"
    )]
    TargetScale { target: String, low: f64, high: f64 },
    #[error("column {column:?} must hold numbers, but holds text such as {example:?}")]
    NotNumbers { column: String, example: String },
    #[error(
        "column {column:?} has the survival time {time} in row {row} (counting from 0); times must be finite and \
         at least 0"
    )]
    #[non_exhaustive]
    SurvivalTime { column: String, row: usize, time: f64 },
    #[error(
        "column {column:?} has the entry {entry} in row {row} (counting from 0), which must be before its time, {time}"
    )]
    #[non_exhaustive]
    Entry { column: String, row: usize, entry: f64, time: f64 },
    #[error(
        "column {column:?} has the count {count} in row {row} (counting from 0); counts must be whole and at least 0"
    )]
    #[non_exhaustive]
    Count { column: String, row: usize, count: f64 },
    #[error(
        "column {column:?} holds dates, but a survival time is a duration; subtract the date on which each row's \
         follow-up began, or give that as the entry"
    )]
    DatesAsSurvivalTimes { column: String },
    #[error(
        "every row has the same survival time in {column:?}, so only the event differs; give {event:?} as the \
         target, with no column of events"
    )]
    #[non_exhaustive]
    OneSurvivalTime { column: String, event: String },
    #[error("column {column:?} has values such as {values:?}, so it is unclear which is the event; name it")]
    #[non_exhaustive]
    UnclearEvent { column: String, values: Vec<String> },
    #[error(
        "there are no events: column {column:?} is never {value:?}, but has values such as {values:?}; name the \
         one that is the event"
    )]
    #[non_exhaustive]
    NoEvents { column: String, value: String, values: Vec<String> },
    #[error(
        "no row with weight outlives an event of {column:?} in its stratum, so there is nothing to compare; check \
         the times, or use coarser strata"
    )]
    #[non_exhaustive]
    NothingOutlived { column: String },
    #[error(
        "the covariates need {needed} coefficients, and this table bears at most {most}; adjust for fewer, or give \
         a column of many levels as strata"
    )]
    #[non_exhaustive]
    TooManyCovariates { needed: usize, most: usize },
    #[error("no column of any set is tested, such as {example:?}; the sets must use the table's names")]
    #[non_exhaustive]
    NoSetMembers { example: String },
    #[error("a set is named {name:?}, like a column that is in no set; rename the set")]
    #[non_exhaustive]
    SetName { name: String },
    #[error("{name} is {given}, but must be {allowed}")]
    Parameter { name: &'static str, given: String, allowed: String },
    #[error("{}: {problem}", .path.display())]
    Checkpoint { path: std::path::PathBuf, problem: CheckpointError },
    #[error("could not start threads: {0}; ask for fewer")]
    Threads(String),
    /// What a binding's estimator or cluster raised.
    #[error(transparent)]
    External(Box<dyn std::error::Error + Send + Sync>),
    #[error(transparent)]
    Data(#[from] DataError),
    #[error(transparent)]
    Design(#[from] DesignError),
    #[error(transparent)]
    Settings(#[from] SettingsError),
    #[error(transparent)]
    Selection(#[from] SelectionError),
    #[error(transparent)]
    Fit(#[from] FitError),
    #[error(transparent)]
    Importance(#[from] ImportanceError),
    #[error(transparent)]
    Sampling(#[from] SamplingError),
    #[error(transparent)]
    Scan(#[from] ScanError),
}

impl Error {
    pub(crate) fn parameter(name: &'static str, given: impl ToString, allowed: impl Into<String>) -> Self {
        Self::Parameter { name, given: given.to_string(), allowed: allowed.into() }
    }
}

/// Why a checkpoint cannot be used. The file is left as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum CheckpointError {
    #[error("cannot use the checkpoint: {0}")]
    Io(io::Error),
    #[error("this is not a shadowsel checkpoint, so it is left alone; name a new file")]
    NotACheckpoint,
    #[error("the checkpoint is damaged; delete it to start again")]
    Damaged,
    #[error("the checkpoint has format version {0}, which this program cannot read; update shadowsel")]
    NewerVersion(u64),
    #[error("another run is using this checkpoint; wait for it, or name a new file")]
    InUse,
    #[error(
        "the checkpoint was made from other data (it differs in {}); use that data, or name a new file",
        .0.join(", ")
    )]
    OtherData(Vec<String>),
    #[error(
        "the checkpoint was made with other settings ({}); only trials may change, and only upwards. \
         Restore them, or name a new file",
        .0.join("; ")
    )]
    OtherSettings(Vec<String>),
}

impl From<io::Error> for CheckpointError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}
