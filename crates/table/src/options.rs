//! What the user said about how to read a table.

use std::collections::BTreeSet;

/// The character that starts a number's decimals.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum DecimalMark {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

/// What comes first in a date such as `01/02/2024`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum DateOrder {
    /// The first of February.
    DayFirst,
    /// The second of January.
    MonthFirst,
}

/// Each field is set by the `Reader` method of the same name, which describes it.
#[derive(Debug, Clone, Default)]
pub(crate) struct Options {
    pub delimiter: Option<String>,
    pub encoding: Option<String>,
    #[cfg_attr(not(feature = "xlsx"), allow(dead_code))]
    pub sheet: Option<String>,
    pub header_line: Option<u64>,
    pub no_header: bool,
    pub decimal: Option<DecimalMark>,
    pub dates: Option<DateOrder>,
    pub na: BTreeSet<String>,
    pub transpose: bool,
    pub keep_empty_rows: bool,
    pub keep_row_ids: bool,
    pub id: Option<String>,
    pub drop: BTreeSet<String>,
    pub categorical: BTreeSet<String>,
    pub verbatim: BTreeSet<String>,
    pub only: Option<BTreeSet<String>>,
}

impl Options {
    pub fn is_text(&self, name: &str) -> bool {
        self.id.as_deref() == Some(name) || self.categorical.contains(name) || self.verbatim.contains(name)
    }

    pub fn wants(&self, name: &str) -> bool {
        let is_listed = self.only.as_ref().is_none_or(|only| only.contains(name));
        !self.drop.contains(name) && (is_listed || self.id.as_deref() == Some(name))
    }

    pub fn mentioned(&self) -> impl Iterator<Item = &String> {
        let text = self.id.iter().chain(&self.categorical).chain(&self.verbatim);
        text.chain(&self.drop).chain(self.only.iter().flatten())
    }

    pub fn mentions(&self, name: &str) -> bool {
        !name.is_empty() && self.mentioned().any(|mentioned| mentioned == name)
    }
}
