//! Writes columns as Parquet. One that came with a type keeps it; others get the type of what they hold.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use arrow_array::{
    ArrayRef, BooleanArray, Float64Array, Int64Array, RecordBatch, StringArray, TimestampMicrosecondArray,
    UInt64Array,
};
use arrow_schema::{DataType, Field as ArrowField, Schema, SchemaRef, TimeUnit};
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::errors::ParquetError;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;
use shadowsel_core::Column;

use super::pandas;
use crate::declared::Type;
use crate::grid::{Field, Grid};
use crate::meaning::{self, Meaning};
use crate::options::Options;
use crate::store::{Store, Value};
use crate::{Kind, TableError, names, write_atomically};

pub(crate) fn write(grid: &Grid, options: &Options, path: &Path) -> Result<(), TableError> {
    let meanings = meaning::understand(&grid.fields, options, &mut Vec::new())?;
    let index = grid.index.iter().map(|index| (index, None));
    let fields = index.chain(grid.fields.iter().zip(meanings.into_iter().map(Some)));
    let (described, arrays): (Vec<ArrowField>, Vec<ArrayRef>) =
        fields.map(|(field, meaning)| copied(field).unwrap_or_else(|| converted(field, meaning))).unzip();

    let kept: HashSet<&str> = described.iter().map(|field| field.name().as_str()).collect();
    let mut originals = grid.index.iter().chain(&grid.fields).filter_map(|it| it.declared.original.as_ref());
    let record = originals.next().and_then(|original| original.schema.metadata().get(pandas::KEY));
    let record = record.and_then(|record| pandas::restricted(record, |name| kept.contains(name)));
    let metadata: HashMap<String, String> =
        record.map(|it| (pandas::KEY.to_owned(), it)).into_iter().collect();
    let schema = Arc::new(Schema::new_with_metadata(described, metadata));
    write_atomically(path, |out| {
        let mut file = writer(out, schema.clone())?;
        file.write(&RecordBatch::try_new(schema, arrays).map_err(io::Error::other)?)?;
        Ok(file.close().map(drop)?)
    })
}

fn writer<W: Write + Send>(out: W, schema: SchemaRef) -> Result<ArrowWriter<W>, ParquetError> {
    let record = schema.metadata().get(pandas::KEY);
    let properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_key_value_metadata(record.map(|it| vec![KeyValue::new(pandas::KEY.to_owned(), it.clone())]));
    ArrowWriter::try_new(out, schema, Some(properties.build()))
}

fn copied(field: &Field) -> Option<(ArrowField, ArrayRef)> {
    let original = field.declared.original.as_ref()?;
    // Row IDs may have been given a name.
    let is_renamed = !field.name.is_empty() && names::tidy(original.field.name()) != field.name;
    let name = if is_renamed { &field.name } else { original.field.name() };
    let array = in_parquets_units(original.whole()?);
    let field = ArrowField::clone(&original.field).with_data_type(array.data_type().clone());
    Some((field.with_name(name).with_nullable(true), array))
}

/// Parquet has no type for whole seconds, or for dates in milliseconds. They would be written as bare numbers.
fn in_parquets_units(array: ArrayRef) -> ArrayRef {
    use arrow_array::cast::AsArray;
    use arrow_array::types::{
        Date32Type, Date64Type, Time32MillisecondType, Time32SecondType, TimestampMillisecondType,
        TimestampSecondType,
    };
    match array.data_type() {
        DataType::Timestamp(TimeUnit::Second, zone) => {
            let seconds = array.as_primitive::<TimestampSecondType>();
            let moments = seconds.unary::<_, TimestampMillisecondType>(|it| it.saturating_mul(1000));
            Arc::new(moments.with_timezone_opt(zone.clone()))
        }
        DataType::Time32(TimeUnit::Second) => Arc::new(
            array
                .as_primitive::<Time32SecondType>()
                .unary::<_, Time32MillisecondType>(|it| it.saturating_mul(1000)),
        ),
        DataType::Date64 => Arc::new(
            array.as_primitive::<Date64Type>().unary::<_, Date32Type>(|it| it.div_euclid(86_400_000) as i32),
        ),
        _ => array,
    }
}

/// Row IDs have no meaning.
fn converted(field: &Field, meaning: Option<Meaning>) -> (ArrowField, ArrayRef) {
    let store = &field.store;
    let array = match meaning.filter(|_| field.declared.cell_type != Type::Text) {
        Some(meaning) => by_kind(store, meaning),
        None => {
            let cells = store.values().map(|it| (!matches!(it, Value::Blank)).then(|| store.spell(it)));
            Arc::new(cells.collect::<StringArray>())
        }
    };
    let name = if field.name.is_empty() { "__index_level_0__" } else { &field.name };
    (ArrowField::new(name, array.data_type().clone(), true), array)
}

fn by_kind(store: &Store, meaning: Meaning) -> ArrayRef {
    let (kind, column) = (meaning.kind(), meaning.into_column(store));
    let numbers = if let Column::Numbers(numbers) = &column { numbers.as_slice() } else { &[] };
    let numbers = numbers.iter().map(|&number| Some(number).filter(|number| !number.is_nan()));
    let cells = || store.spellings().enumerate().map(|(row, cell)| (!column.is_missing(row)).then_some(cell));
    let all = |test: fn(&str) -> bool| cells().flatten().all(|cell| test(cell.trim()));
    match kind {
        Kind::Number if all(|cell| cell.parse::<i64>().is_ok()) => {
            Arc::new(cells().map(|cell| cell?.trim().parse().ok()).collect::<Int64Array>())
        }
        Kind::Number if all(|cell| cell.parse::<u64>().is_ok()) => {
            Arc::new(cells().map(|cell| cell?.trim().parse().ok()).collect::<UInt64Array>())
        }
        Kind::Number => Arc::new(numbers.collect::<Float64Array>()),
        Kind::Date => {
            let micros = numbers.map(|seconds| Some((seconds? * 1e6).round() as i64));
            Arc::new(micros.collect::<TimestampMicrosecondArray>())
        }
        Kind::Boolean if all(|cell| cell.to_lowercase().parse::<bool>().is_ok()) => {
            Arc::new(numbers.map(|number| Some(number? == 1.0)).collect::<BooleanArray>())
        }
        Kind::Boolean | Kind::Text => Arc::new(cells().collect::<StringArray>()),
    }
}
