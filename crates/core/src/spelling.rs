//! How people spell names, labels and missing values. The readers of tables and of models must agree on it.

use unicode_normalization::UnicodeNormalization;

const MISSING_WORDS: [&str; 15] = [
    "", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "<NA>", "#N/A", "#NA", "NaT", "\\N", "?", "(null)",
];

/// Whether a cell of a text file stands for a missing value, whatever its column holds.
pub fn is_missing(text: &str) -> bool {
    MISSING_WORDS.contains(&text)
}

/// Without the spaces and padding around it.
pub fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\u{feff}' | '\u{200b}'))
}

/// Trimmed, and with accents and no-break spaces stored in one way.
pub fn tidy(text: &str) -> String {
    if text.is_ascii() {
        trim(text).to_owned()
    } else {
        trim(text).nfc().map(|c| if matches!(c, '\u{a0}' | '\u{202f}') { ' ' } else { c }).collect()
    }
}

/// What a column without a name is called, by its index from 0.
pub fn unnamed_column(index: usize) -> String {
    format!("column {}", index + 1)
}
