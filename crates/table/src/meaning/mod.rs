//! Decides what each column holds. Only distinct texts are examined, so columns of plain numbers cost little.

mod dates;
mod kind;
mod labels;
mod marks;
mod missing_values;
mod numerals;

use std::collections::HashSet;
use std::sync::Arc;

use rayon::prelude::*;
use shadowsel_core::{Column, Labels};

pub use self::kind::Kind;
pub(crate) use self::kind::Meaning;
use self::marks::{Evidence, Numbers};
pub(crate) use self::missing_values::MissingValues;
use self::numerals::Numeral;
use crate::declared::Type;
use crate::error::quote;
use crate::grid::Field;
use crate::options::Options;
use crate::store::{Store, Value};
use crate::{Problem, TableError, names};

/// What is learned from a column alone.
enum Finding {
    Settled(Meaning),
    /// Numbers, whose decimal mark may depend on the rest of the file. Each distinct text is a numeral or a missing value.
    Numerals(Vec<Option<Numeral>>),
}

impl Finding {
    fn numerals(&self) -> Option<&[Option<Numeral>]> {
        match self {
            Self::Numerals(numerals) => Some(numerals),
            Self::Settled(_) => None,
        }
    }
}

/// A file with many odd columns would otherwise bury the result in notes.
const MOST_NOTES: usize = 10;

pub(crate) fn understand(
    fields: &[Field],
    options: &Options,
    notes: &mut Vec<String>,
) -> Result<Vec<Meaning>, TableError> {
    let missing_values = MissingValues::new(&options.na);
    let mut meanings = Vec::with_capacity(fields.len());
    let mut remarks = Vec::new();
    for file in fields.chunk_by(|a, b| Arc::ptr_eq(&a.address.origin, &b.address.origin)) {
        let examine = |field| {
            let mut remarks = Vec::new();
            examine(field, options, &missing_values, &mut remarks).map(|finding| (finding, remarks))
        };
        let findings = in_order(file.par_iter().map(examine))?;
        let numerals: Vec<_> = findings.iter().map(|(finding, _)| finding.numerals()).collect();
        let evidence = marks::gather(file, &numerals, &missing_values);
        let in_file: Evidence = evidence.iter().sum();
        let settled =
            (file, findings, evidence).into_par_iter().map(|(field, (finding, mut remarks), own)| {
                let meaning = match finding {
                    Finding::Settled(meaning) => meaning,
                    Finding::Numerals(numerals) => {
                        let grouping = marks::settle(field, &own, &in_file, options.decimal, &mut remarks)?;
                        Meaning::Numbers(Numbers::new(&numerals, grouping, &missing_values))
                    }
                };
                Ok((meaning, remarks))
            });
        for (field, (meaning, own)) in file.iter().zip(in_order(settled)?) {
            meanings.push(meaning);
            remarks.extend(own.into_iter().map(|remark| format!("column {}: {remark}", quote(&field.name))));
        }
    }
    let hidden = remarks.len().saturating_sub(MOST_NOTES);
    notes.extend(remarks.into_iter().take(MOST_NOTES));
    notes.extend((hidden > 0).then(|| format!("and {hidden} more note(s) on other columns")));
    Ok(meanings)
}

/// Labels, such as IDs, as seconds since 1970, if every one plainly spells a date.
pub fn as_dates(labels: &Labels) -> Option<Column> {
    let dates = dates::read_column(labels.levels().iter().map(|level| Some(level.as_str())), None)?;
    let time = |&code: &u32| dates.times.get(code as usize).copied().unwrap_or(f64::NAN);
    let is_plain = dates.ambiguous.is_none() && !dates.times.iter().any(|time| time.is_nan());
    is_plain.then(|| Column::Numbers(labels.codes().iter().map(time).collect()))
}

/// All results, or the first error by position rather than by time.
pub(crate) fn in_order<T: Send>(
    results: impl ParallelIterator<Item = Result<T, TableError>>,
) -> Result<Vec<T>, TableError> {
    results.collect::<Vec<_>>().into_iter().collect()
}

fn examine(
    field: &Field,
    options: &Options,
    missing_values: &MissingValues,
    remarks: &mut Vec<String>,
) -> Result<Finding, TableError> {
    let text = |labels| Ok(Finding::Settled(Meaning::Text(Box::new(labels))));
    let cell_type = field.declared.cell_type;
    if options.verbatim.contains(&field.name) {
        return text(labels::verbatim(&field.store, missing_values));
    }
    if options.is_text(&field.name) {
        let missing_values =
            if cell_type == Type::Unknown { missing_values } else { &missing_values.only_named() };
        let labels = labels::as_typed(&field.store, missing_values);
        if options.id.as_ref() != Some(&field.name) {
            labels::note_twins(&labels, remarks);
        }
        return text(labels);
    }
    match cell_type {
        Type::Unknown | Type::Values => infer(field, options, missing_values, remarks),
        Type::Category => labels::declared(field, missing_values, remarks).map(Finding::Settled),
        Type::Text => examine_strings(field, options, missing_values, remarks),
    }
}

/// Strings are labels, unless they spell measurements, dates or booleans. Whole numbers are as likely codes.
fn examine_strings(
    field: &Field,
    options: &Options,
    missing_values: &MissingValues,
    remarks: &mut Vec<String>,
) -> Result<Finding, TableError> {
    let texts = || field.store.texts().map(|(text, _)| names::trim(text));
    let has_fractions = texts().any(|text| text.contains(['.', ',', '%']) && text.contains(char::is_numeric));
    let has_no_digits = !texts().any(|text| text.contains(char::is_numeric));
    let mut guesses = Vec::new();
    match infer(field, options, missing_values, &mut guesses) {
        Ok(Finding::Settled(Meaning::Text(_))) => {}
        // A stray among codes is one more code.
        Err(error)
            if !has_fractions && matches!(error.problem(), Problem::StrayCell { among: "numbers", .. }) => {}
        Ok(Finding::Numerals(_)) if has_no_digits => {}
        Ok(Finding::Numerals(_)) if !has_fractions => {
            remarks.push("its whole numbers are stored as text, so they are read as labels".to_owned());
        }
        Ok(Finding::Settled(Meaning::Booleans(..)))
            if texts().any(|it| !it.is_empty() && missing_values.among_numbers(it)) => {}
        finding => {
            remarks.append(&mut guesses);
            return finding;
        }
    }
    labels::declared(field, missing_values, remarks).map(Finding::Settled)
}

/// Judges a column by its cells alone.
fn infer(
    field: &Field,
    options: &Options,
    missing_values: &MissingValues,
    remarks: &mut Vec<String>,
) -> Result<Finding, TableError> {
    let store = &field.store;
    let texts: Vec<(&str, usize)> = store.texts().map(|(text, count)| (names::trim(text), count)).collect();
    let is_word: Vec<bool> = texts.iter().map(|(text, _)| !missing_values.among_numbers(text)).collect();
    if !is_word.contains(&true)
        && (store.number_count() > 0 || texts.iter().all(|(text, _)| missing_values.anywhere(text)))
    {
        return Ok(Finding::Numerals(vec![None; texts.len()]));
    }
    let words = || texts.iter().zip(&is_word).map(|(&(text, _), &is_word)| is_word.then_some(text));
    let plain_numbers = store.values().filter(|&value| missing_values.is_number(value)).count();

    let (numerals, unit) = numerals::read_column(words(), plain_numbers > 0);
    let numbers = Tally::new(&texts, &is_word, |text| numerals[text].is_some(), plain_numbers, 0);
    if numbers.strays == 0 && numbers.fitting > 0 {
        remarks.extend(unit.map(|unit| format!("read as numbers in {}", quote(&unit))));
        return Ok(Finding::Numerals(numerals));
    }
    if let Some(dates) = dates::read_column(words(), options.dates) {
        let is_date = |text: usize| !dates.times[text].is_nan();
        let tally = Tally::new(&texts, &is_word, is_date, 0, plain_numbers);
        if tally.are_accidents(store) {
            let fits = |value| {
                if let Value::Text(text) = value {
                    !is_word[text] || is_date(text)
                } else {
                    !missing_values.is_number(value)
                }
            };
            return Err(stray(field, fits, "dates"));
        }
        if tally.strays == 0 {
            return match dates.ambiguous {
                None => Ok(Finding::Settled(Meaning::Dates(dates.times))),
                Some(text) => {
                    let (row, cell) =
                        first_cell(store, |value| matches!(value, Value::Text(own) if own == text));
                    Err(field.error(row, Problem::AmbiguousDate(cell)))
                }
            };
        }
        remarks.push("dates are mixed with other text, so all are read as labels".to_owned());
    }
    let fits = |value| !matches!(value, Value::Text(text) if is_word[text] && numerals[text].is_none());
    if numbers.are_accidents(store) {
        return Err(stray(field, fits, "numbers"));
    }
    if numbers.fitting > 0 && 4 * numbers.fitting >= numbers.strays {
        let (_, cell) = first_cell(store, |value| !fits(value));
        remarks
            .push(format!("numbers are mixed with text such as {}, so all are read as labels", quote(&cell)));
    }
    labels::understand(field, missing_values, remarks).map(Finding::Settled)
}

/// How many of a column's cells fit a kind, and how many do not.
struct Tally {
    fitting: usize,
    strays: usize,
    distinct_strays: usize,
}

impl Tally {
    fn new(
        texts: &[(&str, usize)],
        is_word: &[bool],
        fits: impl Fn(usize) -> bool,
        fitting: usize,
        strays: usize,
    ) -> Self {
        let mut tally = Self { fitting, strays, distinct_strays: strays };
        for (text, &(_, count)) in texts.iter().enumerate().filter(|&(text, _)| is_word[text]) {
            if fits(text) {
                tally.fitting += count;
            } else {
                tally.strays += count;
                tally.distinct_strays += 1;
            }
        }
        tally
    }

    /// Whether the strays look like slips or markers (`<LOD`) among measurements, and not like labels.
    fn are_accidents(&self, store: &Store) -> bool {
        const VARIED: usize = 30;
        let is_varied = || {
            let mut seen = HashSet::new();
            // A long column of a few words need not be read.
            store.number_count() + store.texts().count() >= VARIED
                && store.spellings().any(|cell| seen.insert(cell) && seen.len() > VARIED)
        };
        match self.strays {
            0 => false,
            1 => self.fitting > 1,
            strays => self.fitting >= 20 * strays || (self.distinct_strays <= 3 && is_varied()),
        }
    }
}

fn stray(field: &Field, fits: impl Fn(Value) -> bool, among: &'static str) -> TableError {
    let (row, cell) = first_cell(&field.store, |value| !fits(value));
    field.error(row, Problem::StrayCell { cell, among })
}

/// The row and the text of the first cell that passes a test.
fn first_cell(store: &Store, test: impl Fn(Value) -> bool) -> (usize, String) {
    let found = store.values().enumerate().find(|&(_, value)| test(value));
    found.map(|(row, value)| (row, store.spell(value).into_owned())).unwrap_or_default()
}
