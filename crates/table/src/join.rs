//! Joins a file of labels to a table, on the IDs of their rows.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use crate::error::quote;
use crate::grid::{Field, Grid, Origin};
use crate::{Problem, TableError, names};

/// Appends the columns of `labels`, in the order of the table's rows.
pub(crate) fn join(table: &mut Grid, mut labels: Grid, id: Option<&str>) -> Result<(), TableError> {
    let their_key = match id.and_then(|id| labels.position(id)) {
        Some(position) => labels.fields.remove(position),
        None => match (labels.index.take(), id) {
            (Some(index), _) => index,
            (None, Some(id)) if table.position(id).is_none() || labels.fields.is_empty() => {
                let columns = labels.fields.iter().map(|field| &field.name).chain(&labels.skipped);
                return Err(labels.origin.place.error(names::no_such_column(id, columns)));
            }
            (None, _) if labels.fields.is_empty() => return Err(labels.origin.place.error(Problem::NoId)),
            (None, _) => labels.fields.remove(0),
        },
    };
    if id.is_none() && table.index.is_none() && table.position(&their_key.name) == Some(0) {
        table.index = Some(table.fields.remove(0));
        table.note(&format!("{} joins the two files, so it is set aside as row IDs", quote(&their_key.name)));
    }
    let our_key = match (id.and_then(|id| table.position(id)), &mut table.index, id) {
        (Some(position), ..) => &table.fields[position],
        (None, Some(index), _) => {
            index.name.clone_from(&their_key.name);
            &*index
        }
        (None, None, Some(id)) => {
            let columns = table.fields.iter().map(|field| &field.name).chain(&table.skipped);
            return Err(table.origin.place.error(names::no_such_column(id, columns)));
        }
        (None, None, None) => return Err(table.origin.place.error(Problem::NoId)),
    };
    let (ours, theirs) = (rows_by_id(our_key)?, rows_by_id(&their_key)?);
    check_matched(&ours, &table.origin, &theirs, &labels.origin)?;
    check_matched(&theirs, &labels.origin, &ours, &table.origin)?;

    let order: Vec<usize> = ours.keys().map(|id| theirs[id]).collect();
    let Origin { place, lines, points_may_group } = &*labels.origin;
    let lines = order.iter().map(|&row| lines[row]).collect();
    let origin = Arc::new(Origin { place: place.clone(), lines, points_may_group: *points_may_group });
    for mut field in labels.fields {
        field.store.reorder(&order);
        field.address.origin = origin.clone();
        table.fields.push(field);
    }
    table.skipped.append(&mut labels.skipped);
    table.notes.append(&mut labels.notes);
    Ok(())
}

type RowsById = IndexMap<String, usize>;

fn rows_by_id(key: &Field) -> Result<RowsById, TableError> {
    let mut rows = RowsById::new();
    let mut repeated = IndexSet::new();
    let mut first_repeat = None;
    for (row, cell) in key.store.spellings().enumerate() {
        let id = names::tidy(&cell);
        if id.is_empty() {
            return Err(key.error(row, Problem::MissingId));
        }
        if rows.insert(id.clone(), row).is_some() {
            first_repeat.get_or_insert(row);
            repeated.insert(id);
        }
    }
    first_repeat
        .map_or(Ok(rows), |row| Err(key.error(row, Problem::RepeatedIds(repeated.into_iter().collect()))))
}

fn check_matched(
    ids: &RowsById,
    origin: &Origin,
    others: &RowsById,
    other: &Origin,
) -> Result<(), TableError> {
    let ids: Vec<String> = ids.keys().filter(|&id| !others.contains_key(id)).cloned().collect();
    if ids.is_empty() {
        return Ok(());
    }
    Err(origin.place.error(Problem::UnmatchedIds { ids, other: other.place.file().to_owned() }))
}
