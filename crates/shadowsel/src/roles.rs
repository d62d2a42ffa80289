//! What the columns of a table are for. Every front end fills in one [`Roles`], and a result records it.

use std::fmt;
use std::str::FromStr;

use serde_json::{Value, json};
use shadowsel_report::{Results, Task};

use crate::{Error, TaskChoice};

/// Each target has its own model in every trial.
const MOST_TARGETS: usize = 100;

/// What a column that is not a feature says of each row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// What is predicted. There may be several.
    Target,
    /// Whether the target, a survival time, ended in the event.
    Event,
    /// The time at which it came under observation, if the target is a survival time.
    Entry,
    /// How much the row counts.
    Weights,
    /// How many independent rows it stands for.
    Counts,
    /// The subject of which it is a repeated measure.
    Groups,
    /// Its batch. With several such columns, each combination is a stratum.
    Strata,
    /// When it was observed.
    Time,
}

impl Role {
    const NAMED: [(Self, &str); 8] = [
        (Self::Target, "target"),
        (Self::Event, "event"),
        (Self::Entry, "entry"),
        (Self::Weights, "weights"),
        (Self::Counts, "counts"),
        (Self::Groups, "groups"),
        (Self::Strata, "strata"),
        (Self::Time, "time"),
    ];

    /// Those that a result names among its settings.
    const IN_SETTINGS: [Self; 3] = [Self::Time, Self::Entry, Self::Counts];

    /// Its flag without the dashes, which is also its key in a result.
    pub fn as_str(self) -> &'static str {
        Self::NAMED.iter().find(|(role, _)| *role == self).map_or("", |(_, name)| name)
    }

    fn takes_several(self) -> bool {
        matches!(self, Self::Target | Self::Strata)
    }
}

impl FromStr for Role {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::NAMED.iter().find(|(_, known)| *known == name);
        found
            .map(|&(role, _)| role)
            .ok_or_else(|| Error::parameter("a role", name, "one that this version knows"))
    }
}

impl fmt::Display for Role {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.as_str())
    }
}

/// The roles of a table's columns. `C` is a column's name, or its name with its values.
#[derive(Debug, Clone)]
pub struct Roles<C> {
    /// The columns that say something of each row, in the order given.
    pub columns: Vec<(Role, C)>,
    /// Whether a target is a class or a number.
    pub task: TaskChoice,
    /// The name of each target whose classes have a declared order, and those classes from the lowest up.
    pub orders: Vec<(String, Vec<String>)>,
    /// The value that counts as the event.
    pub event_value: Option<String>,
    /// The features that are always fitted and never tested.
    pub keep: Vec<String>,
    /// The features that are covariates. They are kept too.
    pub adjust: Vec<String>,
    /// The name of each set of features, and those of its columns. A name may come again, with more columns.
    pub sets: Vec<(String, Vec<String>)>,
    /// If the rows are in time order, how many move together.
    pub block: Option<usize>,
}

/// What is predicted.
pub(crate) enum TargetKind<'a, C> {
    /// One or more numbers or classes.
    Plain,
    /// One time, and the column that says how it ended.
    Survival { event: &'a C },
}

impl<C> Default for Roles<C> {
    fn default() -> Self {
        let (columns, orders, event_value, keep, adjust, sets, block) = Default::default();
        Self { columns, task: TaskChoice::Auto, orders, event_value, keep, adjust, sets, block }
    }
}

impl<C> Roles<C> {
    /// Gives a column a role. It takes the place of an earlier one, unless the role takes several.
    pub fn give(&mut self, role: Role, column: C) {
        self.columns.retain(|(earlier, _)| *earlier != role || role.takes_several());
        self.columns.push((role, column));
    }

    /// The columns that have this role.
    pub fn all(&self, role: Role) -> impl Iterator<Item = &C> + Clone {
        self.columns.iter().filter(move |(given, _)| *given == role).map(|(_, column)| column)
    }

    /// The first of those.
    pub fn get(&self, role: Role) -> Option<&C> {
        self.all(role).next()
    }

    /// Whether any column has this role.
    pub fn has(&self, role: Role) -> bool {
        self.get(role).is_some()
    }

    /// The same roles, with something else for each column, such as its values for its name.
    pub fn try_map<D, E>(&self, mut read: impl FnMut(Role, &C) -> Result<D, E>) -> Result<Roles<D>, E> {
        let columns = self.columns.iter().map(|(role, column)| Ok((*role, read(*role, column)?)));
        let Self { task, orders, event_value, keep, adjust, sets, block, .. } = self;
        Ok(Roles {
            columns: columns.collect::<Result<_, E>>()?,
            task: *task,
            orders: orders.clone(),
            event_value: event_value.clone(),
            keep: keep.clone(),
            adjust: adjust.clone(),
            sets: sets.clone(),
            block: *block,
        })
    }

    /// What is predicted, if these roles agree on that.
    pub(crate) fn target_kind(&self) -> Result<TargetKind<'_, C>, Error> {
        let targets: Vec<&C> = self.all(Role::Target).collect();
        let refuse = |allowed: &str| Err(Error::parameter("the number of targets", targets.len(), allowed));
        match (&targets[..], self.get(Role::Event), &self.event_value) {
            ([], ..) => refuse("at least 1"),
            (_, None, Some(value)) => {
                Err(Error::parameter("event-value", value, "left out without a column of events"))
            }
            (_, None, None) if self.has(Role::Entry) => {
                Err(Error::parameter("entry", "given", "left out without a column of events"))
            }
            (_, None, None) if targets.len() > MOST_TARGETS => {
                refuse(&format!("at most {MOST_TARGETS}; select for a few at a time"))
            }
            (_, None, None) => Ok(TargetKind::Plain),
            ([_], Some(_), _) if self.task == TaskChoice::Classification => {
                Err(Error::parameter("task", self.task, "left out for a survival time"))
            }
            ([_], Some(event), _) => Ok(TargetKind::Survival { event }),
            (_, Some(_), _) => refuse("1 with a column of events: the survival time"),
        }
    }
}

impl Roles<String> {
    /// The roles that a result was made with.
    pub fn of_results(results: &Results) -> Self {
        let setting = |key: &str| results.settings.get(key).unwrap_or(&Value::Null);
        let sets = results.features.iter().filter(|feature| !feature.columns.is_empty());
        let mut roles = Self {
            columns: Vec::new(),
            task: match results.task {
                Task::Regression => TaskChoice::Regression,
                Task::Classification => TaskChoice::Classification,
                _ => setting("task").as_str().and_then(|task| task.parse().ok()).unwrap_or(TaskChoice::Auto),
            },
            orders: Vec::new(),
            event_value: results.event.as_ref().map(|event| event.value.clone()),
            keep: results.kept.clone(),
            adjust: results.adjusted_for.clone(),
            sets: sets.map(|set| (set.name.clone(), set.columns.clone())).collect(),
            block: setting("block").as_u64().map(|length| length as usize),
        };
        let mut give = |role: Role, names: Vec<&str>| {
            names.into_iter().for_each(|name| roles.give(role, name.to_owned()));
        };
        give(Role::Target, vec![&results.target]);
        give(Role::Target, results.target_names().into_iter().skip(1).collect());
        give(Role::Event, results.event.iter().map(|event| event.column.as_str()).collect());
        give(Role::Weights, Vec::from_iter(results.weights.as_deref()));
        give(Role::Groups, Vec::from_iter(results.groups.as_deref()));
        give(Role::Strata, results.strata_names());
        Role::IN_SETTINGS
            .into_iter()
            .for_each(|role| give(role, Vec::from_iter(setting(role.as_str()).as_str())));
        roles
    }

    /// Names the columns in a result, whose task must be known. Targets, events and sets are described with their
    /// figures, elsewhere.
    pub(crate) fn record(&self, results: &mut Results) {
        results.target = self.target(0).clone();
        results.kept = self.keep.clone();
        results.adjusted_for = self.adjust.clone();
        results.weights = self.get(Role::Weights).cloned();
        results.groups = self.get(Role::Groups).cloned();
        results.strata = self.get(Role::Strata).cloned();
        if self.all(Role::Strata).count() > 1 {
            results.settings.insert("strata".to_owned(), json!(Vec::from_iter(self.all(Role::Strata))));
        }
        results.settings.extend(
            Role::IN_SETTINGS.iter().filter_map(|&role| Some((role.to_string(), json!(self.get(role)?)))),
        );
        let has_one_task = matches!(results.task, Task::Regression | Task::Classification);
        let task = if has_one_task { json!(results.task) } else { json!(self.task) };
        results.settings.insert("task".to_owned(), task);
        results.settings.insert("block".to_owned(), json!(self.block));
    }

    pub(crate) fn target(&self, number: usize) -> &String {
        self.all(Role::Target).nth(number).expect("targets are numbered by their roles")
    }
}
