//! The settings that forests and boosting share for growing one tree.

use crate::learner::{FitError, check_count};

/// A numeric column has at most 63 bins, so more random thresholds would only repeat each other.
const MOST_CUTS: usize = 63;

/// When to stop, and how to choose splits.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Growth {
    pub max_depth: usize,
    pub min_leaf: usize,
    pub min_split: usize,
    pub mtry: usize,
    /// How many random thresholds of a feature to try, if not all.
    pub cuts: Option<usize>,
    /// Every leaf value is multiplied by this.
    pub leaf_scale: f64,
    /// Weight added to the divisor of a leaf's mean, which shrinks small leaves.
    pub l2: f64,
}

impl Growth {
    pub fn check(&self) -> Result<(), FitError> {
        check_count("max-depth", self.max_depth, usize::MAX)?;
        check_count("min-leaf", self.min_leaf, usize::MAX)?;
        check_count("cuts", self.cuts.unwrap_or(1), MOST_CUTS)?;
        check_count("mtry", self.mtry, usize::MAX)
    }

    /// Whether the limits on a node's size ask for more than a row on each side of a split.
    pub fn limits_rows(&self) -> bool {
        self.min_leaf > 1 || self.min_split > 2
    }

    /// The fewest rows of a node that may be split.
    pub fn fewest_rows_to_split(&self) -> usize {
        self.min_split.max(self.min_leaf.saturating_mul(2))
    }
}
