//! Settles `1,234` and `1.234` from the numbers that can be read in only one way.

use rayon::prelude::*;

use super::missing_values::MissingValues;
use super::numerals::Numeral;
use crate::error::quote;
use crate::grid::Field;
use crate::store::{Store, Value};
use crate::{DecimalMark, Problem, TableError};

/// How many cells are of some sort, and the row of the first.
#[derive(Debug, Clone, Copy, Default)]
struct Seen {
    count: usize,
    first: usize,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Evidence {
    points: Seen,
    commas: Seen,
    unclear_points: Seen,
    unclear_commas: Seen,
}

impl<'a> std::iter::Sum<&'a Self> for Evidence {
    fn sum<I: Iterator<Item = &'a Self>>(columns: I) -> Self {
        columns.fold(Self::default(), |mut total, column| {
            total.points.count += column.points.count;
            total.commas.count += column.commas.count;
            total
        })
    }
}

/// Each column's evidence, given the numerals of those that hold numbers.
/// A file of plain numbers with points is not looked at again.
pub(super) fn gather(
    fields: &[Field],
    numerals: &[Option<&[Option<Numeral>]>],
    missing_values: &MissingValues,
) -> Vec<Evidence> {
    let columns =
        || (fields, numerals).into_par_iter().map(|(field, &numerals)| Some((&field.store, numerals?)));
    let matters = columns()
        .flatten()
        .any(|(store, numerals)| numerals.iter().any(Option::is_some) || store.has_commas());
    let weigh = |(store, numerals): (&Store, &[Option<Numeral>])| {
        let mut evidence = Evidence::default();
        for (row, value) in store.values().enumerate() {
            let seen = match value {
                Value::Text(text) => match numerals[text] {
                    Some(Numeral::Point(_)) => &mut evidence.points,
                    Some(Numeral::Comma(_)) => &mut evidence.commas,
                    Some(Numeral::Either { comma: true, .. }) => &mut evidence.unclear_commas,
                    Some(Numeral::Either { comma: false, .. }) => &mut evidence.unclear_points,
                    _ => continue,
                },
                _ if !missing_values.numbers.is_empty() && !missing_values.is_number(value) => continue,
                Value::Decimal(number) if number.places() > 0 => {
                    match (number.could_be_grouped(), number.has_comma()) {
                        (false, false) => &mut evidence.points,
                        (false, true) => &mut evidence.commas,
                        (true, false) => &mut evidence.unclear_points,
                        (true, true) => &mut evidence.unclear_commas,
                    }
                }
                Value::Float(float) if float.fract() != 0.0 => &mut evidence.points,
                Value::CommaFloat(_) => &mut evidence.commas,
                _ => continue,
            };
            *seen = Seen { count: seen.count + 1, first: if seen.count == 0 { row } else { seen.first } };
        }
        evidence
    };
    let with_unread = |(column, field): (Option<_>, &Field)| {
        let mut evidence: Evidence = column.filter(|_| matters).map(weigh).unwrap_or_default();
        evidence.points.count += field.declared.unread.iter().filter(|part| part.are_doubles()).count();
        evidence
    };
    columns().zip(fields).map(with_unread).collect()
}

/// Which marks separate thousands in the cells that could be read in two ways.
#[derive(Debug, Clone, Copy)]
pub(super) struct Grouping {
    points: bool,
    commas: bool,
}

pub(super) fn settle(
    field: &Field,
    own: &Evidence,
    file: &Evidence,
    named: Option<DecimalMark>,
    remarks: &mut Vec<String>,
) -> Result<Grouping, TableError> {
    let cell = |seen: Seen| field.store.spellings().nth(seen.first).unwrap_or_default().into_owned();
    if own.points.count > 0 && own.commas.count > 0 {
        let (point, comma) = (quote(&cell(own.points)), quote(&cell(own.commas)));
        remarks.push(format!("both {point} and {comma} are read as decimals"));
    }
    if let Some(mark) = named {
        return Ok(Grouping { points: mark == DecimalMark::Comma, commas: mark == DecimalMark::Point });
    }
    let only_mark = |evidence: &Evidence| match (evidence.points.count, evidence.commas.count) {
        (1.., 0) => Some(DecimalMark::Point),
        (0, 1..) => Some(DecimalMark::Comma),
        _ => None,
    };
    let mark = only_mark(own).or(only_mark(file));
    if mark.is_none() && own.unclear_commas.count > 0 {
        return Err(field.error(own.unclear_commas.first, Problem::AmbiguousNumber(cell(own.unclear_commas))));
    }
    // A point is usually a decimal point: one stray `1,5` must not multiply its neighbours by a thousand.
    let groups_by_points = |text: &str| {
        text.contains(char::is_numeric) && text.contains('.') && text.matches(['.', ',']).count() > 1
    };
    let commas_are_usual = (own.commas.count > 0
        && field.store.texts().any(|(text, _)| groups_by_points(text)))
        || own.commas.count >= own.unclear_points.count.max(2)
        || (field.address.origin.points_may_group && file.points.count == 0 && file.commas.count > 1);
    let grouping = Grouping {
        points: mark == Some(DecimalMark::Comma) && commas_are_usual,
        commas: mark == Some(DecimalMark::Point),
    };
    for (groups, seen, other) in
        [(grouping.points, own.unclear_points, "point"), (grouping.commas, own.unclear_commas, "comma")]
    {
        if groups && seen.count > 0 {
            remarks.push(format!(
                "{} is read as thousands; --decimal {other} reads it as decimals",
                quote(&cell(seen))
            ));
        }
    }
    if mark == Some(DecimalMark::Comma) && !grouping.points && own.unclear_points.count > 0 {
        let cell = quote(&cell(own.unclear_points));
        remarks.push(format!("{cell} is read as decimals; --decimal comma reads it as thousands"));
    }
    Ok(grouping)
}

/// How to turn a column's stored cells into numbers.
#[derive(Debug, Clone)]
pub(crate) struct Numbers {
    texts: Box<[f64]>,
    missing_values: Box<[f64]>,
    grouping: Grouping,
}

impl Numbers {
    pub(super) fn new(
        numerals: &[Option<Numeral>],
        grouping: Grouping,
        missing_values: &MissingValues,
    ) -> Self {
        let value = |numeral: &Option<Numeral>| match *numeral {
            None => f64::NAN,
            Some(Numeral::Neutral(value) | Numeral::Point(value) | Numeral::Comma(value)) => value,
            Some(Numeral::Either { comma, decimal, grouped }) => {
                if grouping.groups(comma) {
                    grouped
                } else {
                    decimal
                }
            }
        };
        Self {
            texts: numerals.iter().map(value).collect(),
            missing_values: missing_values.numbers.as_slice().into(),
            grouping,
        }
    }

    pub fn values(&self, store: &Store) -> Vec<f64> {
        let number = |value| match value {
            Value::Blank => f64::NAN,
            Value::Decimal(number)
                if self.grouping.groups(number.has_comma()) && number.could_be_grouped() =>
            {
                f64::from(number.digits)
            }
            Value::Decimal(number) => number.value(),
            Value::Float(float) | Value::CommaFloat(float) => float,
            Value::Single(float) => f64::from(float),
            Value::Text(text) => self.texts[text],
        };
        self.without_named_gaps(store.values().map(number).collect())
    }

    pub fn without_named_gaps(&self, mut values: Vec<f64>) -> Vec<f64> {
        for gap in &self.missing_values {
            values.iter_mut().filter(|value| *value == gap).for_each(|value| *value = f64::NAN);
        }
        values
    }
}

impl Grouping {
    #[inline]
    fn groups(self, comma: bool) -> bool {
        if comma { self.commas } else { self.points }
    }
}
