//! Writes columns as Parquet: numbers, dates and true/false by type, and all else as typed.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use parquet::basic::{Compression, LogicalType, Repetition, TimeUnit, Type as Physical};
use parquet::data_type::{BoolType, ByteArrayType, DataType, DoubleType, Int64Type};
use parquet::errors::ParquetError;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::types::Type;
use shadowsel_core::Column;

use crate::grid::Grid;
use crate::meaning::{self, Meaning};
use crate::options::Options;
use crate::store::Store;
use crate::{Kind, TableError, write_atomically};

#[derive(Clone, Copy, PartialEq)]
enum Stored {
    Integer,
    Double,
    Moment,
    Boolean,
    Text,
}

struct Outgoing<'a> {
    name: &'a str,
    store: &'a Store,
    stored: Stored,
    /// Row IDs have none.
    meaning: Option<Meaning>,
}

pub(crate) fn write(grid: &Grid, options: &Options, path: &Path) -> Result<(), TableError> {
    let index = grid.index.iter().map(|index| {
        let name = if index.name.is_empty() { "__index_level_0__" } else { &index.name };
        Outgoing { name, store: &index.store, stored: Stored::Text, meaning: None }
    });
    let meanings = meaning::understand(&grid.fields, options, &mut Vec::new())?;
    let fields = grid.fields.iter().zip(meanings).map(|(field, meaning)| {
        let all =
            |test: fn(&str) -> bool| field.store.spellings().all(|cell| cell.is_empty() || test(cell.trim()));
        let stored = match meaning.kind() {
            Kind::Number if all(|cell| cell.parse::<i64>().is_ok()) => Stored::Integer,
            Kind::Number => Stored::Double,
            Kind::Date => Stored::Moment,
            Kind::Boolean if all(|cell| cell.to_lowercase().parse::<bool>().is_ok()) => Stored::Boolean,
            Kind::Boolean | Kind::Text => Stored::Text,
        };
        Outgoing { name: &field.name, store: &field.store, stored, meaning: Some(meaning) }
    });
    let columns = index.chain(fields).collect();
    write_atomically(path, |out| write_columns(columns, out).map_err(io::Error::other))
}

fn write_columns(columns: Vec<Outgoing>, out: impl Write + Send) -> Result<(), ParquetError> {
    let describe = |column: &Outgoing| {
        let (physical, logical) = match column.stored {
            Stored::Integer => (Physical::INT64, None),
            Stored::Double => (Physical::DOUBLE, None),
            Stored::Moment => (Physical::INT64, Some(LogicalType::timestamp(false, TimeUnit::MICROS))),
            Stored::Boolean => (Physical::BOOLEAN, None),
            Stored::Text => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
        };
        let field = Type::primitive_type_builder(column.name, physical).with_logical_type(logical);
        field.with_repetition(Repetition::OPTIONAL).build().map(Arc::new)
    };
    let fields = columns.iter().map(describe).collect::<Result<_, _>>()?;
    let schema = Type::group_type_builder("schema").with_fields(fields).build()?;
    let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
    let mut file = SerializedFileWriter::new(out, Arc::new(schema), Arc::new(properties))?;
    let mut group = file.next_row_group()?;
    for column in columns {
        group.next_column()?.into_iter().try_for_each(|writer| {
            write_column(column.store, column.stored, column.meaning.as_ref(), writer)
        })?;
    }
    group.close()?;
    file.close().map(drop)
}

fn write_column(
    store: &Store,
    stored: Stored,
    meaning: Option<&Meaning>,
    writer: SerializedColumnWriter,
) -> Result<(), ParquetError> {
    let column = meaning.map(|meaning| meaning.clone().into_column(store));
    let numbers = if let Some(Column::Numbers(numbers)) = &column { numbers.as_slice() } else { &[] };
    let numbers = numbers.iter().map(|&number| Some(number).filter(|number| !number.is_nan()));
    let is_gap = |row| column.as_ref().is_some_and(|column| column.is_gap(row));
    let cells = store.spellings().enumerate().map(|(row, cell)| (!is_gap(row)).then_some(cell));
    match stored {
        Stored::Integer => put::<Int64Type>(writer, cells.map(|cell| cell?.trim().parse().ok())),
        Stored::Double => put::<DoubleType>(writer, numbers),
        Stored::Moment => {
            put::<Int64Type>(writer, numbers.map(|seconds| Some((seconds? * 1e6).round() as i64)))
        }
        Stored::Boolean => put::<BoolType>(writer, numbers.map(|number| Some(number? == 1.0))),
        Stored::Text => put::<ByteArrayType>(writer, cells.map(|cell| Some((&*cell?).into()))),
    }
}

fn put<T: DataType>(
    mut writer: SerializedColumnWriter,
    cells: impl Iterator<Item = Option<T::T>>,
) -> Result<(), ParquetError> {
    let mut levels = Vec::new();
    let values: Vec<T::T> = cells.inspect(|cell| levels.push(i16::from(cell.is_some()))).flatten().collect();
    writer.typed::<T>().write_batch(&values, Some(&levels), None)?;
    writer.close()
}
