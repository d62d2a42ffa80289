//! What a column was found to hold, and how its cells become values.

use shadowsel_core::{Column, Labels};

use super::marks::Numbers;
use crate::store::{Store, Value};

/// What a column holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// Numbers, or nothing but missing values.
    Number,
    /// Dates and times, as seconds since 1970 in UTC; times of day alone, as seconds since midnight.
    Date,
    /// True and false, or yes and no.
    Boolean,
    /// Labels.
    Text,
}

/// How to turn a column's stored cells into values.
#[derive(Debug, Clone)]
pub(crate) enum Meaning {
    Numbers(Numbers),
    /// The time of each distinct text.
    Dates(Vec<f64>),
    /// Labels, and the number that each level stands for.
    Booleans(Box<Labels>, Vec<f64>),
    Text(Box<Labels>),
}

impl Meaning {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Numbers(_) => Kind::Number,
            Self::Dates(_) => Kind::Date,
            Self::Booleans(..) => Kind::Boolean,
            Self::Text(_) => Kind::Text,
        }
    }

    pub fn into_column(self, store: &Store) -> Column {
        Column::Numbers(match self {
            Self::Numbers(numbers) => numbers.values(store),
            Self::Dates(times) => store
                .values()
                .map(|value| if let Value::Text(text) = value { times[text] } else { f64::NAN })
                .collect(),
            Self::Booleans(labels, numbers) => labels
                .codes()
                .iter()
                .map(|&code| numbers.get(code as usize).copied().unwrap_or(f64::NAN))
                .collect(),
            Self::Text(labels) => return Column::Categories(*labels),
        })
    }

    pub fn into_labels(self, store: &Store) -> Labels {
        match self {
            Self::Booleans(labels, _) | Self::Text(labels) => *labels,
            other => other.into_column(store).into_labels(),
        }
    }
}
