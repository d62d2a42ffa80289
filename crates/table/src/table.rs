use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use shadowsel_core::{Column, Labels};

use crate::declared::{Declared, Type};
use crate::grid::{Address, Grid, Origin};
use crate::meaning::{self, Kind, Meaning};
use crate::options::Options;
use crate::store::Store;
use crate::{Place, TableError, names};

/// A table that has been read and understood, held at about five bytes a cell.
///
/// Columns are numbered from 0 in the file's order; methods panic on a number past the last.
/// Each column can be taken out once, from any thread, which frees its storage.
#[derive(Debug)]
pub struct Table {
    origin: Arc<Origin>,
    rows: usize,
    names: Vec<String>,
    positions: OnceLock<HashMap<String, usize>>,
    columns: Vec<Entry>,
    row_ids: Option<Store>,
    notes: Vec<String>,
}

#[derive(Debug)]
struct Entry {
    kind: Kind,
    address: Address,
    declared: Declared,
    content: Mutex<Option<(Store, Meaning)>>,
}

impl Table {
    pub(crate) fn new(grid: Grid, options: &Options) -> Result<Self, TableError> {
        let Grid { origin, rows, index, fields, mut notes, .. } = grid;
        let meanings = meaning::understand(&fields, options, &mut notes)?;
        let entries = fields.into_iter().zip(meanings).map(|(field, meaning)| {
            let (kind, address, declared) = (meaning.kind(), field.address, field.declared);
            (field.name, Entry { kind, address, declared, content: Mutex::new(Some((field.store, meaning))) })
        });
        let (names, columns) = entries.unzip();
        let row_ids = index.map(|index| index.store);
        Ok(Self { origin, rows, names, positions: OnceLock::new(), columns, row_ids, notes })
    }

    /// The number of rows, at least 1.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The columns' names, all different.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The number of the column with this name. The error suggests the nearest name.
    pub fn find(&self, name: &str) -> Result<usize, TableError> {
        let positions = self.positions.get_or_init(|| self.names.iter().cloned().zip(0..).collect());
        let position = positions.get(&names::tidy(name)).copied();
        position.ok_or_else(|| self.origin.place.error(names::no_such_column(name, self.names.iter())))
    }

    /// What a column holds.
    pub fn kind(&self, column: usize) -> Kind {
        self.columns[column].kind
    }

    /// Whether the column's file gives it a type, as Parquet does. Its missing values are then nulls, and not spellings.
    pub fn has_type(&self, column: usize) -> bool {
        self.columns[column].declared.cell_type != Type::Unknown
    }

    /// Whether the column was a level of a pandas index, which identifies rows and is no measurement.
    pub fn is_index(&self, column: usize) -> bool {
        self.columns[column].declared.is_index
    }

    /// If the column is an ordered category, its levels from the lowest up.
    pub fn order(&self, column: usize) -> Option<&[String]> {
        self.columns[column].declared.order.as_deref()
    }

    /// What was skipped, merged or assumed: a line each, safe to print on a terminal.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The IDs that were set aside: an unnamed first column, or the header of a transposed file.
    pub fn row_ids(&self) -> Option<Vec<String>> {
        self.row_ids.as_ref().map(|ids| ids.spellings().map(|id| names::tidy(&id)).collect())
    }

    /// The file and line of a cell, for a message. Rows count from 0.
    pub fn place(&self, column: usize, row: usize) -> Place {
        self.columns[column].address.place(&self.names[column], row)
    }

    /// Takes a column out: text as categories, and all else as numbers, with 0 and 1 for false and true.
    /// `None` if it has been taken. A table that was [read lazily](crate::Reader::read_lazily) needs
    /// [`try_take`](Self::try_take).
    pub fn take(&self, column: usize) -> Option<Column> {
        self.try_take(column).ok()?
    }

    /// As [`take`](Self::take), with the error if the column is still in its file and cannot be read.
    pub fn try_take(&self, column: usize) -> Result<Option<Column>, TableError> {
        let Some((store, meaning)) = self.remove(column) else { return Ok(None) };
        let (Meaning::Numbers(numbers), unread @ [_, ..]) =
            (&meaning, &self.columns[column].declared.unread[..])
        else {
            return Ok(Some(meaning.into_column(&store)));
        };
        let mut values = Vec::with_capacity(self.rows);
        unread.iter().try_for_each(|part| part.read(&mut values))?;
        Ok(Some(Column::Numbers(numbers.without_named_gaps(values))))
    }

    /// Takes a column out as labels, as for classes: booleans keep their words, and numbers are spelled
    /// in the shortest way. `None` if it has been taken.
    pub fn take_labels(&self, column: usize) -> Option<Labels> {
        match self.kind(column) {
            Kind::Number => self.take(column).map(Column::into_labels),
            _ => self.remove(column).map(|(store, meaning)| meaning.into_labels(&store)),
        }
    }

    fn remove(&self, column: usize) -> Option<(Store, Meaning)> {
        self.columns[column].content.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}
