//! A file's named columns of cells, before their meaning is known.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use shadowsel_core::spelling::unnamed_column;

use crate::declared::Declared;
use crate::error::list;
use crate::options::Options;
use crate::store::Store;
use crate::{Place, Problem, TableError};

/// Why a file is read, which decides how much of its cells' form is kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Values,
    /// Every cell must come back as it was typed.
    TextCopy,
    /// So must its type, if the file has types.
    #[cfg(feature = "parquet")]
    TypedCopy,
}

/// How to read one file.
pub(crate) struct Plan<'a> {
    pub options: &'a Options,
    pub purpose: Purpose,
    /// Whether the first column may have to serve as IDs.
    pub first_may_be_id: bool,
    /// Whether this is the second file, whose rows count only if they have a partner in the first.
    pub is_labels: bool,
    /// Whether a typed file's plain numbers may stay in it until their column is taken.
    #[cfg_attr(not(feature = "parquet"), allow(dead_code))]
    pub is_lazy: bool,
}

impl Plan<'_> {
    /// The column at this position in the file, as yet without cells. It has no store if it is left out.
    pub fn column(&self, position: usize, name: String, declared: Declared) -> Draft {
        let (options, called) = (self.options, placeholder(position, &name));
        let is_id = options.id.as_ref() == Some(&name)
            || (position == 0 && (self.first_may_be_id || is_index_name(&name)));
        let is_wanted = is_id || self.wants(&called, &declared);
        let verbatim = is_id || options.is_text(&called) || (is_wanted && self.purpose != Purpose::Values);
        // All features of a transposed file tell samples from annotations, so a subset has the table's rows.
        let is_needed = is_wanted || (options.transpose && !options.drop.contains(&called));
        Draft { name, store: is_needed.then(|| Store::new(verbatim)), line: None, declared }
    }

    /// A copy takes a frame's index along, as it does the row IDs.
    pub fn wants(&self, name: &str, declared: &Declared) -> bool {
        self.options.wants(name) || (declared.is_index && self.purpose != Purpose::Values)
    }
}

/// Numbers the repeats among the features of a transposed file, where several probes may share a gene's name.
#[derive(Default)]
pub(crate) struct Repeats {
    counts: HashMap<String, usize>,
    renamed: Vec<String>,
}

impl Repeats {
    /// The second `TP53` becomes `TP53 (2)`, unless all are dropped.
    pub fn number(&mut self, name: String, options: &Options) -> String {
        let count = self.counts.entry(name.clone()).or_default();
        *count += 1;
        if *count == 1 || name.is_empty() || options.drop.contains(&name) {
            return name;
        }
        let numbered = format!("{name} ({count})");
        self.renamed.push(numbered.clone());
        numbered
    }

    pub fn note(&self) -> Option<String> {
        let (count, names) = (self.renamed.len(), list(&self.renamed));
        (count > 0).then(|| format!("numbered {count} repeated name(s): {names}"))
    }
}

/// The names that pandas, readr, pyarrow and Dask give to an index that had none.
pub(crate) fn is_index_name(name: &str) -> bool {
    matches!(name, "" | "Unnamed: 0" | "...1" | "__index_level_0__" | "__null_dask_index__")
}

fn placeholder(position: usize, name: &str) -> String {
    if name.is_empty() { unnamed_column(position) } else { name.to_owned() }
}

/// A column that is being read.
pub(crate) struct Draft {
    pub name: String,
    pub store: Option<Store>,
    /// The line that holds the whole column, in a transposed file.
    pub line: Option<u64>,
    pub declared: Declared,
}

impl Draft {
    /// The header of a transposed file.
    pub fn of_sample_ids(ids: &[String], line: Option<u64>) -> Result<Self, Problem> {
        let mut store = Store::new(true);
        ids.iter().try_for_each(|id| store.push_text(id.as_bytes()))?;
        Ok(Self { name: String::new(), store: Some(store), line, declared: Declared::default() })
    }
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
    pub declared: Declared,
}

impl Field {
    /// Keeps these rows, in this order.
    pub fn take_rows(&mut self, rows: &[usize]) {
        self.store.take_rows(rows);
        self.declared.take_rows(rows);
    }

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
        for (position, Draft { name, store, line, declared }) in drafts.into_iter().enumerate() {
            let address = Address { origin: grid.origin.clone(), line };
            let is_ordinary = plan.options.keep_row_ids && !plan.options.transpose;
            let is_index =
                position == 0 && is_index_name(&name) && !plan.options.mentions(&name) && !is_ordinary;
            match store {
                None => grid.skipped.push(placeholder(position, &name)),
                Some(store) if name.is_empty() && store.is_blank() => {}
                Some(store) if is_index => {
                    grid.index = Some(Field { name: String::new(), store, address, declared });
                }
                Some(store) => {
                    unnamed.extend(name.is_empty().then(|| placeholder(position, &name)));
                    grid.fields.push(Field { name: placeholder(position, &name), store, address, declared });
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
