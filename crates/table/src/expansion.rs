//! Refuses a small compressed file that would expand to fill the memory.

use crate::Problem;
use crate::limits::{EXPANSION_RATIO, FREE_CELL_EXPANSION, FREE_EXPANSION};

/// For a table's own cells, which compress a thousandfold when they are nearly all zeros.
pub(crate) fn check_cells(compressed: u64, expanded: u64) -> Result<(), Problem> {
    check(compressed, expanded.saturating_sub(FREE_CELL_EXPANSION - FREE_EXPANSION))
}

/// For a workbook's parts and for long texts that repeat, which no sound file compresses so well.
pub(crate) fn check(compressed: u64, expanded: u64) -> Result<(), Problem> {
    let allowed = compressed.saturating_mul(EXPANSION_RATIO).saturating_add(FREE_EXPANSION);
    if expanded > allowed { Err(Problem::Expansion) } else { Ok(()) }
}
