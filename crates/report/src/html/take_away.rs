//! Buttons that copy or download a list of columns. `report.js` makes them work.

use std::collections::HashSet;

use serde_json::json;

use super::parts::embedded_json;
use crate::{Feature, Results, spreadsheet_safe, terminal_safe};

/// `stem` names the downloads. A set is given as its columns.
pub(super) fn take_away(stem: &str, features: &[&Feature]) -> String {
    let mut seen = HashSet::new();
    let names = features.iter().flat_map(|feature| feature.column_names());
    let names: Vec<&String> = names.filter(|name| seen.insert(*name)).collect();
    let cells: Vec<String> = names.iter().map(|name| spreadsheet_safe(name)).collect();
    let mut csv = csv::Writer::from_writer(Vec::new());
    for cell in std::iter::once("name").chain(cells.iter().map(String::as_str)) {
        csv.write_record([cell]).expect("rows of one length always write to memory");
    }
    let csv = csv.into_inner().expect("memory needs no flush");
    let forms = json!({
        "copy": Vec::from_iter(names.iter().map(|name| for_pasting(name))).join("\n"),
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

/// Names are pasted into programs, where an apostrophe would be wrong, and into spreadsheets. Those can make
/// nothing that runs of a mere sign in front.
fn for_pasting(name: &str) -> String {
    let could_run = name.contains(['=', '@', '(', '|', '!', '＝', '＠', '（']);
    if could_run { spreadsheet_safe(name) } else { terminal_safe(name).into_owned() }
}

/// A button that downloads the best features' rows of the CSV.
pub(super) fn figures(results: &Results) -> String {
    /// More would make the page heavy.
    const MOST_FEATURES: usize = 2000;
    let which = if results.features.len() > MOST_FEATURES { "the first 2,000 rows" } else { "all figures" };
    format!(
        "<div class=\"take\" data-stem=\"features\" hidden><button value=\"csv\">Download {which} as CSV</button>{}</div>\n",
        embedded_json("figures", &json!({"csv": results.csv_of_first(MOST_FEATURES)}))
    )
}
