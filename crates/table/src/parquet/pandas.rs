//! What pandas records beside a table: which columns are its index, and each column's own type.

use parquet::file::metadata::ParquetMetaData;
use serde_json::Value;

use crate::names;

pub(super) const KEY: &str = "pandas";

pub(super) fn index_columns(metadata: &ParquetMetaData) -> Option<Vec<String>> {
    let entry = metadata.file_metadata().key_value_metadata()?.iter().find(|entry| entry.key == KEY)?;
    let record: Value = serde_json::from_str(entry.value.as_ref()?).ok()?;
    Some(record.get("index_columns")?.as_array()?.iter().filter_map(Value::as_str).map(names::tidy).collect())
}

/// The record of a table that keeps only some of its columns.
pub(super) fn restricted(record: &str, is_kept: impl Fn(&str) -> bool) -> Option<String> {
    let mut record: Value = serde_json::from_str(record).ok()?;
    let columns = record.get_mut("columns")?.as_array_mut()?;
    columns.retain(|column| column["field_name"].as_str().is_some_and(&is_kept));
    // An index that merely counts the rows is described here, and has no column.
    record.get_mut("index_columns")?.as_array_mut()?.retain(|level| level.as_str().is_none_or(&is_kept));
    Some(record.to_string())
}
