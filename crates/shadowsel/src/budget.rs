//! How much work each part of a selection may do. Its size follows from this and the table's shape, never from a clock.

/// A step adds one number, or counts one row's bit. So many take about a tenth of a second.
const UNIT: usize = 1 << 30;

/// The steps for the shuffles of the scan of columns alone.
pub(crate) const ALONE: usize = UNIT;
/// The strict rule looks only at the best score of each shuffle, so it needs more of them.
pub(crate) const ALONE_STRICT: usize = 8 * UNIT;
/// The steps for the scan of pairs: pairs, times rows, times arrangements of the target.
pub(crate) const PAIRS: usize = 10 * UNIT;
/// The rows times the trees of a helper forest.
pub(crate) const HELPER_FOREST: usize = 400_000;
/// The values in the leaves of any forest. Each leaf has one for every class, and SHAP's time and memory follow them.
pub(crate) const LEAF_VALUES: usize = 2_000_000;

/// The codes that a trial's trees may read. It grows with the table's cells, so that a whole selection keeps in step
/// with one ordinary fit. Without the scans, the forest must find everything, and gets far more.
pub(crate) fn trial(cells: f64, has_scans: bool) -> f64 {
    (36e6 + 2.0 * cells) * if has_scans { 1.0 } else { 25.0 }
}
