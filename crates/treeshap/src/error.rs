use shadowsel_core::memory::Shortage;

/// Input that does not have the model's shape.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum ShapeError {
    #[error("{cells} cells are no whole number of rows of the model's {features} features")]
    Cells { cells: usize, features: usize },
    #[error("there are no rows to take a mean over")]
    NoRows,
}

/// Why values against a background, or interaction values, cannot be worked out.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum ExplainError {
    #[error(transparent)]
    Shape(#[from] ShapeError),
    #[error("the background has no rows; give at least one")]
    NoBackground,
    #[error("this background needs {0}; give fewer of its rows")]
    LargeBackground(Shortage),
    #[error(
        "the interaction values need {0}; take the mean size of each pair instead, or explain fewer rows"
    )]
    LargeOutput(Shortage),
    #[error("a loss needs a label for each row, but there are {labels} for {rows} rows")]
    #[non_exhaustive]
    LabelCount { labels: usize, rows: usize },
    #[error("row {row} (counting from 0) has the label {label}, which must be {allowed}")]
    #[non_exhaustive]
    Label { row: usize, label: f64, allowed: String },
    #[error("the model's {0} cannot be explained, since {1}; explain its raw output")]
    UnknownScale(&'static str, &'static str),
    #[error("squared error needs a model with one output, and this has {0}")]
    SeveralOutputs(usize),
}

/// The rows of `features` cells each.
pub(crate) fn count_rows(cells: usize, features: usize) -> Result<usize, ShapeError> {
    match cells.checked_div(features).unwrap_or(0) {
        rows if rows * features == cells => Ok(rows),
        _ => Err(ShapeError::Cells { cells, features }),
    }
}
