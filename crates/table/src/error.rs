use std::{fmt, io};

use crate::limits;

/// A table that could not be read or written: where, and why.
#[derive(Debug, thiserror::Error)]
#[error("{}: {}", .0.0, .0.1)]
pub struct TableError(Box<(Place, Problem)>);

impl TableError {
    /// Where the problem is.
    pub fn place(&self) -> &Place {
        &self.0.0
    }

    /// What the problem is.
    pub fn problem(&self) -> &Problem {
        &self.0.1
    }
}

/// A file, and perhaps a line and a column in it. It displays as the start of a message.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Place {
    file: String,
    line: Option<u64>,
    line_word: &'static str,
    column: Option<String>,
}

impl Place {
    pub(crate) fn new(file: impl fmt::Display) -> Self {
        Self { file: file.to_string(), line: None, line_word: "line", column: None }
    }

    /// For formats that have rows and no lines.
    #[cfg(any(feature = "parquet", feature = "xlsx"))]
    pub(crate) fn counting_rows(self) -> Self {
        Self { line_word: "row", ..self }
    }

    pub(crate) fn at(&self, line: u64) -> Self {
        Self { line: Some(line), ..self.clone() }
    }

    pub(crate) fn in_column(&self, name: &str) -> Self {
        Self { column: Some(name.to_owned()), ..self.clone() }
    }

    pub(crate) fn error(&self, problem: impl Into<Problem>) -> TableError {
        TableError(Box::new((self.clone(), problem.into())))
    }

    /// The file's name.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line of a text file, or the row of a sheet or a Parquet file, counting from 1.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    /// The column's name.
    pub fn column(&self) -> Option<&str> {
        self.column.as_deref()
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&printable(&self.file))?;
        if let Some(line) = self.line {
            write!(out, ", {} {line}", self.line_word)?;
        }
        self.column.iter().try_for_each(|column| write!(out, ", column {}", quote(column)))
    }
}

/// Why a table could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Problem {
    #[error("{0}")]
    Io(io::Error),
    #[error("this is not a readable {format} file: {}", printable(.reason))]
    #[non_exhaustive]
    Damaged { format: &'static str, reason: String },
    #[error("{0} cannot be read; save the table as CSV")]
    Unsupported(String),
    #[error("this is {format}, which is not read; {advice}")]
    #[non_exhaustive]
    OtherFormat { format: &'static str, advice: &'static str },
    #[error("the archive holds {} files ({}); unpack it, and name the table's file", .0.len(), list(.0))]
    SeveralFiles(Vec<String>),
    #[error("the table has changed since it was first read; run the command again once it is complete")]
    Changed,
    #[error(
        "this row looks like data, not like a header; give --no-header to name the columns V1, V2 and so on, \
         or --header-line {0} if it does hold their names"
    )]
    HeaderIsData(u64),
    #[error("the first row holds the ID {}; add a header above it that names the columns", quote(.0))]
    LabelsWithoutHeader(String),
    #[error(
        "the text is not UTF-8; name its encoding, such as --encoding windows-1252 or --encoding utf-16le"
    )]
    NotUtf8,
    #[error("--encoding {} is not known; try utf-8, utf-16le, windows-1252, shift_jis or gbk", quote(.0))]
    UnknownEncoding(String),
    #[error("--delimiter {} must be `tab`, or one ASCII mark other than a quote, point or minus", quote(.0))]
    BadDelimiter(String),
    #[error("there is no sheet {}; --sheet takes one of {}", quote(.name), list(.sheets))]
    #[non_exhaustive]
    NoSuchSheet { name: String, sheets: Vec<String> },
    #[error("a quote opens here and is not closed; close it, or double it inside a quoted cell")]
    OpenQuote,
    #[error(
        "this row has {found} cell(s) but the header has {expected}; mend the row, or, if the layout was \
         misread, give --delimiter or --header-line"
    )]
    #[non_exhaustive]
    Ragged { found: usize, expected: usize },
    #[error("reading the table needs {0}; take a sample of its rows, or leave columns out with --drop")]
    Memory(#[from] shadowsel_core::memory::Shortage),
    #[error("the table has no rows of data")]
    NoRows,
    #[error("two columns have this name; rename one, or leave both out with --drop")]
    DuplicateName,
    #[error("there is no column {}; {}", quote(.name), match .nearest {
        Some(nearest) => format!("did you mean {}?", quote(nearest)),
        None => format!("the columns are {}", list(.columns)),
    })]
    #[non_exhaustive]
    NoSuchColumn { name: String, nearest: Option<String>, columns: Vec<String> },
    #[error(
        "{} stands among {among}; mend the cell, or use --na if it marks a missing value, --categorical if the \
         column holds labels, or --drop",
        quote(.cell)
    )]
    #[non_exhaustive]
    StrayCell { cell: String, among: &'static str },
    #[error(
        "{} is ambiguous; give --decimal point if the comma separates thousands, or --decimal comma if it \
         starts the decimals",
        quote(.0)
    )]
    AmbiguousNumber(String),
    #[error("{} is an ambiguous date; give --dates day-first or --dates month-first", quote(.0))]
    AmbiguousDate(String),
    #[error("{0} cannot be read as cells; leave the column out with --drop")]
    UnsupportedColumn(&'static str),
    #[error(
        "this formula was saved without its value; open the workbook in a spreadsheet program and save it again, \
         or leave the column out with --drop"
    )]
    UncomputedFormula,
    #[error("the folder holds no Parquet file; name a file, or a folder of .parquet files")]
    EmptyFolder,
    #[error("only one of this file and {} has this column; a folder must hold one table", printable(.0))]
    ColumnsDiffer(String),
    #[error("no column identifies the rows to join --labels on; name it with --id")]
    NoId,
    #[error("this row has no ID to join on")]
    MissingId,
    #[error("each row needs its own ID, but these are repeated: {}", list(.0))]
    RepeatedIds(Vec<String>),
    #[error(
        "{} ID(s) have no row in {}: {}; add a row there for each, with an empty target to leave it out{} \
         (--id names the column of IDs)",
        .ids.len(), printable(.other), list(.ids), if *.are_columns { ", or name them in --drop" } else { "" }
    )]
    #[non_exhaustive]
    UnmatchedIds { ids: Vec<String>, other: String, are_columns: bool },
    #[error("the table has more than {} columns, which is the limit", limits::COLUMNS)]
    TooManyColumns,
    #[error("the table has more than {} rows, which is the limit", limits::ROWS)]
    TooManyRows,
    #[error("a cell is longer than the limit of {} MiB; is a quote left open?", limits::CELL_BYTES >> 20)]
    CellTooLong,
    #[error("a row is longer than the limit of {} MiB; is a quote left open?", limits::ROW_BYTES >> 20)]
    RowTooLong,
    #[error(
        "there are more levels than the limit of {}; leave the column out with --id or --drop",
        limits::LEVELS
    )]
    TooManyLevels,
    #[error(
        "the file expands past the limit of {} times its size; if it is sound, save it as plain CSV",
        limits::EXPANSION_RATIO
    )]
    Expansion,
    #[error("cannot write here: {0}")]
    Unwritable(io::Error),
    #[error("this is a folder; name a file to write")]
    OutputIsFolder,
    #[error("this is also an input, which is never overwritten; choose another name")]
    OutputIsInput,
    #[error("a table cannot be written in this format; end the name in {0}")]
    OutputFormat(&'static str),
}

impl From<io::Error> for Problem {
    /// Problems found under an `io::Read` travel up inside its error.
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(Self::Io)
    }
}

/// Text that cannot steer a terminal.
fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { c.escape_debug().to_string() } else { c.to_string() }).collect()
}

/// A user's text as a message shows it: quoted, printable and short.
pub(crate) fn quote(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("\"{}...\"", printable(&text[..end])),
        None => format!("\"{}\"", printable(text)),
    }
}

/// The first few of some texts.
pub(crate) fn list(texts: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 8;
    let shown: Vec<String> = texts.iter().take(SHOWN).map(|text| quote(text.as_ref())).collect();
    shown.join(", ") + if texts.len() > SHOWN { ", ..." } else { "" }
}

/// Runs a library's decoder, which may panic on a damaged file.
#[cfg(any(feature = "parquet", feature = "xlsx"))]
pub(crate) fn guard<T>(
    format: &'static str,
    decode: impl FnOnce() -> Result<T, Problem>,
) -> Result<T, Problem> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(decode)).unwrap_or_else(|_| {
        Err(Problem::Damaged { format, reason: "its parts do not fit together".to_owned() })
    })
}
