use shadowsel_core::{DataError, Fitted, ModelError, Training};
use shadowsel_resample::{Design, DesignError};

/// Anything that fits trees to columns of codes.
pub trait Learner: Send + Sync {
    /// Fits a model whose trees read [`Codes::value`](crate::Codes::value). `design` says how rows may be drawn.
    fn fit(&self, data: &Training, design: &Design, seed: u64) -> Result<Fitted, FitError>;

    /// Whether each tree leaves out rows that can judge it. If not, callers hold rows out themselves.
    fn has_bags(&self) -> bool {
        false
    }
}

/// Why a model could not be fitted or used.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum FitError {
    #[error(transparent)]
    Data(#[from] DataError),
    #[error(transparent)]
    Design(#[from] DesignError),
    #[error("the target's values or the weights are too large to fit on; rescale them ({0})")]
    Model(#[from] ModelError),
    #[error("{name} is {given}, but must be {allowed}")]
    Parameter { name: &'static str, given: String, allowed: String },
    #[error("column {column} is categorical, but row {row} holds {value}; number its levels from 0")]
    Level { column: usize, row: usize, value: f64 },
    #[error("the rows have {found} columns, but the model was fitted on {expected}")]
    Columns { found: usize, expected: usize },
    #[error("the learner failed: {0}")]
    Other(String),
}

/// The most trees in a model, and the most rows drawn for a tree. Sums of rows must fit in 31 bits.
pub(crate) const MAX_TREES: usize = 1_000_000;
pub(crate) const MAX_TREE_ROWS: usize = 500_000_000;

/// Checks that a count is from 1 to `most`.
pub(crate) fn check_count(name: &'static str, count: usize, most: usize) -> Result<(), FitError> {
    if (1..=most).contains(&count) {
        return Ok(());
    }
    let allowed = if most == usize::MAX { "at least 1".to_owned() } else { format!("from 1 to {most}") };
    Err(FitError::Parameter { name, given: count.to_string(), allowed })
}

pub(crate) fn check_design(data: &Training, design: &Design) -> Result<(), DataError> {
    if design.rows() == data.rows() {
        return Ok(());
    }
    Err(DataError::RowCount { what: "the design".to_owned(), found: design.rows(), expected: data.rows() })
}
