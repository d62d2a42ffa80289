//! What R asks of a result. It keeps only the JSON, so that an object can be saved and sent to other processes.

use savvy::{Result, Sexp, savvy};
use serde_json::json;
use shadowsel::report::{Dependence, Feature, Leak};
use shadowsel::{Results, binding};

use crate::errors::{R, selection_error};
use crate::values::to_r;

pub(crate) fn read(json: &str) -> Result<Results> {
    Ok(Results::from_json(json)?.with_spelling(R))
}

fn names<'a>(features: impl IntoIterator<Item = &'a Feature>) -> Vec<&'a String> {
    features.into_iter().map(|feature| &feature.name).collect()
}

/// The JSON as a list, with the features' names in the orders that the library gives them.
#[savvy]
fn result_fields(json: &str) -> Result<Sexp> {
    let results = read(json)?;
    let mut fields = json!(results);
    fields["ranked"] = json!(names(results.ranked()));
    let below_line = results.features.iter().filter(|feature| results.is_accepted_below_line(feature));
    fields["below_line"] = json!(names(below_line));
    fields["findings"] = json!(Vec::from_iter(results.dependence.iter().map(Dependence::sentence)));
    fields["methods"] = json!(results.methods());
    fields["leaks"] = json!(Vec::from_iter(results.leaks.iter().map(Leak::sentence)));
    fields["verdict"] = json!(results.verdict());
    to_r(&fields)
}

/// The names of the columns that a subset holds.
#[savvy]
fn result_subset(json: &str, with_tentative: bool, fewest: i32) -> Result<Sexp> {
    to_r(&json!(read(json)?.subset(with_tentative, fewest.try_into()?)))
}

#[savvy]
fn result_flat_table(json: &str) -> Result<Sexp> {
    to_r(&json!(read(json)?.flat_table()))
}

#[savvy]
fn result_table(json: &str) -> Result<Sexp> {
    read(json)?.to_table().try_into()
}

/// The report, without the sections that need the data.
#[savvy]
fn result_html(json: &str) -> Result<Sexp> {
    read(json)?.to_html(None).try_into()
}

#[savvy]
fn result_rough_fixed(json: &str, last_trials: i32) -> Result<Sexp> {
    binding::rough_fixed(read(json)?, last_trials.try_into()?).map_err(selection_error)?.to_json().try_into()
}
