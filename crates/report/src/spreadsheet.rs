//! The ranked table as CSV.

use std::collections::HashMap;

use serde_json::Value;

use crate::Results;
use crate::text::terminal_safe;

impl Results {
    /// Every feature as a row of CSV, ranked, with numbers in full precision. A name that a spreadsheet
    /// would run as a formula gets an apostrophe in front; the JSON holds names unchanged.
    pub fn to_csv(&self) -> String {
        self.csv_of_first(usize::MAX)
    }

    pub(crate) fn csv_of_first(&self, features: usize) -> String {
        let mut table = self.flat_table();
        table.retain(|column| column.applies);
        let row_of: HashMap<&String, usize> = self.features.iter().map(|it| &it.name).zip(0..).collect();
        let rows = self.ranked().into_iter().take(features).map(|feature| {
            Vec::from_iter(table.iter().map(|column| cell_text(&column.cells[row_of[&feature.name]])))
        });
        let header = table.iter().map(|column| spreadsheet_safe(&column.name)).collect();
        let mut writer = csv::Writer::from_writer(Vec::new());
        for cells in std::iter::once(header).chain(rows) {
            writer.write_record(cells).expect("rows of one length always write to memory");
        }
        String::from_utf8(writer.into_inner().expect("memory needs no flush")).expect("the cells are UTF-8")
    }
}

fn cell_text(cell: &Value) -> String {
    match (cell, cell.as_f64()) {
        (Value::Null, _) => String::new(),
        (Value::String(text), _) => spreadsheet_safe(text),
        (_, Some(number)) if cell.is_f64() => format!("{number:?}"),
        _ => cell.to_string(),
    }
}

/// Text that no spreadsheet runs. Where the locale splits cells at semicolons, one may start there too.
pub fn spreadsheet_safe(text: &str) -> String {
    let guard = |part: &str| {
        let start = part.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '"');
        let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    terminal_safe(text).split_inclusive(';').map(guard).collect()
}
