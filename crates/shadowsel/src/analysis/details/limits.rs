/// SHAP values are measured on this many rows at most.
pub(super) const MOST_ROWS: usize = 2000;
/// This many of the most important accepted columns get a chart of their effect.
pub(super) const MOST_CHARTED: usize = 1000;
