use std::collections::HashSet;
use std::convert::Infallible;
use std::sync::Arc;

use ndarray::{ArrayView2, Axis};
use rayon::prelude::*;
use shadowsel_core::{Codes, Column};
use shadowsel_report::Event;

use super::binned_column::{BinnedColumn, Binner};
use super::checks::{check_contrast, check_time_order};
use super::covariates::{adjusted, detach_followers};
use super::data::{Data, GivenRows};
use super::fingerprints::fingerprints;
use super::given::{NamedColumn, check_rows};
use super::observations::{MIN_ROWS, Observations, Outcome, rows_with_weight};
use super::sets::{Gathered, gather};
use super::table::Table;
use super::target::Events;
use crate::{Error, Role, Roles, TaskChoice};

/// Collects a table's columns and their roles.
#[derive(Debug, Clone)]
#[must_use]
pub struct DataBuilder {
    roles: Roles<NamedColumn>,
    features: Vec<BinnedColumn>,
    row_names: Vec<BinnedColumn>,
    /// A name that a matrix had no column for.
    surplus_name: Option<String>,
}

impl Data {
    /// Starts from the target, which must have no missing values.
    pub fn builder(target_name: impl Into<String>, target: Column) -> DataBuilder {
        Self::with_roles(Roles::default()).target(target_name, target)
    }

    /// Starts from all of the roles at once, so that only the features are left to add.
    pub fn with_roles(roles: Roles<NamedColumn>) -> DataBuilder {
        DataBuilder { roles, features: Vec::new(), row_names: Vec::new(), surplus_name: None }
    }
}

impl DataBuilder {
    /// Whether the target is a class or a number.
    pub fn task(mut self, task: TaskChoice) -> Self {
        self.roles.task = task;
        self
    }

    /// Adds another target, which must have no missing values. A feature is relevant if it matters to any.
    pub fn target(self, name: impl Into<String>, target: Column) -> Self {
        self.with_role(Role::Target, name.into(), target)
    }

    /// Makes the target a survival time. This column says whether each ended in the event: 0 or 1, false or
    /// true, or 1 or 2 as in R. Any other column needs an [event value](Self::event_value).
    pub fn event(self, name: impl Into<String>, events: Column) -> Self {
        self.with_role(Role::Event, name.into(), events)
    }

    /// The value that counts as the [event](Self::event). Rows with any other are censored.
    pub fn event_value(mut self, value: impl Into<String>) -> Self {
        self.roles.event_value = Some(value.into());
        self
    }

    /// Gives the time at which each row came under observation. It is at risk of the [event](Self::event) only after that.
    pub fn entry(self, name: impl Into<String>, times: Column) -> Self {
        self.with_role(Role::Entry, name.into(), times)
    }

    /// Says that each row stands for this many independent ones, as in a contingency table. Give them before a
    /// [matrix](Self::matrix), or make features with the [binner](Self::binner).
    pub fn counts(self, name: impl Into<String>, counts: Column) -> Self {
        self.with_role(Role::Counts, name.into(), counts)
    }

    /// Names features that are covariates. They are [kept](Self::keep), and another feature is accepted only
    /// for what it adds to them. Rows that lack one are left out.
    ///
    /// Name them before a [matrix](Self::matrix), or make features with the [binner](Self::binner), and their exact
    /// values are adjusted for. Otherwise only their bins are known.
    pub fn adjust(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.roles.adjust.extend(names.into_iter().map(Into::into));
        self
    }

    /// Names columns that get one decision together. Sets may overlap, and a column in none stands alone. A name
    /// that is no tested column is left out, with a warning.
    pub fn set(
        mut self,
        name: impl Into<String>,
        columns: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        self.roles.sets.push((name.into(), columns.into_iter().map(Into::into).collect()));
        self
    }

    /// Adds features.
    pub fn features(mut self, features: impl IntoIterator<Item = BinnedColumn>) -> Self {
        self.features.extend(features);
        self
    }

    /// What makes features for this table, once its [weights](Self::weights) and [covariates](Self::adjust) are given.
    pub fn binner(&self) -> Binner {
        // Weights and counts that cannot be read are refused when the table is built.
        let counted = self.roles.counted(rows_with_weight).ok().flatten();
        Binner { counted: counted.map(Arc::from), covariates: self.roles.adjust.clone().into() }
    }

    /// Adds each column of a matrix as a feature. NaN is a missing value. Columns past the last name are `x3`, `x4` and so on.
    pub fn matrix<X: Copy + Into<f64>>(
        mut self,
        x: ArrayView2<X>,
        names: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let (binner, mut names) = (self.binner(), names.into_iter().fuse());
        self.features.extend(x.axis_iter(Axis(1)).enumerate().map(|(index, values)| {
            let name = names.next().map_or_else(|| format!("x{index}"), Into::into);
            binner.feature(name, &Column::Numbers(values.iter().map(|&value| value.into()).collect()))
        }));
        Self { surplus_name: self.surplus_name.or(names.next().map(Into::into)), ..self }
    }

    /// Names features that are always fitted and never tested. Others that only follow them are still
    /// accepted; [`adjust`](Self::adjust) prevents that.
    pub fn keep(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.roles.keep.extend(names.into_iter().map(Into::into));
        self
    }

    /// Gives each row a weight, which counts in training and in scoring. Rows of weight 0 are left
    /// out. Give the weights before a [matrix](Self::matrix), or make features with the
    /// [binner](Self::binner), and such rows have no say in the bins either.
    pub fn weights(self, name: impl Into<String>, weights: Column) -> Self {
        self.with_role(Role::Weights, name.into(), weights)
    }

    /// Says which rows are repeated measures of one subject. They are drawn and shuffled together.
    pub fn groups(self, name: impl Into<String>, groups: Column) -> Self {
        self.with_role(Role::Groups, name.into(), groups)
    }

    /// Says which rows are of one batch. Rows are compared only within batches. If this is called again,
    /// each combination is a batch.
    pub fn strata(self, name: impl Into<String>, strata: Column) -> Self {
        self.with_role(Role::Strata, name.into(), strata)
    }

    /// Gives the time at which each row was observed, as numbers in any order and with any ties.
    pub fn time(self, name: impl Into<String>, times: Column) -> Self {
        self.with_role(Role::Time, name.into(), times)
    }

    /// Adds a column that names or dates the rows, such as an ID. It is not tested, but may show how they depend on
    /// each other.
    pub fn row_names(mut self, column: BinnedColumn) -> Self {
        self.row_names.push(column);
        self
    }

    /// Says that rows are in time order. Runs of this many are drawn and shuffled together.
    pub fn block(mut self, length: usize) -> Self {
        self.roles.block = Some(length);
        self
    }

    fn with_role(mut self, role: Role, name: String, column: Column) -> Self {
        self.roles.give(role, (name, column));
        self
    }

    /// Checks the table.
    pub fn build(self) -> Result<Data, Error> {
        self.build_with(rows_with_weight, |table| {
            if let Some(strata) = table.targets[0].design.strata() {
                table.tested.par_iter_mut().for_each(|column| column.compare_within(&strata));
            }
            check_time_order(table)?;
            check_contrast(table)
        })
    }

    /// `rows_that_count` picks rows by their weights, unless all count. `examine` sees the table before its
    /// covariates are modelled.
    pub(crate) fn build_with(
        mut self,
        rows_that_count: fn(&[f64]) -> Option<Vec<u32>>,
        examine: impl FnOnce(&mut Table) -> Result<(), Error>,
    ) -> Result<Data, Error> {
        if let Some(name) = self.surplus_name {
            return Err(Error::SurplusName { name });
        }
        self.roles.check()?;
        let (weights, events) = (self.roles.weights()?, self.roles.events()?);
        let SortedColumns { tested, mut kept, set_aside } = self.sort_columns()?;
        let (counted, rows_without_covariates) =
            self.counted_rows(self.roles.counted(rows_that_count)?, &kept)?;
        let mut targets = self.roles.observations(events.as_ref(), counted.as_deref(), weights.as_deref())?;
        for target in &mut targets {
            target.weights.take_if(|weights| weights.iter().all(|&weight| weight == 1.0));
        }
        let Gathered { features, columns: mut tested, warning } = gather(tested, &self.roles.sets)?;
        let roles = self.role_names(&kept);

        // The target may be unreadable in rows that do not count, which is no fault.
        let as_given = (!self.roles.has(Role::Counts) && (weights.is_some() || counted.is_some()))
            .then(|| self.roles.observations(events.as_ref(), None, weights.as_deref()).ok())
            .flatten();
        let fingerprints =
            as_given.as_ref().map(|all| Arc::new(fingerprints(&features, [&tested, &kept], all, &roles)));
        let (mut given, times) = (None, self.roles.times(counted.as_deref())?);
        for column in &self.row_names {
            check_rows(&column.name, column.codes.rows(), self.roles.rows())?;
        }
        if let Some(counted) = counted {
            tested
                .iter_mut()
                .chain(&mut kept)
                .chain(&mut self.row_names)
                .for_each(|column| *column = column.take(&counted));
            let design = as_given.map_or_else(|| self.roles.design(None), |all| Ok(all[0].design.clone()))?;
            given = Some(Arc::new(GivenRows { design, counted }));
        }

        let mut table = Table {
            represented_rows: targets[0].rows(),
            features,
            tested,
            kept,
            set_aside,
            row_names: Some(self.row_names),
            times,
            event: events.as_ref().map(|events| describe(events, &targets[0])),
            targets,
            outcomes: Vec::new(),
            roles,
            rows_without_covariates,
            remarks: Vec::from_iter(events.filter(|events| events.is_assumed).map(
                |Events { name, .. }| {
                    format!("In {name:?}, 2 is read as the event and 1 as censored, as in R.")
                },
            )),
            warnings: Vec::from_iter(warning),
        };
        examine(&mut table)?;
        add_outcomes(&mut table)?;
        Ok(Data { table: Arc::new(table), given, fingerprints })
    }

    /// The rows that have weight and every covariate, unless all do, and how many lack only a covariate.
    fn counted_rows(
        &self,
        mut counted: Option<Vec<u32>>,
        kept: &[BinnedColumn],
    ) -> Result<(Option<Vec<u32>>, usize), Error> {
        let with_weight = counted.as_ref().map_or(self.roles.rows(), Vec::len);
        if let Some((name, _)) = self.roles.get(Role::Weights).filter(|_| with_weight < MIN_ROWS) {
            return Err(Error::TooFewWeightedRows {
                weights: name.clone(),
                rows: with_weight,
                needed: MIN_ROWS,
            });
        }
        let has_missing = |column: &&BinnedColumn| column.codes.counts()[usize::from(Codes::MISSING)] > 0;
        for covariate in
            kept.iter().filter(|column| self.roles.adjust.contains(&column.name)).filter(has_missing)
        {
            let rows = counted.get_or_insert_with(|| (0..self.roles.rows() as u32).collect());
            rows.retain(|&row| covariate.codes.code(row as usize) != Codes::MISSING);
            if rows.len() < MIN_ROWS {
                let covariate = covariate.name.clone();
                return Err(Error::TooFewAdjustedRows { covariate, rows: rows.len(), needed: MIN_ROWS });
            }
        }
        let lost = with_weight - counted.as_ref().map_or(with_weight, Vec::len);
        Ok((counted, lost))
    }

    /// The roles by name, with the kept columns and the covariates in the table's order.
    fn role_names(&self, kept: &[BinnedColumn]) -> Roles<String> {
        let Ok(mut roles) = self.roles.try_map(|_, (name, _)| Ok::<_, Infallible>(name.clone()));
        roles.keep = kept.iter().map(|column| column.name.clone()).collect();
        roles.adjust = roles.keep.iter().filter(|name| self.roles.adjust.contains(name)).cloned().collect();
        roles
    }

    fn sort_columns(&mut self) -> Result<SortedColumns, Error> {
        let Roles { keep, adjust, .. } = &self.roles;
        let mut names = HashSet::new();
        if let Some(twin) = self.features.iter().find(|feature| !names.insert(&feature.name)) {
            return Err(Error::DuplicateName { name: twin.name.clone() });
        }
        if let Some(name) = keep.iter().find(|name| !names.contains(name)) {
            return Err(Error::NoSuchFeature { name: name.clone() });
        }
        if let Some(name) = adjust.iter().find(|name| !names.contains(name)) {
            return Err(Error::parameter("a covariate", format!("{name:?}"), "the name of a feature"));
        }
        let keep: HashSet<&String> = keep.iter().chain(adjust).collect();
        let mut sorted = SortedColumns::default();
        for feature in std::mem::take(&mut self.features) {
            check_rows(&feature.name, feature.codes.rows(), self.roles.rows())?;
            match feature.set_aside {
                _ if keep.contains(&feature.name) => sorted.kept.push(feature),
                Some(reason) => sorted.set_aside.push((feature.name, reason)),
                None => sorted.tested.push(feature),
            }
        }
        if sorted.tested.is_empty() { Err(Error::NoFeatures) } else { Ok(sorted) }
    }
}

fn describe(events: &Events, target: &Observations) -> Event {
    let mut event = Event::default();
    (event.column, event.value) = (events.name.clone(), events.value.clone());
    event.count = target.response.events().into_iter().flatten().filter(|&&event| event).count();
    event
}

#[derive(Default)]
struct SortedColumns {
    tested: Vec<BinnedColumn>,
    kept: Vec<BinnedColumn>,
    set_aside: Vec<(String, &'static str)>,
}

fn add_outcomes(table: &mut Table) -> Result<(), Error> {
    let is_covariate = |it: &&BinnedColumn| table.roles.adjust.contains(&it.name) && !it.codes.is_constant();
    let covariates: Vec<&BinnedColumn> = table.kept.iter().filter(is_covariate).collect();
    if covariates.is_empty() {
        let as_given =
            |(target, it): (usize, &Observations)| Outcome { target, class: None, observations: it.clone() };
        table.outcomes = table.targets.iter().enumerate().map(as_given).collect();
        return Ok(());
    }
    for (target, observations) in table.targets.iter().enumerate() {
        table.outcomes.extend(adjusted(target, observations, &covariates)?);
    }
    detach_followers(&mut table.tested, &covariates, &table.targets[0].design)
}
