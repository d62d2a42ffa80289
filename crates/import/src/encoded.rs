//! A column as a model's trees read it, with what could not be matched on the way.

/// A column's values as a model's trees read them, and the cells that matched none of its levels.
#[derive(Debug, Clone, PartialEq)]
pub struct Encoded {
    pub(crate) values: Vec<f64>,
    pub(crate) unmatched: usize,
    pub(crate) warning: Option<String>,
}

impl Encoded {
    pub(crate) fn all_matched(values: Vec<f64>) -> Self {
        Self { values, unmatched: 0, warning: None }
    }

    /// A value for each row, with NaN for a missing value.
    pub fn into_values(self) -> Vec<f64> {
        self.values
    }

    /// How many cells hold something that is no level of the model.
    pub fn unmatched(&self) -> usize {
        self.unmatched
    }

    /// A sentence that counts those cells, and says how they were read. It is safe to print on a terminal.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }
}
