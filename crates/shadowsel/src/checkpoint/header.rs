//! What a checkpoint belongs to: fingerprints of the data, and the settings with no default left open.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use xxhash_rust::xxh3::Xxh3;

use super::CheckpointError;
use crate::data::Table;
use crate::{Feature, Run, Selector};

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    /// The version of the program that began the run.
    version: String,
    data: BTreeMap<String, String>,
    settings: Map<String, Value>,
    /// The settings that were chosen from the table's shape.
    automatic: Vec<String>,
}

/// Reaches an option that may be chosen from the table's shape.
type Slot = fn(&mut Selector) -> &mut dyn Automatic;

const AUTOMATIC: [(&str, Slot); 9] = [
    ("importance", |options| &mut options.importance),
    ("trees", |options| &mut options.trees),
    ("max-depth", |options| &mut options.max_depth),
    ("min-leaf", |options| &mut options.min_leaf),
    ("cuts", |options| &mut options.cuts),
    ("mtry", |options| &mut options.mtry),
    ("tree-rows", |options| &mut options.tree_rows),
    ("sample", |options| &mut options.sample),
    ("min-shadows", |options| &mut options.min_shadows),
];

trait Automatic {
    fn is_open(&self) -> bool;
    fn fill(&mut self, word: &str);
}

impl<T: FromStr + ToString> Automatic for Option<T> {
    fn is_open(&self) -> bool {
        self.as_ref().is_none_or(|given| given.to_string() == "auto")
    }

    fn fill(&mut self, word: &str) {
        *self = word.parse().ok();
    }
}

impl Header {
    pub fn of(run: &Run) -> Self {
        let mut options = run.scorer().plan.options.clone();
        let automatic = AUTOMATIC.iter().filter(|(_, slot)| slot(&mut options).is_open());
        Self {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            data: fingerprints(&run.scorer().data.0),
            settings: run.scorer().plan.settings(),
            automatic: automatic.map(|(name, _)| (*name).to_owned()).collect(),
        }
    }

    /// The trial limit that the run began with.
    pub fn trials(&self) -> usize {
        self.settings.get("trials").and_then(Value::as_u64).unwrap_or(0) as usize
    }

    /// The options, with the stored choice wherever this version would choose otherwise.
    pub fn standing_in(&self, options: &Selector, run: &Run) -> Selector {
        let (mut options, now) = (options.clone(), run.scorer().plan.settings());
        for (name, slot) in AUTOMATIC.iter().filter(|(name, _)| self.automatic.iter().any(|it| it == name)) {
            let (slot, stored) = (slot(&mut options), self.settings.get(*name));
            if slot.is_open() && stored != now.get(*name) {
                let is_unbounded = *name == "max-depth" && stored == Some(&Value::Null);
                slot.fill(&if is_unbounded { usize::MAX.to_string() } else { word(stored) });
            }
        }
        options
    }

    pub fn check_data(&self, run: &Run) -> Result<(), CheckpointError> {
        let now = fingerprints(&run.scorer().data.0);
        let differing = self.data.iter().filter(|&(part, stored)| now.get(part) != Some(stored));
        let mut parts: Vec<String> = differing.map(|(part, _)| format!("the {part}")).collect();
        // With other rows, everything else differs too.
        if self.data.get("number of rows") != now.get("number of rows") {
            parts = vec!["the number of rows".to_owned()];
        }
        if parts.is_empty() { Ok(()) } else { Err(CheckpointError::OtherData(parts)) }
    }

    /// `limit` is the highest trial limit that the checkpoint has run under.
    pub fn check_settings(&self, run: &Run, limit: usize) -> Result<(), CheckpointError> {
        let (now, trials) = (run.scorer().plan.settings(), run.selection().settings().trials());
        let change = |(name, stored): (&String, &Value)| {
            let (stored, now) = (word(Some(stored)), word(now.get(name)));
            (name != "trials" && stored != now).then(|| format!("{name} was {stored} and is now {now}"))
        };
        let mut changes: Vec<String> = self.settings.iter().filter_map(change).collect();
        changes.extend((trials < limit).then(|| format!("trials was {limit} and is now {trials}")));
        if changes.is_empty() { Ok(()) } else { Err(CheckpointError::OtherSettings(changes)) }
    }
}

fn word(setting: Option<&Value>) -> String {
    match setting {
        None | Some(Value::Null | Value::Bool(false)) => "unset".to_owned(),
        Some(Value::Bool(true)) => "set".to_owned(),
        Some(Value::String(word)) => word.clone(),
        Some(other) => other.to_string(),
    }
}

/// A digest of each part of the data that shapes a trial.
fn fingerprints(table: &Table) -> BTreeMap<String, String> {
    let (rows, design) = (0..table.target.rows(), &table.design);
    let features = || table.features.iter().chain(&table.kept);
    let target = |row: usize| match table.target.labels() {
        Some(labels) => u64::from(labels[row]),
        None => table.target.value(row, 0).to_bits(),
    };
    let values = |feature: &Feature| {
        xxhash_rust::xxh3::xxh3_64_with_seed(feature.codes.cells(), feature.codes.is_categorical().into())
    };
    let name = |name: &String| xxhash_rust::xxh3::xxh3_64(name.as_bytes());
    let block = table.roles.block.unwrap_or(0) as u64;
    let strata = design.strata().unwrap_or_else(|| vec![0; rows.len()]);
    let parts = [
        ("number of rows", rows.len().to_string()),
        ("list of features", digest(features().map(|it| name(&it.name)).chain([table.kept.len() as u64]))),
        ("features' values", digest(features().map(values))),
        ("target", digest(rows.clone().map(target).chain(table.classes.iter().map(name)))),
        ("weights", digest(table.weights.iter().flatten().map(|weight| weight.to_bits()))),
        (
            "groups or blocks",
            digest(rows.clone().map(|row| design.unit_of(row as u32) as u64).chain([block])),
        ),
        ("strata", digest(strata.into_iter().map(|stratum| stratum as u64))),
    ];
    parts.into_iter().map(|(part, digest)| (part.to_owned(), digest)).collect()
}

fn digest(words: impl Iterator<Item = u64>) -> String {
    let mut hasher = Xxh3::new();
    words.for_each(|word| hasher.update(&word.to_le_bytes()));
    format!("{:016x}", hasher.digest())
}
