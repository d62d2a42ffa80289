//! The columns that flags name, and how a result records them.

use std::collections::HashSet;
use std::path::PathBuf;

use crate::{Results, Role, Roles};
use anyhow::{Result, bail};
use serde_json::json;
use shadowsel_table::Reader;

use crate::cli::lists;

/// The roles of a file's columns, and what only the reading of that file needs to know.
pub struct Columns {
    pub roles: Roles<String>,
    pub drop: Vec<String>,
    pub categorical: Vec<String>,
    pub id: Option<String>,
    /// The file of sets, unless the roles hold them already.
    pub sets: Option<PathBuf>,
}

impl Columns {
    /// Those that a result was made with.
    pub fn recorded(results: &Results) -> Self {
        let list = |flag| {
            let values = results.settings.get(flag).and_then(|values| values.as_array());
            values.into_iter().flatten().filter_map(|value| value.as_str()).flat_map(lists::split).collect()
        };
        let roles = Roles::of_results(results);
        Self {
            roles,
            drop: list("drop"),
            categorical: list("categorical"),
            id: results.id.clone(),
            sets: None,
        }
    }

    /// Adds to a result the lists that the library never sees, spelled as the command line reads them.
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

    /// The columns that are no features, each with its flag, less the dashes.
    pub fn named(&self) -> impl Iterator<Item = (&'static str, &String)> {
        let roles = self.roles.columns.iter().map(|(role, name)| (role.as_str(), name));
        roles.chain(self.id.iter().map(|id| ("id", id)))
    }

    /// The same for the columns that are fitted and not tested.
    pub fn kept(&self) -> impl Iterator<Item = (&'static str, &String)> {
        let covariates = self.roles.adjust.iter().map(|name| ("adjust", name));
        self.roles.keep.iter().map(|name| ("keep", name)).chain(covariates)
    }

    /// Refuses a column with two roles that exclude each other.
    pub fn check(&self) -> Result<()> {
        let dropped: HashSet<&String> = self.drop.iter().collect();
        let times_as = |role, name| self.roles.all(role).filter(|&other| other == name).count();
        for (flag, name) in self.named().chain(self.kept()) {
            let other = match flag {
                _ if dropped.contains(name) => "drop",
                "target" if times_as(Role::Target, name) > 1 => bail!("--target names {name:?} twice"),
                "target" => continue,
                _ if times_as(Role::Target, name) > 0 => "target",
                "event" => continue,
                _ if times_as(Role::Event, name) > 0 => "event",
                "keep" | "adjust" if self.id.as_ref() == Some(name) => "id",
                _ => continue,
            };
            bail!("column {name:?} is named by both --{flag} and --{other}; give it one role");
        }
        Ok(())
    }

    /// The columns of strata that no other role needs as numbers.
    pub fn strata_alone(&self) -> impl Iterator<Item = &String> {
        let is_needed = |name: &String| {
            self.kept().any(|kept| kept.1 == name)
                || [Role::Weights, Role::Counts, Role::Entry]
                    .iter()
                    .any(|&role| self.roles.get(role) == Some(name))
        };
        self.roles.all(Role::Strata).filter(move |name| !is_needed(name))
    }

    /// The columns that are read as text. As numbers, long IDs of different subjects could round to one.
    pub fn text(&self) -> impl Iterator<Item = &String> {
        self.categorical.iter().chain(self.roles.all(Role::Groups))
    }

    /// Tells a reader which columns to skip, and which are text.
    pub fn instruct(&self, reader: Reader) -> Reader {
        self.id.iter().fold(reader.drop(&self.drop).categorical(self.text()), Reader::id)
    }
}
