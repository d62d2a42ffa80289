//! Tells the samples in a transposed file's header from the columns that annotate its features.

use std::collections::HashSet;

use rayon::prelude::*;

use crate::error::list;
use crate::grid::{Field, Grid};
use crate::meaning::MissingValues;
use crate::options::Options;
use crate::store::Value;
use crate::{Problem, TableError, names};

/// Annotations that are numbers can be told from samples only by a word in their names.
const ANNOTATION_WORDS: [&str; 8] =
    ["chr", "chromosome", "end", "entrez", "length", "position", "start", "taxid"];

/// Removes the annotations, and what `drop` names. `labelled` has the IDs of a second file, which are surely samples.
pub(crate) fn set_others_aside(
    grid: &mut Grid,
    options: &Options,
    labelled: Option<&HashSet<String>>,
) -> Result<(), TableError> {
    let Some(index) = &grid.index else { return Ok(()) };
    let ids: Vec<String> = index.store.spellings().map(|id| names::tidy(&id)).collect();
    let has_label = |row: usize| labelled.map(|labelled| labelled.contains(&ids[row]));
    let tallies = tally(&grid.fields, grid.rows, &MissingValues::new(&options.na));
    let has_numbers = tallies.iter().any(|tally| tally.numbers > 0);
    let is_plain_annotation = |row: usize| match (has_label(row), tallies[row]) {
        (Some(true), _) => false,
        (_, Tally { numbers, words }) if words > numbers => true,
        (Some(false), Tally { numbers, .. }) => {
            (numbers == 0 && has_numbers) || names_an_annotation(&ids[row])
        }
        (None, _) => false,
    };
    // Annotations stand together, so whatever is between the features' names and a leading one is another.
    let leading = (0..grid.rows).take_while(|&row| has_label(row) == Some(false)).count();
    let leading = (0..leading).rfind(|&row| is_plain_annotation(row)).filter(|_| leading < grid.rows);
    let is_annotation = |row: usize| Some(row) <= leading || is_plain_annotation(row);

    let (dropped, others): (Vec<usize>, Vec<usize>) =
        (0..grid.rows).partition(|&row| options.drop.contains(&ids[row]));
    let (annotations, samples): (Vec<usize>, Vec<usize>) =
        others.iter().partition(|&&row| is_annotation(row));
    if samples.is_empty() {
        return Err(grid.origin.place.error(Problem::NoRows));
    }
    if samples.len() < grid.rows {
        grid.index.iter_mut().for_each(|index| index.take_rows(&samples));
        grid.fields.par_iter_mut().for_each(|field| field.take_rows(&samples));
        grid.rows = samples.len();
    }
    grid.skipped.extend(dropped.iter().chain(&annotations).map(|&row| ids[row].clone()));
    if !annotations.is_empty() {
        let names: Vec<&String> = annotations.iter().map(|&row| &ids[row]).collect();
        grid.note(&format!("set aside {} annotation column(s): {}", names.len(), list(&names)));
    }
    Ok(())
}

fn names_an_annotation(name: &str) -> bool {
    let name = name.to_lowercase();
    name.split(|c: char| !c.is_alphanumeric()).any(|word| ANNOTATION_WORDS.contains(&word))
}

/// What one column of the file holds for the features that have numbers.
#[derive(Clone, Copy, Default)]
struct Tally {
    numbers: usize,
    words: usize,
}

fn tally(features: &[Field], rows: usize, missing_values: &MissingValues) -> Vec<Tally> {
    /// More would only repeat what these show.
    const FEATURES: usize = 1000;

    let mut tallies = vec![Tally::default(); rows];
    for feature in features.iter().step_by(features.len().div_ceil(FEATURES).max(1)) {
        let is_word = |text: &str| {
            let is_numeral = text.contains(char::is_numeric) && !text.contains(char::is_alphabetic);
            (!missing_values.among_numbers(text)).then(|| !is_numeral && text.parse::<f64>().is_err())
        };
        let texts: Vec<Option<bool>> = feature.store.texts().map(|(text, _)| is_word(text.trim())).collect();
        let cells = feature.store.values().map(|value| match value {
            Value::Blank => None,
            Value::Text(text) => texts[text],
            _ => Some(false),
        });
        let cells: Vec<Option<bool>> = cells.collect();
        // A feature of words, such as a genotype, may still have a numeric annotation or two.
        let count = |is_word: bool| cells.iter().filter(|&&cell| cell == Some(is_word)).count();
        if 2 * count(false) < count(true) {
            continue;
        }
        for (tally, cell) in tallies.iter_mut().zip(&cells) {
            tally.words += usize::from(*cell == Some(true));
            tally.numbers += usize::from(*cell == Some(false));
        }
    }
    tallies
}
