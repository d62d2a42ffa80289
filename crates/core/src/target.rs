/// Data that no model can be fitted on. Rows count from 0.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum DataError {
    #[error("there are no rows to fit on")]
    NoRows,
    #[error("there are no columns to fit on")]
    NoColumns,
    #[error(
        "the target is missing or infinite in row {row} (counting from 0); drop such rows or fill them in"
    )]
    TargetNotFinite { row: usize },
    #[error("the target has more than {} classes; merge some, or treat it as a number", Target::MAX_CLASSES)]
    TooManyClasses,
    #[error("{what} has {found} rows but the target has {expected}; give one value a row")]
    RowCount { what: String, found: usize, expected: usize },
    #[error("the weight in row {row} (counting from 0) is {weight}; weights must be finite and at least 0")]
    Weight { row: usize, weight: f64 },
    #[error("all weights are zero; at least one row needs a positive weight")]
    ZeroWeights,
}

/// What a model predicts: a number or a class for each row.
#[derive(Debug, Clone, PartialEq)]
pub struct Target(Kind);

#[derive(Debug, Clone, PartialEq)]
enum Kind {
    Numbers(Vec<f64>),
    Classes { labels: Vec<u32>, count: usize },
}

impl Target {
    /// The most classes that a target may have.
    pub const MAX_CLASSES: usize = 1000;

    /// A regression target. Every value must be finite.
    pub fn numbers(values: Vec<f64>) -> Result<Self, DataError> {
        match values.iter().position(|value| !value.is_finite()) {
            Some(row) => Err(DataError::TargetNotFinite { row }),
            None => Ok(Self(Kind::Numbers(values))),
        }
    }

    /// A classification target, with classes numbered from 0.
    pub fn classes(labels: Vec<u32>) -> Result<Self, DataError> {
        if let Some(row) = labels.iter().position(|&label| label == crate::Labels::MISSING) {
            return Err(DataError::TargetNotFinite { row });
        }
        let count = labels.iter().max().map_or(0, |&highest| highest as usize + 1).max(2);
        if count > Self::MAX_CLASSES {
            return Err(DataError::TooManyClasses);
        }
        Ok(Self(Kind::Classes { labels, count }))
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        match &self.0 {
            Kind::Numbers(values) => values.len(),
            Kind::Classes { labels, .. } => labels.len(),
        }
    }

    /// Each row's class, in classification.
    #[inline]
    pub fn labels(&self) -> Option<&[u32]> {
        match &self.0 {
            Kind::Numbers(_) => None,
            Kind::Classes { labels, .. } => Some(labels),
        }
    }

    /// The number of classes, in classification.
    #[inline]
    pub fn class_count(&self) -> Option<usize> {
        match self.0 {
            Kind::Numbers(_) => None,
            Kind::Classes { count, .. } => Some(count),
        }
    }

    /// The outputs of a model of this target: one for a number, one for two classes (it speaks of
    /// the second), and otherwise one for each class.
    #[inline]
    pub fn outputs(&self) -> usize {
        self.class_count().filter(|&count| count > 2).unwrap_or(1)
    }

    /// What a perfect model would predict: the number, or 1 for the row's class and 0 for others.
    #[inline]
    pub fn value(&self, row: usize, output: usize) -> f64 {
        match &self.0 {
            Kind::Numbers(values) => values[row],
            Kind::Classes { labels, count: 2 } => f64::from(labels[row]),
            Kind::Classes { labels, .. } => f64::from(labels[row] as usize == output),
        }
    }

    /// The given rows, in the given order. Classes keep their numbers, even if some are absent.
    pub fn take(&self, rows: &[u32]) -> Self {
        Self(match &self.0 {
            Kind::Numbers(values) => Kind::Numbers(rows.iter().map(|&row| values[row as usize]).collect()),
            Kind::Classes { labels, count } => Kind::Classes {
                labels: rows.iter().map(|&row| labels[row as usize]).collect(),
                count: *count,
            },
        })
    }
}
