//! From a file and the roles of its columns to binned data.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use serde_json::json;
use shadowsel::report::Task;
use shadowsel::{Column, Data, DataBuilder, Feature, Results, TaskChoice};
use shadowsel_table::{Kind, Reader, Table};

use crate::console::Bar;
use crate::{lists, wording};

/// What each named column is for.
pub struct Roles {
    pub target: String,
    pub task: TaskChoice,
    pub drop: Vec<String>,
    pub categorical: Vec<String>,
    pub keep: Vec<String>,
    pub id: Option<String>,
    pub weights: Option<String>,
    pub groups: Option<String>,
    pub strata: Option<String>,
    pub block: Option<usize>,
}

/// Data for a selection, and what was learnt on the way.
pub struct Loaded {
    pub data: Data,
    /// The names and kinds of the tested, kept and set-aside columns.
    pub kinds: Vec<(String, Kind)>,
    /// The rows that were left out for want of a target.
    pub dropped_rows: usize,
    pub notes: Vec<String>,
    /// The ID column, as the table spells it.
    pub id: Option<String>,
}

impl Roles {
    /// The roles that a result was made with.
    pub fn recorded(results: &Results) -> Self {
        let list = |flag| {
            let values = results.settings.get(flag).and_then(|values| values.as_array());
            values.into_iter().flatten().filter_map(|value| value.as_str()).flat_map(lists::split).collect()
        };
        let is_regression = results.task == Task::Regression;
        Self {
            target: results.target.clone(),
            task: if is_regression { TaskChoice::Regression } else { TaskChoice::Classification },
            drop: list("drop"),
            categorical: list("categorical"),
            keep: results.kept.clone(),
            id: results.id.clone(),
            weights: results.weights.clone(),
            groups: results.groups.clone(),
            strata: results.strata.clone(),
            block: results
                .settings
                .get("block")
                .and_then(|length| length.as_u64())
                .map(|length| length as usize),
        }
    }

    /// Adds to a result the roles that the library never sees, spelled as the command line reads them.
    pub fn record(&self, results: &mut Results) {
        for (flag, names) in
            [("keep", &results.kept), ("drop", &self.drop), ("categorical", &self.categorical)]
        {
            if !names.is_empty() {
                let values: Vec<String> = names.iter().map(|name| lists::spell(name)).collect();
                results.settings.insert(flag.to_owned(), json!(values));
            }
        }
    }

    /// The flags that name one column, with the names given.
    pub fn single(&self) -> impl Iterator<Item = (&'static str, &String)> {
        let optional = [
            ("--id", &self.id),
            ("--weights", &self.weights),
            ("--groups", &self.groups),
            ("--strata", &self.strata),
        ];
        let given = optional.into_iter().filter_map(|(flag, name)| Some((flag, name.as_ref()?)));
        [("--target", &self.target)].into_iter().chain(given)
    }

    /// Refuses a column with two roles that exclude each other.
    pub fn check(&self) -> Result<()> {
        let dropped: HashSet<&String> = self.drop.iter().collect();
        for (flag, name) in self.single().chain(self.keep.iter().map(|name| ("--keep", name))) {
            let other = match flag {
                _ if dropped.contains(name) => "--drop",
                "--target" => continue,
                _ if *name == self.target => "--target",
                "--keep" if self.id.as_ref() == Some(name) => "--id",
                _ => continue,
            };
            bail!("column {name:?} is named by both {flag} and {other}; give it one role");
        }
        Ok(())
    }

    /// Tells a reader which columns to skip, and which are text.
    pub fn instruct(&self, reader: Reader) -> Reader {
        // As numbers, long IDs of different subjects could round to one.
        let reader = reader.drop(&self.drop).categorical(self.categorical.iter().chain(&self.groups));
        self.id.iter().fold(reader, Reader::id)
    }
}

/// Reads and bins a table. Each column's raw values are freed as soon as it is binned.
pub fn load(reader: &Reader, roles: &Roles) -> Result<Loaded> {
    let _bar = Bar::waiting("Reading the table");
    let table = reader.read()?;
    let find = |(flag, name): (&'static str, &String)| table.find(name).context(flag);
    let named: Vec<usize> = roles.single().map(find).collect::<Result<_>>()?;
    let kept: HashSet<usize> = roles.keep.iter().map(|name| find(("--keep", name))).collect::<Result<_>>()?;
    let name = |column: usize| table.names()[column].clone();

    let target = take_target(&table, named[0], roles.task)?;
    let rows: Vec<u32> = (0..table.rows() as u32).filter(|&row| !target.is_gap(row as usize)).collect();
    if rows.is_empty() {
        bail!("the target {:?} has no value in any row", roles.target);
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

    let columns: Vec<usize> =
        (0..table.names().len()).filter(|column| kept.contains(column) || !named.contains(column)).collect();
    let features = columns.par_iter().map(|&column| Ok(Feature::new(name(column), &values(column)?)));
    let mut builder = Data::builder(name(named[0]), present(target))
        .task(roles.task)
        .features(features.collect::<Result<Vec<_>>>()?)
        .keep(kept.iter().map(|&column| name(column)));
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
    let data = roles.block.into_iter().fold(builder, DataBuilder::block).build();

    let place = |name: &str, row: usize| Some(table.place(table.find(name).ok()?, rows[row] as usize));
    Ok(Loaded {
        data: data.map_err(|error| wording::of_data(error, roles, place))?,
        kinds: columns.iter().map(|&column| (name(column), table.kind(column))).collect(),
        dropped_rows: table.rows() - rows.len(),
        notes: table.notes().to_vec(),
        id: roles.id.as_ref().map(|_| name(named[1])),
    })
}

fn take_target(table: &Table, column: usize, task: TaskChoice) -> Result<Column> {
    // As classes, yes and no keep their words.
    let is_labelled = table.kind(column) == Kind::Boolean && task != TaskChoice::Regression;
    let target =
        if is_labelled { table.take_labels(column).map(Column::Categories) } else { table.take(column) };
    target.context("the target was read twice")
}
