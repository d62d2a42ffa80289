//! One Parquet file: its columns, and what it claims to hold.

use std::io::{BufReader, Read};
use std::sync::Arc;

use arrow_schema::DataType;
use bytes::Bytes;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ParquetRecordBatchReaderBuilder};
use parquet::basic::Type as Physical;
use parquet::column::reader::get_column_reader;
use parquet::errors::ParquetError;
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};
use parquet::file::reader::{ChunkReader, Length};
use parquet::file::serialized_reader::SerializedPageReader;

use super::damage::damaged;
use super::{cells, pandas};
use crate::declared::{Declared, Original, Type};
use crate::grid::is_index_name;
use crate::source::Input;
use crate::store::Store;
use crate::{Problem, header, limits};

/// A row's line number and a first cell take as much memory as this many cells count for.
const ROW_OVERHEAD: u64 = 12;

enum Content {
    /// A leaf of the schema.
    Stored(usize),
    Nested,
    /// A value that the file's folder gives to all its rows.
    Constant(String),
}

pub(super) struct Part {
    file: Arc<Ranges>,
    metadata: Arc<ParquetMetaData>,
    /// The columns as Arrow would see them, unless one has a type that it lacks.
    arrow: Option<ArrowReaderMetadata>,
    index: Vec<String>,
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
        let metadata = Arc::new(ParquetMetaDataReader::new().parse_and_finish(&*file).map_err(damaged)?);
        let arrow = ArrowReaderMetadata::try_new(metadata.clone(), Default::default()).ok();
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
        let index = pandas::index_columns(&metadata).unwrap_or_default();
        columns.sort_by_key(|(name, _)| !(index.contains(name) || (is_index_name(name) && !name.is_empty())));

        let total = |counts: &mut dyn Iterator<Item = i64>| {
            counts.fold(0u64, |sum, count| sum.saturating_add(count as u64))
        };
        let groups = metadata.row_groups();
        let rows = total(&mut groups.iter().map(|group| group.num_rows()));
        let pages = total(
            &mut groups.iter().flat_map(|group| group.columns()).map(|chunk| chunk.uncompressed_size()),
        );
        let expanded = pages.max(rows.saturating_mul(columns.len() as u64 + ROW_OVERHEAD));
        let (names, contents) = columns.into_iter().unzip();
        Ok(Self { file, metadata, arrow, index, contents, names, rows: rows as usize, size, expanded })
    }

    pub fn declared(&self, column: usize) -> Declared {
        let cell_type = match &self.contents[column] {
            Content::Stored(leaf) => cells::cell_type(
                &self.metadata.file_metadata().schema_descr().column(*leaf),
                self.arrow_type(*leaf),
            ),
            // A folder's name has no type, but `region=NA` is no gap: a null has a name of its own.
            Content::Constant(text) if text.contains(char::is_alphabetic) => Type::Text,
            Content::Constant(_) | Content::Nested => Type::Unknown,
        };
        Declared { cell_type, is_index: self.index.contains(&self.names[column]), original: None }
    }

    fn arrow_type(&self, leaf: usize) -> Option<&DataType> {
        let root = self.metadata.file_metadata().schema_descr().get_column_root_idx(leaf);
        Some(self.arrow.as_ref()?.schema().fields().get(root)?.data_type())
    }

    /// A column with its own type, if Arrow can hold it. Spark's old timestamps reach years that Arrow's do not.
    pub fn original(&self, column: usize) -> Option<Original> {
        let (Content::Stored(leaf), Some(arrow)) = (&self.contents[column], &self.arrow) else { return None };
        let columns = arrow.parquet_schema();
        if columns.column(*leaf).physical_type() == Physical::INT96 {
            return None;
        }
        let reader =
            ParquetRecordBatchReaderBuilder::new_with_metadata(Ranges::clone(&self.file), arrow.clone());
        let reader =
            reader.with_projection(ProjectionMask::leaves(columns, [*leaf])).with_batch_size(1 << 16);
        let parts =
            reader.build().ok()?.map(|batch| Some(batch.ok()?.column(0).clone())).collect::<Option<_>>()?;
        let field = arrow.schema().fields().get(columns.get_column_root_idx(*leaf))?.clone();
        Some(Original { schema: arrow.schema().clone(), field, parts })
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
                self.arrow_type(leaf),
                rows,
            )?;
        }
        Ok(())
    }
}

/// Lets several threads read ranges of one file, which the clones of a `File` would not.
#[derive(Clone)]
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
