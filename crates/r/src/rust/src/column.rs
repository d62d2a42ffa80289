//! Copies the lists that `R/columns.R` makes of a table's columns.

use savvy::{IntegerSexp, ListSexp, RealSexp, Result, Sexp, savvy_err};
use shadowsel::binding::TextMeaning;
use shadowsel::{BinnedColumn, Binner, Column, Error, Labels};

use crate::values::{field, strings};

pub(crate) fn read_column(column: &ListSexp, row_numbers: &[i32]) -> Result<(String, Column)> {
    let (name, kind): (&str, &str) = (field(column, "name")?, field(column, "kind")?);
    if !matches!(kind, "factor" | "text") {
        return Ok((name.to_owned(), Column::Numbers(field::<RealSexp>(column, "values")?.to_vec())));
    }
    // R counts levels from 1, and its NA is the least integer.
    let from_zero = |&code: &i32| if code > 0 { code as u32 - 1 } else { Labels::MISSING };
    let codes: Vec<u32> = field::<IntegerSexp>(column, "values")?.iter().map(from_zero).collect();
    let levels = strings(column, "levels")?;
    let column = match if kind == "text" { TextMeaning::of(&codes, &levels) } else { TextMeaning::Categories }
    {
        TextMeaning::Categories => Column::Categories(Labels::from_codes(codes, levels)),
        TextMeaning::Measurements(numbers) => Column::Numbers(
            codes.iter().map(|&code| numbers.get(code as usize).copied().unwrap_or(f64::NAN)).collect(),
        ),
        TextMeaning::StrayText(row) => {
            return Err(savvy_err!(
                "column {name:?} holds numbers, but row {} holds the text {:?}; replace it with a number or NA, \
                 or make the column a factor",
                row_numbers[row],
                levels[codes[row] as usize]
            ));
        }
    };
    Ok((name.to_owned(), column))
}

/// A feature's values, which other threads than R's may read.
pub(crate) enum Unbinned {
    Whole { name: String, column: Column, kind: String },
    Sparse { name: String, rows: usize, entries: Vec<(u32, f64)> },
}

impl Unbinned {
    pub(crate) fn read(column: Sexp, row_numbers: &[i32]) -> Result<Self> {
        let column = ListSexp::try_from(column)?;
        let kind = field::<&str>(&column, "kind")?.to_owned();
        if kind != "sparse" {
            return read_column(&column, row_numbers).map(|(name, column)| Self::Whole {
                name,
                column,
                kind,
            });
        }
        let (rows, values): (IntegerSexp, RealSexp) = (field(&column, "rows")?, field(&column, "values")?);
        let entries = rows.iter().zip(values.iter()).map(|(&row, &value)| (row as u32, value)).collect();
        Ok(Self::Sparse {
            name: field::<&str>(&column, "name")?.to_owned(),
            rows: row_numbers.len(),
            entries,
        })
    }

    pub(crate) fn binned(self, binner: &Binner) -> std::result::Result<BinnedColumn, Error> {
        match self {
            Self::Sparse { name, rows, entries } => binner.sparse_feature(name, rows, entries),
            Self::Whole { name, column, kind } => Ok(match (kind.as_str(), binner.feature(name, &column)) {
                ("dates", feature) => feature.of_dates(&column),
                ("logical", feature) => feature.shown_as_yes_no(),
                (_, feature) => feature,
            }),
        }
    }
}
