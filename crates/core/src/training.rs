use crate::{Codes, DataError, Ensemble, Link, Target};

/// What a learner is fitted on: columns of codes, a target and optional row weights, all of one length.
#[derive(Debug, Clone, Copy)]
pub struct Training<'a> {
    columns: &'a [&'a Codes],
    target: &'a Target,
    weights: Option<&'a [f64]>,
}

impl<'a> Training<'a> {
    /// Checks that the parts fit together.
    pub fn new(
        columns: &'a [&'a Codes],
        target: &'a Target,
        weights: Option<&'a [f64]>,
    ) -> Result<Self, DataError> {
        let expected = target.rows();
        if expected == 0 {
            return Err(DataError::NoRows);
        }
        if columns.is_empty() {
            return Err(DataError::NoColumns);
        }
        if let Some(index) = columns.iter().position(|column| column.rows() != expected) {
            let found = columns[index].rows();
            return Err(DataError::RowCount { what: format!("column {index}"), found, expected });
        }
        if let Some(weights) = weights {
            Self::check_weights(weights, expected)?;
        }
        Ok(Self { columns, target, weights })
    }

    /// Checks that there is one finite weight a row, none negative and not all zero.
    pub fn check_weights(weights: &[f64], rows: usize) -> Result<(), DataError> {
        if weights.len() != rows {
            let what = "the list of weights".to_owned();
            return Err(DataError::RowCount { what, found: weights.len(), expected: rows });
        }
        if let Some(row) = weights.iter().position(|weight| !(0.0..f64::INFINITY).contains(weight)) {
            return Err(DataError::Weight { row, weight: weights[row] });
        }
        if weights.iter().all(|&weight| weight == 0.0) { Err(DataError::ZeroWeights) } else { Ok(()) }
    }

    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> usize {
        self.target.rows()
    }

    /// The columns.
    #[inline]
    pub fn columns(&self) -> &'a [&'a Codes] {
        self.columns
    }

    /// The target.
    #[inline]
    pub fn target(&self) -> &'a Target {
        self.target
    }

    /// The weights, if rows have any.
    #[inline]
    pub fn weights(&self) -> Option<&'a [f64]> {
        self.weights
    }

    /// One row's weight; 1 if rows have none.
    #[inline]
    pub fn weight(&self, row: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row])
    }
}

/// A set of row numbers.
#[derive(Debug, Clone, Default)]
pub struct RowSet(Vec<u64>);

impl RowSet {
    /// The set of these rows.
    pub fn new(rows: &[u32]) -> Self {
        let mut words = vec![0; rows.iter().max().map_or(0, |&last| last as usize / 64 + 1)];
        for &row in rows {
            words[row as usize / 64] |= 1 << (row % 64);
        }
        Self(words)
    }

    /// Whether the set holds this row.
    #[inline]
    pub fn contains(&self, row: usize) -> bool {
        self.0.get(row / 64).is_some_and(|word| word >> (row % 64) & 1 == 1)
    }
}

/// What a learner returns: trees that read codes, and what is needed to judge them.
#[derive(Debug, Clone)]
pub struct Fitted {
    ensemble: Ensemble,
    bags: Vec<RowSet>,
    link: Link,
}

impl Fitted {
    /// An ensemble whose outputs are on the scale of [`Target::value`], fitted on all rows.
    pub fn new(ensemble: Ensemble) -> Self {
        Self { ensemble, bags: Vec::new(), link: Link::Identity }
    }

    /// Marks the ensemble as a mean of trees, and records the rows that each was fitted on.
    pub fn with_bags(self, bags: Vec<RowSet>) -> Self {
        Self { bags, ..self }
    }

    /// Marks the outputs as log-odds (one output) or as the inputs of a softmax (several).
    pub fn with_logits(self) -> Self {
        Self { link: Link::Logit, ..self }
    }

    /// Declares that the trees were trained on [`Codes::value`], though they come from a kind of model
    /// that usually reads a table's own values, such as an imported one.
    pub fn reading_codes(mut self) -> Self {
        self.ensemble.reads_values = false;
        self
    }

    /// The trees.
    pub fn ensemble(&self) -> &Ensemble {
        &self.ensemble
    }

    /// The rows that a tree was fitted on, if the trees have bags.
    pub fn bag(&self, tree: usize) -> Option<&RowSet> {
        self.bags.get(tree)
    }

    /// The scale of the ensemble's raw outputs.
    pub fn link_kind(&self) -> Link {
        self.link
    }

    /// Turns the ensemble's raw outputs for one row into the scale of [`Target::value`].
    pub fn link(&self, outputs: &mut [f64]) {
        self.link.invert(outputs);
    }

    /// One row's prediction on the scale of [`Target::value`]; `cell` gives the row's value of a feature.
    pub fn predict(&self, cell: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut outputs = self.ensemble.predict(cell);
        self.link(&mut outputs);
        outputs
    }
}
