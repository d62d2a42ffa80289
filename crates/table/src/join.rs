//! Joins a file of labels to a table, on the IDs of their rows.

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use crate::error::{list, quote};
use crate::grid::{Field, Grid, Origin};
use crate::options::Options;
use crate::{Problem, TableError, names, samples};

/// Appends the columns of `labels`, in the order of the table's rows.
pub(crate) fn join(table: &mut Grid, mut labels: Grid, options: &Options) -> Result<(), TableError> {
    let id = options.id.as_deref();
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
    let their_ids: Vec<String> = ids_of(&their_key).collect();
    if options.transpose {
        samples::set_others_aside(table, options, Some(&HashSet::from_iter(their_ids.iter().cloned())))?;
    }
    let is_key = |first: &Field| first.name == their_key.name || first.declared.is_index;
    if id.is_none() && table.index.is_none() && table.fields.first().is_some_and(is_key) {
        let key = table.fields.remove(0);
        table.note(&format!("{} joins the two files, so it is set aside as row IDs", quote(&key.name)));
        table.index = Some(key);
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
    let ours = rows_by_id(our_key, |_| true)?;
    let theirs = rows_by_id(&their_key, |id| ours.contains_key(id))?;
    let unmatched: Vec<String> = ours.keys().filter(|&id| !theirs.contains_key(id)).cloned().collect();
    if unmatched.contains(&their_key.name) {
        return Err(labels.origin.place.error(Problem::LabelsWithoutHeader(their_key.name)));
    }
    if !unmatched.is_empty() {
        let (other, are_columns) = (labels.origin.place.file().to_owned(), options.transpose);
        return Err(match their_ids.iter().position(String::is_empty) {
            Some(row) => their_key.error(row, Problem::MissingId),
            None => table.origin.place.error(Problem::UnmatchedIds { ids: unmatched, other, are_columns }),
        });
    }
    let spare: Vec<&String> = their_ids.iter().filter(|&id| !ours.contains_key(id)).collect();
    if !spare.is_empty() {
        labels.note(&format!(
            "skipped {} row(s) whose ID is not in the table: {}",
            spare.len(),
            list(&spare)
        ));
    }

    let order: Vec<usize> = ours.keys().map(|id| theirs[id]).collect();
    let Origin { place, lines, points_may_group } = &*labels.origin;
    let lines = order.iter().map(|&row| lines[row]).collect();
    let origin = Arc::new(Origin { place: place.clone(), lines, points_may_group: *points_may_group });
    for mut field in labels.fields {
        field.take_rows(&order);
        field.address.origin = origin.clone();
        table.fields.push(field);
    }
    table.skipped.append(&mut labels.skipped);
    table.notes.append(&mut labels.notes);
    Ok(())
}

fn ids_of(key: &Field) -> impl Iterator<Item = String> {
    key.store.spellings().map(|cell| names::tidy(&cell))
}

/// The row of each ID that counts. None of those may be missing or repeated.
fn rows_by_id(key: &Field, counts: impl Fn(&String) -> bool) -> Result<IndexMap<String, usize>, TableError> {
    let mut rows = IndexMap::new();
    let mut repeated = IndexSet::new();
    let mut first_repeat = None;
    for (row, id) in ids_of(key).enumerate().filter(|(_, id)| counts(id)) {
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
