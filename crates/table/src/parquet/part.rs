//! One Parquet file: its columns, and what it claims to hold.

use std::io::{BufReader, Read};
use std::sync::Arc;

use arrow_schema::{DataType, Field};
use bytes::Bytes;
use indexmap::IndexMap;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ParquetRecordBatchReaderBuilder};
use parquet::basic::Type as Physical;
use parquet::column::reader::{ColumnReader, get_column_reader};
use parquet::errors::ParquetError;
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};
use parquet::file::reader::{ChunkReader, Length};
use parquet::file::serialized_reader::SerializedPageReader;

use super::damage::damaged;
use super::delta::Described;
use super::piece::{Outline, Piece, is_plain_number, least_expansion};
use super::{cells, pandas};
use crate::declared::{Declared, Original, Type};
use crate::source::Input;
use crate::store::Store;
use crate::{Problem, header, limits};

enum Content {
    /// A leaf of the schema.
    Stored(usize),
    Nested,
    /// A value that the file's folder gives to all its rows.
    Constant(String),
    /// The same, where a log says that it is text.
    Label(String),
}

pub(super) struct Part {
    file: Arc<Ranges>,
    metadata: Arc<ParquetMetaData>,
    /// The columns as Arrow would see them, unless one has a type that it lacks.
    arrow: Option<ArrowReaderMetadata>,
    index: Vec<String>,
    contents: Vec<Content>,
    outline: Outline,
    /// The columns that the file has, and its table has not.
    pub undescribed: Vec<String>,
}

impl Part {
    /// `described` are the columns of the table that it is a part of, if those are known.
    pub fn open(
        input: Input,
        partition: Vec<(String, String)>,
        described: Option<&[Described]>,
    ) -> Result<Self, Problem> {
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
        let undescribed = described.map_or_else(Vec::new, |described| conform(&mut columns, described));
        if columns.len() > limits::COLUMNS {
            return Err(Problem::TooManyColumns);
        }
        let mut entries = metadata.file_metadata().key_value_metadata().into_iter().flatten();
        let record = entries.find(|entry| entry.key == pandas::KEY).and_then(|entry| entry.value.as_ref());
        let index = pandas::put_index_first(&mut columns, record);

        let total = |counts: &mut dyn Iterator<Item = i64>| {
            counts.fold(0u64, |sum, count| sum.saturating_add(count as u64))
        };
        let groups = metadata.row_groups();
        let rows = total(&mut groups.iter().map(|group| group.num_rows()));
        let pages = total(
            &mut groups.iter().flat_map(|group| group.columns()).map(|chunk| chunk.uncompressed_size()),
        );
        let expanded = pages.max(least_expansion(rows, columns.len()));
        let (names, contents): (Vec<_>, _) = columns.into_iter().unzip();
        let outline = Outline { names: names.into(), rows: rows as usize, size, expanded };
        Ok(Self { file, metadata, arrow, index, contents, outline, undescribed })
    }

    fn arrow_field(&self, leaf: usize) -> Option<&Field> {
        let root = self.metadata.file_metadata().schema_descr().get_column_root_idx(leaf);
        Some(self.arrow.as_ref()?.schema().fields().get(root)?)
    }

    /// Visits a column's reader in each row group, with its number of rows.
    fn for_each_chunk(
        &self,
        leaf: usize,
        mut visit: impl FnMut(ColumnReader, usize) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        self.metadata.row_groups().iter().try_for_each(|group| {
            let (chunk, rows) = (group.column(leaf), group.num_rows() as usize);
            let pages = SerializedPageReader::new(self.file.clone(), chunk, rows, None).map_err(damaged)?;
            visit(get_column_reader(chunk.column_descr_ptr(), Box::new(pages)), rows)
        })
    }

    fn arrow_type(&self, leaf: usize) -> Option<&DataType> {
        self.arrow_field(leaf).map(Field::data_type)
    }
}

/// Makes a file's columns the table's, with empty ones for those that it lacks. It returns the names of the others.
fn conform(columns: &mut Vec<(String, Content)>, described: &[Described]) -> Vec<String> {
    let mut others = Vec::new();
    let mut lacking: IndexMap<&String, &Described> = described.iter().map(|it| (&it.name, it)).collect();
    columns.retain_mut(|(name, content)| {
        let Some(column) = lacking.swap_remove(name) else {
            others.push(name.clone());
            return false;
        };
        if let (true, Content::Constant(text)) = (column.is_text, &mut *content) {
            *content = Content::Label(std::mem::take(text));
        }
        true
    });
    let lacking = lacking.into_values().filter(|column| !column.is_partition);
    columns.extend(lacking.map(|column| (column.name.clone(), Content::Constant(String::new()))));
    others
}

impl Piece for Part {
    fn outline(&self) -> &Outline {
        &self.outline
    }

    fn declared(&self, column: usize) -> Declared {
        let cell_type = match &self.contents[column] {
            Content::Stored(leaf) => cells::cell_type(
                &self.metadata.file_metadata().schema_descr().column(*leaf),
                self.arrow_type(*leaf),
            ),
            // A folder's name has no type, but `region=NA` is no gap: a null has a name of its own.
            Content::Constant(text) if text.contains(char::is_alphabetic) => Type::Text,
            Content::Label(_) => Type::Text,
            Content::Constant(_) | Content::Nested => Type::Unknown,
        };
        Declared {
            cell_type,
            is_index: self.index.contains(&self.outline.names[column]),
            ..Declared::default()
        }
    }

    /// Spark's old timestamps reach years that Arrow's do not.
    fn original(&self, column: usize) -> Option<Original> {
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

    fn is_ordered(&self, column: usize) -> bool {
        let Content::Stored(leaf) = self.contents[column] else { return false };
        // The library cannot read every category of numbers, and their order is that of their values anyway.
        let is_text = self.metadata.file_metadata().schema_descr().column(leaf).physical_type()
            == parquet::basic::Type::BYTE_ARRAY;
        is_text && self.arrow_field(leaf).and_then(Field::dict_is_ordered) == Some(true)
    }

    fn read(&self, column: usize, store: &mut Store) -> Result<(), Problem> {
        let Outline { rows, size, .. } = self.outline;
        store.reserve(rows, 0);
        let leaf = match &self.contents[column] {
            Content::Stored(leaf) => *leaf,
            Content::Nested => return Err(Problem::UnsupportedColumn("lists, maps and structs")),
            Content::Label(text) if !text.is_empty() => {
                return (0..rows).try_for_each(|_| store.push_string(text.as_bytes()));
            }
            Content::Constant(text) | Content::Label(text) => {
                return (0..rows).try_for_each(|_| store.push_text(text.as_bytes()));
            }
        };
        let mut sink = cells::Sink::new(store, size);
        let descriptor = self.metadata.file_metadata().schema_descr().column(leaf);
        self.for_each_chunk(leaf, |reader, rows| sink.read(reader, &descriptor, self.arrow_type(leaf), rows))
    }

    fn number_type(&self, column: usize) -> Option<&DataType> {
        let Content::Stored(leaf) = self.contents[column] else { return None };
        self.arrow_type(leaf).filter(is_plain_number)
    }

    fn read_numbers(&self, column: usize, numbers: &mut Vec<f64>) -> Result<(), Problem> {
        let Content::Stored(leaf) = self.contents[column] else { unreachable!("it has a type") };
        self.for_each_chunk(leaf, |reader, rows| cells::read_numbers(reader, rows, numbers))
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
