//! The columns that flags name, and how a result records them.

use std::collections::HashSet;

use anyhow::{Result, bail};
use serde_json::json;
use shadowsel::report::Task;
use shadowsel::{Results, TaskChoice};
use shadowsel_table::Reader;

use crate::lists;
use crate::sets::Sets;

/// What each named column is for.
pub struct Roles {
    /// There is at least one.
    pub targets: Vec<String>,
    pub event: Option<String>,
    pub event_value: Option<String>,
    pub task: TaskChoice,
    pub drop: Vec<String>,
    pub categorical: Vec<String>,
    pub keep: Vec<String>,
    pub adjust: Vec<String>,
    pub sets: Sets,
    pub id: Option<String>,
    pub weights: Option<String>,
    pub groups: Option<String>,
    pub strata: Option<String>,
    pub block: Option<usize>,
}

impl Roles {
    /// The roles that a result was made with.
    pub fn recorded(results: &Results) -> Self {
        let list = |flag| {
            let values = results.settings.get(flag).and_then(|values| values.as_array());
            values.into_iter().flatten().filter_map(|value| value.as_str()).flat_map(lists::split).collect()
        };
        let task = match results.task {
            Task::Regression => TaskChoice::Regression,
            Task::Classification => TaskChoice::Classification,
            _ => results
                .settings
                .get("task")
                .and_then(|task| task.as_str()?.parse().ok())
                .unwrap_or(TaskChoice::Auto),
        };
        let others = results.targets.iter().skip(1).map(|target| target.name.clone());
        let sets = results.features.iter().filter(|feature| !feature.columns.is_empty());
        Self {
            targets: [results.target.clone()].into_iter().chain(others).collect(),
            event: results.event.as_ref().map(|event| event.column.clone()),
            event_value: results.event.as_ref().map(|event| event.value.clone()),
            task,
            adjust: results.adjusted_for.clone(),
            sets: sets.map(|set| (set.name.clone(), set.columns.clone())).collect(),
            drop: list("drop"),
            categorical: list("categorical"),
            keep: results.kept.clone(),
            id: results.id.clone(),
            weights: results.weights.clone(),
            groups: results.groups.clone(),
            strata: results.strata.clone(),
            block: results
                .settings
                .get("block")
                .and_then(|length| length.as_u64())
                .map(|length| length as usize),
        }
    }

    /// Adds to a result the roles that the library never sees, spelled as the command line reads them.
    pub fn record(&self, results: &mut Results) {
        let (covariates, kept): (Vec<String>, _) =
            results.kept.iter().cloned().partition(|name| results.adjusted_for.contains(name));
        for (flag, names) in [
            ("keep", &kept),
            ("adjust", &covariates),
            ("drop", &self.drop),
            ("categorical", &self.categorical),
        ] {
            if !names.is_empty() {
                let values: Vec<String> = names.iter().map(|name| lists::spell(name)).collect();
                results.settings.insert(flag.to_owned(), json!(values));
            }
        }
    }

    /// The flags that name one column, with the names given.
    pub fn single(&self) -> impl Iterator<Item = (&'static str, &String)> {
        let optional = [
            ("--event", &self.event),
            ("--id", &self.id),
            ("--weights", &self.weights),
            ("--groups", &self.groups),
            ("--strata", &self.strata),
        ];
        let given = optional.into_iter().filter_map(|(flag, name)| Some((flag, name.as_ref()?)));
        self.targets.iter().map(|target| ("--target", target)).chain(given)
    }

    /// The columns that are fitted and not tested, with their flags.
    pub fn kept(&self) -> impl Iterator<Item = (&'static str, &String)> {
        let covariates = self.adjust.iter().map(|name| ("--adjust", name));
        self.keep.iter().map(|name| ("--keep", name)).chain(covariates)
    }

    /// Refuses a column with two roles that exclude each other.
    pub fn check(&self) -> Result<()> {
        let dropped: HashSet<&String> = self.drop.iter().collect();
        for (flag, name) in self.single().chain(self.kept()) {
            let other = match flag {
                _ if dropped.contains(name) => "--drop",
                "--target" if self.targets.iter().filter(|&target| target == name).count() > 1 => {
                    bail!("--target names {name:?} twice")
                }
                "--target" => continue,
                _ if self.targets.contains(name) => "--target",
                "--event" => continue,
                _ if self.event.as_ref() == Some(name) => "--event",
                "--keep" | "--adjust" if self.id.as_ref() == Some(name) => "--id",
                _ => continue,
            };
            bail!("column {name:?} is named by both {flag} and {other}; give it one role");
        }
        Ok(())
    }

    /// The column of strata, unless another role needs it as numbers.
    pub fn strata_alone(&self) -> Option<&String> {
        self.strata
            .as_ref()
            .filter(|&name| self.kept().all(|kept| kept.1 != name) && self.weights.as_ref() != Some(name))
    }

    /// Tells a reader which columns to skip, and which are text.
    pub fn instruct(&self, reader: Reader) -> Reader {
        // As numbers, long IDs of different subjects could round to one.
        let reader = reader.drop(&self.drop).categorical(self.categorical.iter().chain(&self.groups));
        self.id.iter().fold(reader, Reader::id)
    }
}
