//! Digests by which a checkpoint knows its table. They are stored, so they must never change.

use std::collections::BTreeMap;

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::feature::Feature;
use super::observations::Observations;
use super::table::{ColumnSet, RoleNames};

/// A digest of each part of the data that shapes a trial, under the words that a message uses for it.
pub(crate) type Fingerprints = BTreeMap<String, String>;

pub(super) fn fingerprints(
    features: &[ColumnSet],
    [tested, kept]: [&[Feature]; 2],
    targets: &[Observations],
    roles: &RoleNames,
) -> Fingerprints {
    let Observations { response, weights, design } = &targets[0];
    let (rows, columns) = (0..design.rows(), || tested.iter().chain(kept));
    let name = |name: &String| xxh3_64(name.as_bytes());
    let target = |Observations { response, .. }: &Observations| -> Vec<u64> {
        let value = |row: usize| match response.columns().labels() {
            Some(labels) => u64::from(labels[row]),
            None => response.columns().value(row, 0).to_bits(),
        };
        rows.clone().map(value).chain(response.classes().iter().map(name)).collect()
    };
    let units = rows.clone().map(|row| design.unit_of(row as u32) as u64);
    let strata = targets[0].strata();
    let parts = [
        ("number of rows", rows.len().to_string()),
        ("list of features", digest(columns().map(|it| name(&it.name)).chain([kept.len() as u64]))),
        ("features' values", digest(columns().map(Feature::digest))),
        ("target", digest(targets.iter().flat_map(target))),
        ("weights", digest(weights.iter().flatten().map(|weight| weight.to_bits()))),
        ("groups or blocks", digest(units.chain([roles.block.unwrap_or(0) as u64]))),
        ("strata", digest(strata.into_iter().map(|stratum| stratum as u64))),
    ];
    let set = |set: &ColumnSet| [name(&set.name), set.columns.len() as u64];
    let optional = [
        response.events().map(|events| ("events", digest(events.iter().map(|&event| event.into())))),
        (!roles.covariates.is_empty()).then(|| ("covariates", digest(roles.covariates.iter().map(name)))),
        roles.has_sets.then(|| ("sets", digest(features.iter().flat_map(set)))),
    ];
    parts
        .into_iter()
        .chain(optional.into_iter().flatten())
        .map(|(part, digest)| (part.to_owned(), digest))
        .collect()
}

fn digest(words: impl Iterator<Item = u64>) -> String {
    let mut hasher = Xxh3::new();
    words.for_each(|word| hasher.update(&word.to_le_bytes()));
    format!("{:016x}", hasher.digest())
}
