//! Decides which way a block of rows goes at every split of a tree, as one bit a row.

use fearless_simd::prelude::*;

use crate::number::Number;
use crate::program::Test;

/// The rows that are explained together: one for each bit of a `u64`.
pub(crate) const BLOCK: usize = 64;

/// One feature's value in each row of a block.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Cells<X>(pub [X; BLOCK]);

/// A block's cells for each slot, in the precision that they came in.
pub enum Loaded {
    Single(Vec<Cells<f32>>),
    Double(Vec<Cells<f64>>),
}

/// The rows that follow every edge above a split on its feature, by the child that they go to.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Turns {
    pub first: u64,
    pub second: u64,
}

/// Rows outside `counted` follow no edge at all, so the tree adds nothing to their values.
#[inline(always)]
pub(crate) fn route<S: Simd, X: Number>(
    simd: S,
    tests: &[Test],
    cells: &[Cells<X>],
    counted: u64,
    turns: &mut Vec<Turns>,
) {
    turns.clear();
    for test in tests {
        let (split, cells) = (&test.split, &cells[test.slot as usize].0);
        let left = match split.threshold().filter(|_| !split.zero_is_missing()) {
            Some(threshold) => left_of(simd, cells, X::at_most(threshold), split.missing_goes_left()),
            None => {
                cells.iter().rev().fold(0, |rows, &cell| rows << 1 | u64::from(split.goes_left(cell.into())))
            }
        };
        let first = if test.first_is_left { left } else { !left };
        let following = match test.same_feature_above {
            None => counted,
            Some((above, true)) => turns[above as usize].first,
            Some((above, false)) => turns[above as usize].second,
        };
        turns.push(Turns { first: following & first, second: following & !first });
    }
}

#[inline(always)]
fn left_of<S: Simd, X: Number>(simd: S, cells: &[X; BLOCK], threshold: X, missing_goes_left: bool) -> u64 {
    let lanes = X::Native::<S>::LEN;
    let threshold = X::Native::<S>::splat(simd, threshold);
    // A missing value fails both comparisons, so the choice of comparison chooses its side.
    let (mut at_most, mut above) = (0, 0);
    for (index, cells) in cells.chunks_exact(lanes).enumerate() {
        let cells = X::Native::<S>::from_slice(simd, cells);
        at_most |= cells.simd_le(threshold).to_bitmask() << (index * lanes);
        above |= cells.simd_gt(threshold).to_bitmask() << (index * lanes);
    }
    if missing_goes_left { !above } else { at_most }
}
