//! What the selection never saw, and where its target came from.

use crate::number::counted;
use crate::text::{listed, quoted};
use crate::{Details, Results};

pub(super) fn notes(results: &Results, details: Option<&Details>) -> Vec<String> {
    let weightless = details.map(|details| details.weightless_rows).filter(|&rows| rows > 0);
    let dropped = results.settings.get("drop").and_then(|names| names.as_array());
    let dropped = listed(dropped.into_iter().flatten().filter_map(|name| name.as_str()).map(quoted));
    let notes = [
        results.rows_without_target.map(|rows| format!("Left out for having no target: {}.", counted(rows, "row"))),
        weightless.map(|rows| format!("Left out for having weight 0: {}.", counted(rows, "row"))),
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
