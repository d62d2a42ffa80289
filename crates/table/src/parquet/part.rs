//! One Parquet file: its columns, and what it claims to hold.

use std::io::{BufReader, Read};
use std::sync::Arc;

use bytes::Bytes;
use parquet::column::reader::get_column_reader;
use parquet::errors::ParquetError;
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};
use parquet::file::reader::{ChunkReader, Length};
use parquet::file::serialized_reader::SerializedPageReader;

use super::cells;
use super::damage::damaged;
use crate::grid::is_index_name;
use crate::source::Input;
use crate::store::Store;
use crate::{Problem, header, limits};

enum Content {
    /// A leaf of the schema.
    Stored(usize),
    Nested,
    /// A value that the file's folder gives to all its rows.
    Constant(String),
}

pub(super) struct Part {
    file: Arc<Ranges>,
    metadata: ParquetMetaData,
    contents: Vec<Content>,
    pub names: Vec<String>,
    pub rows: usize,
    pub size: u64,
    /// Its pages when unpacked, or a byte a cell if that is more.
    pub expanded: u64,
}

impl Part {
    pub fn open(input: Input, partition: Vec<(String, String)>) -> Result<Self, Problem> {
        let size = input.length()?;
        let file = Arc::new(Ranges { input, size });
        let metadata = ParquetMetaDataReader::new().parse_and_finish(&*file).map_err(damaged)?;
        let schema = metadata.file_metadata().schema_descr();
        let mut columns = Vec::new();
        for (leaf, column) in schema.columns().iter().enumerate() {
            if leaf == 0 || schema.get_column_root_idx(leaf) != schema.get_column_root_idx(leaf - 1) {
                let root = schema.get_column_root(leaf);
                let is_flat = root.is_primitive() && column.max_rep_level() == 0;
                let content = if is_flat { Content::Stored(leaf) } else { Content::Nested };
                columns.push((header::name(root.name().as_bytes())?, content));
            }
        }
        for (name, value) in partition {
            if columns.iter().all(|(own, _)| *own != name) {
                columns.push((name, Content::Constant(value)));
            }
        }
        if columns.len() > limits::COLUMNS {
            return Err(Problem::TooManyColumns);
        }
        // pandas stores its index last, but writes it first in a CSV file.
        let index = pandas_index(&metadata).unwrap_or_default();
        columns.sort_by_key(|(name, _)| !(index.contains(name) || (is_index_name(name) && !name.is_empty())));

        let total = |counts: &mut dyn Iterator<Item = i64>| {
            counts.fold(0u64, |sum, count| sum.saturating_add(count as u64))
        };
        let groups = metadata.row_groups();
        let rows = total(&mut groups.iter().map(|group| group.num_rows()));
        let pages = total(
            &mut groups.iter().flat_map(|group| group.columns()).map(|chunk| chunk.uncompressed_size()),
        );
        // Each row also costs its line number.
        let expanded = pages.max(rows.saturating_mul(columns.len() as u64 + 2));
        let (names, contents) = columns.into_iter().unzip();
        Ok(Self { file, metadata, contents, names, rows: rows as usize, size, expanded })
    }

    /// Appends a column's cells.
    pub fn read(&self, column: usize, store: &mut Store) -> Result<(), Problem> {
        store.reserve(self.rows, 0);
        let leaf = match &self.contents[column] {
            Content::Stored(leaf) => *leaf,
            Content::Nested => return Err(Problem::UnsupportedColumn("lists, maps and structs")),
            Content::Constant(text) => {
                return (0..self.rows).try_for_each(|_| store.push_text(text.as_bytes()));
            }
        };
        let mut sink = cells::Sink::new(store, self.size);
        for group in self.metadata.row_groups() {
            let (chunk, rows) = (group.column(leaf), group.num_rows() as usize);
            let pages = SerializedPageReader::new(self.file.clone(), chunk, rows, None).map_err(damaged)?;
            sink.read(
                get_column_reader(chunk.column_descr_ptr(), Box::new(pages)),
                chunk.column_descr(),
                rows,
            )?;
        }
        Ok(())
    }
}

fn pandas_index(metadata: &ParquetMetaData) -> Option<Vec<String>> {
    let entry = metadata.file_metadata().key_value_metadata()?.iter().find(|entry| entry.key == "pandas")?;
    let about: serde_json::Value = serde_json::from_str(entry.value.as_ref()?).ok()?;
    let names = about.get("index_columns")?.as_array()?.iter().filter_map(|name| name.as_str());
    Some(names.map(str::to_owned).collect())
}

/// Lets several threads read ranges of one file, which the clones of a `File` would not.
struct Ranges {
    input: Input,
    size: u64,
}

impl Length for Ranges {
    fn len(&self) -> u64 {
        self.size
    }
}

impl ChunkReader for Ranges {
    type T = BufReader<Input>;

    fn get_read(&self, start: u64) -> Result<Self::T, ParquetError> {
        Ok(BufReader::with_capacity(1024, self.input.at(start)))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes, ParquetError> {
        if start.saturating_add(length as u64) > self.size {
            return Err(ParquetError::EOF("the file is cut off".to_owned()));
        }
        let mut bytes = vec![0; length];
        self.input.at(start).read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}
