use std::collections::HashSet;
use std::sync::Arc;

use ndarray::{ArrayView2, Axis};
use shadowsel_core::{Column, DataError, Training};
use shadowsel_resample::Design;

use super::checks::check_contrast;
use super::data::{Data, GivenRows};
use super::feature::{Binner, Feature};
use super::fingerprints::fingerprints;
use super::observations::{MIN_ROWS, Observations, rows_with_weight};
use super::table::{ColumnSet, RoleNames, Table};
use super::target::{Response, check_complete, read_numbers, read_target};
use crate::{Error, TaskChoice};

/// Collects a table's columns and their roles.
#[derive(Debug, Clone)]
#[must_use]
pub struct DataBuilder {
    target: (String, Column),
    task: TaskChoice,
    features: Vec<Feature>,
    /// A name that a matrix had no column for.
    surplus_name: Option<String>,
    keep: Vec<String>,
    weights: Option<(String, Column)>,
    groups: Option<(String, Column)>,
    strata: Option<(String, Column)>,
    block: Option<usize>,
    whole_rows: Option<usize>,
}

impl Data {
    /// Starts from the target, which must have no gaps.
    pub fn builder(target_name: impl Into<String>, target: Column) -> DataBuilder {
        DataBuilder {
            target: (target_name.into(), target),
            task: TaskChoice::Auto,
            features: Vec::new(),
            surplus_name: None,
            keep: Vec::new(),
            weights: None,
            groups: None,
            strata: None,
            block: None,
            whole_rows: None,
        }
    }
}

impl DataBuilder {
    /// Whether the target is a class or a number.
    pub fn task(self, task: TaskChoice) -> Self {
        Self { task, ..self }
    }

    /// Adds features.
    pub fn features(mut self, features: impl IntoIterator<Item = Feature>) -> Self {
        self.features.extend(features);
        self
    }

    /// What makes features for this table, once its [weights](Self::weights) are given.
    pub fn binner(&self) -> Binner {
        // Weights that cannot be read are refused when the table is built.
        let weights = self.weights.as_ref().filter(|(name, column)| check_complete(name, column).is_ok());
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

    /// Names features that are always fitted and never tested.
    pub fn keep(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.keep.extend(names.into_iter().map(Into::into));
        self
    }

    /// Gives each row a weight, which counts in training and in scoring. Rows of weight 0 are left
    /// out. Give the weights before a [matrix](Self::matrix), or make features with the
    /// [binner](Self::binner), and such rows have no say in the bins either.
    pub fn weights(self, name: impl Into<String>, weights: Column) -> Self {
        Self { weights: Some((name.into(), weights)), ..self }
    }

    /// Says which rows are repeated measures of one subject. They are drawn and shuffled together.
    pub fn groups(self, name: impl Into<String>, groups: Column) -> Self {
        Self { groups: Some((name.into(), groups)), ..self }
    }

    /// Says which rows are of one batch. Shadows are shuffled within batches.
    pub fn strata(self, name: impl Into<String>, strata: Column) -> Self {
        Self { strata: Some((name.into(), strata)), ..self }
    }

    /// Says that rows are in time order. Runs of this many are drawn and shuffled together.
    pub fn block(self, length: usize) -> Self {
        Self { block: Some(length), ..self }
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
        let weights = self.check_roles()?;
        let counted = weights.as_deref().and_then(rows_with_weight);
        if let (Some(rows), Some((name, _))) = (&counted, &self.weights)
            && rows.len() < MIN_ROWS
        {
            return Err(Error::TooFewWeightedRows {
                weights: name.clone(),
                rows: rows.len(),
                needed: MIN_ROWS,
            });
        }
        let mut observations = self.observations(counted.as_deref(), weights.clone())?;
        observations.weights.take_if(|weights| weights.iter().all(|&weight| weight == 1.0));
        let SortedColumns { mut tested, mut kept, set_aside } = self.sort_columns()?;

        // The target may be unreadable in rows that do not count, which is no fault.
        let as_given = weights.and_then(|weights| self.observations(None, Some(weights)).ok());
        let fingerprints =
            as_given.as_ref().map(|all| Arc::new(fingerprints(&tested, &kept, all, self.block)));
        let mut given = None;
        if let Some(counted) = counted {
            tested.iter_mut().chain(&mut kept).for_each(|column| *column = column.take(&counted));
            let design = as_given.map_or_else(|| self.design(None, None), |all| Ok(all.design))?;
            given = Some(Arc::new(GivenRows { design, counted }));
        }

        let alone = |(index, column): (usize, &Feature)| ColumnSet {
            name: column.name.clone(),
            columns: index..index + 1,
        };
        let features = tested.iter().enumerate().map(alone).collect();
        let (roles, whole_rows) = (self.role_names(), self.whole_rows);
        let table = Table { features, tested, kept, set_aside, observations, roles, whole_rows };
        check_contrast(&table)?;
        Ok(Data { table: Arc::new(table), given, fingerprints })
    }

    /// Checks that each role has a value in every row, and returns the weights.
    fn check_roles(&self) -> Result<Option<Vec<f64>>, Error> {
        let rows = self.target.1.rows();
        if rows < MIN_ROWS {
            return Err(Error::TooFewRows { rows, needed: MIN_ROWS });
        }
        let others = [&self.weights, &self.groups, &self.strata].into_iter().flatten();
        for (name, column) in [&self.target].into_iter().chain(others) {
            check_rows(name, column.rows(), rows)?;
            check_complete(name, column)?;
        }
        let weights = self.weights.as_ref().map(|(name, column)| read_numbers(name, column)).transpose()?;
        weights.iter().try_for_each(|weights| Training::check_weights(weights, rows))?;
        Ok(weights)
    }

    /// The observations of these rows, or of all.
    fn observations(&self, rows: Option<&[u32]>, weights: Option<Vec<f64>>) -> Result<Observations, Error> {
        let response = read_target(&self.target.0, &self.target.1, rows, self.task)?;
        let weights = match rows {
            Some(rows) => weights.map(|all| rows.iter().map(|&row| all[row as usize]).collect()),
            None => weights,
        };
        Ok(Observations { design: self.design(rows, Some(&*response))?, response, weights })
    }

    fn design(&self, rows: Option<&[u32]>, response: Option<&dyn Response>) -> Result<Design, Error> {
        let labels = |(_, column): &(String, Column)| {
            rows.map_or_else(|| column.clone(), |rows| column.take(rows)).into_labels()
        };
        let mut design = Design::new(rows.map_or(self.target.1.rows(), <[u32]>::len))?;
        if let Some(classes) = response.and_then(|response| response.columns().labels()) {
            design = design.with_classes(classes)?;
        }
        if let Some(groups) = self.groups.as_ref().map(labels) {
            design = design.with_groups(groups.codes())?;
        }
        if let Some(strata) = self.strata.as_ref().map(labels) {
            design = design.with_strata(strata.codes())?;
        }
        Ok(self.block.into_iter().try_fold(design, Design::with_blocks)?)
    }

    fn role_names(&self) -> RoleNames {
        let name_of = |role: &Option<(String, Column)>| role.as_ref().map(|(name, _)| name.clone());
        RoleNames {
            target: self.target.0.clone(),
            weights: name_of(&self.weights),
            groups: name_of(&self.groups),
            strata: name_of(&self.strata),
            block: self.block,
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
        let (keep, mut sorted): (HashSet<&String>, _) =
            (self.keep.iter().collect(), SortedColumns::default());
        for feature in std::mem::take(&mut self.features) {
            check_rows(&feature.name, feature.codes.cells().len(), self.target.1.rows())?;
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

fn check_rows(name: &str, found: usize, expected: usize) -> Result<(), DataError> {
    if found == expected {
        Ok(())
    } else {
        Err(DataError::RowCount { what: format!("column {name:?}"), found, expected })
    }
}
