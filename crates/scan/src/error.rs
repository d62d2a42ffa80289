use shadowsel_core::DataError;

/// Parts of a scan that do not fit together.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the message documents the variant")]
pub enum ScanError {
    #[error("the number of {what} is {found}, but should be {expected}")]
    Shape { what: &'static str, found: usize, expected: usize },
    #[error("the prediction for row {row} (counting from 0) is not finite")]
    Prediction { row: usize },
    #[error(
        "these sums come from different scans; make all of them with one `Alone`, target and shuffle count"
    )]
    OtherSums,
    #[error("rows with groups, blocks or covariates cannot be scanned in parts; scan them together")]
    NotInParts,
    #[error(transparent)]
    Data(#[from] DataError),
}

pub(crate) fn check_shape(what: &'static str, found: usize, expected: usize) -> Result<(), ScanError> {
    if found == expected { Ok(()) } else { Err(ScanError::Shape { what, found, expected }) }
}
