//! From a file and the roles of its columns to binned data.

use std::collections::{HashMap, HashSet};

use crate::{Column, Data, DataBuilder, Error, Role, Roles, TaskChoice};
use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use shadowsel_table::{Kind, Reader, Table, as_dates};

use crate::cli::columns::Columns;
use crate::cli::console::Bar;
use crate::cli::{sets, wording};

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
pub fn load(reader: &Reader, given: &Columns) -> Result<Loaded> {
    let _bar = Bar::waiting("Reading the table");
    // As numbers, long IDs of different batches could round to one. A subset still writes them as numbers.
    let table = reader.clone().categorical(given.strata_alone()).read_lazily()?;
    let find = |(flag, name): (&str, &String)| table.find(name).with_context(|| format!("--{flag}"));
    let named: Vec<usize> = given.named().map(find).collect::<Result<_>>()?;
    let kept: HashSet<usize> = given.kept().map(find).collect::<Result<_>>()?;
    let name = |column: usize| table.names()[column].clone();
    for target in given.roles.all(Role::Target).map(|target| table.find(target)) {
        let target = target?;
        let has_other_role = kept.contains(&target) || named.iter().filter(|&&it| it == target).count() > 1;
        ensure!(!has_other_role, "column {:?} is the target, and can have no other role", name(target));
    }

    // One column may have several roles, such as a batch that is both a stratum and kept.
    let mut taken: HashMap<usize, Column> = HashMap::new();
    let mut roles = given.roles.try_map(|role, spelled| {
        let column = table.find(spelled)?;
        if let Some(values) = take(&table, column, role, &given.roles)? {
            taken.insert(column, values);
        }
        anyhow::Ok((name(column), taken[&column].clone()))
    })?;
    let respelled =
        |names: &[String]| names.iter().map(|it| Ok(name(table.find(it)?))).collect::<Result<_>>();
    (roles.keep, roles.adjust) = (respelled(&roles.keep)?, respelled(&roles.adjust)?);
    if let Some(path) = &given.sets {
        roles.sets = sets::read(path, table.names())?;
    }
    let is_dates = |role| {
        roles.get(role).is_some_and(|(it, _)| table.find(it).is_ok_and(|it| table.kind(it) == Kind::Date))
    };
    if let (Some((time, times)), Some((event, events))) = (roles.get(Role::Target), roles.get(Role::Event)) {
        let lacks_a_start = is_dates(Role::Target) && !is_dates(Role::Entry);
        check_survival((time, times), lacks_a_start, (event, events))?;
    }
    if is_dates(Role::Counts) || (is_dates(Role::Entry) && !is_dates(Role::Target)) {
        bail!("--counts cannot be dates, and --entry only if the target is too; give a column of numbers");
    }
    let order =
        |(name, _): &(String, Column)| Some((name.clone(), table.order(table.find(name).ok()?)?.to_vec()));
    roles.orders = roles.all(Role::Target).filter_map(order).collect();

    let outcomes = || roles.all(Role::Target).chain(roles.all(Role::Event));
    let is_complete = |&row: &u32| outcomes().all(|(_, column)| !column.is_missing(row as usize));
    let rows: Vec<u32> = (0..table.rows() as u32).filter(is_complete).collect();
    match (rows.len(), &Vec::from_iter(outcomes().map(|(name, _)| name))[..]) {
        (0, [target]) => bail!("the target {target:?} has no value in any row"),
        (0, names) => bail!("no row has a value for each of {}", crate::report::quoted_list(names)),
        _ => {}
    }
    let present = |column: Column| if rows.len() == table.rows() { column } else { column.take(&rows) };
    roles.columns = roles.columns.into_iter().map(|(role, (name, it))| (role, (name, present(it)))).collect();
    taken.retain(|column, _| kept.contains(column));
    let values = |column: usize| {
        let values = table.try_take(column)?.or_else(|| taken.get(&column).cloned());
        values.map(present).with_context(|| format!("column {:?} was read twice", name(column)))
    };

    let (index, columns): (Vec<usize>, Vec<usize>) = (0..table.names().len())
        .filter(|column| kept.contains(column) || !named.contains(column))
        .partition(|column| {
            table.is_index(*column) && !kept.contains(column) && !given.categorical.contains(&name(*column))
        });
    let mut notes = table.notes().to_vec();
    if !index.is_empty() {
        let names = crate::report::quoted_list(index.iter().copied().map(name));
        notes.push(format!(
            "the frame's index, {names}, is set aside as row IDs; --categorical tests a level of it"
        ));
    }
    let builder = Data::with_roles(roles);
    let binner = builder.binner();
    let binned = |column: usize, values: &Column| {
        let feature = binner.feature(name(column), values);
        match table.kind(column) {
            Kind::Date => feature.of_dates(values),
            Kind::Boolean => feature.shown_as_yes_no(),
            _ => feature,
        }
    };
    let features = columns.par_iter().with_max_len(4).map(|&column| Ok(binned(column, &values(column)?)));
    let id = given.id.as_ref().map(|id| table.find(id)).transpose()?;
    // A column that has another role too has been taken, and needs no examining.
    let row_names =
        index.into_iter().chain(id).filter_map(|column| {
            let values = values(column).ok()?;
            let dates = if let Column::Categories(labels) = &values { as_dates(labels) } else { None };
            Some(dates.map_or_else(
                || binned(column, &values),
                |it| binner.feature(name(column), &it).of_dates(&it),
            ))
        });
    let builder = row_names.fold(builder, DataBuilder::row_names);
    let features: Vec<Result<_>> = features.collect();
    reader.check_unchanged()?;
    let data = builder.features(features.into_iter().collect::<Result<Vec<_>>>()?).build();

    let place = |name: &str, row: usize| Some(table.place(table.find(name).ok()?, rows[row] as usize));
    let data = data.map_err(|error| wording::of_data(error, &given.roles, place))?;
    Ok(Loaded {
        weightless_rows: data.weightless_rows(),
        data,
        kinds: columns.iter().map(|&column| (name(column), table.kind(column))).collect(),
        dropped_rows: table.rows() - rows.len(),
        notes,
        id: id.map(name),
    })
}

/// Refuses what would pass for survival data once it is numbers, and the rows without an event are gone.
fn check_survival(
    (time, times): (&str, &Column),
    holds_dates: bool,
    (event, events): (&str, &Column),
) -> Result<()> {
    /// Hours and minutes are read as dates too, within the first days of 1970.
    const SECONDS_OF_TIMES: std::ops::Range<f64> = 0.0..3e7;
    let is_date = |seconds: &f64| !seconds.is_nan() && !SECONDS_OF_TIMES.contains(seconds);
    if holds_dates && matches!(times, Column::Numbers(seconds) if seconds.iter().any(is_date)) {
        return Err(wording::of_run(Error::DatesAsSurvivalTimes { column: time.to_owned() }));
    }
    let has_blanks = (0..events.rows()).any(|row| events.is_missing(row) && !times.is_missing(row));
    if has_blanks && let [value] = events.clone().into_labels().levels() {
        bail!(
            "column {event:?} holds {value:?} or nothing, so every censored row would be left out for want of a \
             target; write 0 in the rows without the event, or remove those whose outcome is unknown"
        );
    }
    Ok(())
}

/// A column's values, unless an earlier role has taken them.
fn take(table: &Table, column: usize, role: Role, roles: &Roles<String>) -> Result<Option<Column>> {
    // Yes and no, in any spelling, are 1 and 0. They keep their words as classes, and where one is named as the event.
    let keeps_words = match role {
        Role::Target => roles.task != TaskChoice::Regression,
        Role::Event => roles.event_value.as_ref().is_some_and(|value| value.parse::<f64>().is_err()),
        _ => false,
    };
    match keeps_words && table.kind(column) == Kind::Boolean {
        true => Ok(table.take_labels(column).map(Column::Categories)),
        false => Ok(table.try_take(column)?),
    }
}
