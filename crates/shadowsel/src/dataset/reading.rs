//! What a chart needs to know of a column's values, and its bins do not keep.

use shadowsel_core::{Codes, Column};

/// How a column's values read.
#[derive(Debug, Clone)]
pub(crate) enum Reading {
    /// A category with this many levels.
    Levels(usize),
    /// Numbers that are all whole, or few.
    Discrete {
        /// For each code, the number that all its rows share, or else NaN.
        exact: Vec<f64>,
        is_whole: bool,
    },
    Continuous,
    /// Seconds since 1970.
    Dates,
    /// 0 and 1.
    YesNo,
}

impl Reading {
    pub fn has_fractions(&self) -> bool {
        matches!(self, Self::Continuous | Self::Discrete { is_whole: false, .. })
    }

    /// Whether it holds whole numbers, of which some share a code.
    pub fn has_merged_whole_numbers(&self) -> bool {
        matches!(self, Self::Discrete { exact, is_whole: true } if exact.iter().skip(1).any(|value| value.is_nan()))
    }

    pub fn of(column: &Column, codes: &Codes) -> Self {
        let values = match column {
            Column::Numbers(values) => values,
            Column::Categories(labels) => {
                return Self::Levels(labels.counts().iter().filter(|&&rows| rows > 0).count());
            }
            _ => return Self::Continuous,
        };
        let (mut first, mut is_mixed) = ([f64::NAN; 256], [false; 256]);
        let (mut has_mixed, mut has_fraction) = (false, false);
        for (&value, &code) in values.iter().zip(codes.cells()) {
            let code = usize::from(code);
            if value == first[code] || value.is_nan() {
                continue;
            }
            has_fraction |= value as i64 as f64 != value;
            if first[code].is_nan() {
                first[code] = value;
            } else {
                (is_mixed[code], has_mixed) = (true, true);
            }
            // A measured column shows itself within a few rows, so it costs next to nothing.
            if has_mixed && has_fraction {
                return Self::Continuous;
            }
        }
        let used = first.iter().rposition(|value| !value.is_nan()).map_or(0, |last| last + 1);
        let exact = (0..used).map(|code| if is_mixed[code] { f64::NAN } else { first[code] }).collect();
        Self::Discrete { exact, is_whole: !has_fraction }
    }
}
