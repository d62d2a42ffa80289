/// SHAP values are measured on this many rows at most.
pub(super) const MOST_ROWS: usize = 2000;
/// No figure sums up fewer rows, so that none gives a row away.
pub(super) const FEWEST_ROWS: usize = 10;
/// This many of the most important accepted columns get a chart of their effect.
pub(super) const MOST_CHARTED: usize = 1000;
