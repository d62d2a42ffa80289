//! Comparing names and labels as a reader would.

use unicode_normalization::UnicodeNormalization;

use crate::Problem;

/// Without the spaces and padding around it.
pub(crate) fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\u{feff}' | '\u{200b}'))
}

/// Trimmed, and with accents and no-break spaces stored in one way.
pub(crate) fn tidy(text: &str) -> String {
    if text.is_ascii() {
        trim(text).to_owned()
    } else {
        trim(text).nfc().map(|c| if matches!(c, '\u{a0}' | '\u{202f}') { ' ' } else { c }).collect()
    }
}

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
