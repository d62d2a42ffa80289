//! What a file with types says of a column. A text file says nothing.

use std::fmt::Debug;

#[cfg(feature = "parquet")]
use arrow_array::{ArrayRef, UInt64Array};
#[cfg(feature = "parquet")]
use arrow_schema::{FieldRef, SchemaRef};

use crate::TableError;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(not(feature = "parquet"), allow(dead_code))]
pub(crate) enum Type {
    /// Its cells must speak for themselves.
    #[default]
    Unknown,
    /// Strings, among which `NA` is a word and `007` is not 7.
    Text,
    /// Levels, whatever they look like.
    Category,
    /// Numbers, dates or booleans.
    Values,
}

/// Some rows of a column of plain numbers, which are still in their file.
pub(crate) trait Unread: Debug + Send + Sync {
    /// Whether they are doubles, which show that the file's decimal mark is a point.
    fn are_doubles(&self) -> bool;

    /// Appends them, with NaN for a null.
    fn read(&self, numbers: &mut Vec<f64>) -> Result<(), TableError>;
}

#[derive(Debug, Default)]
pub(crate) struct Declared {
    pub cell_type: Type,
    /// Whether it is a level of a pandas index.
    pub is_index: bool,
    /// If it is an ordered category, its levels from the lowest up.
    pub order: Option<Box<[String]>>,
    /// If its cells have been left in the file, its parts.
    pub unread: Vec<Box<dyn Unread>>,
    /// Only if the column is to be copied to a Parquet file.
    #[cfg(feature = "parquet")]
    pub original: Option<Box<Original>>,
}

impl Declared {
    #[cfg_attr(not(feature = "parquet"), allow(unused_variables))]
    pub fn take_rows(&mut self, rows: &[usize]) {
        #[cfg(feature = "parquet")]
        {
            self.original = self.original.take().and_then(|mut original| {
                let rows = UInt64Array::from_iter_values(rows.iter().map(|&row| row as u64));
                original.parts = vec![arrow_select::take::take(&original.whole()?, &rows, None).ok()?];
                Some(original)
            });
        }
    }
}

/// A column exactly as its files hold it.
#[cfg(feature = "parquet")]
#[derive(Debug)]
pub(crate) struct Original {
    /// That of the first file.
    pub schema: SchemaRef,
    pub field: FieldRef,
    pub parts: Vec<ArrayRef>,
}

#[cfg(feature = "parquet")]
impl Original {
    /// `None` if the files of a folder disagree on the type, or hold more levels than its codes can number.
    pub fn whole(&self) -> Option<ArrayRef> {
        let parts: Vec<_> = self.parts.iter().map(AsRef::as_ref).collect();
        crate::error::guard("Parquet", || Ok(arrow_select::concat::concat(&parts).ok())).ok()?
    }
}
