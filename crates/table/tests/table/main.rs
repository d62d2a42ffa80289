//! Tests of reading and writing tables.

mod cells;
mod formats;
mod fuzz;
mod joins;
mod layout;
mod limits;
mod studies;
mod writing;

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use shadowsel_table::{Column, Reader, Source, Table};

fn source(name: &str, bytes: impl AsRef<[u8]>) -> Source {
    Source::stream(name, Cursor::new(bytes.as_ref().to_vec())).unwrap()
}

fn reader(bytes: impl AsRef<[u8]>) -> Reader {
    Reader::new(source("t.csv", bytes))
}

fn fixture_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

fn fixture(name: &str) -> Reader {
    Reader::new(Source::open(fixture_path(name)).unwrap())
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// A column's kind and cells, with `_` for a missing value.
fn show_column(table: &Table, column: usize) -> String {
    let cells: Vec<String> = match table.take(column).unwrap() {
        Column::Numbers(values) => values.iter().map(|value| value.to_string().replace("NaN", "_")).collect(),
        Column::Categories(labels) => {
            let level =
                |&code: &u32| labels.levels().get(code as usize).map_or("_", String::as_str).to_owned();
            labels.codes().iter().map(level).collect()
        }
        other => panic!("{other:?}"),
    };
    format!("{:?} {}", table.kind(column), cells.join("|"))
}

/// The whole table, a line a column; or the error. A lazy reading must give the same table.
fn show(reader: &Reader) -> String {
    let lines = |table: Table| {
        let line = |(column, name)| format!("{name}: {}", show_column(&table, column));
        table.names().iter().enumerate().map(line).collect::<Vec<_>>().join("\n")
    };
    let shown = reader.read().map(lines);
    shown
        .inspect(|shown| assert_eq!(*shown, lines(reader.read_lazily().unwrap())))
        .unwrap_or_else(|error| error.to_string())
}

fn notes(reader: &Reader) -> String {
    reader.read().unwrap().notes().join("\n")
}

#[track_caller]
fn assert_refused(reader: &Reader, parts: &[&str]) {
    let Err(error) = reader.read() else { panic!("expected {parts:?}, but read\n{}", show(reader)) };
    assert_mentions(&error.to_string(), parts);
}

#[track_caller]
fn assert_mentions(message: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| message.contains(part)), "expected {parts:?} in: {message}");
}
