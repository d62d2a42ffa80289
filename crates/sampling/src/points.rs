//! Squared distances Σ (x − c)² from rows to centres, with 16 rows in SIMD lanes. No multiply-add is
//! fused and no sum crosses lanes, so every processor gives the same bits.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, u32x16};
use fearless_simd_macros::simd;
use rayon::prelude::*;

const LANES: usize = 16;
/// The centres that share one pass over a block.
const TOGETHER: usize = 4;

/// One column of a block of rows.
type Lanes = [f32; LANES];

/// Rows with no missing values, stored in blocks of 16, column by column. Zeros pad the last block.
pub(crate) struct Points {
    cells: Vec<Lanes>,
    pub(crate) rows: usize,
    pub(crate) columns: usize,
}

impl Points {
    pub(crate) fn new(rows: usize, columns: usize, cell: impl Fn(usize, usize) -> f32 + Sync) -> Self {
        let mut cells = vec![[0.0; LANES]; rows.div_ceil(LANES) * columns];
        cells.par_chunks_mut(columns).enumerate().for_each(|(index, block)| {
            for (column, lanes) in block.iter_mut().enumerate() {
                for (row, lane) in (index * LANES..rows).zip(lanes) {
                    *lane = cell(row, column);
                }
            }
        });
        Self { cells, rows, columns }
    }

    pub(crate) fn cell(&self, row: usize, column: usize) -> f32 {
        self.cells[row / LANES * self.columns + column][row % LANES]
    }

    pub(crate) fn row(&self, row: usize) -> impl Iterator<Item = f32> {
        self.cells[row / LANES * self.columns..][..self.columns].iter().map(move |lanes| lanes[row % LANES])
    }

    /// Each row's nearest centre, and its squared distance. Centres lie end to end.
    pub(crate) fn nearest(&self, centres: &[f32]) -> (Vec<u32>, Vec<f32>) {
        let level = Level::new();
        let blocks = self.cells.par_chunks(self.columns);
        let (labels, distances): (Vec<_>, Vec<_>) =
            blocks.map(|block| dispatch!(level, simd => nearest_in_block(simd, block, centres))).unzip();
        (self.unpadded(labels), self.unpadded(distances))
    }

    /// The squared distances of all rows, for each of `COUNT` centres.
    pub(crate) fn distances<const COUNT: usize>(&self, centres: &[f32]) -> [Vec<f32>; COUNT] {
        let level = Level::new();
        let blocks = self.cells.par_chunks(self.columns);
        let blocks: Vec<[Lanes; COUNT]> =
            blocks.map(|block| dispatch!(level, simd => all_in_block(simd, block, centres))).collect();
        std::array::from_fn(|centre| self.unpadded(blocks.iter().map(|block| block[centre]).collect()))
    }

    fn unpadded<T>(&self, blocks: Vec<[T; LANES]>) -> Vec<T> {
        let mut values = blocks.into_flattened();
        values.truncate(self.rows);
        values
    }
}

#[simd]
#[inline(never)]
fn nearest_in_block<S: Simd>(simd: S, block: &[Lanes], centres: &[f32]) -> ([u32; LANES], Lanes) {
    let (mut labels, mut least) = (u32x16::splat(simd, 0), f32x16::splat(simd, f32::INFINITY));
    for (group, centres) in centres.chunks(TOGETHER * block.len()).enumerate() {
        for (position, distances) in group_distances(simd, block, centres).into_iter().enumerate() {
            let nearer = distances.simd_lt(least);
            labels = nearer.select(u32x16::splat(simd, (group * TOGETHER + position) as u32), labels);
            least = nearer.select(distances, least);
        }
    }
    (labels.into(), least.into())
}

#[simd]
#[inline(never)]
fn all_in_block<S: Simd, const COUNT: usize>(simd: S, block: &[Lanes], centres: &[f32]) -> [Lanes; COUNT] {
    let mut all = [[0.0; LANES]; COUNT];
    for (group, centres) in all.chunks_mut(TOGETHER).zip(centres.chunks(TOGETHER * block.len())) {
        for (lanes, distances) in group.iter_mut().zip(group_distances(simd, block, centres)) {
            *lanes = distances.into();
        }
    }
    all
}

/// A short group repeats its last centre, which is never nearer than itself.
#[inline(always)]
fn group_distances<S: Simd>(simd: S, block: &[Lanes], centres: &[f32]) -> [f32x16<S>; TOGETHER] {
    let columns = block.len();
    let centre = |position: usize| &centres[(position * columns).min(centres.len() - columns)..][..columns];
    let centres = [centre(0), centre(1), centre(2), centre(3)];
    let mut sums = [f32x16::splat(simd, 0.0); TOGETHER];
    for (column, lanes) in block.iter().enumerate() {
        let values = f32x16::from_slice(simd, lanes);
        for (sum, centre) in sums.iter_mut().zip(centres) {
            let difference = values - centre[column];
            *sum += difference * difference;
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_narrowest_and_widest_vectors_give_the_bits_of_a_plain_sum() {
        let points = Points::new(LANES, 37, |row, column| ((row * 37 + column) as f32).sin());
        let centres: Vec<f32> = (0..6 * 37).map(|cell| (cell as f32).cos()).collect();
        let plain = |row, centre: usize| -> f32 {
            points.row(row).zip(&centres[centre * 37..]).map(|(x, c)| (x - c) * (x - c)).sum()
        };
        let expected: [Lanes; 6] =
            std::array::from_fn(|centre| std::array::from_fn(|row| plain(row, centre)));
        for level in [Level::baseline(), Level::new()] {
            assert_eq!(dispatch!(level, simd => all_in_block(simd, &points.cells, &centres)), expected);
        }
    }
}
