//! Errors in R's terms: options as arguments, and rows counted from 1.

use shadowsel::Error;
use shadowsel::binding::DataError;
use shadowsel::report::{Mention, Spelling};

pub(crate) const R: Spelling = Spelling::new(|mention| match mention {
    Mention::Option(name) => format!("`{}`", argument(name)),
    Mention::Switch(name) => format!("{} = TRUE", argument(name)),
    Mention::Choice(name, number) if number.parse::<f64>().is_ok() => {
        format!("{} = {number}", argument(name))
    }
    Mention::Choice(name, word) => format!("{} = \"{word}\"", argument(name)),
    Mention::Format(_) => "as.data.frame()".to_owned(),
    other => Spelling::default().of(other),
});

pub(crate) fn argument(option: &str) -> String {
    option.replace('-', "_")
}

pub(crate) fn selection_error(error: Error) -> savvy::Error {
    savvy::Error::new(error.worded(R))
}

/// `row_numbers` are the rows' numbers in the user's table, from which a formula may have dropped some.
pub(crate) fn message(error: Error, row_numbers: &[i32]) -> String {
    match error {
        Error::TooFewRows { rows, needed } => {
            format!("a selection needs at least {needed} rows, and the table has {rows}")
        }
        Error::Missing { column, row } => {
            format!("column {column:?} is NA in row {}; fill it in or drop the row", row_numbers[row])
        }
        Error::SurvivalTime { column, row, time, .. } => format!(
            "column {column:?} has the survival time {time} in row {}; times must be finite and at least 0",
            row_numbers[row]
        ),
        Error::Entry { column, row, entry, time, .. } => format!(
            "column {column:?} has the entry {entry} in row {}, which must be before its time, {time}",
            row_numbers[row]
        ),
        Error::Count { column, row, count, .. } => format!(
            "column {column:?} has the count {count} in row {}; counts must be whole and at least 0",
            row_numbers[row]
        ),
        Error::Data(DataError::TargetNotFinite { row }) => {
            format!("the target is infinite in row {}; mend the value or drop the row", row_numbers[row])
        }
        Error::Data(DataError::Weight { row, weight }) => {
            format!("`weights` is {weight} in row {}, but must be finite and at least 0", row_numbers[row])
        }
        other => other.worded(R),
    }
}
