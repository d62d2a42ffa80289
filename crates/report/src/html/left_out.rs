//! What the selection never saw, and where its target came from.

use crate::number::counted;
use crate::text::{listed, quoted};
use crate::{Details, Results};

pub(super) fn notes(results: &Results, details: Option<&Details>) -> Vec<String> {
    let rows = |why: &str, rows: Option<usize>| {
        rows.filter(|&rows| rows > 0)
            .map(|rows| format!("Left out for having {why}: {}.", counted(rows, "row")))
    };
    let dropped = results.settings.get("drop").and_then(|names| names.as_array());
    let dropped = listed(dropped.into_iter().flatten().filter_map(|name| name.as_str()).map(quoted));
    let notes = [
        rows("no target", details.map(|details| details.rows_without_target)),
        rows("weight 0", details.map(|details| details.weightless_rows)),
        (!dropped.is_empty()).then(|| format!("Dropped on request and not tested: {dropped}.")),
        results.settings.contains_key("labels").then(|| {
            "A second file, given with --labels, was joined to the table by the rows' IDs.".into()
        }),
        (details.is_some() && results.table_digest.is_none()).then(|| {
            "The result holds no digest of its table, so the table given for this report could not be checked \
             against it."
                .into()
        }),
    ];
    notes.into_iter().flatten().collect()
}
