//! Comparing names and labels as a reader would.

pub(crate) use shadowsel_core::spelling::{tidy, trim};
use unicode_normalization::UnicodeNormalization;

use crate::Problem;

/// What is left when case, runs of spaces and the width of letters are ignored.
pub(crate) fn fold(text: &str) -> String {
    let plain =
        if text.is_ascii() { text.to_lowercase() } else { text.nfkc().collect::<String>().to_lowercase() };
    trim(&plain).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The problem that `name` is not among `columns`, with the nearest of them if it is near.
pub(crate) fn no_such_column<'a>(name: &str, columns: impl Iterator<Item = &'a String> + Clone) -> Problem {
    let key = |text: &str| fold(text).chars().take(100).collect::<String>();
    let wanted = key(name);
    let nearest = columns
        .clone()
        .map(|column| (strsim::osa_distance(&wanted, &key(column)), column))
        .min_by_key(|&(distance, _)| distance)
        .filter(|&(distance, _)| distance <= wanted.chars().count().div_ceil(2))
        .map(|(_, column)| column.clone());
    Problem::NoSuchColumn { name: name.to_owned(), nearest, columns: columns.take(20).cloned().collect() }
}
