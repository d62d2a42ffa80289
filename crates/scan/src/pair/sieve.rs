//! The screen's kernel: how often a column's bits differ from a pattern's, for 64 columns at once.
//!
//! A byte holds four rows of a column. The pattern's own four rows choose one of 16 tables, in which one shuffle of
//! bytes looks up every column's count. That takes a quarter of the instructions of an XOR and a count of bits.

use std::array::from_fn;
use std::cmp::Reverse;

use fearless_simd::{prelude::*, u8x16, u8x64, u16x32};
use fearless_simd_macros::simd;

pub(super) const ROWS_A_STEP: usize = 4;
/// The counts of so many steps fit a byte.
pub(super) const STEPS_A_LAP: usize = 60;
/// The columns in a tile.
pub(super) const WIDTH: usize = 64;
/// So many patterns share each load of a tile.
const TOGETHER: usize = 4;

static DIFFERENCES: [[u8; 16]; 16] = {
    let (mut tables, mut index) = ([[0; 16]; 16], 0_usize);
    while index < 256 {
        tables[index / 16][index % 16] = ((index / 16) ^ (index % 16)).count_ones() as u8;
        index += 1;
    }
    tables
};

/// One step of each column of a tile.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Step(pub [u8; WIDTH]);

/// The bits that columns are compared with, a step to a byte.
pub(super) struct Pattern {
    pub steps: Vec<u8>,
    /// Columns before this one are passed over.
    pub first_column: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Candidate {
    /// How far its count is from half of the rows.
    excess: Reverse<u16>,
    pub pattern: usize,
    pub column: usize,
}

/// Keeps the pairs of a pattern and a column whose counts are furthest from half of the rows.
pub(super) struct Sieve {
    columns: usize,
    least_excess: u16,
    most: usize,
    candidates: Vec<Candidate>,
}

impl Sieve {
    pub fn new(columns: usize, least_excess: u16, most: usize) -> Self {
        Self { columns, least_excess, most, candidates: Vec::new() }
    }

    /// Compares each pattern with its columns. All have the same number of steps, which is below 16,384.
    #[simd]
    #[inline(never)]
    pub fn sift<S: Simd>(&mut self, simd: S, patterns: &[Pattern], tiles: &[Vec<Step>]) {
        for (tile, first_column) in tiles.iter().zip((0..).step_by(WIDTH)) {
            let half = u16x32::splat(simd, (tile.len() * ROWS_A_STEP / 2) as u16);
            for (some, first_pattern) in patterns.chunks(TOGETHER).zip((0..).step_by(TOGETHER)) {
                if some[0].first_column >= first_column + WIDTH {
                    break;
                }
                let counts =
                    differences(simd, from_fn(|index| &some[index.min(some.len() - 1)].steps[..]), tile);
                for (index, (pattern, counts)) in some.iter().zip(counts).enumerate() {
                    for (parity, counts) in counts.into_iter().enumerate() {
                        let excess = counts.max(half) - counts.min(half);
                        let mut lanes = excess.simd_ge(self.least_excess).to_bitmask();
                        while lanes != 0 {
                            let lane = lanes.trailing_zeros() as usize;
                            let column = first_column + 2 * lane + parity;
                            if (pattern.first_column..self.columns).contains(&column) {
                                self.keep(Candidate {
                                    excess: Reverse(excess[lane]),
                                    pattern: first_pattern + index,
                                    column,
                                });
                            }
                            lanes &= lanes - 1;
                        }
                    }
                }
            }
        }
    }

    #[inline(never)]
    fn keep(&mut self, candidate: Candidate) {
        self.candidates.push(candidate);
        // Strong columns that repeat each other can pass in millions of combinations.
        if self.candidates.len() > 2 * self.most {
            self.least_excess = self.candidates.select_nth_unstable(self.most).1.excess.0 + 1;
            self.candidates.truncate(self.most);
        }
    }

    pub fn into_candidates(self) -> Vec<Candidate> {
        self.candidates
    }
}

/// For each pattern, the rows in which it differs from the tile's even columns, and from its odd ones.
#[inline(always)]
fn differences<S: Simd>(simd: S, patterns: [&[u8]; TOGETHER], tile: &[Step]) -> [[u16x32<S>; 2]; TOGETHER] {
    let mut totals = [[u16x32::splat(simd, 0); 2]; TOGETHER];
    for (lap, start) in tile.chunks(STEPS_A_LAP).zip((0..).step_by(STEPS_A_LAP)) {
        let mut counts = [u8x64::splat(simd, 0); TOGETHER];
        let [a, b, c, d] = patterns;
        let patterns = [
            &a[start..][..lap.len()],
            &b[start..][..lap.len()],
            &c[start..][..lap.len()],
            &d[start..][..lap.len()],
        ];
        for (index, Step(columns)) in lap.iter().enumerate() {
            let columns = u8x64::load_array_ref(simd, columns);
            for (counts, pattern) in counts.iter_mut().zip(patterns) {
                let table = u8x16::load_array_ref(simd, &DIFFERENCES[usize::from(pattern[index] % 16)]);
                *counts += u8x64::block_splat(table).swizzle_dyn_within_blocks(columns);
            }
        }
        for ([even, odd], counts) in totals.iter_mut().zip(counts) {
            let both: u16x32<S> = counts.bitcast();
            *even += both & 0xff;
            *odd += both >> 8;
        }
    }
    totals
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use shadowsel_core::Random;

    use super::*;

    #[test]
    fn the_sieve_keeps_what_a_count_of_each_bit_would() {
        let (mut random, steps, columns) = (Random::new(0), 131, 150);
        let mut nibble = || random.below(16) as u8;
        let tiles =
            Vec::from_iter((0..3).map(|_| Vec::from_iter((0..steps).map(|_| Step(from_fn(|_| nibble()))))));
        let pattern = |index: usize| Pattern {
            steps: (0..steps).map(|_| nibble()).collect(),
            first_column: 20 * index,
        };
        let patterns = Vec::from_iter((0..7).map(pattern));
        let mut expected = Vec::new();
        for (index, pattern) in patterns.iter().enumerate() {
            for column in pattern.first_column..columns {
                let steps = tiles[column / WIDTH].iter().zip(&pattern.steps);
                let count: u32 = steps.map(|(step, own)| (step.0[column % WIDTH] ^ own).count_ones()).sum();
                expected.push((Reverse(count.abs_diff(2 * 131) as u16), index, column));
            }
        }
        expected.sort();
        let sifted = |most: usize| {
            let mut sieve = Sieve::new(columns, 12, most);
            dispatch!(Level::new(), simd => sieve.sift(simd, &patterns, &tiles));
            let mut kept =
                Vec::from_iter(sieve.into_candidates().iter().map(|it| (it.excess, it.pattern, it.column)));
            kept.sort();
            kept
        };
        assert_eq!(sifted(1000), Vec::from_iter(expected.iter().copied().filter(|it| it.0.0 >= 12)));
        assert!(sifted(10).len() <= 20 && sifted(10)[..3] == expected[..3]);
    }
}
