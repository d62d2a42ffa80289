use std::collections::BTreeSet;
use std::path::Path;

use crate::grid::{Grid, Plan, Purpose};
use crate::options::{DateOrder, DecimalMark, Options};
use crate::stamp::LastRead;
use crate::{Problem, Source, Table, TableError, detect, join, names, samples, subset};

/// A source and how to read it. Most tables need no option.
#[derive(Debug, Clone)]
#[must_use]
pub struct Reader {
    source: Source,
    labels: Option<Source>,
    options: Options,
    last_read: LastRead,
}

fn tidy_all(texts: impl IntoIterator<Item = impl AsRef<str>>) -> impl Iterator<Item = String> {
    texts.into_iter().map(|text| names::tidy(text.as_ref()))
}

impl Reader {
    /// Starts with no options.
    pub fn new(source: Source) -> Self {
        Self { source, labels: None, options: Options::default(), last_read: LastRead::default() }
    }

    /// Names the character between cells; a tab may be spelled `tab` or `\t`.
    pub fn delimiter(mut self, delimiter: impl Into<String>) -> Self {
        self.options.delimiter = Some(delimiter.into());
        self
    }

    /// Names the encoding of text without a byte-order mark, such as `windows-1252`. The default is UTF-8.
    pub fn encoding(mut self, label: impl Into<String>) -> Self {
        self.options.encoding = Some(label.into());
        self
    }

    /// Chooses a workbook's sheet, by name or by number from 1. The default is the first visible one with a table.
    pub fn sheet(mut self, sheet: impl Into<String>) -> Self {
        self.options.sheet = Some(sheet.into());
        self
    }

    /// Names the line of the header, counting from 1. All above it is skipped.
    pub fn header_line(mut self, line: u64) -> Self {
        self.options.header_line = Some(line);
        self
    }

    /// Reads the first row as data, and names the columns `V1`, `V2` and so on.
    pub fn no_header(mut self, no_header: bool) -> Self {
        self.options.no_header = no_header;
        self
    }

    /// Settles numbers such as `1,234`.
    pub fn decimal(mut self, mark: DecimalMark) -> Self {
        self.options.decimal = Some(mark);
        self
    }

    /// Settles dates such as `01/02/2024`.
    pub fn dates(mut self, order: DateOrder) -> Self {
        self.options.dates = Some(order);
        self
    }

    /// Adds spellings of a missing value, such as `-999`, to the usual ones.
    pub fn na(mut self, spellings: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.options.na.extend(tidy_all(spellings));
        self
    }

    /// Reads each row of the file as a column, named by its first cell. The header holds the row IDs.
    ///
    /// Columns that annotate the features are set aside, and repeated names are numbered.
    pub fn transpose(mut self, transpose: bool) -> Self {
        self.options.transpose = transpose;
        self
    }

    /// Keeps rows of bare delimiters as rows of missing values, for when each row of input needs a row of output.
    pub fn keep_empty_rows(mut self, keep_empty_rows: bool) -> Self {
        self.options.keep_empty_rows = keep_empty_rows;
        self
    }

    /// Reads a first column without a name as an ordinary column, and not as row IDs.
    pub fn keep_row_ids(mut self, keep_row_ids: bool) -> Self {
        self.options.keep_row_ids = keep_row_ids;
        self
    }

    /// Appends the columns of a second file, matching rows by ID: by the [`id`](Self::id) column where a
    /// file has it, and otherwise by the table's row IDs and the second file's first column.
    ///
    /// The second file's delimiter, sheet and header are found on their own, and its spare rows are skipped.
    pub fn labels(self, labels: Source) -> Self {
        Self { labels: Some(labels), ..self }
    }

    /// Names the column that identifies rows, which is read as text. If the table is transposed or
    /// joined and has no such column, its row IDs become one.
    pub fn id(mut self, name: impl AsRef<str>) -> Self {
        self.options.id = Some(names::tidy(name.as_ref()));
        self
    }

    /// Adds columns that are read as text, as typed but for the spaces around a cell: `007` is not `7`,
    /// and `Aa` is not `aa`.
    pub fn categorical(mut self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.options.categorical.extend(tidy_all(names));
        self
    }

    /// Adds columns that are read as text with nothing taken away, for a caller that knows their levels. Spaces
    /// stay, and the only missing values are nulls, empty cells of text files and the spellings of [`na`](Self::na).
    pub fn verbatim(mut self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.options.verbatim.extend(tidy_all(names));
        self
    }

    /// Adds columns that are left out, whatever they hold. Each must exist. In a transposed file, a name
    /// may also be one from the header.
    pub fn drop(mut self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.options.drop.extend(tidy_all(names));
        self
    }

    /// Leaves out all columns but these and the ID. Each must exist.
    pub fn only(mut self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.options.only = Some(tidy_all(names).collect());
        self
    }

    /// Reads the table.
    pub fn read(&self) -> Result<Table, TableError> {
        self.table(false)
    }

    /// As [`read`](Self::read), but the plain numbers of Parquet and Feather stay in the file until their column is
    /// [taken](Table::try_take), so that only one is held at a time. Call [`check_unchanged`](Self::check_unchanged)
    /// after the last.
    pub fn read_lazily(&self) -> Result<Table, TableError> {
        self.table(self.labels.is_none() && !self.options.transpose)
    }

    fn table(&self, is_lazy: bool) -> Result<Table, TableError> {
        self.last_read.record(self.sources());
        let grid = self.grid(Purpose::Values, is_lazy);
        self.check_unchanged()?;
        Table::new(grid?, &self.options)
    }

    /// The names that the table's columns would have, whatever their cells hold. This parses the whole source.
    pub fn names(&self) -> Result<Vec<String>, TableError> {
        Ok(self.grid(Purpose::Values, false)?.fields.into_iter().map(|field| field.name).collect())
    }

    /// Checks, before any work, that [`write_subset`](Self::write_subset) knows this path's format.
    pub fn check_subset_format(path: impl AsRef<Path>) -> Result<(), TableError> {
        subset::Format::of(path.as_ref()).map(|_| ())
    }

    /// Reads the source again and atomically writes its row IDs and these columns, in the table's order,
    /// with their cells as typed. The extension chooses the format; `-` is CSV on standard output.
    ///
    /// It is an error if the source has changed since this reader or a clone of it last [read](Self::read) it.
    pub fn write_subset(
        &self,
        names: impl IntoIterator<Item = impl AsRef<str>>,
        path: impl AsRef<Path>,
    ) -> Result<(), TableError> {
        let format = subset::Format::of(path.as_ref())?;
        let mut reader = self.clone().only(names);
        let Options { drop, only, transpose, .. } = &mut reader.options;
        // What is dropped from a transposed file may be a row of the subset.
        drop.retain(|name| *transpose && only.as_ref().is_some_and(|only| !only.contains(name)));
        let grid = reader.grid(format.purpose(), false);
        self.check_unchanged()?;
        subset::write(grid?, &reader.options, format, path.as_ref())
    }

    fn sources(&self) -> impl Iterator<Item = &Source> {
        [&self.source].into_iter().chain(&self.labels)
    }

    /// Fails if the source has changed since this reader or a clone of it last read it.
    pub fn check_unchanged(&self) -> Result<(), TableError> {
        let changed = self.last_read.first_changed(self.sources());
        changed.map_or(Ok(()), |source| Err(source.place.error(Problem::Changed)))
    }

    fn grid(&self, purpose: Purpose, is_lazy: bool) -> Result<Grid, TableError> {
        let first_may_be_id = self.labels.is_some() && self.options.id.is_none();
        let plan = Plan { options: &self.options, purpose, first_may_be_id, is_labels: false, is_lazy };
        let mut grid = detect::read(&self.source, &plan)?;
        if let Some(source) = &self.labels {
            let options = &Options {
                transpose: false,
                delimiter: None,
                sheet: None,
                header_line: None,
                no_header: false,
                keep_row_ids: false,
                ..self.options.clone()
            };
            let labels = detect::read(
                source,
                &Plan { options, purpose, first_may_be_id: true, is_labels: true, is_lazy },
            )?;
            join::join(&mut grid, labels, &self.options)?;
        } else if self.options.transpose {
            samples::set_others_aside(&mut grid, &self.options, None)?;
        }
        if let Some(id) = self.options.id.as_ref().filter(|id| grid.position(id).is_none())
            && let Some(mut index) = grid.index.take_if(|_| self.options.transpose || self.labels.is_some())
        {
            index.name.clone_from(id);
            grid.fields.insert(0, index);
        }
        let present = grid.fields.iter().map(|field| &field.name).chain(&grid.skipped);
        let present =
            present.chain(grid.index.iter().map(|index| &index.name).filter(|name| !name.is_empty()));
        let mut absent: BTreeSet<&String> = self.options.mentioned().collect();
        absent.retain(|name| purpose == Purpose::Values || !self.options.drop.contains(*name));
        present.clone().for_each(|name| _ = absent.remove(name));
        if let Some(name) = absent.first() {
            return Err(grid.origin.place.error(names::no_such_column(name, present)));
        }
        grid.fields.retain(|field| plan.wants(&field.name, &field.declared));
        grid.check_names_differ()?;
        Ok(grid)
    }
}
