//! The columns of one fit, in random order and in tiles of 16, so that one load reads 16 features of a row.

use fearless_simd::{Level, dispatch, prelude::*, u8x16};
use fearless_simd_macros::simd;
use rayon::prelude::*;
use shadowsel_core::{Codes, Random, Split, Training};

use crate::cut::{Cut, Side};
use crate::lanes::{LANES, Lanes};
use crate::levels::rank_levels;
use crate::sparse_rows::SparseRows;

/// Up to 16 columns, stored row by row.
pub(crate) struct Tile {
    /// Every row or, with `sparse`, those that it points to.
    pub rows: Vec<Lanes>,
    sparse: Option<SparseRows>,
    /// Each lane's highest code; 0 in a lane that holds no column.
    pub highest: Lanes,
    has_missing: bool,
    /// Each lane's column in the caller's table.
    columns: [u32; LANES],
    /// In a categorical lane, the rank that is stored in place of each code.
    ranks: [Option<Box<[u8; 256]>>; LANES],
}

pub(crate) struct Layout {
    pub tiles: Vec<Tile>,
    pub has_missing: bool,
    pub has_sparse_tiles: bool,
    /// The number of columns that can be split on.
    pub columns: usize,
    pub level: Level,
}

impl Layout {
    pub fn new(data: &Training, seed: u64, level: Level) -> Self {
        let varies = |&column: &u32| !data.columns()[column as usize].is_constant();
        let mut order: Vec<u32> = (0..data.columns().len() as u32).filter(varies).collect();
        Random::new(seed).shuffle(&mut order);

        let count = order.len().div_ceil(LANES);
        let tile = |index: usize| {
            let columns = &order[index * order.len() / count..(index + 1) * order.len() / count];
            dispatch!(level, simd => Tile::new(simd, columns, data))
        };
        let tiles: Vec<Tile> = (0..count).into_par_iter().map(tile).collect();
        Self {
            has_missing: tiles.iter().any(|tile| tile.has_missing),
            has_sparse_tiles: tiles.iter().any(|tile| tile.sparse.is_some()),
            tiles,
            columns: order.len(),
            level,
        }
    }

    /// Fills `codes` with the cut's column in these rows.
    #[inline(never)]
    pub fn read_column(&self, cut: Cut, rows: &[u32], codes: &mut [u8]) {
        // The remainder changes no lane, and spares a bounds check on each row.
        let (tile, lane, cells) = (&self.tiles[cut.tile], cut.lane % LANES, codes.iter_mut().zip(rows));
        match (&tile.sparse, tile.rows.as_slice()) {
            (None, all) => cells.for_each(|(code, &row)| *code = all[row as usize][lane]),
            (Some(_), _) => cells.for_each(|(code, &row)| *code = tile.row(row)[lane]),
        }
    }

    /// The cut as a split on the caller's own column and codes.
    pub fn split(&self, cut: Cut, children: [u32; 2]) -> Split {
        let tile = &self.tiles[cut.tile];
        let column = tile.columns[cut.lane];
        let split = match &tile.ranks[cut.lane] {
            None => Split::at_most(column, f64::from(cut.threshold), children),
            Some(ranks) => {
                let goes_left = |&code: &u32| (1..=cut.threshold).contains(&ranks[code as usize]);
                Split::among(column, (1..256).filter(goes_left).collect(), children)
            }
        };
        split.with_missing_left(cut.missing == Side::Left)
    }
}

impl Tile {
    #[inline(always)]
    pub fn row(&self, row: u32) -> &Lanes {
        match &self.sparse {
            Some(sparse) => &self.rows[sparse.position(row)],
            None => &self.rows[row as usize],
        }
    }

    #[simd]
    #[inline(never)]
    fn new<S: Simd>(simd: S, columns: &[u32], data: &Training) -> Self {
        let codes: Vec<&Codes> = columns.iter().map(|&column| data.columns()[column as usize]).collect();
        let (sparse, rows) = match codes.iter().map(|codes| codes.sparse()).collect::<Option<Vec<_>>>() {
            Some(columns) => {
                let (index, rows) = SparseRows::new(&columns, data.rows());
                (Some(index), rows)
            }
            None => (None, transpose(simd, &codes, data.rows())),
        };
        let mut tile = Self {
            rows,
            sparse,
            highest: [0; LANES],
            has_missing: false,
            columns: std::array::from_fn(|lane| columns.get(lane).copied().unwrap_or(0)),
            ranks: Default::default(),
        };
        for (lane, codes) in codes.iter().enumerate().filter(|(_, codes)| codes.is_categorical()) {
            let ranks = rank_levels(codes, data);
            tile.rows.iter_mut().for_each(|row| row[lane] = ranks[usize::from(row[lane])]);
            tile.ranks[lane] = Some(Box::new(ranks));
        }
        let (mut lowest, mut highest) = (u8x16::splat(simd, u8::MAX), u8x16::splat(simd, 0));
        for row in &tile.rows {
            let row = u8x16::load_array_ref(simd, row);
            (lowest, highest) = (lowest.min(row), highest.max(row));
        }
        tile.highest = *highest;
        tile.has_missing = lowest.as_slice()[..columns.len()].contains(&Codes::MISSING);
        tile
    }
}

#[inline(always)]
fn transpose<S: Simd>(simd: S, columns: &[&Codes], row_count: usize) -> Vec<Lanes> {
    let cells: Vec<_> = columns.iter().map(|column| column.to_dense()).collect();
    let columns: Vec<&[u8]> = cells.iter().map(|cells| &**cells).collect();
    let mut rows = Vec::with_capacity(row_count);
    for first in (0..row_count / LANES).map(|square| square * LANES) {
        let mut square = [u8x16::splat(simd, 0); LANES];
        for (line, column) in square.iter_mut().zip(&columns) {
            *line = u8x16::from_slice(simd, &column[first..first + LANES]);
        }
        // Four perfect shuffles of a 16 × 16 square transpose it.
        for _ in 0..4 {
            let before = square;
            for pair in 0..LANES / 2 {
                (square[2 * pair], square[2 * pair + 1]) = before[pair].interleave(before[pair + LANES / 2]);
            }
        }
        rows.extend(square.map(|row| *row));
    }
    for row in rows.len()..row_count {
        rows.push(std::array::from_fn(|lane| columns.get(lane).map_or(0, |column| column[row])));
    }
    rows
}
