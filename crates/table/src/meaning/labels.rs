//! Columns of words: booleans, and labels that were typed in more than one way.

use std::cmp::Reverse;
use std::collections::HashMap;

use indexmap::IndexMap;
use shadowsel_core::Labels;

use super::kind::Meaning;
use super::missing_values::MissingValues;
use crate::error::{list, quote};
use crate::grid::Field;
use crate::store::{Store, Value};
use crate::{Problem, TableError, limits, names};

/// Words for false and for true. A column keeps to one family: `T` and `N` are tumour and normal.
const BOOLEANS: [[&[&str]; 2]; 5] = [
    [&["false", "f"], &["true", "t"]],
    [&["no", "n"], &["yes", "y"]],
    [&["falsch"], &["wahr"]],
    [&["faux"], &["vrai"]],
    [&["falso"], &["verdadero", "verdadeiro", "vero"]],
];

/// Each distinct cell as a level, without the spaces around it.
pub(super) fn as_typed(store: &Store, missing_values: &MissingValues) -> Labels {
    labels_of(store, missing_values, names::trim, |level| missing_values.anywhere(level))
}

/// Each distinct cell as a level, with its spaces. No spelling is a missing value unless the user named it.
pub(super) fn verbatim(store: &Store, missing_values: &MissingValues) -> Labels {
    labels_of(store, missing_values, |text| text, |level| missing_values.is_named(names::trim(level)))
}

/// The strings or the categories of a typed file.
pub(super) fn declared(
    field: &Field,
    missing_values: &MissingValues,
    remarks: &mut Vec<String>,
) -> Result<Meaning, TableError> {
    let labels = within_limit(field, &missing_values.only_named())?;
    note_twins(&labels, remarks);
    Ok(Meaning::Text(Box::new(labels)))
}

fn labels_of(
    store: &Store,
    missing_values: &MissingValues,
    level: fn(&str) -> &str,
    is_missing: impl Fn(&str) -> bool,
) -> Labels {
    let mut levels: Vec<String> = store.texts().map(|(text, _)| level(text).to_owned()).collect();
    let mut numbers = HashMap::new();
    let mut codes: Vec<u32> = Vec::with_capacity(store.len());
    for value in store.values() {
        codes.push(match value {
            Value::Text(text) => text as u32,
            _ if !missing_values.is_number(value) => Labels::MISSING,
            _ => *numbers.entry(store.spell(value)).or_insert_with_key(|text| {
                levels.push(text.to_string());
                levels.len() as u32 - 1
            }),
        });
    }
    let is_missing: Vec<bool> = levels.iter().map(|level| is_missing(level)).collect();
    codes
        .iter_mut()
        .filter(|code| is_missing.get(**code as usize) == Some(&true))
        .for_each(|code| *code = Labels::MISSING);
    Labels::from_codes(codes, levels)
}

pub(super) fn understand(
    field: &Field,
    missing_values: &MissingValues,
    remarks: &mut Vec<String>,
) -> Result<Meaning, TableError> {
    let labels = within_limit(field, missing_values)?;
    Ok(booleans(&labels, missing_values, remarks)
        .unwrap_or_else(|| Meaning::Text(Box::new(merge_twins(labels, remarks)))))
}

fn within_limit(field: &Field, missing_values: &MissingValues) -> Result<Labels, TableError> {
    let too_many = || field.error(usize::MAX, Problem::TooManyLevels);
    if field.store.texts().nth(limits::LEVELS).is_some() {
        return Err(too_many());
    }
    let labels = as_typed(&field.store, missing_values);
    if labels.levels().len() > limits::LEVELS {
        return Err(too_many());
    }
    Ok(labels)
}

fn booleans(labels: &Labels, missing_values: &MissingValues, remarks: &mut Vec<String>) -> Option<Meaning> {
    let levels = labels.levels();
    let (family, truths) = BOOLEANS.iter().find_map(|family| {
        let truth = |level: &String| {
            let side =
                family.iter().position(|words| words.iter().any(|word| word.eq_ignore_ascii_case(level)));
            // `None` beside `Yes` and `No` is more likely an answer than a missing value.
            side.map(Some).or_else(|| {
                (missing_values.among_numbers(level)
                    && (family[1][0] != "yes" || !level.starts_with(char::is_alphabetic)))
                .then_some(None)
            })
        };
        let truths: Vec<Option<usize>> = levels.iter().map(truth).collect::<Option<_>>()?;
        truths.iter().any(Option::is_some).then_some((family, truths))
    })?;
    let spellings = [0, 1].map(|side| -> Vec<&String> {
        levels
            .iter()
            .zip(&truths)
            .filter(|&(_, &truth)| truth == Some(side))
            .map(|(level, _)| level)
            .collect()
    });
    let words = match [&spellings[0][..], &spellings[1][..]] {
        [[no], [yes]] if no < yes => vec![no.to_string(), yes.to_string()],
        _ => vec![family[0][0].to_owned(), family[1][0].to_owned()],
    };
    for (spellings, word) in spellings.iter().zip(&words).filter(|(spellings, _)| spellings.len() > 1) {
        remarks.push(format!("{} are all read as {}", list(spellings), quote(word)));
    }
    let side = |&code: &u32| {
        truths.get(code as usize).copied().flatten().map_or(Labels::MISSING, |side| side as u32)
    };
    let merged = Labels::from_codes(labels.codes().iter().map(side).collect(), words.clone());
    let numbers = merged.levels().iter().map(|level| f64::from(*level == words[1])).collect();
    Some(Meaning::Booleans(Box::new(merged), numbers))
}

/// The levels, grouped by what is left when case, spaces and a final full stop are ignored.
fn twins(labels: &Labels) -> Vec<Vec<usize>> {
    let key = |level: &str| {
        let folded = names::fold(level);
        let word =
            folded.strip_suffix('.').filter(|word| word.ends_with(char::is_alphabetic)).unwrap_or(&folded);
        // Spaces keep numbers apart: `1 23` is not `12 3`.
        if word.contains(char::is_numeric) { word.to_owned() } else { word.replace(' ', "") }
    };
    let mut groups: IndexMap<String, Vec<usize>> = IndexMap::new();
    for (code, level) in labels.levels().iter().enumerate() {
        groups.entry(key(level)).or_default().push(code);
    }
    groups.into_values().filter(|group| group.len() > 1).collect()
}

/// A column of more levels may hold people's names, which a note must not show.
const MOST_LEVELS_TO_SHOW: usize = 16;

fn spell(labels: &Labels, group: &[usize]) -> String {
    if labels.levels().len() > MOST_LEVELS_TO_SHOW {
        return format!("{} labels", group.len());
    }
    list(&group.iter().map(|&code| &labels.levels()[code]).collect::<Vec<_>>())
}

pub(super) fn note_twins(labels: &Labels, remarks: &mut Vec<String>) {
    if let Some(group) = twins(labels).first() {
        remarks.push(format!(
            "{} differ only in case, spaces or a full stop, and are kept apart",
            spell(labels, group)
        ));
    }
}

/// Gives labels that differ only in case or spaces their most frequent spelling.
fn merge_twins(labels: Labels, remarks: &mut Vec<String>) -> Labels {
    let groups = twins(&labels);
    if groups.is_empty() && labels.levels().iter().all(|level| level.is_ascii()) {
        return labels;
    }
    // Where case is all that tells the levels apart, it is meant: `AA`, `Aa` and `aa` are genotypes.
    if groups
        .first()
        .is_some_and(|group| group.len() == labels.levels().len() && labels.levels()[0].len() <= 3)
    {
        note_twins(&labels, remarks);
        return labels;
    }
    let counts = labels.counts();
    let mut levels: Vec<String> = labels.levels().iter().map(|level| names::tidy(level)).collect();
    for group in &groups {
        let usual = group.iter().min_by_key(|&&code| Reverse(counts[code])).map_or(0, |&code| code);
        group.iter().for_each(|&code| levels[code] = levels[usual].clone());
    }
    if let Some(group) = groups.first() {
        let others = if groups.len() > 1 {
            format!(", and likewise {} more label(s)", groups.len() - 1)
        } else {
            String::new()
        };
        remarks.push(format!(
            "{} differ only in case, spaces or a full stop and are read as {}{others}; --categorical keeps them apart",
            spell(&labels, group),
            if labels.levels().len() > MOST_LEVELS_TO_SHOW { "one".into() } else { quote(&levels[group[0]]) },
        ));
    }
    Labels::from_codes(labels.codes().to_vec(), levels)
}
