//! Some consecutive rows of a table with types: a Parquet file, or a batch of a Feather file.

use arrow_array::cast::AsArray;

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

    fn is_ordered(&self, column: usize) -> bool;

    /// If a column is an ordered category of text, its levels.
    fn order(&self, column: usize) -> Option<Box<[String]>> {
        let original = self.is_ordered(column).then(|| self.original(column))??;
        let levels = original.parts.first()?.as_any_dictionary_opt()?.values();
        let levels: Vec<Option<&str>> = match levels.as_string_opt::<i32>() {
            Some(levels) => levels.iter().collect(),
            None if levels.as_string_view_opt().is_some() => levels.as_string_view().iter().collect(),
            None => levels.as_string_opt::<i64>()?.iter().collect(),
        };
        levels.into_iter().map(|level| Some(crate::names::trim(level?).to_owned())).collect()
    }

    /// Appends a column's cells.
    fn read(&self, column: usize, store: &mut Store) -> Result<(), Problem>;
}

/// A byte a cell, however well they compress.
pub(super) fn least_expansion(rows: u64, columns: usize) -> u64 {
    /// A row's line number and a first cell take as much memory as this many cells count for.
    const ROW_OVERHEAD: u64 = 12;
    rows.saturating_mul(columns as u64 + ROW_OVERHEAD)
}
