//! The library's errors in the terms of the command line: flags, files and lines.

use crate::report::Spelling;
use crate::{Error, Role, Roles};
use anyhow::anyhow;
use shadowsel_core::DataError;
use shadowsel_table::{Place, Problem, TableError};

/// An error in the options, or in a run. Its message already holds those of its causes.
pub fn of_run(error: Error) -> anyhow::Error {
    anyhow!("{}", error.worded(Spelling::default()))
}

/// An error in the data. `place` finds a row of a named column in its file.
pub fn of_data(
    error: Error,
    roles: &Roles<String>,
    place: impl Fn(&str, usize) -> Option<Place>,
) -> anyhow::Error {
    let at = |name: &str, row| place(name, row).map_or(format!("column {name:?}"), |place| place.to_string());
    let targets: Vec<&String> = roles.all(Role::Target).collect();
    match error {
        Error::TooFewRows { rows, needed } => {
            anyhow!("a selection needs at least {needed} rows with a target, and the table has {rows}")
        }
        Error::Missing { column, row } => {
            anyhow!(
                "{}: weights, counts, groups, strata, times and entries can have no missing values; fill it in or remove the row",
                at(&column, row)
            )
        }
        Error::Data(DataError::TargetNotFinite { row }) => {
            let (place, which) =
                (at(targets[0], row), if targets.len() > 1 { "a target in this row" } else { "the target" });
            anyhow!("{place}: {which} is infinite; mend the cell, or make it a missing value with --na")
        }
        Error::SurvivalTime { column, row, time, .. } => {
            anyhow!("{}: the survival time is {time}, but must be finite and at least 0", at(&column, row))
        }
        Error::Entry { column, row, entry, time, .. } => {
            anyhow!("{}: the entry is {entry}, but must be before the row's time, {time}", at(&column, row))
        }
        Error::Count { column, row, count, .. } => {
            anyhow!("{}: the count is {count}, but must be whole and at least 0", at(&column, row))
        }
        Error::Data(DataError::Weight { row, weight }) => {
            let place = at(roles.get(Role::Weights).map_or("", String::as_str), row);
            anyhow!("{place}: the weight is {weight}, but must be finite and at least 0")
        }
        Error::Data(DataError::TooManyClasses) => anyhow!(
            "the target {} has more classes than the limit of {}; merge some, or give --task regression",
            Vec::from_iter(targets.iter().map(|name| format!("{name:?}"))).join(" or "),
            shadowsel_core::Target::MAX_CLASSES
        ),
        other => of_run(other),
    }
}

/// The name that a table lacks, if that is the error.
pub fn missing_column(error: &anyhow::Error) -> Option<&str> {
    match error.downcast_ref::<TableError>()?.problem() {
        Problem::NoSuchColumn { name, .. } => Some(name),
        _ => None,
    }
}
