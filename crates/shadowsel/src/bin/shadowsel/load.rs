//! From a file and the roles of its columns to binned data.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use shadowsel::{Column, Data, DataBuilder, TaskChoice};
use shadowsel_table::{Kind, Reader, Table};

use crate::console::Bar;
use crate::roles::Roles;
use crate::wording;

/// Data for a selection, and what was learnt on the way.
pub struct Loaded {
    pub data: Data,
    /// The names and kinds of the tested, kept and set-aside columns.
    pub kinds: Vec<(String, Kind)>,
    /// The rows that have weight 0.
    pub weightless_rows: usize,
    /// The rows that were left out for want of a target.
    pub dropped_rows: usize,
    pub notes: Vec<String>,
    /// The ID column, as the table spells it.
    pub id: Option<String>,
}

/// Reads and bins a table. Each column's raw values are freed as soon as it is binned.
pub fn load(reader: &Reader, roles: &Roles) -> Result<Loaded> {
    let _bar = Bar::waiting("Reading the table");
    // As numbers, long IDs of different batches could round to one. A subset still writes them as numbers.
    let table = reader.clone().categorical(roles.strata_alone()).read()?;
    let find = |(flag, name): (&'static str, &String)| table.find(name).context(flag);
    let named: Vec<usize> = roles.single().map(find).collect::<Result<_>>()?;
    let kept: HashSet<usize> = roles.kept().map(find).collect::<Result<_>>()?;
    let name = |column: usize| table.names()[column].clone();

    let take = |&column: &usize| Ok((name(column), take_target(&table, column, roles.task)?));
    let targets: Vec<(String, Column)> =
        named[..roles.targets.len()].iter().map(take).collect::<Result<_>>()?;
    let event = roles.event.as_ref().map(|event| take_event(&table, event, roles)).transpose()?;
    let outcomes = || targets.iter().chain(&event);
    let is_complete = |&row: &u32| outcomes().all(|(_, column)| !column.is_gap(row as usize));
    let rows: Vec<u32> = (0..table.rows() as u32).filter(is_complete).collect();
    match (rows.len(), outcomes().count()) {
        (0, 1) => bail!("the target {:?} has no value in any row", roles.targets[0]),
        (0, _) => {
            bail!("no row has a value for each of {}", wording::listed(outcomes().map(|(name, _)| name)))
        }
        _ => {}
    }
    let present = |column: Column| if rows.len() == table.rows() { column } else { column.take(&rows) };

    // One column may have several roles, such as a batch that is both a stratum and kept.
    let structure = [&roles.weights, &roles.groups, &roles.strata].into_iter().flatten();
    let shared: HashMap<usize, Column> = structure
        .filter_map(|name| table.find(name).ok())
        .filter_map(|column| Some((column, present(table.take(column)?))))
        .collect();
    let values = |column: usize| {
        let values = table.take(column).map(present).or_else(|| shared.get(&column).cloned());
        values.with_context(|| format!("column {:?} is the target, and can have no other role", name(column)))
    };

    let (index, columns): (Vec<usize>, Vec<usize>) = (0..table.names().len())
        .filter(|column| kept.contains(column) || !named.contains(column))
        .partition(|column| {
            table.is_index(*column) && !kept.contains(column) && !roles.categorical.contains(&name(*column))
        });
    let mut notes = table.notes().to_vec();
    if !index.is_empty() {
        let names = wording::listed(index.into_iter().map(name));
        notes.push(format!(
            "the frame's index, {names}, is set aside as row IDs; --categorical tests a level of it"
        ));
    }
    let mut targets = targets.into_iter().map(|(name, column)| (name, present(column)));
    let (first_name, first) = targets.next().context("there is no target")?;
    let mut builder = Data::builder(first_name, first).task(roles.task);
    builder = targets.fold(builder, |builder, (name, column)| builder.target(name, column));
    builder = event.into_iter().fold(builder, |builder, (name, column)| builder.event(name, present(column)));
    builder = roles.event_value.iter().fold(builder, DataBuilder::event_value);
    builder = roles.sets.iter().fold(builder, |builder, (set, columns)| builder.set(set, columns));
    for covariate in &roles.adjust {
        builder = builder.adjust([name(table.find(covariate)?)]);
    }
    type Role = fn(DataBuilder, String, Column) -> DataBuilder;
    let structure: [(_, Role); 3] = [
        (&roles.weights, DataBuilder::weights),
        (&roles.groups, DataBuilder::groups),
        (&roles.strata, DataBuilder::strata),
    ];
    for (given, role) in structure {
        if let Some(given) = given {
            let column = table.find(given)?;
            builder = role(builder, name(column), values(column)?);
        }
    }
    let binner = builder.binner();
    let features = columns.par_iter().map(|&column| {
        let feature = binner.feature(name(column), &values(column)?);
        Ok(match table.kind(column) {
            Kind::Date => feature.shown_as_dates(),
            Kind::Boolean => feature.shown_as_yes_no(),
            _ => feature,
        })
    });
    let builder =
        builder.features(features.collect::<Result<Vec<_>>>()?).keep(kept.iter().map(|&column| name(column)));
    let data = roles.block.into_iter().fold(builder, DataBuilder::block).build();

    let place = |name: &str, row: usize| Some(table.place(table.find(name).ok()?, rows[row] as usize));
    let data = data.map_err(|error| wording::of_data(error, roles, place))?;
    Ok(Loaded {
        weightless_rows: data.rows() - data.counted_rows(),
        data,
        kinds: columns.iter().map(|&column| (name(column), table.kind(column))).collect(),
        dropped_rows: table.rows() - rows.len(),
        notes,
        id: roles.id.as_ref().map(|id| table.find(id).map(name)).transpose()?,
    })
}

fn take_target(table: &Table, column: usize, task: TaskChoice) -> Result<Column> {
    // As classes, yes and no keep their words.
    let is_labelled = table.kind(column) == Kind::Boolean && task != TaskChoice::Regression;
    let target =
        if is_labelled { table.take_labels(column).map(Column::Categories) } else { table.take(column) };
    target.context("the target was read twice")
}

/// Yes and no, in any spelling, are 1 and 0 unless one of their words is named as the event.
fn take_event(table: &Table, name: &str, roles: &Roles) -> Result<(String, Column)> {
    let column = table.find(name)?;
    let is_word = roles.event_value.as_ref().is_some_and(|value| value.parse::<f64>().is_err());
    let task = if is_word { TaskChoice::Classification } else { TaskChoice::Regression };
    Ok((table.names()[column].clone(), take_target(table, column, task)?))
}
