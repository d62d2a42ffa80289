//! Some consecutive rows of a table with types: a Parquet file, or a batch of a Feather file.

use std::fmt;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_schema::DataType;

use crate::declared::{Declared, Original, Unread};
use crate::error::guard;
use crate::store::Store;
use crate::{Place, Problem, TableError};

pub(super) struct Outline {
    pub names: Arc<[String]>,
    pub rows: usize,
    /// Its bytes in the file.
    pub size: u64,
    /// Its bytes when unpacked, or the [least](least_expansion) that its cells count for.
    pub expanded: u64,
}

pub(super) trait Piece: Send + Sync {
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

    /// A column's type, if its cells are plain numbers that can be read again later.
    fn number_type(&self, column: usize) -> Option<&DataType>;

    /// Appends such a column, with NaN for a null.
    fn read_numbers(&self, column: usize, numbers: &mut Vec<f64>) -> Result<(), Problem>;
}

pub(super) fn is_plain_number(data_type: &&DataType) -> bool {
    use DataType::{Float32, Float64, Int8, Int16, Int32, Int64, UInt8, UInt16};
    matches!(data_type, Float32 | Float64 | Int8 | Int16 | Int32 | Int64 | UInt8 | UInt16)
}

/// A piece's part of a column.
pub(super) struct Later {
    pub piece: Arc<dyn Piece>,
    pub column: usize,
    pub file: Arc<Place>,
}

impl fmt::Debug for Later {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "column {} of {}", self.column, self.file)
    }
}

impl Unread for Later {
    fn are_doubles(&self) -> bool {
        self.piece.number_type(self.column) == Some(&DataType::Float64)
    }

    fn read(&self, numbers: &mut Vec<f64>) -> Result<(), TableError> {
        let at_column =
            |problem| self.file.in_column(&self.piece.outline().names[self.column]).error(problem);
        guard("Parquet", || self.piece.read_numbers(self.column, numbers)).map_err(at_column)
    }
}

/// A byte a cell, however well they compress.
pub(super) fn least_expansion(rows: u64, columns: usize) -> u64 {
    /// A row's line number and a first cell take as much memory as this many cells count for.
    const ROW_OVERHEAD: u64 = 12;
    rows.saturating_mul(columns as u64 + ROW_OVERHEAD)
}
