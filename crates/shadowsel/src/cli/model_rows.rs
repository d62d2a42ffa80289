//! Reads a table as a model's trees read it.

use anyhow::{Context, Result};
use rayon::prelude::*;
use shadowsel_import::{Column, Encoded, Labels, Model, Origin};
use shadowsel_table::{Kind, Reader, Table};

use crate::cli::console;

pub struct Rows {
    pub count: usize,
    /// The table's name for each feature.
    pub names: Vec<String>,
    pub columns: Vec<Vec<f64>>,
    pub ids: Option<Labels>,
}

impl Rows {
    pub fn read(reader: Reader, id: Option<&str>, model: &Model) -> Result<Self> {
        // pandas reads a column of row IDs as any other, so a model with names may well have it.
        let reader = id.iter().fold(reader, Reader::id).keep_row_ids(model.feature_names().is_some());
        let mut present = reader.names()?;
        if model.feature_names().is_none() {
            present.retain(|name| Some(name.as_str()) != id);
        }
        let names: Vec<String> =
            model.match_columns(&present)?.iter().map(|&at| present[at].clone()).collect();
        let labelled = names.iter().enumerate().filter(|&(feature, _)| model.takes_labels(feature));
        let table = reader.clone().only(&names).verbatim(labelled.map(|(_, name)| name)).read()?;
        table.notes().iter().for_each(console::note);

        let id_column = id.map(|id| table.find(id)).transpose()?;
        let ids = id_column.and_then(|column| table.take_labels(column));
        let encode = |(feature, name): (usize, &String)| {
            let column = table.find(name)?;
            let cells = take(&table, column, model.reads_plain_numbers(feature));
            let cells =
                cells.or_else(|| ids.clone().map(Column::Categories)).context("a column was read twice")?;
            Ok(model.encode_from(origin(&table, column), feature, &cells)?)
        };
        // Collected whole, so that the first error is the same at any thread count.
        let encoded: Vec<Result<Encoded>> = names.par_iter().enumerate().map(encode).collect();
        let mut columns = Vec::new();
        for (feature, encoded) in encoded.into_iter().enumerate() {
            let mut encoded = encoded?;
            if encoded.unmatched() > 0 {
                let by_value = encode_by_value(&reader, &names[feature], feature, model);
                encoded = by_value.filter(|it| it.unmatched() < encoded.unmatched()).unwrap_or(encoded);
            }
            encoded.warning().into_iter().for_each(console::warning);
            columns.push(encoded.into_values());
        }
        Ok(Self { count: table.rows(), columns, names, ids })
    }
}

/// Levels may be dates, or numbers that the file spells in its own way, which only the table can read.
fn encode_by_value(reader: &Reader, name: &str, feature: usize, model: &Model) -> Option<Encoded> {
    let table = reader.clone().only([name]).read().ok()?;
    let column = table.find(name).ok().filter(|&it| matches!(table.kind(it), Kind::Number | Kind::Date))?;
    model.encode_from(origin(&table, column), feature, &table.take(column)?).ok()
}

fn origin(table: &Table, column: usize) -> Origin {
    if table.has_type(column) { Origin::TypedFile } else { Origin::TextFile }
}

/// Yes and no are numbers to a model that reads numbers, and levels to one that splits by level.
fn take(table: &Table, column: usize, as_numbers: bool) -> Option<Column> {
    match table.kind(column) {
        Kind::Boolean if !as_numbers => table.take_labels(column).map(Column::Categories),
        _ => table.take(column),
    }
}
