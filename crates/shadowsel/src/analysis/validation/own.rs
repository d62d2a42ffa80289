//! What a user may put in place of the built-in folds and scores.

use std::sync::Arc;

/// Rows are numbered as the user gave them.
#[derive(Clone, Default)]
pub struct OwnValidation {
    /// Each fold's training rows, and its held-out ones.
    pub folds: Option<Vec<[Vec<u32>; 2]>>,
    /// A score that is higher for better predictions, and its name.
    pub score: Option<(String, Arc<OwnScore>)>,
}

/// From held-out rows, their predictions (by row and then by output) and their weights.
pub type OwnScore = dyn Fn(&[u32], &[f64], &[f64]) -> f64 + Send + Sync;
