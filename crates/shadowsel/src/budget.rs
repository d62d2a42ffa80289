//! How much work each part of a selection may do. Its size follows from this and the table's shape, never from a clock.

/// A step adds one number, or counts one row's bit. So many take about a tenth of a second.
const UNIT: usize = 1 << 30;

/// Scoring a column's sums costs as much as summing this many more rows.
pub(crate) const ROWS_A_SCORE: usize = 1500;
/// The steps for the shuffles of the scan of columns alone.
pub(crate) const ALONE: usize = UNIT / 2;
/// The strict rule looks only at the best score of each shuffle, so it needs more of them.
pub(crate) const ALONE_STRICT: usize = 8 * UNIT;
/// The steps for the shuffles against residuals, once some column stands out.
pub(crate) const RESIDUALS: usize = UNIT / 2;
/// The pairs that get the full test, times their rows.
pub(crate) const PAIRS: usize = 5 * UNIT / 4;
/// The pairs that are screened, times their rows, for each of the table's cells.
pub(crate) const SCREENED_PAIRS_A_CELL: f64 = 16_384.0;
/// The triples that are screened, times their rows.
pub(crate) const SCREENED_TRIPLES: f64 = 4.0 * UNIT as f64;
/// The triples grow with the cube of the columns, so they are sought among no more than this.
pub(crate) const COLUMNS_IN_TRIPLES: usize = 1000;

/// The size of a forest beside the trials'.
#[derive(Clone, Copy)]
pub(crate) struct ForestSize {
    /// The rows of all its trees together.
    pub rows: usize,
    /// The fewest trees and the most.
    pub trees: [usize; 2],
}

pub(crate) const HELPER_FOREST: ForestSize = ForestSize { rows: 400_000, trees: [20, 300] };
/// It need only take out the greater part of the strong columns' effects.
pub(crate) const RESIDUAL_FOREST: ForestSize = ForestSize { rows: 160_000, trees: [10, 80] };
/// The values in the leaves of any forest. Each leaf has one for every class, and SHAP's time and memory follow them.
pub(crate) const LEAF_VALUES: usize = 2_000_000;

/// The codes that a trial's trees may read. It grows with the table's cells, so that a whole selection keeps in step
/// with one ordinary fit. Without the scans, the forest must find everything, and gets far more.
pub(crate) fn trial(cells: f64, has_scans: bool) -> f64 {
    if has_scans { 14e6 + cells } else { 900e6 + 50.0 * cells }
}
