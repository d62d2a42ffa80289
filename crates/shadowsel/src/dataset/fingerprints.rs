//! Digests by which a checkpoint knows its table. They are stored, so they must never change.

use std::collections::BTreeMap;

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::feature::Feature;
use super::observations::Observations;

/// A digest of each part of the data that shapes a trial, under the words that a message uses for it.
pub(crate) type Fingerprints = BTreeMap<String, String>;

pub(super) fn fingerprints(
    tested: &[Feature],
    kept: &[Feature],
    observations: &Observations,
    block: Option<usize>,
) -> Fingerprints {
    let Observations { response, weights, design } = observations;
    let (rows, columns) = (0..observations.rows(), || tested.iter().chain(kept));
    let target = |row: usize| match response.columns().labels() {
        Some(labels) => u64::from(labels[row]),
        None => response.columns().value(row, 0).to_bits(),
    };
    let name = |name: &String| xxh3_64(name.as_bytes());
    let units = rows.clone().map(|row| design.unit_of(row as u32) as u64);
    let strata = design.strata().unwrap_or_else(|| vec![0; rows.len()]);
    let parts = [
        ("number of rows", rows.len().to_string()),
        ("list of features", digest(columns().map(|it| name(&it.name)).chain([kept.len() as u64]))),
        ("features' values", digest(columns().map(Feature::digest))),
        ("target", digest(rows.map(target).chain(response.classes().iter().map(name)))),
        ("weights", digest(weights.iter().flatten().map(|weight| weight.to_bits()))),
        ("groups or blocks", digest(units.chain([block.unwrap_or(0) as u64]))),
        ("strata", digest(strata.into_iter().map(|stratum| stratum as u64))),
    ];
    parts.into_iter().map(|(part, digest)| (part.to_owned(), digest)).collect()
}

fn digest(words: impl Iterator<Item = u64>) -> String {
    let mut hasher = Xxh3::new();
    words.for_each(|word| hasher.update(&word.to_le_bytes()));
    format!("{:016x}", hasher.digest())
}
