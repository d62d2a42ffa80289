//! Finds the feature that each list in `pandas_categorical` belongs to.
//!
//! The file holds a list for each category column of the training frame, in order, but does not name
//! the columns. They are usually just the features that LightGBM treats as categories. An ordered
//! category is treated as a number, though, so then the range of each feature's values has to tell.

use serde_json::Value;

use super::block::Block;
use crate::real::quote_non_finite;
use crate::{ImportError, Model};

/// What `feature_infos` says of a feature.
struct Seen {
    is_category: bool,
    /// The fewest levels that its values could be codes of; none if they cannot be codes.
    levels_needed: Option<f64>,
}

impl Seen {
    fn new(info: &str) -> Self {
        // The forms are `none` for an unused feature, `[least:greatest]`, and codes with -1 for a missing value.
        let is_range = info.starts_with('[');
        let values = info.trim_matches(['[', ']']).split(':').filter_map(|value| value.parse::<f64>().ok());
        let mut codes =
            values.map(|value| (value.fract() == 0.0 && (value >= 0.0 || !is_range)).then_some(value));
        Self {
            is_category: !is_range && info != "none",
            levels_needed: codes.try_fold(0.0, |needed: f64, code| Some(needed.max(code? + 1.0))),
        }
    }

    fn fits(&self, levels: &[String]) -> bool {
        self.levels_needed.is_some_and(|needed| needed <= levels.len() as f64)
    }
}

pub(super) fn attach(mut model: Model, header: &Block, footer: &str) -> Result<Model, ImportError> {
    let lists = stored_lists(footer)?;
    if lists.is_empty() {
        return Ok(model);
    }
    let infos: Vec<String> = header.list("feature_infos", model.ensemble().features())?;
    let mut seen: Vec<Seen> = infos.iter().map(|info| Seen::new(info)).collect();
    // An unused category shows only among the parameters.
    let declared = footer.lines().find_map(|line| line.strip_prefix("[categorical_feature: "));
    for feature in
        declared.unwrap_or_default().split([',', ']']).filter_map(|word| word.parse::<usize>().ok())
    {
        if let Some(seen) = seen.get_mut(feature) {
            seen.is_category = true;
        }
    }

    let (earliest, latest) = owners(&lists, &seen)
        .ok_or_else(|| ImportError::malformed("pandas_categorical does not fit the model's features"))?;
    let mut unmarked = 0;
    for ((levels, first), last) in lists.into_iter().zip(earliest).zip(latest) {
        if first == last {
            model = model.with_levels(first, levels)?;
        } else {
            let possible =
                (first.max(unmarked)..=last).filter(|&feature| seen[feature].levels_needed.is_some());
            model.loose_levels.features.extend(possible);
            model.loose_levels.lists.push(levels);
            unmarked = last + 1;
        }
    }
    Ok(model)
}

fn stored_lists(footer: &str) -> Result<Vec<Vec<String>>, ImportError> {
    let Some(json) = footer.lines().rev().find_map(|line| line.strip_prefix("pandas_categorical:")) else {
        return Ok(Vec::new());
    };
    let lists: Option<Vec<Vec<Value>>> = serde_json::from_slice(&quote_non_finite(json.as_bytes()))
        .map_err(|error| ImportError::malformed(format!("pandas_categorical: {error}")))?;
    let label = |level: Value| match level {
        Value::String(text) => text,
        other => other.to_string(),
    };
    Ok(lists.into_iter().flatten().map(|list| list.into_iter().map(label).collect()).collect())
}

/// For each list, the earliest and the latest feature that can own it, given that lists are in order.
/// A reading in which every category owns a list is preferred.
fn owners(lists: &[Vec<String>], seen: &[Seen]) -> Option<(Vec<usize>, Vec<usize>)> {
    let bounds = |ordered: Option<usize>| {
        let mut latest = first_fits(lists.iter().rev(), seen.iter().enumerate().rev(), ordered)?;
        latest.reverse();
        Some((first_fits(lists.iter(), seen.iter().enumerate(), ordered)?, latest))
    };
    let categories = seen.iter().filter(|seen| seen.is_category).count();
    lists.len().checked_sub(categories).and_then(|ordered| bounds(Some(ordered))).or_else(|| bounds(None))
}

/// Gives each list to the next feature that it fits. With `ordered`, only that many go to numeric features.
fn first_fits<'a>(
    lists: impl Iterator<Item = &'a Vec<String>>,
    mut features: impl Iterator<Item = (usize, &'a Seen)>,
    mut ordered: Option<usize>,
) -> Option<Vec<usize>> {
    let owner = |levels: &Vec<String>| {
        let (feature, seen) =
            features.find(|(_, seen)| seen.fits(levels) && (seen.is_category || ordered != Some(0)))?;
        ordered = ordered.map(|left| left - usize::from(!seen.is_category));
        Some(feature)
    };
    lists.map(owner).collect()
}
