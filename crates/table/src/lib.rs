//! Reads tables as people save them, and writes subsets of them.
//!
//! A [`Reader`] takes CSV and TSV in any common dialect, plain or gzipped. Features add Parquet
//! and Feather (`parquet`), workbooks (`xlsx`), and Zstandard and zip (`compression`). It parses in parallel in the current rayon pool, and gives
//! one result at any thread count. What is ambiguous is a [`TableError`] that names the place and the
//! command-line flag that settles it; each such flag is the [`Reader`] method of the same name.
//!
//! ```
//! use shadowsel_table::{Column, Kind, Reader, Source};
//!
//! let text = "Spring survey\n\ncity;price\nOslo;1.234,5\nBern;n/a\n";
//! let table = Reader::new(Source::stream("survey.csv", text.as_bytes())?).read()?;
//! assert_eq!(table.names(), ["city", "price"]);
//!
//! let price = table.find("price")?;
//! assert_eq!(table.kind(price), Kind::Number);
//! let Some(Column::Numbers(values)) = table.take(price) else { unreachable!() };
//! assert!(values[0] == 1234.5 && values[1].is_nan());
//! # Ok::<(), shadowsel_table::TableError>(())
//! ```

mod block;
mod compression;
mod decimal;
mod declared;
mod delimited;
mod detect;
mod error;
mod expansion;
mod foreign;
mod grid;
mod header;
mod join;
pub mod limits;
mod meaning;
mod names;
mod options;
mod output;
#[cfg(feature = "parquet")]
mod parquet;
mod reader;
mod records;
mod samples;
mod source;
mod stamp;
mod store;
mod subset;
mod table;
#[cfg(feature = "xlsx")]
mod xlsx;

pub use error::{Place, Problem, TableError};
pub use meaning::{Kind, as_dates};
pub use options::{DateOrder, DecimalMark};
pub use output::{check_output, discard_drafts, write_atomically};
pub use reader::Reader;
pub use shadowsel_core::{Column, Labels};
pub use source::Source;
pub use table::Table;
