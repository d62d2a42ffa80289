use std::collections::HashSet;
use std::sync::Arc;

use ndarray::{ArrayView2, Axis};
use shadowsel_core::Column;
use shadowsel_report::Event;

use super::checks::check_contrast;
use super::covariates::{adjusted, detach_followers};
use super::data::{Data, GivenRows};
use super::feature::{Binner, Feature};
use super::fingerprints::fingerprints;
use super::observations::{MIN_ROWS, Observations, Outcome, rows_with_weight};
use super::roles::{GivenRoles, Named, check_rows};
use super::sets::{Gathered, GivenSets, gather};
use super::table::{RoleNames, Table};
use super::target::{Events, check_complete, read_numbers};
use crate::{Error, TaskChoice};

/// Collects a table's columns and their roles.
#[derive(Debug, Clone)]
#[must_use]
pub struct DataBuilder {
    roles: GivenRoles,
    features: Vec<Feature>,
    /// A name that a matrix had no column for.
    surplus_name: Option<String>,
    keep: Vec<String>,
    covariates: Vec<String>,
    sets: GivenSets,
    whole_rows: Option<usize>,
}

impl Data {
    /// Starts from the target, which must have no gaps.
    pub fn builder(target_name: impl Into<String>, target: Column) -> DataBuilder {
        DataBuilder {
            roles: GivenRoles {
                targets: vec![(target_name.into(), target)],
                task: TaskChoice::Auto,
                event: None,
                event_value: None,
                weights: None,
                groups: None,
                strata: None,
                block: None,
            },
            features: Vec::new(),
            surplus_name: None,
            keep: Vec::new(),
            covariates: Vec::new(),
            sets: Vec::new(),
            whole_rows: None,
        }
    }
}

impl DataBuilder {
    /// Whether the target is a class or a number.
    pub fn task(mut self, task: TaskChoice) -> Self {
        self.roles.task = task;
        self
    }

    /// Adds another target, which must have no gaps. A feature is relevant if it matters to any.
    pub fn target(mut self, name: impl Into<String>, target: Column) -> Self {
        self.roles.targets.push((name.into(), target));
        self
    }

    /// Makes the target a survival time. This column says whether each ended in the event: 0 or 1, false or
    /// true, or 1 or 2 as in R. Any other column needs an [event value](Self::event_value).
    pub fn event(mut self, name: impl Into<String>, events: Column) -> Self {
        self.roles.event = Some((name.into(), events));
        self
    }

    /// The value that counts as the [event](Self::event). Rows with any other are censored.
    pub fn event_value(mut self, value: impl Into<String>) -> Self {
        self.roles.event_value = Some(value.into());
        self
    }

    /// Names features that are covariates. They are [kept](Self::keep), and another feature is accepted only
    /// for what it adds to them.
    pub fn adjust(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.covariates.extend(names.into_iter().map(Into::into));
        self
    }

    /// Names columns that get one decision together. Sets may overlap, and a column in none stands alone. A name
    /// that is no tested column is left out, with a warning.
    pub fn set(
        mut self,
        name: impl Into<String>,
        columns: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        self.sets.push((name.into(), columns.into_iter().map(Into::into).collect()));
        self
    }

    /// Adds features.
    pub fn features(mut self, features: impl IntoIterator<Item = Feature>) -> Self {
        self.features.extend(features);
        self
    }

    /// What makes features for this table, once its [weights](Self::weights) are given.
    pub fn binner(&self) -> Binner {
        // Weights that cannot be read are refused when the table is built.
        let weights =
            self.roles.weights.as_ref().filter(|(name, column)| check_complete(name, column).is_ok());
        let weights = weights.and_then(|(name, column)| read_numbers(name, column).ok());
        Binner { counted: weights.and_then(|weights| rows_with_weight(&weights)).map(Arc::from) }
    }

    /// Adds each column of a matrix as a feature. NaN is a gap. Columns past the last name are `x3`, `x4` and so on.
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
        self.keep.extend(names.into_iter().map(Into::into));
        self
    }

    /// Gives each row a weight, which counts in training and in scoring. Rows of weight 0 are left
    /// out. Give the weights before a [matrix](Self::matrix), or make features with the
    /// [binner](Self::binner), and such rows have no say in the bins either.
    pub fn weights(mut self, name: impl Into<String>, weights: Column) -> Self {
        self.roles.weights = Some((name.into(), weights));
        self
    }

    /// Says which rows are repeated measures of one subject. They are drawn and shuffled together.
    pub fn groups(mut self, name: impl Into<String>, groups: Column) -> Self {
        self.roles.groups = Some((name.into(), groups));
        self
    }

    /// Says which rows are of one batch. Shadows are shuffled within batches.
    pub fn strata(mut self, name: impl Into<String>, strata: Column) -> Self {
        self.roles.strata = Some((name.into(), strata));
        self
    }

    /// Says that rows are in time order. Runs of this many are drawn and shuffled together.
    pub fn block(mut self, length: usize) -> Self {
        self.roles.block = Some(length);
        self
    }

    /// Says that the rows were drawn from a larger table, whose shape then chooses the automatic settings.
    #[doc(hidden)]
    pub fn drawn_from(self, rows: usize, _smallest_class: usize) -> Self {
        Self { whole_rows: Some(rows), ..self }
    }

    /// Checks the table.
    pub fn build(mut self) -> Result<Data, Error> {
        if let Some(name) = self.surplus_name {
            return Err(Error::SurplusName { name });
        }
        let (weights, events) = (self.roles.check()?, self.roles.events()?);
        let counted = weights.as_deref().and_then(rows_with_weight);
        if let (Some(rows), Some((name, _))) = (&counted, &self.roles.weights)
            && rows.len() < MIN_ROWS
        {
            return Err(Error::TooFewWeightedRows {
                weights: name.clone(),
                rows: rows.len(),
                needed: MIN_ROWS,
            });
        }
        let mut targets = self.roles.observations(events.as_ref(), counted.as_deref(), weights.as_deref())?;
        for target in &mut targets {
            target.weights.take_if(|weights| weights.iter().all(|&weight| weight == 1.0));
        }
        let SortedColumns { tested, mut kept, set_aside } = self.sort_columns()?;
        let Gathered { features, columns: mut tested, warning } = gather(tested, &self.sets)?;
        let roles = self.role_names(events.as_ref(), &targets[0], &kept);

        // The target may be unreadable in rows that do not count, which is no fault.
        let as_given =
            weights.and_then(|all| self.roles.observations(events.as_ref(), None, Some(&all)).ok());
        let fingerprints =
            as_given.as_ref().map(|all| Arc::new(fingerprints(&features, [&tested, &kept], all, &roles)));
        let mut given = None;
        if let Some(counted) = counted {
            tested.iter_mut().chain(&mut kept).for_each(|column| *column = column.take(&counted));
            let design = as_given.map_or_else(|| self.roles.design(None), |all| Ok(all[0].design.clone()))?;
            given = Some(Arc::new(GivenRows { design, counted }));
        }

        let remark = events.filter(|events| events.is_assumed).map(|Events { name, .. }| {
            format!("In {name:?}, 2 is read as the event and 1 as censored, as in R.")
        });
        let mut table = Table {
            features,
            tested,
            kept,
            set_aside,
            targets,
            outcomes: Vec::new(),
            roles,
            remarks: Vec::from_iter(remark),
            warnings: Vec::from_iter(warning),
            whole_rows: self.whole_rows,
        };
        check_contrast(&table)?;
        add_outcomes(&mut table)?;
        Ok(Data { table: Arc::new(table), given, fingerprints })
    }

    fn role_names(&self, events: Option<&Events>, target: &Observations, kept: &[Feature]) -> RoleNames {
        let name_of = |role: &Option<Named>| role.as_ref().map(|(name, _)| name.clone());
        let describe = |events: &Events| {
            let mut event = Event::default();
            (event.column, event.value) = (events.name.clone(), events.value.clone());
            event.count = target.response.events().into_iter().flatten().filter(|&&event| event).count();
            event
        };
        RoleNames {
            targets: self.roles.targets.iter().map(|(name, _)| name.clone()).collect(),
            task: self.roles.task,
            event: events.map(describe),
            covariates: kept
                .iter()
                .map(|it| it.name.clone())
                .filter(|it| self.covariates.contains(it))
                .collect(),
            has_sets: !self.sets.is_empty(),
            weights: name_of(&self.roles.weights),
            groups: name_of(&self.roles.groups),
            strata: name_of(&self.roles.strata),
            block: self.roles.block,
        }
    }

    fn sort_columns(&mut self) -> Result<SortedColumns, Error> {
        let mut names = HashSet::new();
        if let Some(twin) = self.features.iter().find(|feature| !names.insert(&feature.name)) {
            return Err(Error::DuplicateName { name: twin.name.clone() });
        }
        if let Some(name) = self.keep.iter().find(|name| !names.contains(name)) {
            return Err(Error::NoSuchFeature { name: name.clone() });
        }
        if let Some(name) = self.covariates.iter().find(|name| !names.contains(name)) {
            return Err(Error::parameter("a covariate", format!("{name:?}"), "the name of a feature"));
        }
        let keep: HashSet<&String> = self.keep.iter().chain(&self.covariates).collect();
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

#[derive(Default)]
struct SortedColumns {
    tested: Vec<Feature>,
    kept: Vec<Feature>,
    set_aside: Vec<(String, &'static str)>,
}

fn add_outcomes(table: &mut Table) -> Result<(), Error> {
    let is_covariate = |it: &&Feature| table.roles.covariates.contains(&it.name) && !it.codes.is_constant();
    let covariates: Vec<&Feature> = table.kept.iter().filter(is_covariate).collect();
    if covariates.is_empty() {
        let as_given =
            |(target, it): (usize, &Observations)| Outcome { target, class: None, observations: it.clone() };
        table.outcomes = table.targets.iter().enumerate().map(as_given).collect();
        return Ok(());
    }
    for (target, observations) in table.targets.iter().enumerate() {
        table.outcomes.extend(adjusted(target, observations, &covariates)?);
    }
    detach_followers(&mut table.tested, &covariates, &table.targets[0].strata())
}
