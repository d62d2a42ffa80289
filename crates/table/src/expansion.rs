//! Refuses a small compressed file that would expand to fill the memory.

use crate::Problem;
use crate::limits::{EXPANSION_RATIO, FREE_EXPANSION};

pub(crate) fn check(compressed: u64, expanded: u64) -> Result<(), Problem> {
    let allowed = compressed.saturating_mul(EXPANSION_RATIO).saturating_add(FREE_EXPANSION);
    if expanded > allowed { Err(Problem::Expansion) } else { Ok(()) }
}
