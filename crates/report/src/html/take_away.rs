//! Buttons that copy or download a list of columns. `report.js` makes them work.

use std::collections::HashSet;

use serde_json::json;

use super::parts::embedded_json;
use crate::{Feature, spreadsheet_safe};

/// `stem` names the downloads. A set is given as its columns.
pub(super) fn take_away(stem: &str, features: &[&Feature]) -> String {
    let mut seen = HashSet::new();
    let names = features.iter().flat_map(|feature| feature.column_names());
    let names: Vec<&String> = names.filter(|name| seen.insert(*name)).collect();
    // Copied names are pasted into spreadsheets too. Only the JSON holds every name unchanged.
    let cells: Vec<String> = names.iter().map(|name| spreadsheet_safe(name)).collect();
    let mut csv = csv::Writer::from_writer(Vec::new());
    for cell in std::iter::once("name").chain(cells.iter().map(String::as_str)) {
        csv.write_record([cell]).expect("rows of one length always write to memory");
    }
    let csv = csv.into_inner().expect("memory needs no flush");
    let forms = json!({
        "copy": cells.join("\n"),
        "csv": String::from_utf8_lossy(&csv),
        "json": format!("{}\n", json!(names)),
    });
    format!(
        "<div class=\"take\" data-stem=\"{stem}\" hidden><button value=\"copy\">Copy the names</button>\
         <button value=\"csv\">Download CSV</button><button value=\"json\">Download JSON</button>\
         <span class=\"note\" role=\"status\"></span>{}</div>\n",
        embedded_json(&format!("{stem}-names"), &forms)
    )
}
