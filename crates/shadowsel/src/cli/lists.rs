//! Lists on the command line: `a,b`, a repeated flag, or `@file`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// The items of a comma list. As in CSV, double quotes protect an item.
pub fn split(list: &str) -> Vec<String> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(list.as_bytes());
    let items =
        |record: csv::StringRecord| record.iter().map(|item| item.trim().to_owned()).collect::<Vec<_>>();
    reader.records().flatten().flat_map(items).filter(|item| !item.is_empty()).collect()
}

/// The names that the values of one flag stand for.
pub fn names(flag: &str, values: &[String]) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for value in values {
        let Some(path) = file(value) else {
            names.extend(split(value));
            continue;
        };
        let text = fs::read_to_string(path).with_context(|| format!("{flag} {value}"))?;
        let lines = text.trim_start_matches('\u{feff}').split(['\n', '\r']).map(str::trim);
        // Spreadsheets and R put quotes around names.
        let unquoted = |line: &str| if line.starts_with('"') { split(line) } else { vec![line.to_owned()] };
        names.extend(lines.filter(|line| !line.is_empty()).flat_map(unquoted));
    }
    Ok(names)
}

/// The files that some values name.
pub fn files(values: &[String]) -> impl Iterator<Item = PathBuf> {
    values.iter().filter_map(|value| file(value).map(Path::to_owned))
}

fn file(value: &str) -> Option<&Path> {
    value.strip_prefix('@').map(Path::new)
}

/// The value that stands for exactly this item.
pub fn spell(item: &str) -> String {
    if item.starts_with('@') || item.contains([',', '"', '\n', '\r']) {
        format!("\"{}\"", item.replace('"', "\"\""))
    } else {
        item.to_owned()
    }
}
