//! Digests by which a checkpoint or a result knows its table. They are stored, so they must never change.

use std::collections::BTreeMap;

use xxhash_rust::xxh3::{Xxh3, xxh3_64, xxh3_64_with_seed};

use super::binned_column::BinnedColumn;
use super::observations::{Observations, target_number};
use super::table::{Table, TestedFeature};
use crate::Roles;

/// A digest of each part of the data that shapes a trial, under the words that a message uses for it.
pub(crate) type Fingerprints = BTreeMap<String, String>;

pub(super) fn fingerprints(
    features: &[TestedFeature],
    [tested, kept]: [&[BinnedColumn]; 2],
    targets: &[Observations],
    roles: &Roles<String>,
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
        ("features' values", digest(columns().map(BinnedColumn::digest))),
        ("target", digest(targets.iter().flat_map(target))),
        ("weights", digest(weights.iter().flatten().map(|weight| weight.to_bits()))),
        ("groups or blocks", digest(units.chain([roles.block.unwrap_or(0) as u64]))),
        ("strata", digest(strata.into_iter().map(|stratum| stratum as u64))),
    ];
    let set = |set: &TestedFeature| [name(&set.name), set.columns.len() as u64];
    let optional = [
        response.events().map(|events| ("events", digest(events.iter().map(|&event| event.into())))),
        (!roles.adjust.is_empty()).then(|| ("covariates", digest(roles.adjust.iter().map(name)))),
        (!roles.sets.is_empty()).then(|| ("sets", digest(features.iter().flat_map(set)))),
    ];
    parts
        .into_iter()
        .chain(optional.into_iter().flatten())
        .map(|(part, digest)| (part.to_owned(), digest))
        .collect()
}

/// What a result knows its table by: the bins of each column that varies, in any order of columns, and the targets.
/// A sample that stands for a larger table has none.
pub(crate) fn table_digest(table: &Table) -> Option<String> {
    if table.represented_rows != table.rows() {
        return None;
    }
    let column = |it: &BinnedColumn| xxh3_64_with_seed(&it.codes.to_dense(), xxh3_64(it.name.as_bytes()));
    let columns = table.columns().filter(|it| !it.codes.is_constant()).map(column).fold(0, u64::wrapping_add);
    let targets = table.targets.iter().flat_map(|target| {
        // Single precision, since programs that read a number from text can differ in its last bit.
        let value = |row: usize| u64::from((target_number(target.response.columns(), row) as f32).to_bits());
        (0..target.rows())
            .map(value)
            .chain(target.response.events().into_iter().flatten().map(|&it| it.into()))
    });
    Some(digest(targets.chain([columns])))
}

fn digest(words: impl Iterator<Item = u64>) -> String {
    let mut hasher = Xxh3::new();
    words.for_each(|word| hasher.update(&word.to_le_bytes()));
    format!("{:016x}", hasher.digest())
}
