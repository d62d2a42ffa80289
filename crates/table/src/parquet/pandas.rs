//! What pandas records beside a table: which columns are its index, and each column's own type.

use serde_json::Value;

use crate::grid::is_index_name;
use crate::names;

pub(super) const KEY: &str = "pandas";

/// pandas stores its index last, but writes it first in a CSV file. This gives the names of its levels.
pub(super) fn put_index_first<T>(columns: &mut [(String, T)], record: Option<&String>) -> Vec<String> {
    let record: Value = record.and_then(|record| serde_json::from_str(record).ok()).unwrap_or_default();
    let levels = record["index_columns"].as_array().into_iter().flatten();
    let index: Vec<String> = levels.filter_map(Value::as_str).map(names::tidy).collect();
    columns.sort_by_key(|(name, _)| !(index.contains(name) || (is_index_name(name) && !name.is_empty())));
    index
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
