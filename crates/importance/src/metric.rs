use shadowsel_core::{Fitted, Target, Training};
use shadowsel_resample::{Design, DesignError};

/// A way to score the columns of a fitted model.
pub trait Metric: Send + Sync {
    /// One score for each column; more is more important.
    fn importance(
        &self,
        fitted: &Fitted,
        rows: &ScoredRows,
        seed: u64,
    ) -> Result<Importance, ImportanceError>;

    /// Whether it judges a tree by rows that the tree has not seen. A model without bags must then
    /// be scored on held-out rows.
    fn needs_unseen_rows(&self) -> bool {
        false
    }
}

/// Parts that do not fit together.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the message documents the variant")]
pub enum ImportanceError {
    #[error("the number of {what} is {found}, but should be {expected}")]
    Shape { what: &'static str, found: usize, expected: usize },
    #[error("there is no row {row}: the {rows} rows are numbered from 0")]
    NoSuchRow { row: u32, rows: usize },
    #[error("the weight in row {row} (counting from 0) is {weight}; weights must be finite and at least 0")]
    Weight { row: usize, weight: f64 },
    #[error(transparent)]
    Design(DesignError),
    #[error("the model cannot read column {column} (counting from 0): {reason}")]
    Column { column: usize, reason: String },
    #[error(
        "the trees split on a table's own values, but these rows are bin codes; score the model itself with \
         `ValueMetric::of_model`, or call `Fitted::reading_codes` if it was trained on codes"
    )]
    ReadsValues,
    #[error(
        "permutation compares predictions with the target, but the scale of this model's outputs is unknown; \
         state it with `ValueModel::with_link`: `Link::Logit` for a boosted classifier, `Link::Identity` for \
         a forest or for squared loss"
    )]
    UnknownLink,
}

pub(crate) fn check_shape(what: &'static str, found: usize, expected: usize) -> Result<(), ImportanceError> {
    if found == expected { Ok(()) } else { Err(ImportanceError::Shape { what, found, expected }) }
}

/// Checks that there is one finite weight a row, and none negative. All may be 0, which scores 0.
pub(crate) fn check_weights(weights: &[f64], rows: usize) -> Result<(), ImportanceError> {
    check_shape("weights", weights.len(), rows)?;
    match weights.iter().position(|weight| !(0.0..f64::INFINITY).contains(weight)) {
        Some(row) => Err(ImportanceError::Weight { row, weight: weights[row] }),
        None => Ok(()),
    }
}

/// The first of a model's outputs that stands for [`Target::value`]. Of two classes only the second is
/// scored, though many libraries give an output for each.
pub(crate) fn first_scored_output(
    what: &'static str,
    outputs: usize,
    target: &Target,
) -> Result<usize, ImportanceError> {
    if target.class_count() == Some(2) && outputs == 2 {
        return Ok(1);
    }
    check_shape(what, outputs, target.outputs()).map(|()| 0)
}

/// Each amount's share of their total; all 0 if the total is.
pub(crate) fn shares_of(mut amounts: Vec<f64>) -> Vec<f64> {
    let total = amounts.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    amounts.iter_mut().for_each(|amount| *amount /= total);
    amounts
}

/// The rows of a table that a metric looks at.
#[derive(Debug, Clone)]
pub struct ScoredRows<'a> {
    data: Training<'a>,
    design: &'a Design,
    rows: Vec<u32>,
    shares: Vec<f64>,
}

impl<'a> ScoredRows<'a> {
    /// Every row. `design` says how rows may be shuffled.
    pub fn all(data: Training<'a>, design: &'a Design) -> Result<Self, ImportanceError> {
        Self::new(data, design, (0..data.rows() as u32).collect(), None)
    }

    /// Some rows, each standing for `multiples` of itself on top of its weight in `data`.
    pub fn new(
        data: Training<'a>,
        design: &'a Design,
        rows: Vec<u32>,
        multiples: Option<&[f64]>,
    ) -> Result<Self, ImportanceError> {
        check_shape("rows in the design", design.rows(), data.rows())?;
        check_shape("multiples", multiples.map_or(rows.len(), <[f64]>::len), rows.len())?;
        if let Some(&row) = rows.iter().find(|&&row| row as usize >= data.rows()) {
            return Err(ImportanceError::NoSuchRow { row, rows: data.rows() });
        }
        let weight = |(position, &row): (usize, &u32)| {
            data.weight(row as usize) * multiples.map_or(1.0, |m| m[position])
        };
        let shares = shares_of(rows.iter().enumerate().map(weight).collect());
        Ok(Self { data, design, rows, shares })
    }

    /// The whole table.
    pub fn data(&self) -> Training<'a> {
        self.data
    }

    /// How the table's rows may be shuffled.
    pub fn design(&self) -> &'a Design {
        self.design
    }

    /// The numbers of the rows to score.
    pub fn rows(&self) -> &[u32] {
        &self.rows
    }

    /// Each of those rows' share of their total weight.
    pub fn shares(&self) -> &[f64] {
        &self.shares
    }

    pub(crate) fn check_model(&self, fitted: &Fitted) -> Result<(), ImportanceError> {
        if fitted.ensemble().reads_values() {
            return Err(ImportanceError::ReadsValues);
        }
        check_shape("the model's features", fitted.ensemble().features(), self.data.columns().len())?;
        check_shape("the model's outputs", fitted.ensemble().outputs(), self.data.target().outputs())
    }
}

/// A score for each column.
#[derive(Debug, Clone, PartialEq)]
pub struct Importance {
    scores: Vec<f64>,
    by_class: Vec<Vec<f64>>,
}

impl Importance {
    /// One score for each column.
    pub fn new(scores: Vec<f64>) -> Self {
        Self { scores, by_class: Vec::new() }
    }

    /// From scores by column and then output; a column's own score is `scale` times their sum.
    pub(crate) fn from_outputs(scores: Vec<f64>, outputs: usize, scale: f64) -> Self {
        if outputs == 1 {
            return Self::new(scores);
        }
        let of_class = |class| scores[class..].iter().step_by(outputs).copied().collect();
        Self {
            scores: scores.chunks_exact(outputs).map(|scores| scale * scores.iter().sum::<f64>()).collect(),
            by_class: (0..outputs).map(of_class).collect(),
        }
    }

    /// Each column's score.
    pub fn scores(&self) -> &[f64] {
        &self.scores
    }

    /// For each class, each column's score. Only SHAP metrics of three or more classes have any.
    pub fn by_class(&self) -> &[Vec<f64>] {
        &self.by_class
    }
}
