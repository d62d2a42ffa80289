//! A file's named columns of cells, before their meaning is known.

use std::collections::HashSet;
use std::sync::Arc;

use crate::error::list;
use crate::options::Options;
use crate::store::Store;
use crate::{Place, Problem, TableError};

/// How to read one file.
pub(crate) struct Plan<'a> {
    pub options: &'a Options,
    /// Whether every cell must come back as it was typed.
    pub verbatim: bool,
    /// Whether the first column may have to serve as IDs.
    pub first_may_be_id: bool,
}

impl Plan<'_> {
    /// The column at this position in the file, as yet without cells. It has no store if it is left out.
    pub fn column(&self, position: usize, name: String) -> Draft {
        let may_be_id = position == 0 && (self.first_may_be_id || is_index_name(&name));
        let verbatim = self.verbatim || may_be_id || self.options.is_text(&name);
        let is_wanted = self.options.wants(&name) || self.options.wants(&placeholder(position, &name));
        let is_dropped = self.options.drop.contains(&placeholder(position, &name));
        let store = (may_be_id || (is_wanted && !is_dropped) || self.options.id.as_ref() == Some(&name))
            .then(|| Store::new(verbatim));
        Draft { name, store, line: None }
    }
}

/// The names that pandas, readr, pyarrow and Dask give to an index that had none.
pub(crate) fn is_index_name(name: &str) -> bool {
    matches!(name, "" | "Unnamed: 0" | "...1" | "__index_level_0__" | "__null_dask_index__")
}

fn placeholder(position: usize, name: &str) -> String {
    if name.is_empty() { format!("column {}", position + 1) } else { name.to_owned() }
}

/// A column that is being read.
pub(crate) struct Draft {
    pub name: String,
    pub store: Option<Store>,
    /// The line that holds the whole column, in a transposed file.
    pub line: Option<u64>,
}

/// What the columns of one file share.
#[derive(Debug)]
pub(crate) struct Origin {
    pub place: Place,
    /// Each row's line; empty in a transposed file.
    pub lines: Vec<u64>,
    /// Whether the format is one in which `1.234` may be a thousand and more.
    pub points_may_group: bool,
}

/// Where a column's cells are in their file.
#[derive(Debug, Clone)]
pub(crate) struct Address {
    pub origin: Arc<Origin>,
    pub line: Option<u64>,
}

impl Address {
    pub fn line(&self, row: usize) -> Option<u64> {
        self.line.or_else(|| self.origin.lines.get(row).copied())
    }

    pub fn place(&self, name: &str, row: usize) -> Place {
        let place = self.origin.place.in_column(name);
        self.line(row).map_or_else(|| place.clone(), |line| place.at(line))
    }
}

pub(crate) struct Field {
    pub name: String,
    pub store: Store,
    pub address: Address,
}

impl Field {
    pub fn error(&self, row: usize, problem: Problem) -> TableError {
        self.address.place(&self.name, row).error(problem)
    }
}

pub(crate) struct Grid {
    pub origin: Arc<Origin>,
    pub rows: usize,
    /// The IDs of the rows, if they are not an ordinary column.
    pub index: Option<Field>,
    pub fields: Vec<Field>,
    /// The names of the columns that were left out.
    pub skipped: Vec<String>,
    pub notes: Vec<String>,
}

impl Grid {
    /// Sets an unnamed first column aside, and names or leaves out other unnamed ones.
    pub fn new(origin: Origin, rows: usize, drafts: Vec<Draft>, plan: &Plan) -> Result<Self, TableError> {
        if rows == 0 || drafts.is_empty() {
            return Err(origin.place.error(Problem::NoRows));
        }
        let origin = Arc::new(origin);
        let (fields, skipped, notes) = Default::default();
        let mut grid = Self { origin, rows, index: None, fields, skipped, notes };
        let mut unnamed = Vec::new();
        for (position, Draft { name, store, line }) in drafts.into_iter().enumerate() {
            let address = Address { origin: grid.origin.clone(), line };
            match store {
                None => grid.skipped.push(placeholder(position, &name)),
                Some(store) if name.is_empty() && store.is_blank() => {}
                Some(store) if position == 0 && is_index_name(&name) && !plan.options.mentions(&name) => {
                    grid.index = Some(Field { name: String::new(), store, address });
                }
                Some(store) => {
                    unnamed.extend(name.is_empty().then(|| placeholder(position, &name)));
                    grid.fields.push(Field { name: placeholder(position, &name), store, address });
                }
            }
        }
        if grid.index.is_some() && !plan.options.transpose {
            grid.note("the first column has no name, so it is set aside as row IDs");
        }
        if !unnamed.is_empty() {
            grid.note(&format!("columns without a name are called {}", list(&unnamed)));
        }
        Ok(grid)
    }

    pub fn note(&mut self, note: &str) {
        self.notes.push(format!("{}: {note}", self.origin.place));
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.name == name)
    }

    pub fn check_names_differ(&self) -> Result<(), TableError> {
        let mut seen = HashSet::with_capacity(self.fields.len());
        let Some(twin) = self.fields.iter().find(|field| !seen.insert(&field.name)) else { return Ok(()) };
        Err(twin.address.place(&twin.name, usize::MAX).error(Problem::DuplicateName))
    }
}
