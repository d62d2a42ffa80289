use ndarray::ArrayView2;

/// Why an input was refused.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SamplingError {
    /// A count, such as of rows, columns, trees or clusters, is out of range.
    #[error("the number of {what} is {given}; it must be from 1 to {most}", most = u32::MAX)]
    Count {
        /// What was counted.
        what: &'static str,
        /// The count.
        given: usize,
    },
    /// A matrix has other columns than the one that was fitted.
    #[error("the matrix has {given} columns, and the forest was fitted on {expected}")]
    Columns {
        /// Its columns.
        given: usize,
        /// The columns fitted.
        expected: usize,
    },
    /// A sample for the KS test holds NaN.
    #[error("value {index} of the {sample} sample is NaN; drop the missing values first")]
    NotANumber {
        /// Which sample: first or second.
        sample: &'static str,
        /// The place of its first NaN, from 0.
        index: usize,
    },
}

pub(crate) fn check_count(what: &'static str, given: usize) -> Result<(), SamplingError> {
    if (1..=u32::MAX as usize).contains(&given) { Ok(()) } else { Err(SamplingError::Count { what, given }) }
}

pub(crate) fn check_shape(data: ArrayView2<f32>) -> Result<(), SamplingError> {
    check_count("rows", data.nrows())?;
    check_count("columns", data.ncols())
}
