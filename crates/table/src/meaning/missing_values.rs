//! The spellings of a missing value.

use std::collections::BTreeSet;

use shadowsel_core::spelling;

use crate::store::Value;

/// In any case. Among labels these may be meant: `None` is a severity, `-` a test result, `Na` an element.
const AMONG_NUMBERS: [&str; 24] = [
    "na", "n/a", "n.a.", "nan", "-nan", "null", "none", "nil", "missing", "-", "--", "---", "–", "—", ".",
    "..", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!", "#nv", "#n/a n/a",
];

#[derive(Clone)]
pub(crate) struct MissingValues<'a> {
    named: &'a BTreeSet<String>,
    /// The named spellings that are numbers, so that `-999` also covers `-999.0`.
    pub numbers: Vec<f64>,
    has_usual_spellings: bool,
}

impl<'a> MissingValues<'a> {
    pub fn new(named: &'a BTreeSet<String>) -> Self {
        let numbers = named.iter().filter_map(|text| text.replace(',', ".").parse().ok()).collect();
        Self { named, numbers, has_usual_spellings: true }
    }

    /// For the strings of a file that has nulls, where `NA` is North America.
    pub fn only_named(&self) -> Self {
        Self { has_usual_spellings: false, ..self.clone() }
    }

    pub fn is_named(&self, text: &str) -> bool {
        self.named.contains(text)
    }

    pub fn anywhere(&self, text: &str) -> bool {
        text.is_empty() || self.is_named(text) || (self.has_usual_spellings && spelling::is_missing(text))
    }

    /// Whether this is a missing value in a column of numbers, dates or booleans.
    pub fn among_numbers(&self, text: &str) -> bool {
        self.anywhere(text) || AMONG_NUMBERS.iter().any(|gap| gap.eq_ignore_ascii_case(text))
    }

    /// Whether a cell is held as a number that does not mark a missing value.
    pub fn is_number(&self, value: Value) -> bool {
        !self.numbers.contains(&match value {
            Value::Blank | Value::Text(_) => return false,
            Value::Decimal(number) => number.value(),
            Value::Float(float) | Value::CommaFloat(float) => float,
            Value::Single(float) => f64::from(float),
        })
    }
}
