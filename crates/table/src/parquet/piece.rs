//! Some consecutive rows of a table with types: a Parquet file, or a batch of a Feather file.

use crate::Problem;
use crate::declared::{Declared, Original};
use crate::store::Store;

pub(super) struct Outline {
    pub names: Vec<String>,
    pub rows: usize,
    /// Its bytes in the file.
    pub size: u64,
    /// Its bytes when unpacked, or the [least](least_expansion) that its cells count for.
    pub expanded: u64,
}

pub(super) trait Piece: Sync {
    fn outline(&self) -> &Outline;

    fn declared(&self, column: usize) -> Declared;

    /// A column with its own type, if Arrow can hold it.
    fn original(&self, column: usize) -> Option<Original>;

    /// Appends a column's cells.
    fn read(&self, column: usize, store: &mut Store) -> Result<(), Problem>;
}

/// A byte a cell, however well they compress.
pub(super) fn least_expansion(rows: u64, columns: usize) -> u64 {
    /// A row's line number and a first cell take as much memory as this many cells count for.
    const ROW_OVERHEAD: u64 = 12;
    rows.saturating_mul(columns as u64 + ROW_OVERHEAD)
}
